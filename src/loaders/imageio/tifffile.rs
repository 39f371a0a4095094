//! tifffile, which gives the samples as they are stored, and stacks pages that are alike.

use crate::loaders::{bytes_repr, marks, raises, unknown};
use crate::scan::tiff::compression::*;
use crate::scan::tiff::sample_format::{FLOAT, SIGNED, UNSIGNED};
use crate::scan::tiff::{Data, Fault, MOST_TAGS, Tiff};
use crate::scan::{Colour, Content, Details, Format, Picture, Signature};
use crate::value::{Array, DType, Evaluated, Marks, Stop};

const UNDEFINED_FORMAT: u16 = 4;
const COMPLEX_FORMAT: u16 = 6;
const FLOAT_PREDICTOR: u16 = 3;

/// The compressions that tifffile leaves to imagecodecs.
const NEED_IMAGECODECS: [(u16, &str); 13] = [
    (CCITT, "CCITTRLE"),
    (FAX3, "CCITTFAX3"),
    (FAX4, "CCITTFAX4"),
    (LZW, "LZW"),
    (OLD_JPEG, "OJPEG"),
    (JPEG, "JPEG"),
    (33_003, "APERIO_JP2000_YCBC"),
    (33_005, "APERIO_JP2000_RGB"),
    (34_712, "JPEG2000"),
    (34_887, "LERC"),
    (34_933, "PNG"),
    (WEBP, "WEBP"),
    (50_002, "JPEGXL"),
];
const UNSUPPORTED: [(u16, &str); 6] = [
    (32_766, "NEXT"),
    (CCITT_WORDS, "CCIRLEW"),
    (THUNDERSCAN, "THUNDERSCAN"),
    (32_909, "PIXARLOG"),
    (SGI_LOG, "SGILOG"),
    (SGI_LOG24, "SGILOG24"),
];

/// The outer error is the text of the TiffFileError with which it declines to open the file.
pub fn read(signature: &Signature) -> Result<Evaluated<Array>, String> {
    let not_tiff = |head: &[u8]| format!("not a TIFF file: header={}", bytes_repr(head));
    let picture = match &signature.content {
        Content::Picture(picture) => picture,
        Content::Other(other) => return Err(not_tiff(&other.head[..other.head.len().min(4)])),
        Content::Unreadable(_) | Content::NotChecked(_) => return Ok(Err(unknown("tifffile", signature))),
    };
    let Details::Tiff(tiff) = &picture.details else { return Err(not_tiff(usual_head(picture.format))) };
    let broken = tiff.broken_directory.map(|tags| match tags {
        ..=MOST_TAGS => "corrupted IFD structure".to_owned(),
        _ => format!("suspicious number of tags {tags}"),
    });
    Ok(match (tiff.fault, broken) {
        (Some(_), Some(message)) => return Err(message),
        (None, Some(message)) => Err(raises("TiffFileError", message)),
        (None, None) => read_series(signature, picture, tiff),
        // It logs the bad offset, finds no pages, and returns an empty array.
        (Some(Fault::NoDirectory), None) => {
            Ok(Array { marks: Marks::GARBAGE, ..Array::numpy(DType::F64, &[0]) })
        }
        (Some(_), None) => Err(unknown("tifffile", signature)),
    })
}

/// The first four bytes of nearly every file in a format.
fn usual_head(format: Format) -> &'static [u8] {
    match format {
        Format::Jpeg => b"\xFF\xD8\xFF\xE0",
        Format::Mpo => b"\xFF\xD8\xFF\xE1",
        Format::Png => b"\x89PNG",
        Format::Gif => b"GIF8",
        Format::WebP => b"RIFF",
        _ => b"",
    }
}

fn dtype_of(tiff: &Tiff) -> Option<DType> {
    Some(match (tiff.pixel.format, tiff.pixel.bits?) {
        (UNSIGNED | UNDEFINED_FORMAT, 1) => DType::Bool,
        (UNSIGNED | UNDEFINED_FORMAT, 2..=8) => DType::U8,
        (UNSIGNED | UNDEFINED_FORMAT, 9..=16) => DType::U16,
        (UNSIGNED | UNDEFINED_FORMAT, 17..=32) => DType::U32,
        (UNSIGNED | UNDEFINED_FORMAT, 64) => DType::U64,
        (SIGNED, 8) => DType::I8,
        (SIGNED, 16) => DType::I16,
        (SIGNED, 32) => DType::I32,
        (SIGNED, 64) => DType::I64,
        (FLOAT, 16) => DType::F16,
        (FLOAT, 32) => DType::F32,
        (FLOAT, 64) => DType::F64,
        (COMPLEX_FORMAT, 64) => DType::C64,
        (COMPLEX_FORMAT, 128) => DType::C128,
        _ => return None,
    })
}

fn read_series(signature: &Signature, picture: &Picture, tiff: &Tiff) -> Evaluated<Array> {
    let unmodelled = || unknown("tifffile", signature);
    let dtype = dtype_of(tiff).ok_or_else(unmodelled)?;
    if let Some(error) = missing_feature(tiff) {
        return Err(error.unwrap_or_else(unmodelled));
    }
    let is_deflated = matches!(tiff.compression, DEFLATE | OLD_DEFLATE) && !tiff.doubtful_tags;
    let zlib_error =
        |code: i8, why| raises("zlib.error", format!("Error {code} while decompressing data: {why}"));
    match tiff.data {
        Data::Sound if !tiff.doubtful_tags => {}
        Data::Cut { needed, present, contiguous: true, .. } => {
            return Err(raises("ValueError", format!("failed to read {needed} bytes, got {present}")));
        }
        Data::Cut { .. } if is_deflated => return Err(zlib_error(-5, "incomplete or truncated stream")),
        Data::Corrupt if is_deflated => return Err(zlib_error(-3, "incorrect data check")),
        _ => return Err(unmodelled()),
    }
    let shape = tiff.series.as_deref().ok_or_else(unmodelled)?;
    let mut array = Array::numpy(dtype, shape);
    let samples = u64::from(tiff.pixel.samples);
    let size = shape.iter().fold(1u64, |size, length| size.saturating_mul(*length));
    array.marks = marks::of_array(picture, samples, picture.bits > 8);
    array.marks.set(Marks::PALETTE_INDICES, picture.colour == Colour::Palette);
    array.marks.set(Marks::FRAMES_DROPPED, size / samples / picture.pixels() < picture.frames.into());
    Ok(array)
}

/// What tifffile raises before it reads any data; the inner `None` for a compression we do not know.
fn missing_feature(tiff: &Tiff) -> Option<Option<Stop>> {
    let code = tiff.compression;
    let named =
        |table: &[(u16, &'static str)]| table.iter().find(|entry| entry.0 == code).map(|entry| entry.1);
    let needs_package = |what: String| format!("{what} requires the 'imagecodecs' package");
    let bits = tiff.pixel.bits.unwrap_or(0);
    let (kind, message) =
        if code == OLD_JPEG || (tiff.data != Data::NoOffsets && named(&NEED_IMAGECODECS).is_some()) {
            ("ValueError", needs_package(format!("<COMPRESSION.{}: {code}>", named(&NEED_IMAGECODECS)?)))
        } else if tiff.data == Data::NoOffsets {
            ("TiffFileError", "missing data offset".into())
        } else if let Some(name) = named(&UNSUPPORTED) {
            ("ValueError", format!("<COMPRESSION.{name}: {code}> not supported"))
        } else if !matches!(code, NONE | DEFLATE | OLD_DEFLATE | PACKBITS | LZMA | ZSTD) {
            return Some(None);
        } else if tiff.predictor == FLOAT_PREDICTOR {
            ("ValueError", needs_package("<PREDICTOR.FLOATINGPOINT: 3>".into()))
        } else if tiff.pixel.subsampled {
            let without = if code == NONE { "" } else { " without JPEG compression" };
            ("NotImplementedError", format!("chroma subsampling not supported{without}"))
        } else if code == ZSTD {
            ("ModuleNotFoundError", "No module named 'compression'".into())
        } else if !matches!(bits, 1 | 8 | 16 | 32 | 64 | 128) {
            ("NotImplementedError", needs_package(format!("packints_decode of {bits}-bit integers")))
        } else {
            return None;
        };
    Some(Some(raises(kind, message)))
}
