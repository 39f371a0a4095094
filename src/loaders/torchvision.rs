//! `torchvision.io.decode_image`, which reads JPEG, PNG, GIF and WebP and gives channels first.

use super::{marks, raises, unknown};
use crate::scan::gif::{Codes, Cut, Gif};
use crate::scan::jpeg::{ColourSpace, Jpeg, Process, Stage};
use crate::scan::png::{Flaw, Place, Png};
use crate::scan::webp::WebP;
use crate::scan::{Colour, Content, Details, OtherKind, Picture, Signature};
use crate::value::{Array, DType, Evaluated, Marks, Stop};

/// `rgb` stands for `mode="RGB"`; without it the mode is "UNCHANGED".
pub fn decode_image(signature: &Signature, rgb: bool) -> Evaluated<Array> {
    let picture = match &signature.content {
        Content::Picture(picture) => picture,
        Content::Other(other) if other.kind == OtherKind::Empty => {
            return Err(check_failed("read_file", "read_write_file.cpp:83", "Expected a non empty file"));
        }
        Content::Other(other) if other.head.starts_with(b"\x89PNG") => {
            return Err(check_failed("decode_png", "decode_png.cpp:66", "Content is not png!"));
        }
        Content::Other(other) => return Err(unsupported(other.is_short.then_some(other.head.len()))),
        Content::Unreadable(_) | Content::NotChecked(_) => return Err(unknown("torchvision", signature)),
    };
    match &picture.details {
        Details::Jpeg(jpeg) => decode_jpeg(picture, jpeg, rgb),
        Details::Png(png) if png.has_unchecked_end() => Err(super::unknown("torchvision", signature)),
        Details::Png(png) => decode_png(picture, png, rgb),
        Details::Gif(gif) => decode_gif(picture, gif),
        Details::WebP(webp) => decode_webp(picture, webp, rgb),
        _ => Err(unsupported(None)),
    }
}

/// A failed check in the C++ code, which names its function and line.
fn check_failed(function: &str, line: &str, message: &str) -> Stop {
    raises("RuntimeError", format!("{function}, {line}, {message}"))
}

/// A file too short for the next format's signature fails on an earlier line.
fn unsupported(short_length: Option<usize>) -> Stop {
    let line = match short_length {
        Some(..3) => 37,
        Some(3) => 43,
        Some(4..6) => 52,
        Some(_) => 61,
        None => 67,
    };
    let message = "Unsupported image file. Only jpeg, png, webp and gif are currently supported. For avif and heic \
                   format, please rely on `decode_avif` and `decode_heic` directly.";
    check_failed("decode_image", &format!("decode_image.cpp:{line}"), message)
}

fn tensor(picture: &Picture, rgb: bool, dtype: DType) -> Array {
    let channels = if rgb { 3 } else { picture.colour.channels().into() };
    let mut array = Array::tensor(dtype, &[channels, picture.height.into(), picture.width.into()]);
    array.marks = marks::of_array(picture, channels, dtype != DType::U8);
    array.marks.set(Marks::PALETTE_INDICES, !rgb && picture.colour == Colour::Palette);
    // The decoders fill rows of pixels, and the result is a permuted view of them.
    let (channels, width) = (channels as i64, i64::from(picture.width));
    array.strides = (channels > 1).then(|| vec![1, width * channels, channels]);
    array
}

fn decode_jpeg(picture: &Picture, jpeg: &Jpeg, rgb: bool) -> Evaluated<Array> {
    let fail = |message: &str| Err(check_failed("decode_jpeg", "decode_jpeg.cpp:171", message));
    let converts = match jpeg.colour_space {
        ColourSpace::Gray | ColourSpace::Unknown => rgb,
        ColourSpace::YCbCr | ColourSpace::Ycck => true,
        ColourSpace::Rgb | ColourSpace::Cmyk => false,
    };
    let can_convert = jpeg.process != Process::Lossless && jpeg.colour_space != ColourSpace::Unknown;
    match (jpeg.cut, &jpeg.error) {
        (Some(Stage::Header), _) => fail("Image is incomplete or truncated"),
        (None, Some((Stage::Header, message))) => fail(message),
        _ if converts && !can_convert => fail("Unsupported color conversion request"),
        (None, Some((Stage::Start, message))) => fail(message),
        _ if picture.bits > 8 => fail(&format!("Unsupported JPEG data precision {}", picture.bits)),
        (Some(_), _) => fail("Image is incomplete or truncated"),
        (None, Some((_, message))) => fail(message),
        (None, None) => Ok(tensor(picture, rgb, DType::U8)),
    }
}

fn decode_png(picture: &Picture, png: &Png, rgb: bool) -> Evaluated<Array> {
    let fatal =
        png.flaws.iter().find(|(place, flaw)| *place <= Place::AfterRows && flaw.stops_libpng(*place));
    match fatal {
        Some((_, Flaw::CutBetweenChunks(_) | Flaw::CutInChunk(_) | Flaw::CutInChecksum(_))) => {
            Err(check_failed(
                "operator()",
                "decode_png.cpp:79",
                "Out of bound read in decode_png. Probably, the input image is corrupted",
            ))
        }
        Some((Place::Header, _)) => Err(check_failed("decode_png", "decode_png.cpp:62", "Internal error.")),
        // libpng's error handler jumps back into a function that has already returned.
        Some(_) => Err(raises("ProcessDied", "SIGSEGV")),
        None => {
            let mut array = tensor(picture, rgb, if picture.bits == 16 { DType::U16 } else { DType::U8 });
            // Indices of under eight bits are left packed, and the rest of each row is never written.
            if array.marks.contains(Marks::PALETTE_INDICES) && picture.bits < 8 {
                array.marks |= Marks::GARBAGE;
            }
            Ok(array)
        }
    }
}

/// giflib's error codes.
const READ_FAILED: u8 = 102;
const NO_SCREEN: u8 = 104;
const NO_IMAGE: u8 = 105;
const WRONG_RECORD: u8 = 107;
const IMAGE_DEFECT: u8 = 112;
const ENDS_TOO_SOON: u8 = 113;

fn giflib_error(gif: &Gif) -> Option<u8> {
    let of_codes = match gif.lenient_codes {
        Codes::Sound | Codes::Surplus => None,
        Codes::EarlyEnd => Some(ENDS_TOO_SOON),
        Codes::TooFew | Codes::Invalid => Some(IMAGE_DEFECT),
        Codes::Cut(_) | Codes::TooWide => Some(READ_FAILED),
        Codes::Empty => Some(0),
    };
    // After an empty extension giflib reads on, and takes what follows for data blocks.
    of_codes
        .or((gif.stray_bytes || gif.empty_extension).then_some(WRONG_RECORD))
        .or(gif.cut.map(|_| READ_FAILED))
        .or(gif.first.is_none().then_some(NO_IMAGE))
}

/// The mode is ignored, and every frame is kept.
fn decode_gif(picture: &Picture, gif: &Gif) -> Evaluated<Array> {
    let fail = |line, message: &str| Err(check_failed("decode_gif", line, message));
    if gif.cut == Some(Cut::Screen) {
        return fail("decode_gif.cpp:76", &format!("DGifOpenFileName() failed - {NO_SCREEN}"));
    }
    let (Some(first), None) = (gif.first, giflib_error(gif)) else {
        return fail(
            "decode_gif.cpp:84",
            &format!("DGifSlurp() failed - {}", giflib_error(gif).unwrap_or(NO_IMAGE)),
        );
    };
    if gif.lacks_palette {
        return fail(
            "decode_gif.cpp:127",
            "Global and local color maps are missing. This should never happen!",
        );
    }
    let (width, height) = (gif.screen.0.max(first.width).into(), gif.screen.1.max(first.height).into());
    let mut array = tensor(&Picture { width, height, ..picture.clone() }, true, DType::U8);
    array.marks -= Marks::FRAMES_DROPPED;
    if picture.frames > 1 {
        array.shape.insert(0, picture.frames.into());
        array
            .strides
            .iter_mut()
            .for_each(|strides| strides.insert(0, 3 * i64::from(width) * i64::from(height)));
    }
    Ok(array)
}

fn decode_webp(picture: &Picture, webp: &WebP, rgb: bool) -> Evaluated<Array> {
    let fail = |line, message: &str| Err(check_failed("decode_webp", line, message));
    if webp.animated {
        fail("decode_webp.cpp:58", "Animated webp files are not supported.")
    } else if !webp.has_frame_header {
        fail("decode_webp.cpp:55", "WebPGetFeatures failed with error code 3")
    } else if picture.is_garbled() || !webp.has_frame || webp.is_cut {
        fail("decode_webp.cpp:85", "WebPDecodeRGB[A] failed.")
    } else {
        Ok(tensor(picture, rgb, DType::U8))
    }
}
