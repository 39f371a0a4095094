//! Between modes, and between images and NumPy arrays.

use crate::ops::imaging::{joined, raise, without_alpha};
use crate::pixels::Raster;
use crate::value::{Array, Cause, Contents, DType, Data, Evaluated, Marks, Mode, PilImage, Stop};

pub fn convert(image: &PilImage, mode: Mode) -> Evaluated<PilImage> {
    let copy = PilImage { file_class: None, ..image.clone() };
    if mode == image.mode {
        return Ok(copy);
    }
    let refuse = |message| Err(raise("ValueError", Cause::Channels, message));
    match (image.mode, mode) {
        (Mode::Lab, Mode::Rgb | Mode::Rgba | Mode::Rgbx) => {}
        (Mode::Lab, _) => return refuse("conversion from LAB to RGB not supported"),
        (Mode::P, Mode::I16 | Mode::I16B) => return refuse("conversion not supported"),
        _ => {}
    }
    let has_alpha = matches!(mode, Mode::La | Mode::Pa | Mode::Rgba);
    let mut marks = image.marks - Marks::PALETTE_INDICES;
    if marks.contains(Marks::WIDE_VALUES) && matches!(mode.dtype(), DType::U8 | DType::Bool) {
        marks = (marks - Marks::WIDE_VALUES) | Marks::CLIPPED;
    }
    if !has_alpha && mode != Mode::P {
        marks = without_alpha(marks);
    }
    Ok(PilImage {
        mode,
        marks,
        contents: converted_contents(image, mode).unwrap_or_default(),
        has_transparency_key: image.has_transparency_key && !has_alpha,
        palette: None,
        ..copy
    })
}

fn converted_contents(image: &PilImage, mode: Mode) -> Option<Contents> {
    if image.has_transparency_key && image.mode != Mode::P && matches!(mode, Mode::La | Mode::Rgba) {
        return None;
    }
    match &image.contents {
        Contents::Data(data) => {
            converted_data(image, mode, data, image.width, image.height).map(Contents::Data)
        }
        // Pooled levels do not say which of them meet in a pixel, and dithering depends on neighbours.
        Contents::Levels { values, exact } if image.mode.bands() == 1 && mode != Mode::Bilevel => {
            let levels = Data::Numbers(values.clone());
            Some(Contents::levels(
                converted_data(image, mode, &levels, values.len() as u32, 1)?.iter(),
                *exact,
            ))
        }
        _ => None,
    }
}

fn converted_data(image: &PilImage, mode: Mode, data: &Data, width: u32, height: u32) -> Option<Data> {
    let is_wide = |mode: Mode| !matches!(mode.dtype(), DType::U8 | DType::Bool);
    match (image.mode, mode) {
        (Mode::L, Mode::P | Mode::I | Mode::F) | (Mode::I | Mode::I16 | Mode::I16B, Mode::I | Mode::F) => {
            return Some(data.clone());
        }
        (_, Mode::I) if !is_wide(image.mode) => return converted_data(image, Mode::L, data, width, height),
        _ => {}
    }
    // Wide numbers are clipped to a byte, which is what a cast from a float does.
    let from = if is_wide(image.mode) { Mode::L } else { image.mode };
    let raster = Raster {
        width,
        height,
        channels: from.bands(),
        data: data.iter().map(|level| level as u8).collect(),
    };
    Some(Data::Bytes(raster.convert(from, mode, image.palette.as_deref())?.data.into()))
}

/// `Image.fromarray(array, mode)`.
pub fn from_array(array: &Array, mode: Option<Mode>) -> Evaluated<PilImage> {
    let (height, width, bands) = match array.shape.as_slice() {
        [] => return Err(Stop::Unknown("Image.fromarray of a scalar".into())),
        [height] => (*height, 1, &[][..]),
        [height, width, bands @ ..] => (*height, *width, bands),
    };
    let (natural, others): (Mode, &[Mode]) = match (array.dtype, bands) {
        (DType::Bool, []) => (Mode::Bilevel, &[]),
        (DType::U8, []) => (Mode::L, &[Mode::P]),
        (DType::U16, []) => (Mode::I16, &[]),
        (DType::U16BigEndian, []) => (Mode::I16B, &[]),
        (DType::I8 | DType::I16 | DType::U32 | DType::I32, []) => (Mode::I, &[]),
        (DType::F32 | DType::F64, []) => (Mode::F, &[]),
        (DType::U8, [2]) => (Mode::La, &[Mode::Pa]),
        (DType::U8, [3]) => (Mode::Rgb, &[Mode::YCbCr, Mode::Lab, Mode::Hsv]),
        (DType::U8, [4]) => (Mode::Rgba, &[Mode::Rgbx, Mode::Cmyk]),
        (dtype, _) => {
            let cause = if dtype == DType::U8 { Cause::Channels } else { Cause::WrongDType };
            let key = joined(&[&[1, 1], bands].concat());
            let message = format!("Cannot handle this data type: ({key}), {}", type_string(dtype)?);
            return Err(raise("TypeError", cause, message));
        }
    };
    let mode = mode.unwrap_or(natural);
    if mode != natural && !others.contains(&mode) {
        return Err(raise("ValueError", Cause::Channels, "Invalid mode for data type"));
    }
    let side = |length: u64| u32::try_from(length).unwrap_or(u32::MAX);
    let image = PilImage::new(mode, side(width), side(height));
    Ok(PilImage { marks: array.marks, contents: array.contents.clone(), ..image })
}

/// A dtype as the array interface spells it.
fn type_string(dtype: DType) -> Evaluated<&'static str> {
    Ok(match dtype {
        DType::Bool => "|b1",
        DType::U8 => "|u1",
        DType::I8 => "|i1",
        DType::U16 => "<u2",
        DType::U16BigEndian => ">u2",
        DType::I16 => "<i2",
        DType::U32 => "<u4",
        DType::I32 => "<i4",
        DType::U64 => "<u8",
        DType::I64 => "<i8",
        DType::F16 => "<f2",
        DType::F32 => "<f4",
        DType::F64 => "<f8",
        DType::Object => "|O",
        other => return Err(Stop::Unknown(format!("Image.fromarray of {}", other.name()))),
    })
}
