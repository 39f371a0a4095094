//! Between PIL images, arrays and tensors; dtypes; and Normalize.

use super::Version;
use super::image::wrong_type;
use crate::ops::array;
use crate::ops::imaging::{Canvas, joined, map_levels, raise};
use crate::value::{
    Array, ArrayClass, Cause, Contents, DType, Data, Evaluated, Marks, Mode, PilImage, Stop, Value,
};

/// `torch.from_numpy` of an array of two or three dimensions, with its channels moved to the front.
pub fn channels_first(array: &Array) -> Evaluated<Array> {
    array::from_numpy(&Value::Array(Array { contents: Contents::Opaque, ..array.clone() }))?;
    let shape = [array.shape.get(2).copied().unwrap_or(1), array.shape[0], array.shape[1]];
    let contents = Canvas::of_array(array, 0).swap_layout().contents;
    Ok(Array { marks: array.marks, contents, ..Array::tensor(array.dtype, &shape) })
}

fn mapped(array: &Array, dtype: DType, function: impl Fn(f64) -> f64) -> Array {
    Array { dtype, contents: map_levels(&array.contents, dtype, function), ..array.clone() }
}

fn scaled(tensor: &Array, dtype: DType, most: f64) -> Array {
    let divide =
        |level: f64| if dtype == DType::F64 { level / most } else { f64::from((level / most) as f32) };
    Array { marks: (tensor.marks - Marks::WIDE_VALUES) | Marks::SCALED, ..mapped(tensor, dtype, divide) }
}

pub fn to_tensor(value: &Value) -> Evaluated {
    let array = match value {
        Value::Pil(image) => {
            let array = array::as_numpy(value, None)?;
            match image.mode {
                Mode::Bilevel => mapped(&array, DType::U8, |level| level * 255.0),
                Mode::I16 => mapped(&array, DType::I16, |level| f64::from(level as u16 as i16)),
                Mode::I16B => {
                    let wrapped = mapped(&array, DType::U8, |level| level % 256.0);
                    let lost = if array.marks.contains(Marks::WIDE_VALUES) {
                        Marks::CLIPPED
                    } else {
                        Marks::empty()
                    };
                    Array { marks: wrapped.marks | lost, ..wrapped }
                }
                _ => array,
            }
        }
        Value::Array(array) if array.class == ArrayClass::Numpy => {
            check_two_or_three_dimensions(array)?;
            array.clone()
        }
        other => return Err(wrong_type("pic should be PIL Image or ndarray. Got", other, "")),
    };
    let tensor = channels_first(&array)?;
    Ok(Value::Array(if tensor.dtype == DType::U8 { scaled(&tensor, DType::F32, 255.0) } else { tensor }))
}

fn check_two_or_three_dimensions(array: &Array) -> Evaluated<()> {
    match array.shape.len() {
        2 | 3 => Ok(()),
        count => Err(raise(
            "ValueError",
            Cause::Channels,
            format!("pic should be 2/3 dimensional. Got {count} dimensions."),
        )),
    }
}

pub fn pil_to_tensor(value: &Value) -> Evaluated<Array> {
    let Value::Pil(image) = value else { return Err(wrong_type("pic should be PIL Image. Got", value, "")) };
    let bands = i64::from(image.mode.bands());
    let strides = (bands > 1).then(|| vec![1, i64::from(image.width) * bands, bands]);
    Ok(Array { strides, ..channels_first(&array::as_numpy(value, None)?)? })
}

pub fn to_image(value: &Value) -> Evaluated {
    let mut tensor = match value {
        Value::Pil(_) => pil_to_tensor(value)?,
        Value::Array(array) if array.is_tensor() => array.clone(),
        Value::Array(array) if (2..=3).contains(&array.shape.len()) => channels_first(array)?,
        Value::Array(array) => {
            return Err(Stop::Unknown(format!("ToImage of {} dimensions", array.shape.len())));
        }
        other => {
            let start = "Input can either be a pure Tensor, a numpy array, or a PIL image, but got";
            return Err(wrong_type(start, other, " instead."));
        }
    };
    match tensor.shape.len() {
        count @ 0..2 => {
            return Err(raise(
                "ValueError",
                Cause::WrongType,
                format!("Tensor must be 2D or higher, got {count}D tensor."),
            ));
        }
        2 => {
            tensor.shape.insert(0, 1);
            tensor.strides = None;
        }
        _ => {}
    }
    Ok(Value::Array(Array { class: ArrayClass::TvImage, ..tensor }))
}

pub fn to_pil_image(value: &Value, mode: Option<Mode>) -> Evaluated<PilImage> {
    let mut array = match value {
        Value::Array(array) if array.class != ArrayClass::NumpyScalar => array.clone(),
        other => return Err(wrong_type("pic should be Tensor or ndarray. Got", other, ".")),
    };
    if array.dtype == DType::BF16 {
        return Err(raise("TypeError", Cause::WrongDType, "Got unsupported ScalarType BFloat16"));
    }
    check_two_or_three_dimensions(&array)?;
    if array.is_tensor() && array.shape.len() == 3 {
        array.contents = Canvas::of_array(&array, 1).swap_layout().contents;
        array.shape.rotate_left(1);
    }
    let channels = array.shape.get(2).copied().unwrap_or(1);
    if channels > 4 {
        let message = format!("pic should not have > 4 channels. Got {channels} channels.");
        return Err(raise("ValueError", Cause::Channels, message));
    }
    if array.dtype.is_float() && mode != Some(Mode::F) {
        array = mapped(&array, DType::U8, |level| f64::from((level as f32 * 255.0) as i64 as u8));
        array.marks -= Marks::SCALED;
    }
    let mode = mode_for(array.dtype, channels, mode)?;
    let side = |length: u64| u32::try_from(length).unwrap_or(u32::MAX);
    let image = PilImage::new(mode, side(array.shape[1]), side(array.shape[0]));
    // With a mode given, wider numbers are read as raw bytes.
    let contents = if array.dtype == mode.dtype() { array.contents } else { Contents::Opaque };
    Ok(PilImage { marks: array.marks, contents, ..image })
}

fn mode_for(dtype: DType, channels: u64, asked: Option<Mode>) -> Evaluated<Mode> {
    let permitted: &[Mode] = match (channels, dtype) {
        (1, DType::U8) => &[Mode::L],
        (1, DType::I16) => &[Mode::I16],
        (1, DType::I32) => &[Mode::I],
        (1, DType::F32) => &[Mode::F],
        (1, _) => &[],
        (2, _) => &[Mode::La],
        (4, _) => &[Mode::Rgba, Mode::Cmyk, Mode::Rgbx],
        _ => &[Mode::Rgb, Mode::YCbCr, Mode::Hsv],
    };
    let message = match (asked, permitted.first()) {
        (Some(mode), _) if permitted.contains(&mode) => return Ok(mode),
        (None, Some(&mode)) if channels == 1 || dtype == DType::U8 => return Ok(mode),
        (None, _) => {
            return Err(raise(
                "TypeError",
                Cause::WrongDType,
                format!("Input type {} is not supported", dtype.name()),
            ));
        }
        (Some(mode), expected) if channels == 1 => format!(
            "Incorrect mode ({}) supplied for input type <class 'numpy.dtype'>. Should be {}",
            mode.name(),
            expected.map_or("None", |mode| mode.name())
        ),
        (Some(_), _) => {
            let names: Vec<String> = permitted.iter().map(|mode| format!("'{}'", mode.name())).collect();
            format!("Only modes [{}] are supported for {channels}D inputs", names.join(", "))
        }
    };
    Err(raise("ValueError", Cause::Channels, message))
}

/// The value that stands for white.
pub fn max_value(dtype: DType) -> f64 {
    match dtype {
        DType::U8 => u8::MAX.into(),
        DType::I8 => i8::MAX.into(),
        DType::I16 => i16::MAX.into(),
        DType::U16 => u16::MAX.into(),
        DType::I32 => i32::MAX.into(),
        DType::I64 => i64::MAX as f64,
        _ => 1.0,
    }
}

pub fn unsafe_cast(version: Version, from: DType, to: DType) -> Stop {
    let noun = if version == Version::V1 { "cast" } else { "conversion" };
    let (from, to) = (from.name(), to.name());
    let message = format!("The {noun} from torch.{from} to torch.{to} cannot be performed safely.");
    raise("RuntimeError", Cause::WrongDType, message)
}

pub fn no_value_bits(dtype: DType) -> Stop {
    let message =
        format!("Number of value bits is only defined for integer dtypes, but got torch.{}.", dtype.name());
    raise("TypeError", Cause::WrongDType, message)
}

/// The dtype that each class of tensor becomes; `None` leaves it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cast {
    pub tensors: Option<DType>,
    pub images: Option<DType>,
    pub masks: Option<DType>,
    pub scale: bool,
    /// A dict of dtypes has no entry for masks.
    pub refuses_masks: bool,
}

impl Cast {
    pub fn all(dtype: DType, scale: bool) -> Self {
        Cast { tensors: Some(dtype), images: Some(dtype), masks: Some(dtype), scale, refuses_masks: false }
    }
}

pub fn cast(value: &Value, version: Version, cast: Cast) -> Evaluated {
    let tensor = match value {
        Value::Array(array) if array.is_tensor() => array,
        Value::Unknown(what) => return Err(Stop::Unknown(what.clone())),
        _ => return Err(raise("TypeError", Cause::WrongType, "Input img should be Tensor Image")),
    };
    let (target, scale) = match tensor.class {
        ArrayClass::TvMask if cast.refuses_masks => {
            let message = format!("No dtype was specified for type <class '{}'>. …", value.class_name());
            return Err(raise("ValueError", Cause::BadArgument, message));
        }
        ArrayClass::TvMask => (cast.masks, cast.scale && version == Version::V1),
        ArrayClass::TvImage => (cast.images, cast.scale),
        _ => (cast.tensors, cast.scale),
    };
    let (from, Some(to)) = (tensor.dtype, target.filter(|&to| to != tensor.dtype)) else {
        return Ok(value.clone());
    };
    let result = match (from.is_float(), to.is_float()) {
        _ if !scale => array::cast(tensor, to),
        (true, true) => mapped(tensor, to, |level| level),
        (false, true) => scaled(tensor, to, max_value(from)),
        (true, false) => {
            if matches!((from, to), (DType::F32, DType::I32 | DType::I64) | (DType::F64, DType::I64)) {
                return Err(unsafe_cast(version, from, to));
            }
            let widened = mapped(tensor, to, |level| (level * (max_value(to) + 0.999)).trunc());
            Array { marks: widened.marks - Marks::SCALED, ..widened }
        }
        (false, false) => {
            if let Some(odd) = [from, to].into_iter().find(|&dtype| max_value(dtype) == 1.0) {
                return Err(match version {
                    Version::V1 => {
                        Stop::Unknown(format!("scaling between {} and {}", from.name(), to.name()))
                    }
                    Version::V2 => no_value_bits(odd),
                });
            }
            let factor = (max_value(to) + 1.0) / (max_value(from) + 1.0);
            mapped(tensor, to, |level| (level * factor).floor())
        }
    };
    let class = if version == Version::V2 { tensor.class } else { ArrayClass::Tensor };
    Ok(Value::Array(Array { class, ..result }))
}

pub fn normalize(value: &Value, version: Version, mean: &[f64], std: &[f64], inplace: bool) -> Evaluated {
    let tensor = match value {
        Value::Array(array) if array.is_tensor() => array,
        other => return Err(wrong_type("img should be Tensor Image. Got", other, "")),
    };
    let is_v1 = version == Version::V1;
    let (dtype, dimensions) = (tensor.dtype.name(), tensor.shape.len());
    if is_v1 && dimensions < 2 {
        return Err(raise("TypeError", Cause::WrongType, "Tensor is not a torch image."));
    }
    if !tensor.dtype.is_float() {
        let message = format!("Input tensor should be a float tensor. Got torch.{dtype}.");
        return Err(raise("TypeError", Cause::WrongDType, message));
    }
    if dimensions < 3 {
        let size = format!("torch.Size([{}])", joined(&tensor.shape));
        let got = if is_v1 { format!("tensor.size() = {size}") } else { format!("{size}.") };
        let message = format!("Expected tensor to be a tensor image of size (..., C, H, W). Got {got}");
        return Err(raise("ValueError", Cause::Channels, message));
    }
    if std.contains(&0.0) {
        let when = if is_v1 { format!(" after conversion to torch.{dtype}") } else { String::new() };
        let message = format!("std evaluated to zero{when}, leading to division by zero.");
        return Err(raise("ValueError", Cause::BadArgument, message));
    }
    let mut result = Array { class: if is_v1 { ArrayClass::Tensor } else { tensor.class }, ..tensor.clone() };
    broadcast_channels(&mut result, mean.len() as u64, is_v1 || inplace)?;
    broadcast_channels(&mut result, std.len() as u64, true)?;
    result.contents = normalized(tensor, &result.shape, mean, std);
    Ok(Value::Array(result))
}

/// The shape after arithmetic with a tensor of shape `[count, 1, 1]`.
fn broadcast_channels(tensor: &mut Array, count: u64, in_place: bool) -> Evaluated<()> {
    let axis = tensor.shape.len() - 3;
    let (before, channels) = (joined(&tensor.shape), tensor.shape[axis]);
    if count == 1 || count == channels {
        return Ok(());
    }
    (tensor.shape[axis], tensor.strides) = (count, None);
    let message = match channels {
        1 if !in_place => return Ok(()),
        1 => format!(
            "output with shape [{before}] doesn't match the broadcast shape [{}]",
            joined(&tensor.shape)
        ),
        _ => format!(
            "The size of tensor a ({channels}) must match the size of tensor b ({count}) at non-singleton dimension {axis}"
        ),
    };
    Err(raise("RuntimeError", Cause::Channels, message))
}

fn normalized(tensor: &Array, shape: &[u64], mean: &[f64], std: &[f64]) -> Contents {
    let normalize = |channel: usize, level: f64| {
        f64::from((level as f32 - mean[channel % mean.len()] as f32) / std[channel % std.len()] as f32)
    };
    let is_uniform = |numbers: &[f64]| numbers.iter().all(|number| *number == numbers[0]);
    match (&tensor.contents, shape) {
        _ if mean.iter().chain(std).any(|number| number.is_nan()) => Contents::Opaque,
        (Contents::Data(old), [.., channels, height, width])
            if shape.len() == 3 || shape == &tensor.shape[..] =>
        {
            let (plane, count) = ((height * width) as usize, shape.iter().product::<u64>() as usize);
            let element = |index: usize| {
                normalize(index / plane % *channels as usize, old.get(index % old.len())).into()
            };
            Contents::Data(Data::Numbers((0..count).map(element).collect()))
        }
        (levels @ Contents::Levels { .. }, _) if is_uniform(mean) && is_uniform(std) => {
            map_levels(levels, tensor.dtype, |level| normalize(0, level))
        }
        _ => Contents::Opaque,
    }
}
