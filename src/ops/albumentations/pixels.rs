//! The transforms that change an image's colours, and the channels and dtypes that each demands.

use crate::ops::imaging::{Amounts, Arguments, map_levels, raise};
use crate::ops::opencv::colour::{self, GRAY_TO_RGB, RGB_TO_GRAY, RGB_TO_HSV};
use crate::ops::opencv::mat::{Mat, saturate};
use crate::value::{Array, Cause, Contents, DType, Evaluated, Marks, Stop};

#[derive(Clone, Copy)]
pub enum Effect {
    /// Keeps the shape, and the dtype of bytes and of 32-bit floats.
    Recolour {
        channels: Channels,
        float64: Wide,
        uint16: Wide,
    },
    Convert(fn(&Array, &Arguments) -> Evaluated<Array>),
}

#[derive(Clone, Copy)]
pub enum Channels {
    Any,
    GrayOrRgb,
    Rgb,
    Several,
    AtMostThree,
}

/// What becomes of a dtype that Albumentations is not written for.
#[derive(Clone, Copy)]
pub enum Wide {
    Kept,
    /// To 32-bit floats.
    Narrowed,
    /// OpenCV refuses to convert its colours.
    ThroughHsv,
    Unsure,
}

fn channels(image: &Array) -> u64 {
    image.shape.get(2).copied().unwrap_or(1)
}

fn repainted(image: &Array, dtype: DType) -> Array {
    Array { marks: image.marks, ..Array::numpy(dtype, &image.shape) }
}

pub fn apply(class: &str, effect: Effect, image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let wide = match (effect, image.dtype) {
        (Effect::Convert(function), _) => return function(image, arguments),
        (Effect::Recolour { channels, float64, uint16 }, dtype) => {
            check_channels(class, channels, image)?;
            match dtype {
                DType::U8 | DType::F32 => Wide::Kept,
                DType::F64 => float64,
                DType::U16 => uint16,
                _ => Wide::Unsure,
            }
        }
    };
    if matches!(wide, Wide::ThroughHsv) && channels(image) == 3 {
        colour::convert(&mat(image)?, RGB_TO_HSV)?;
    }
    match wide {
        Wide::Kept => Ok(repainted(image, image.dtype)),
        Wide::Narrowed => Ok(repainted(image, DType::F32)),
        _ => Err(Stop::Unknown(format!("albumentations' {class} of {}", image.dtype.name()))),
    }
}

fn mat(image: &Array) -> Evaluated<Mat> {
    Mat::present("cvtColor", "src", &image.clone().into())
}

fn check_channels(class: &str, demand: Channels, image: &Array) -> Evaluated<()> {
    let (kind, message) = match (demand, channels(image), class) {
        (Channels::Any, ..) | (Channels::GrayOrRgb, 1 | 3, _) | (Channels::Rgb, 3, _) => return Ok(()),
        (Channels::Several, 2.., _) | (Channels::AtMostThree, ..=3, _) => return Ok(()),
        (Channels::GrayOrRgb, _, "Equalize") => {
            ("ValueError", "Equalize transform is only supported for RGB and grayscale images.".to_owned())
        }
        (Channels::GrayOrRgb, _, "ToSepia") => {
            ("TypeError", "ToSepia transformation expects 1 or 3-channel images.".to_owned())
        }
        (Channels::GrayOrRgb, ..) => {
            ("TypeError", format!("{class} transformation expects 1-channel or 3-channel images."))
        }
        (Channels::Rgb, count, _) => {
            let advice = match count {
                1 => {
                    "You can convert your grayscale image to RGB using cv2.cvtColor(image, cv2.COLOR_GRAY2RGB))"
                }
                _ => "This transformation cannot be applied to multi-spectral images",
            };
            ("ValueError", format!("This transformation expects 3-channel images\n{advice}"))
        }
        (Channels::Several, ..) => {
            ("NotImplementedError", "Images has one channel. ChannelDropout is not defined.".to_owned())
        }
        (Channels::AtMostThree, count, _) => {
            ("ValueError", format!("Not enough ranges provided. Expected {count}, got 3"))
        }
    };
    Err(raise(kind, Cause::Channels, message))
}

/// In 32-bit floats, less `offset` and then divided.
pub fn rescaled(image: &Array, divisor: f64, offset: f64) -> Array {
    let contents =
        map_levels(&image.contents, DType::F32, |level| DType::F32.store((level - offset) / divisor));
    Array { dtype: DType::F32, strides: None, contents, ..image.clone() }
}

/// It takes any number of channels: statistics that are too few are replaced by their first.
pub fn normalize(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let shared = |name| {
        let Amounts(numbers) = arguments.get(name).ok()?;
        numbers.iter().all(|number| *number == numbers[0]).then_some(numbers[0])
    };
    let is_standard = arguments.get::<String>("normalization")? == "standard";
    let normalized = match (shared("mean"), shared("std"), shared("max_pixel_value")) {
        (Some(mean), Some(std), Some(white)) if is_standard => rescaled(image, std * white, mean * white),
        _ => repainted(image, DType::F32),
    };
    Ok(Array { marks: image.marks | Marks::SCALED, ..normalized })
}

fn white(dtype: DType, arguments: &Arguments) -> Evaluated<f64> {
    let of_dtype = dtype.int_range().filter(|_| dtype.bits() <= 32).map(|range| range.1);
    let white = arguments.get::<Option<f64>>("max_value")?.or(of_dtype);
    white.ok_or_else(|| Stop::Unknown(format!("albumentations' scaling of {}", dtype.name())))
}

pub fn to_float(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    if matches!(image.dtype, DType::F32 | DType::F64) {
        return Ok(rescaled(image, 1.0, 0.0));
    }
    let marks = (image.marks - Marks::WIDE_VALUES) | Marks::SCALED;
    Ok(Array { marks, ..rescaled(image, white(image.dtype, arguments)?, 0.0) })
}

pub fn from_float(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let dtype = arguments.get("dtype")?;
    if image.dtype != DType::F32 {
        return Err(Stop::Unknown(format!("albumentations' FromFloat of {}", image.dtype.name())));
    }
    if matches!(dtype, DType::F32 | DType::F64) {
        return Ok(image.clone());
    }
    let white = white(dtype, arguments)?;
    let contents = map_levels(&image.contents, dtype, |level| saturate(dtype, level * white));
    Ok(Array { contents, marks: image.marks - Marks::SCALED, ..Array::numpy(dtype, &image.shape) })
}

fn with_channels(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let mut result = repainted(image, image.dtype);
    result.shape.truncate(2);
    result
        .shape
        .extend(Some(arguments.get::<i64>("num_output_channels")?.unsigned_abs()).filter(|&count| count > 1));
    Ok(result)
}

pub fn to_gray(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    match (channels(image), arguments.get::<String>("method")?.as_str()) {
        (1, _) => return Ok(image.clone()),
        (3, "weighted_average") => drop(colour::convert(&mat(image)?, RGB_TO_GRAY)?),
        (3, _) | (_, "desaturation" | "average" | "max" | "pca") => {}
        _ => {
            return Err(raise(
                "TypeError",
                Cause::Channels,
                "ToGray transformation expects 3-channel images.",
            ));
        }
    }
    with_channels(image, arguments)
}

pub fn to_rgb(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    match channels(image) {
        3 => Ok(image.clone()),
        1 => {
            let result = with_channels(image, arguments)?;
            let repeated = colour::convert(&mat(image)?, GRAY_TO_RGB).ok().filter(|_| channels(&result) == 3);
            Ok(Array {
                contents: repeated.map_or(Contents::Opaque, |rgb| rgb.into_array().contents),
                ..result
            })
        }
        _ => {
            let message =
                "ToRGB transformation expects 2-dim images or 3-dim with the last dimension equal to 1.";
            Err(raise("TypeError", Cause::Channels, message))
        }
    }
}
