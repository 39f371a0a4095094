//! Pillow reads uncompressed TIFFs itself and passes the rest to libtiff.

use super::{Failure, Opened, Opening, Refusal, syntax, truncated, value_error};
use crate::loaders::raises;
use crate::scan::Picture;
use crate::scan::tiff::compression::*;
use crate::scan::tiff::photometric::*;
use crate::scan::tiff::sample_format::*;
use crate::scan::tiff::{Data, Fault, PixelType, Salvaged, Tiff};
use crate::value::{Marks, Mode};

const MOST_SAMPLES: u16 = 6;
const COMPRESSIONS: [u16; 17] = [
    NONE,
    CCITT,
    FAX3,
    FAX4,
    LZW,
    OLD_JPEG,
    JPEG,
    DEFLATE,
    CCITT_WORDS,
    PACKBITS,
    THUNDERSCAN,
    OLD_DEFLATE,
    SGI_LOG,
    SGI_LOG24,
    LZMA,
    ZSTD,
    WEBP,
];

pub fn open(picture: &Picture, whole: &Tiff) -> Opening {
    let tiff = &match whole.salvaged.as_deref().cloned() {
        Some(Salvaged { fault, pixel, compression, has_colour_map, data }) => {
            Tiff { fault, pixel, compression, has_colour_map, data, ..whole.clone() }
        }
        None => whole.clone(),
    };
    match tiff.fault {
        // Pillow looks for the BigTIFF mark where a little-endian file has it.
        _ if tiff.bigtiff && tiff.big_endian => return Err(syntax("Missing dimensions")),
        Some(Fault::CutInHeader | Fault::NoDirectory | Fault::NoSize) => {
            return Err(syntax("Missing dimensions"));
        }
        Some(Fault::CutInDirectory | Fault::BadTag) => return Err(Refusal::Unmodelled),
        None if !COMPRESSIONS.contains(&tiff.compression) => {
            return Err(syntax(tiff.compression.to_string()));
        }
        None => {}
    }
    let mut pixel = tiff.pixel.clone();
    let has_spare_planes =
        pixel.planar && !pixel.extra.is_empty() && pixel.extra.iter().all(|kind| *kind == 0);
    if has_spare_planes {
        pixel.samples = pixel.samples.saturating_sub(pixel.extra.len() as u16);
        pixel.extra.clear();
    }
    if tiff.compression == OLD_JPEG {
        pixel.photometric = Some(YCBCR);
    }
    if pixel.samples > MOST_SAMPLES {
        return Err(syntax("Invalid value for samples per pixel"));
    }
    let mut mode = mode_of(&pixel, tiff.big_endian).ok_or_else(|| syntax("unknown pixel mode"))?;
    let is_raw = tiff.compression == NONE;
    if is_raw && tiff.data == Data::NoOffsets {
        return Err(syntax("unknown data organization"));
    } else if is_raw && has_spare_planes && pixel.bits == Some(8) {
        return Err(syntax("string index out of range"));
    } else if matches!(mode, Mode::P | Mode::Pa) && !tiff.has_colour_map {
        return Err(syntax("320"));
    } else if !is_raw && pixel.photometric == Some(YCBCR) {
        mode = Mode::Rgb;
    }
    let pixels = if is_raw { read_raw(tiff, mode, has_spare_planes) } else { read_with_libtiff(whole) };
    let mut opened = Opened::new(picture, "Tiff", mode, pixels);
    // TIFF is the one format whose orientation Pillow applies.
    let image = &mut opened.image;
    if picture.is_sideways() {
        (image.width, image.height) = (image.height, image.width);
    }
    (image.orientation, image.marks) = (1, image.marks - Marks::EXIF_IGNORED);
    Ok(opened)
}

fn mode_of(pixel: &PixelType, big_endian: bool) -> Option<Mode> {
    let photometric = pixel.photometric.unwrap_or(MIN_IS_WHITE);
    let bits = pixel.bits?;
    let reversible = matches!(
        (photometric, pixel.samples, bits),
        (MIN_IS_WHITE | MIN_IS_BLACK | PALETTE, 1, ..=8) | (RGB, 3, 8)
    ) || (photometric, pixel.samples, bits, big_endian) == (MIN_IS_BLACK, 1, 16, false);
    if pixel.reversed_bits && !(reversible && pixel.format == UNSIGNED) {
        return None;
    }
    if pixel.samples == 1 && pixel.extra.is_empty() {
        return mode_of_one_sample(photometric, pixel.format, bits, big_endian);
    }
    match (photometric, bits, pixel.samples, &pixel.extra[..]) {
        _ if pixel.format != UNSIGNED => None,
        (MIN_IS_BLACK, 8, 2, [0]) => Some(Mode::L),
        (MIN_IS_BLACK, 8, 2, [1]) => Mode::from_name("La"),
        (MIN_IS_BLACK, 8, 2, [2]) => Some(Mode::La),
        (PALETTE, 8, 2, [0]) => Some(Mode::P),
        (PALETTE, 8, 2, [2]) => Some(Mode::Pa),
        (RGB, 8 | 16, 3, []) | (RGB, 8 | 16, 4, [0]) | (RGB, 8, 5, [0, 0]) | (RGB, 8, 6, [0, 0, 0]) => {
            Some(Mode::Rgb)
        }
        (RGB, 8 | 16, 4, [] | [1 | 2]) | (RGB, 8, 4, [999]) => Some(Mode::Rgba),
        (RGB, 8, 5, [1 | 2, 0]) | (RGB, 8, 6, [1 | 2, 0, 0]) => Some(Mode::Rgba),
        (SEPARATED, 8 | 16, 4, []) | (SEPARATED, 8, 5, [0]) | (SEPARATED, 8, 6, [0, 0]) => Some(Mode::Cmyk),
        (YCBCR, 8, 3, []) => Some(Mode::YCbCr),
        (LAB, 8, 3, []) => Some(Mode::Lab),
        _ => None,
    }
}

fn mode_of_one_sample(photometric: u16, format: u16, bits: u16, big_endian: bool) -> Option<Mode> {
    match (photometric, format, bits) {
        (MIN_IS_WHITE | MIN_IS_BLACK, UNSIGNED, 1) => Some(Mode::Bilevel),
        (MIN_IS_WHITE | MIN_IS_BLACK, UNSIGNED, 2 | 4 | 8)
        | (MIN_IS_BLACK, SIGNED, 8)
        | (YCBCR, UNSIGNED, 8) => Some(Mode::L),
        (MIN_IS_WHITE | MIN_IS_BLACK, FLOAT, 32) => Some(Mode::F),
        (MIN_IS_BLACK, SIGNED, 16 | 32) => Some(Mode::I),
        (PALETTE, UNSIGNED, 1 | 2 | 4 | 8) => Some(Mode::P),
        (MIN_IS_BLACK, UNSIGNED, 16) if big_endian => Some(Mode::I16B),
        _ if big_endian => None,
        (MIN_IS_BLACK, UNSIGNED, 12 | 16) | (MIN_IS_WHITE, UNSIGNED, 16) => Some(Mode::I16),
        (MIN_IS_BLACK, UNSIGNED, 32) => Some(Mode::I),
        _ => None,
    }
}

fn read_raw(tiff: &Tiff, mode: Mode, has_spare_planes: bool) -> Result<(), Failure> {
    // Planes are unpacked by the letters of the mode, which works only where each names a band.
    let planes_have_names = !has_spare_planes
        && tiff.pixel.extra.first() != Some(&1)
        && !matches!(mode, Mode::La | Mode::Pa | Mode::YCbCr | Mode::I16 | Mode::I16B);
    match tiff.data {
        _ if tiff.pixel.planar && !planes_have_names => {
            Err(value_error("unknown raw mode for given image mode"))
        }
        Data::Irregular | Data::TooFewParts => Err(Failure::Unmodelled),
        Data::Cut { unread, .. } => Err(truncated(unread)),
        _ => Ok(()),
    }
}

fn read_with_libtiff(tiff: &Tiff) -> Result<(), Failure> {
    match tiff.data {
        Data::Sound | Data::Understated if tiff.fault.is_none() && tiff.compression != WEBP => Ok(()),
        Data::Irregular => Err(Failure::Unmodelled),
        _ => Err(Failure::Fatal(raises("OSError", "decoder error -2"))),
    }
}
