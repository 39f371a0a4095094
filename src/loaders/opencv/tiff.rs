//! OpenCV reads a TIFF into eight bits through libtiff's RGBA interface, and wider samples directly.

use super::{Failure, Kind, Step, require};
use crate::scan::Picture;
use crate::scan::tiff::photometric::*;
use crate::scan::tiff::sample_format::*;
use crate::scan::tiff::{Data, Fault, Tiff, compression};
use crate::value::DType;

/// Codecs that libtiff knows and OpenCV's build of it leaves out.
const MISSING_CODECS: [u16; 6] =
    [compression::OLD_JPEG, 32_909, 34_661, 34_887, compression::LZMA, compression::ZSTD];

/// libtiff takes a palette with no colour map for gray.
fn photometric_of(tiff: &Tiff) -> Option<u16> {
    let lacks_map = tiff.pixel.photometric == Some(PALETTE) && !tiff.has_colour_map;
    if lacks_map {
        tiff.pixel.bits.filter(|bits| *bits >= 8).map(|_| MIN_IS_BLACK)
    } else {
        tiff.pixel.photometric
    }
}

pub fn read_header(tiff: &Tiff) -> Step<Kind> {
    if tiff.fault == Some(Fault::BadTag) {
        return Err(Failure::Unmodelled);
    }
    require(tiff.fault.is_none() && tiff.data != Data::NoOffsets && tiff.pixel.samples <= 4)?;
    let (photometric, mut bits) = photometric_of(tiff).zip(tiff.pixel.bits).ok_or(Failure::Fails)?;
    let samples = tiff.pixel.samples as u8;
    if (photometric, samples) == (LOG_LUV, 3) {
        return Ok(Kind { dtype: DType::F32, channels: 3 });
    }
    if bits > 8 && (photometric > RGB || samples == 2) {
        bits = 8;
    }
    let dtype = match (bits, tiff.pixel.format) {
        (4, _) if photometric != PALETTE => return Err(Failure::Fails),
        (1 | 4 | 8, UNSIGNED) => DType::U8,
        (1 | 4 | 8, SIGNED) => DType::I8,
        (10 | 12 | 14 | 16, UNSIGNED) => DType::U16,
        (10 | 12 | 14 | 16, SIGNED) => DType::I16,
        (32, UNSIGNED) => DType::U32,
        (32, SIGNED) => DType::I32,
        (32, FLOAT) => DType::F32,
        (64, UNSIGNED) => DType::U64,
        (64, SIGNED) => DType::I64,
        (64, FLOAT) => DType::F64,
        _ => return Err(Failure::Fails),
    };
    let channels = match (photometric, bits) {
        (PALETTE, 4 | 8) => 3,
        (MIN_IS_WHITE | MIN_IS_BLACK, ..=16) => 1,
        _ => samples,
    };
    Ok(Kind { dtype, channels })
}

pub fn read_data(picture: &Picture, tiff: &Tiff, wanted: Kind) -> Step {
    if tiff.data == Data::Irregular {
        return Err(Failure::Unmodelled);
    }
    // Turning the picture gives it new memory, which `imread` takes for a fault of its own.
    require(!picture.is_sideways() || picture.width == picture.height)?;
    require(!MISSING_CODECS.contains(&tiff.compression))?;
    require(tiff.compression != compression::WEBP || (picture.bits == 8 && tiff.pixel.samples >= 3))?;
    if matches!(wanted.dtype, DType::U8 | DType::I8) {
        // The RGBA interface carries on past data that does not decompress, unless it is JPEG.
        require(tiff.compression != compression::JPEG || tiff.data != Data::Corrupt)?;
        require(converts_to_rgba(tiff) && wanted.channels != 2)?;
        require(!matches!(tiff.data, Data::Cut { .. } | Data::TooFewParts))?;
    } else {
        require(tiff.data == Data::Sound)?;
    }
    if tiff.doubtful_tags { Err(Failure::Unmodelled) } else { Ok(()) }
}

fn converts_to_rgba(tiff: &Tiff) -> bool {
    let pixel = &tiff.pixel;
    let colours = pixel.samples.saturating_sub(pixel.extra.len() as u16);
    let converts = match (photometric_of(tiff).unwrap_or(MIN_IS_BLACK), pixel.bits.unwrap_or(0)) {
        (MIN_IS_WHITE | MIN_IS_BLACK | PALETTE, 1 | 2 | 4) => pixel.samples == 1,
        (MIN_IS_WHITE | MIN_IS_BLACK, 8 | 16) | (PALETTE, 8) | (LOG_L, _) => true,
        (RGB, 8 | 16) => colours >= 3,
        (SEPARATED, 8) => pixel.samples == 4,
        (YCBCR, 8) => pixel.samples == 3 && !(pixel.planar && pixel.subsampled),
        (LAB, 8 | 16) | (LOG_LUV, _) => colours == 3 && !pixel.planar,
        _ => false,
    };
    converts && pixel.format != FLOAT
}
