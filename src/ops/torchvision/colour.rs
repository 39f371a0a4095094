//! The kernels that change colours. Few of them compute pixels; all know what they refuse.

use super::image::{Image, check_has_channels};
use super::{Version, conversion, geometry};
use crate::ops::imaging::{Border, Canvas, Padding, joined, raise};
use crate::ops::pil::{self, colour::Enhancer, colour::Lookup};
use crate::value::{Array, Cause, Contents, DType, Data, Evaluated, Marks, Mode, PilImage, Stop, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adjustment {
    Enhance(Enhancer),
    Hue,
    Gamma,
    Lookup(Lookup),
}

fn refuse(message: impl Into<String>) -> Stop {
    raise("TypeError", Cause::Channels, message)
}

pub fn adjust(image: Image, version: Version, adjustment: Adjustment) -> Evaluated {
    let tensor = match image {
        Image::Pil(image) => return adjust_pil(image, adjustment).map(Value::Pil),
        Image::Tensor(tensor) => tensor,
    };
    match version {
        Version::V1 => check_v1(tensor, image.channels(), adjustment)?,
        Version::V2 => check_v2(image, tensor, adjustment)?,
    }
    if let Adjustment::Lookup(lookup) = adjustment {
        check_arithmetic(tensor.dtype, version, lookup)?;
    }
    match adjustment {
        Adjustment::Hue | Adjustment::Enhance(Enhancer::Colour) if image.channels() == 1 => {
            Ok(image.unchanged())
        }
        // These work in floats, which the widest integers cannot come back from.
        Adjustment::Hue | Adjustment::Gamma if matches!(tensor.dtype, DType::I32 | DType::I64) => {
            Err(conversion::unsafe_cast(version, DType::F32, tensor.dtype))
        }
        _ => Ok(image.edit(version, Canvas::repainted)),
    }
}

/// Bilevel and sixteen-bit images become tensors that torch can do little with.
fn check_arithmetic(dtype: DType, version: Version, lookup: Lookup) -> Evaluated<()> {
    let message = match (version, dtype, lookup) {
        (Version::V2, DType::Bool, Lookup::Autocontrast) => return Ok(()),
        (Version::V2, DType::Bool, _) => return Err(conversion::no_value_bits(dtype)),
        (Version::V1, DType::Bool, _) => {
            "Subtraction, the `-` operator, with a bool tensor is not supported. If you are trying to invert a mask, \
             use the `~` or `logical_not()` operator instead."
        }
        (Version::V1, DType::U16, Lookup::Autocontrast) => "\"min_values_cpu\" not implemented for 'UInt16'",
        (Version::V1, DType::U16, _) => "\"add_stub\" not implemented for 'UInt16'",
        _ => return Ok(()),
    };
    Err(raise("NotImplementedError", Cause::WrongDType, message))
}

fn adjust_pil(image: &PilImage, adjustment: Adjustment) -> Evaluated<PilImage> {
    let by_way_of = |mode| pil::convert(&pil::colour::repainted(&pil::convert(image, mode)?), image.mode);
    match adjustment {
        Adjustment::Enhance(enhancer) => pil::colour::enhance(image, enhancer),
        Adjustment::Lookup(lookup) => pil::colour::look_up(image, lookup),
        Adjustment::Hue if matches!(image.mode, Mode::L | Mode::Bilevel | Mode::I | Mode::F) => {
            Ok(image.clone())
        }
        Adjustment::Hue => by_way_of(Mode::Hsv),
        Adjustment::Gamma => by_way_of(Mode::Rgb),
    }
}

fn check_three_dimensions(tensor: &Array) -> Evaluated<()> {
    match tensor.shape.len() {
        0..3 => Err(refuse("Input image tensor should have at least 3 dimensions, but found 2")),
        _ => Ok(()),
    }
}

fn check_channels(channels: i64, permitted: &str) -> Evaluated<()> {
    match channels {
        1 | 3 => Ok(()),
        _ => Err(refuse(format!(
            "Input image tensor permitted channel values are {permitted}, but found {channels}"
        ))),
    }
}

fn check_v1(tensor: &Array, channels: i64, adjustment: Adjustment) -> Evaluated<()> {
    let dimensions = tensor.shape.len();
    if adjustment == Adjustment::Lookup(Lookup::Equalize) && !(3..=4).contains(&dimensions) {
        return Err(refuse(format!(
            "Input image tensor should have 3 or 4 dimensions, but found {dimensions}"
        )));
    }
    if let Adjustment::Lookup(lookup) = adjustment {
        check_three_dimensions(tensor)?;
        if matches!(lookup, Lookup::Equalize | Lookup::Posterize) && tensor.dtype != DType::U8 {
            let message = format!(
                "Only torch.uint8 image tensors are supported, but found torch.{}",
                tensor.dtype.name()
            );
            return Err(raise("TypeError", Cause::WrongDType, message));
        }
    }
    check_channels(
        channels,
        if adjustment == Adjustment::Enhance(Enhancer::Contrast) { "[3, 1]" } else { "[1, 3]" },
    )?;
    match adjustment {
        Adjustment::Lookup(Lookup::Solarize { threshold })
            if threshold > conversion::max_value(tensor.dtype) =>
        {
            Err(raise("TypeError", Cause::WrongDType, "Threshold should be less than bound of img."))
        }
        Adjustment::Enhance(Enhancer::Contrast) if dimensions == 2 => {
            let message = "Dimension out of range (expected to be in range of [-2, 1], but got -3)";
            Err(raise("IndexError", Cause::Channels, message))
        }
        Adjustment::Enhance(Enhancer::Sharpness)
            if tensor.shape.iter().rev().take(2).all(|&side| side > 2) =>
        {
            check_has_channels(tensor)?;
            check_convolvable(tensor)
        }
        _ => Ok(()),
    }
}

fn check_convolvable(tensor: &Array) -> Evaluated<()> {
    if tensor.shape.len() <= 4 {
        return Ok(());
    }
    let size = joined(&tensor.shape);
    let message =
        format!("Expected 3D (unbatched) or 4D (batched) input to conv2d, but got input of size: [{size}]");
    Err(raise("RuntimeError", Cause::Channels, message))
}

fn check_v2(image: Image, tensor: &Array, adjustment: Adjustment) -> Evaluated<()> {
    match adjustment {
        Adjustment::Enhance(Enhancer::Sharpness) => {
            image.check_unpacks(Version::V2)?;
            match image.channels() {
                1 | 3 => Ok(()),
                channels => {
                    Err(refuse(format!("Input image tensor can have 1 or 3 channels, but found {channels}")))
                }
            }
        }
        Adjustment::Enhance(_) | Adjustment::Hue | Adjustment::Lookup(Lookup::Autocontrast) => {
            check_has_channels(tensor)?;
            check_channels(image.channels(), "1 or 3")
        }
        Adjustment::Lookup(Lookup::Solarize { threshold })
            if threshold > conversion::max_value(tensor.dtype) =>
        {
            let message = format!(
                "Threshold should be less or equal the maximum value of the dtype, but got {threshold}"
            );
            Err(raise("TypeError", Cause::WrongDType, message))
        }
        Adjustment::Gamma | Adjustment::Lookup(_) => Ok(()),
    }
}

pub fn grayscale(image: Image, version: Version, channels: i64) -> Evaluated {
    if let (Version::V1, Image::Tensor(tensor)) = (version, image) {
        check_three_dimensions(tensor)?;
        check_channels(image.channels(), "[1, 3]")?;
    }
    if channels != 1 && channels != 3 {
        let message = match version {
            Version::V1 => "num_output_channels should be either 1 or 3".to_owned(),
            Version::V2 => format!("num_output_channels must be 1 or 3, got {channels}."),
        };
        return Err(raise("ValueError", Cause::Channels, message));
    }
    let tensor = match image {
        Image::Pil(image) => {
            let grey = pil::convert(image, Mode::L)?;
            let rgb = || Ok(PilImage { orientation: 1, ..pil::convert(&grey, Mode::Rgb)? });
            return if channels == 3 { rgb().map(Value::Pil) } else { Ok(Value::Pil(grey)) };
        }
        Image::Tensor(tensor) => tensor,
    };
    check_has_channels(tensor)?;
    let unpacking = |message| Err(raise("ValueError", Cause::Channels, message));
    match image.channels() {
        // v1 expands to the input's own shape, so one channel stays one.
        1 if version == Version::V1 || channels == 1 => Ok(image.unchanged()),
        1 => Ok(with_channels(image.edit(version, |canvas| canvas), 3, |data| repeated(data, tensor))),
        2 => unpacking("not enough values to unpack (expected 3, got 2)"),
        3 => Ok(with_channels(image.edit(version, Canvas::repainted), channels, |_| None)),
        _ => unpacking("too many values to unpack (expected 3)"),
    }
}

fn with_channels(mut value: Value, channels: i64, data: impl FnOnce(&Data) -> Option<Data>) -> Value {
    if let Value::Array(tensor) = &mut value {
        let axis = tensor.shape.len() - 3;
        tensor.shape[axis] = channels as u64;
        if let Contents::Data(old) = &tensor.contents {
            tensor.contents = data(old).map_or(Contents::Opaque, Contents::Data);
        }
    }
    value
}

/// One plane three times over.
fn repeated(data: &Data, tensor: &Array) -> Option<Data> {
    (tensor.shape.len() == 3).then(|| match data {
        Data::Bytes(bytes) => Data::Bytes(bytes.repeat(3).into()),
        Data::Numbers(numbers) => Data::Numbers(numbers.repeat(3).into()),
    })
}

pub fn rgb(image: Image, version: Version) -> Evaluated {
    match image {
        Image::Pil(image) => pil::convert(image, Mode::Rgb).map(Value::Pil),
        Image::Tensor(_) if image.channels() >= 3 => Ok(image.unchanged()),
        Image::Tensor(_) => grayscale(image, version, 3),
    }
}

/// Runs a kernel that only tensors have on a PIL image too, there and back as torchvision does.
pub fn through_tensor(image: Image, kernel: impl FnOnce(Image) -> Evaluated) -> Evaluated {
    let Image::Pil(original) = image else { return kernel(image) };
    let result = kernel(Image::Tensor(&conversion::pil_to_tensor(&image.unchanged())?))?;
    conversion::to_pil_image(&result, Some(original.mode)).map(Value::Pil)
}

/// After a random change that may be too slight to see: a whole picture stays, as one such draw.
pub fn varied(image: Image) -> Value {
    image.edit(Version::V2, |canvas| match canvas.contents {
        Contents::Data(_) => canvas.marked(Marks::DRAWN),
        _ => canvas.repainted().marked(Marks::DRAWN),
    })
}

pub fn blur(image: Image, version: Version, [width, height]: [i64; 2]) -> Evaluated {
    if let Image::Tensor(tensor) = image {
        check_has_channels(tensor)?;
        let padding = Padding { left: width / 2, right: width / 2, top: height / 2, bottom: height / 2 };
        geometry::check_tensor_border(tensor, version, padding, Border::Reflect)?;
    }
    Ok(image.edit(version, |canvas| canvas.repainted().marked(Marks::INTERPOLATED)))
}

pub fn permute_channels(image: Image, version: Version) -> Evaluated {
    image.check_unpacks(version)?;
    match image {
        Image::Pil(_) => {
            let tensor = conversion::pil_to_tensor(&image.unchanged())?;
            conversion::to_pil_image(&varied(Image::Tensor(&tensor)), None).map(Value::Pil)
        }
        Image::Tensor(_) => Ok(varied(image)),
    }
}

pub fn noise(image: Image, version: Version) -> Evaluated {
    match image {
        Image::Pil(_) => {
            Err(raise("ValueError", Cause::WrongType, "Gaussian Noise is not implemented for PIL images."))
        }
        Image::Tensor(tensor) if tensor.dtype != DType::U8 && !tensor.dtype.is_float() => {
            let dtype = tensor.dtype.name();
            let message =
                format!("Input tensor is expected to be in uint8 or float dtype, got dtype=torch.{dtype}");
            Err(raise("ValueError", Cause::WrongDType, message))
        }
        Image::Tensor(_) => Ok(image.edit(version, Canvas::repainted)),
    }
}

pub fn jpeg(image: Image, version: Version) -> Evaluated {
    match image {
        Image::Pil(image) => pil::colour::reopened(image, "JPEG").map(Value::Pil),
        Image::Tensor(tensor) => {
            let refuse = |line: u32, cause, problem: &str| {
                let place = "/__w/vision/vision/pytorch/vision/torchvision/csrc/io/image/cpu/encode_jpeg.cpp";
                Err(raise("RuntimeError", cause, format!("encode_jpeg, {place}:{line}, {problem}")))
            };
            match image.channels() {
                _ if tensor.shape.len() < 3 => {
                    Err(Stop::Unknown("JPEG compression of a tensor without channels".into()))
                }
                _ if tensor.dtype != DType::U8 => {
                    refuse(74, Cause::WrongDType, "Input tensor dtype should be uint8")
                }
                1 | 3 => Ok(image.edit(version, Canvas::repainted)),
                count => refuse(
                    88,
                    Cause::Channels,
                    &format!("The number of channels should be 1 or 3, got: {count}"),
                ),
            }
        }
    }
}
