//! The two steps of each of OpenCV's decoders.

use super::{Failure, Kind, Step, require, tiff};
use crate::scan::bmp::{self, Bmp};
use crate::scan::gif::{Codes, Gif};
use crate::scan::heif::Header;
use crate::scan::jpeg::{ColourSpace, Jpeg, Process, Stage};
use crate::scan::jpeg2000::{self, Jpeg2000};
use crate::scan::png::{Flaw, Place, Png};
use crate::scan::pnm::Fault;
use crate::scan::{Colour, Damage, Decoding, Details, Format, Picture};
use crate::value::DType;

const LAST_GIF_DISPOSAL: u8 = 3;

/// The type that `IMREAD_UNCHANGED` gives.
pub fn read_header(picture: &Picture) -> Step<Kind> {
    let channels = picture.colour.channels();
    match &picture.details {
        Details::Jpeg(jpeg) => {
            require(!matches!(jpeg.error, Some((Stage::Header, _))) && picture.pixels() > 0)?;
            Ok(Kind::of(8, if channels > 1 { 3 } else { 1 }))
        }
        Details::Png(png) => png_header(picture, png),
        Details::Gif(gif) => {
            let has_screen = gif.screen.0 > 0 && gif.screen.1 > 0;
            require(has_screen && gif.cut.is_none() && !gif.stray_bytes && !gif.background_out_of_range)?;
            Ok(Kind::of(8, if gif.ends_transparent { 4 } else { 3 }))
        }
        Details::Bmp(bmp) => bmp_header(picture, bmp),
        Details::Tiff(details) => tiff::read_header(details),
        Details::WebP(webp) => {
            require(webp.has_frame_header && !(webp.animated && webp.broken_container))?;
            Ok(Kind::of(8, if webp.declares_alpha { 4 } else { 3 }))
        }
        Details::Pnm(_) => {
            require(picture.pixels() > 0 && channels <= 4)?;
            Ok(if picture.float {
                Kind { dtype: DType::F32, channels }
            } else {
                Kind::of(picture.bits, channels)
            })
        }
        Details::Heif(heif) => {
            require(picture.format == Format::Avif && heif.header == Header::Whole)?;
            // These are libavif's limits.
            require(
                (1..=1 << 28).contains(&picture.pixels()) && picture.width.max(picture.height) <= 1 << 15,
            )?;
            Ok(Kind::of(picture.bits, channels))
        }
        Details::Jpeg2000(details) => {
            require(picture.damage != Some(Damage::Header) && !details.cut_in_header)?;
            require(!details.signed && picture.bits >= 8 && channels <= 4)?;
            Ok(Kind::of(picture.bits, channels))
        }
    }
}

pub fn read_data(picture: &Picture, stored: Kind, wanted: Kind) -> Step {
    match &picture.details {
        Details::Jpeg(jpeg) => jpeg_data(picture, jpeg, wanted),
        Details::Png(png) => png_data(picture, png),
        Details::Gif(gif) => gif_data(gif),
        Details::Bmp(bmp) => require(bmp.cut.is_none() && !bmp.overlong_runs),
        Details::Tiff(details) => tiff::read_data(picture, details, wanted),
        Details::WebP(webp) => require(webp.has_frame && !webp.is_cut && !picture.is_garbled()),
        Details::Pnm(pnm) => {
            // Floats are cast but never converted between gray and colour.
            let converts = !picture.float || wanted.channels == stored.channels;
            require(converts && matches!(pnm.fault, None | Some(Fault::OverMaximum(_))))
        }
        Details::Heif(_) => require(picture.damage.is_none() && stored.channels != 2),
        Details::Jpeg2000(details) => jpeg2000_data(picture, details, wanted),
    }
}

/// libjpeg makes up the end of a file that is cut, and errors after the last row are ignored.
fn jpeg_data(picture: &Picture, jpeg: &Jpeg, wanted: Kind) -> Step {
    let converts = match jpeg.colour_space {
        ColourSpace::Gray => wanted.channels != 1,
        ColourSpace::Rgb => wanted.channels != 3,
        ColourSpace::Cmyk => false,
        ColourSpace::YCbCr | ColourSpace::Ycck => true,
        ColourSpace::Unknown => return Err(Failure::Fails),
    };
    require(picture.bits <= 8 && !(converts && jpeg.process == Process::Lossless))?;
    require(jpeg.error.as_ref().is_none_or(|(stage, _)| *stage >= Stage::Trailer))
}

fn png_header(picture: &Picture, png: &Png) -> Step<Kind> {
    let is_fatal = |flaw: Flaw| {
        flaw.stops_libpng(Place::Header)
            || matches!(&flaw, Flaw::FrameOutOfBounds | Flaw::ShortChunk([b'a' | b'f', b'c', b'T', b'L']))
    };
    require(!png.flaws.iter().any(|(place, flaw)| *place == Place::Header && is_fatal(*flaw)))?;
    let channels = match picture.colour {
        Colour::Gray => 1,
        Colour::Rgb | Colour::Palette if !picture.transparency_key => 3,
        _ => 4,
    };
    Ok(Kind::of(picture.bits, channels))
}

/// A still picture is read to its IEND chunk, and an animation to the start of its second frame.
/// The chunks of the later frames must still be there.
fn png_data(picture: &Picture, png: &Png) -> Step {
    let last = if picture.frames > 1 { Place::Trailer } else { Place::LaterFrames };
    let is_fatal = |place: Place, flaw: Flaw| match flaw {
        Flaw::BadChecksum(name) if &name == b"IEND" => false,
        Flaw::CutBetweenChunks(_) | Flaw::CutInChunk(_) | Flaw::CutInChecksum(_) | Flaw::BadName(_) => true,
        _ => place <= last && flaw.stops_libpng(place),
    };
    require(!png.flaws.iter().any(|(place, flaw)| is_fatal(*place, *flaw)))?;
    if png.has_unchecked_end() { Err(Failure::Unmodelled) } else { Ok(()) }
}

fn gif_data(gif: &Gif) -> Step {
    let first = gif.first.ok_or(Failure::Fails)?;
    require(!first.overhangs && first.disposal <= LAST_GIF_DISPOSAL && !first.colour_out_of_range)?;
    require((2..=11).contains(&first.code_size) && first.codes == Codes::Sound)
}

fn bmp_header(picture: &Picture, bmp: &Bmp) -> Step<Kind> {
    let is_core = bmp.header == Some(bmp::CORE_HEADER);
    let is_known = match (bmp.bits, bmp.compression) {
        (1 | 4 | 8 | 24 | 32, bmp::UNCOMPRESSED)
        | (8, bmp::RLE8)
        | (4, bmp::RLE4)
        | (32, bmp::BIT_FIELDS) => true,
        (16, bmp::UNCOMPRESSED) => !is_core,
        // Masks are looked for after the header, and a longer header has them inside it.
        (16, bmp::BIT_FIELDS) => {
            bmp.header == Some(40) && matches!(bmp.masks, [0xF800, 0x7E0, 0x1F, _] | [0x7C00, 0x3E0, 0x1F, _])
        }
        _ => false,
    };
    require(is_known && picture.pixels() > 0 && picture.width.cast_signed() > 0)?;
    require(bmp.colours <= 256 && !bmp.cut_in_palette)?;
    let channels = match (bmp.bits, bmp.compression) {
        _ if is_core || bmp.only_grays => 1,
        (32, bmp::BIT_FIELDS) => 4,
        _ => 3,
    };
    Ok(Kind::of(8, channels))
}

fn jpeg2000_data(picture: &Picture, details: &Jpeg2000, wanted: Kind) -> Step {
    let components = details.palette_channels.unwrap_or(picture.colour.channels());
    let converts = match details.colour_space {
        Some(jpeg2000::GRAY) => wanted.channels != 4,
        Some(jpeg2000::CMYK | jpeg2000::EXTENDED_YCC) => false,
        _ => wanted.channels == 1 || components >= 3,
    };
    let fits = wanted.channels != 2 && (picture.bits <= 16 || wanted.dtype == DType::U8);
    let decodes =
        picture.damage.is_none() || matches!(picture.decoding, Decoding::Sound | Decoding::Outdated);
    require(decodes && converts && fits && !details.off_grid)
}
