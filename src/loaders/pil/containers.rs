//! WebP, AVIF, HEIC and JPEG 2000, which Pillow hands to their own libraries.

use super::{Failure, Opened, Opening, Refusal, broken_stream, check_pixel_limit, syntax};
use crate::loaders::raises;
use crate::scan::heif::{Header, Heif};
use crate::scan::jpeg2000::{CMYK, GRAY, Jpeg2000, SRGB, YCC};
use crate::scan::webp::WebP;
use crate::scan::{Colour, Damage, Decoding, Format, Picture};
use crate::value::Mode;

pub fn open_webp(picture: &Picture, webp: &WebP) -> Opening {
    check_pixel_limit(picture.pixels())?;
    if webp.broken_container || !webp.has_frame {
        return Err(raises("OSError", "could not create decoder object").into());
    }
    let pixels = match picture.damage {
        Some(_) => Err(Failure::Fatal(raises("OSError", "failed to read next frame"))),
        None => Ok(()),
    };
    Ok(Opened::new(picture, "WebP", if picture.colour.has_alpha() { Mode::Rgba } else { Mode::Rgb }, pixels))
}

pub fn open_heif(picture: &Picture, heif: &Heif) -> Opening {
    if picture.format == Format::Heif || !matches!(&heif.major_brand, b"avif" | b"avis" | b"mif1" | b"msf1") {
        return Err(Refusal::Foreign);
    }
    let pixels = match picture.damage {
        _ if heif.header == Header::Cut => return Err(syntax("Failed to decode image: Truncated data")),
        Some(Damage::Cut) => {
            Err(Failure::Fatal(raises("SyntaxError", "Failed to decode frame 0: Truncated data")))
        }
        Some(Damage::Data) if picture.decoding == Decoding::Failed => {
            let message = "Failed to decode frame 0: Decoding of color planes failed";
            Err(Failure::Fatal(raises("RuntimeError", message)))
        }
        Some(Damage::Data) | None => Ok(()),
        Some(_) => return Err(Refusal::Unmodelled),
    };
    let mode = match picture.colour {
        Colour::Gray => Mode::L,
        Colour::Rgb => Mode::Rgb,
        _ => Mode::Rgba,
    };
    Ok(Opened::new(picture, "Avif", mode, pixels))
}

/// What pillow-heif's plugin makes of a HEIC file.
pub fn open_heic(picture: &Picture, heif: &Heif) -> Opening {
    let undecodable = |message| Err(Failure::Forgivable(raises("ValueError", message)));
    let pixels = match picture.damage {
        _ if heif.header == Header::Cut => return Err(Refusal::Foreign),
        Some(Damage::Header) if picture.decoding == Decoding::Failed => return Err(Refusal::Foreign),
        _ if !matches!(&heif.major_brand, b"heic" | b"heix" | b"hevc" | b"mif1" | b"msf1") => {
            return Err(Refusal::Unmodelled);
        }
        Some(Damage::Header) => return Err(Refusal::Unmodelled),
        Some(_) if picture.decoding == Decoding::Sound => Ok(()),
        Some(_) if picture.decoding != Decoding::Failed => Err(Failure::Unmodelled),
        Some(Damage::Cut) => undecodable("Invalid input: Unexpected end of file"),
        Some(_) => undecodable("Decoder plugin generated an error: Unspecified"),
        None => Ok(()),
    };
    let mode = match picture.colour {
        Colour::Gray if picture.bits > 8 => Mode::I16,
        Colour::Gray => Mode::L,
        Colour::Rgb => Mode::Rgb,
        _ => Mode::Rgba,
    };
    Ok(Opened::new(picture, "Heif", mode, pixels))
}

pub fn open_jpeg2000(picture: &Picture, details: &Jpeg2000) -> Opening {
    let has_palette = details.palette_channels.is_some() && details.colour_space != Some(GRAY);
    let mode = match picture.colour {
        _ if picture.damage == Some(Damage::Header) => return Err(Refusal::Unmodelled),
        Colour::Palette if has_palette => Mode::P,
        Colour::GrayAlpha if has_palette => Mode::Pa,
        Colour::Gray | Colour::Palette if picture.bits > 8 => Mode::I16,
        Colour::Gray | Colour::Palette => Mode::L,
        Colour::GrayAlpha => Mode::La,
        Colour::Rgb => Mode::Rgb,
        Colour::Rgba => Mode::Rgba,
        Colour::Cmyk => Mode::Cmyk,
        Colour::Bands(_) => return Err(syntax("unable to determine J2K image mode")),
    };
    let has_unpacker = match (mode, details.colour_space) {
        (Mode::P | Mode::Pa, space) => matches!(space, Some(SRGB | CMYK)) && !details.subsampled,
        (Mode::L | Mode::I16 | Mode::La, space) => {
            !matches!(space, Some(SRGB | YCC | CMYK)) && !details.subsampled
        }
        (Mode::Rgb, space) => !matches!(space, Some(GRAY | CMYK)),
        _ => true,
    };
    let pixels = if picture.damage.is_none() && has_unpacker { Ok(()) } else { Err(broken_stream()) };
    Ok(Opened::new(picture, "Jpeg2K", mode, pixels))
}
