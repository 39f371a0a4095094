//! `transforms.functional` and `transforms.v2.functional`.

use super::Version;
use super::colour::Adjustment;
use super::construct;
use super::conversion::Cast;
use super::geometry::Target;
use super::image::{Image, Refusal};
use super::kernel::Kernel;
use super::options::Size;
use crate::ops::Call;
use crate::ops::imaging::{Amounts, Arguments, Invalid, Rect, Turn, no_attribute, raise, round};
use crate::ops::pil::colour::{Enhancer, Lookup};
use crate::ops::pil::methods::rotation;
use crate::value::{Array, ArrayClass, Cause, Evaluated, Stop, Value};

/// Names and signatures. The first parameter is known by other names too.
#[rustfmt::skip]
const SHARED: &[(&str, &str)] = &[
    ("to_tensor", "img"),
    ("pil_to_tensor", "img"),
    ("to_pil_image", "img, mode=None"),
    ("convert_image_dtype", "img, dtype=float32"),
    ("normalize", "img, mean, std, inplace=False"),
    ("resize", "img, size, interpolation=bilinear, max_size=None, antialias=True"),
    ("pad", "img, padding, fill=0, padding_mode=constant"),
    ("crop", "img, top, left, height, width"),
    ("center_crop", "img, output_size"),
    ("resized_crop", "img, top, left, height, width, size, interpolation=bilinear, antialias=True"),
    ("five_crop", "img, size"),
    ("ten_crop", "img, size, vertical_flip=False"),
    ("hflip", "img"),
    ("vflip", "img"),
    ("rotate", "img, angle, interpolation=nearest, expand=False, center=None, fill=None"),
    ("affine", "img, angle, translate, scale, shear, interpolation=nearest, fill=None, center=None"),
    ("perspective", "img, startpoints, endpoints, interpolation=bilinear, fill=None, coefficients=None"),
    ("elastic_transform", "img, displacement, interpolation=bilinear, fill=None"),
    ("adjust_brightness", "img, brightness_factor"),
    ("adjust_contrast", "img, contrast_factor"),
    ("adjust_saturation", "img, saturation_factor"),
    ("adjust_sharpness", "img, sharpness_factor"),
    ("adjust_hue", "img, hue_factor"),
    ("adjust_gamma", "img, gamma, gain=1"),
    ("invert", "img"),
    ("posterize", "img, bits"),
    ("solarize", "img, threshold"),
    ("autocontrast", "img"),
    ("equalize", "img"),
    ("to_grayscale", "img, num_output_channels=1"),
    ("rgb_to_grayscale", "img, num_output_channels=1"),
    ("gaussian_blur", "img, kernel_size, sigma=None"),
    ("erase", "img, i, j, h, w, v, inplace=False"),
    ("get_dimensions", "img"),
    ("get_image_size", "img"),
    ("get_image_num_channels", "img"),
];

const V2_ONLY: &[(&str, &str)] = &[
    ("to_image", "img"),
    ("to_dtype", "img, dtype=float32, scale=False"),
    ("horizontal_flip", "img"),
    ("vertical_flip", "img"),
    ("elastic", "img, displacement, interpolation=bilinear, fill=None"),
    ("grayscale_to_rgb", "img"),
    ("permute_channels", "img, permutation"),
    ("gaussian_noise", "img, mean=0.0, sigma=0.1, clip=True"),
    ("jpeg", "img, quality"),
    ("get_size", "img"),
    ("get_num_channels", "img"),
];

const IMAGE_PARAMETERS: [&str; 4] = ["pic", "tensor", "image", "inpt"];

fn table(version: Version) -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    SHARED.iter().chain(if version == Version::V2 { V2_ONLY } else { &[] })
}

pub fn names(version: Version) -> Value {
    Value::List(table(version).map(|entry| Value::Str(entry.0.to_owned())).collect())
}

pub fn evaluate(name: &str, version: Version, call: &Call) -> Evaluated {
    let (_, signature) = table(version).find(|entry| entry.0 == name).ok_or_else(|| call.unmodelled())?;
    if version == Version::V2 && call.kwargs.iter().any(|entry| entry.0 == "img") {
        let message = format!("{name}() got an unexpected keyword argument 'img'");
        return Err(raise("TypeError", Cause::BadArgument, message));
    }
    let renamed = |(key, value): &(String, Value)| {
        (if IMAGE_PARAMETERS.contains(&key.as_str()) { "img".to_owned() } else { key.clone() }, value.clone())
    };
    let kwargs: Vec<(String, Value)> = call.kwargs.iter().map(renamed).collect();
    let arguments = Arguments::bind(name, signature, &call.args, &kwargs)?;
    let input = arguments.value("img");
    if name.starts_with("get_") {
        return measure(name, Image::new(input, version, Refusal::Unexpected)?);
    }
    let kernels = kernels(name, version, &arguments)?;
    match (version, name, input) {
        (Version::V1, "to_grayscale", Value::Array(_)) => {
            return Err(raise("TypeError", Cause::WrongType, "Input should be PIL Image"));
        }
        (Version::V1, "erase", Value::Pil(_)) => {
            return Err(super::image::wrong_type("img should be Tensor Image. Got", input, ""));
        }
        // It is the kernel for plain tensors, with no dispatch before it.
        (Version::V2, "convert_image_dtype", Value::Array(array)) if array.is_tensor() => {
            let plain = Array { class: ArrayClass::Tensor, ..array.clone() };
            return kernels[0].apply(version, &plain.into());
        }
        (Version::V2, "convert_image_dtype", Value::Array(_)) => {
            return Err(no_attribute(input, "is_floating_point"));
        }
        (Version::V2, "convert_image_dtype", _) => return Err(no_attribute(input, "dtype")),
        (Version::V2, ..) => check_registered(name, &kernels[0], input)?,
        _ => {}
    }
    let output = kernels.iter().try_fold(input.clone(), |value, kernel| kernel.apply(version, &value))?;
    match Image::new(input, version, Refusal::Unexpected) {
        Ok(image) if !fits(name, image, &arguments) => {
            Err(Stop::Unknown(format!("{name} with these arguments")))
        }
        _ => Ok(output),
    }
}

/// Whether the arguments that a kernel does not need agree with the image.
fn fits(name: &str, image: Image, arguments: &Arguments) -> bool {
    let (height, width) = image.size();
    let count = |field| arguments.get::<Amounts>(field).map_or(0, |amounts| amounts.0.len() as i64);
    match (name, arguments.value("displacement"), arguments.value("v")) {
        (_, Value::Array(shifts), _) => shifts.shape[1..3] == [height as u64, width as u64],
        ("permute_channels", ..) => count("permutation") == image.channels(),
        ("gaussian_blur", ..) => count("sigma") <= 2,
        ("erase", _, Value::Array(paint)) => {
            let side = |field| arguments.get::<i64>(field).ok();
            let patch = [side("w"), side("h"), Some(image.channels())];
            paint
                .shape
                .iter()
                .rev()
                .zip(patch)
                .all(|(&len, side)| len == 1 || side.is_none_or(|side| side == len as i64))
        }
        _ => true,
    }
}

fn has_corners(arguments: &Arguments) -> bool {
    let count =
        |field| arguments.get::<Option<Amounts>>(field).ok().map(|given| given.map(|given| given.0.len()));
    let counts = ["startpoints", "endpoints", "coefficients"].map(count);
    matches!(counts, [Some(Some(8)), Some(Some(8)), Some(None)] | [Some(None), Some(None), Some(Some(8))])
}

fn measure(name: &str, image: Image) -> Evaluated {
    let (channels, (height, width)) = (image.channels(), image.size());
    let sides = match name {
        "get_dimensions" => vec![channels, height, width],
        "get_image_size" => vec![width, height],
        "get_size" => vec![height, width],
        _ => return Ok(Value::Int(channels)),
    };
    Ok(Value::List(sides.into_iter().map(Value::Int).collect()))
}

/// A v2 functional refuses the types that a v2 class would pass on, and lists those that it takes.
fn check_registered(name: &str, kernel: &Kernel, input: &Value) -> Evaluated<()> {
    const IMAGE: &str = "torchvision.tv_tensors._image.Image";
    const TENSOR: &str = "torch.Tensor";
    const PIL: &str = "PIL.Image.Image";
    const VIDEO: &str = "torchvision.tv_tensors._video.Video";
    const MASK: &str = "torchvision.tv_tensors._mask.Mask";
    const BOXES: &str = "torchvision.tv_tensors._bounding_boxes.BoundingBoxes";
    const POINTS: &str = "torchvision.tv_tensors._keypoints.KeyPoints";
    let classes: &[&str] = match kernel {
        Kernel::ToTensor | Kernel::PilToTensor | Kernel::ToImage | Kernel::ToPil(_) => return Ok(()),
        Kernel::Normalize { .. } => &[IMAGE, TENSOR, VIDEO],
        Kernel::Cast(_) => &[IMAGE, TENSOR, VIDEO, MASK, BOXES, POINTS],
        Kernel::Jpeg | Kernel::Noise => &[IMAGE, TENSOR, VIDEO, PIL],
        Kernel::Grayscale(_) | Kernel::Rgb => &[IMAGE, TENSOR, PIL],
        Kernel::Flip(_) | Kernel::Resize(..) | Kernel::Pad(..) => {
            &[IMAGE, TENSOR, PIL, MASK, POINTS, BOXES, VIDEO]
        }
        _ if kernel.moves_pixels() => &[IMAGE, TENSOR, PIL, POINTS, BOXES, MASK, VIDEO],
        _ => &[IMAGE, TENSOR, PIL, VIDEO],
    };
    let class = match input {
        Value::Pil(_) => PIL,
        Value::Array(array) if array.class == ArrayClass::Tensor => TENSOR,
        other => other.class_name(),
    };
    if classes.contains(&class) {
        return Ok(());
    }
    let name = match name {
        "hflip" => "horizontal_flip",
        "vflip" => "vertical_flip",
        name => name,
    };
    let listed: Vec<String> = classes.iter().map(|class| format!("<class '{class}'>")).collect();
    let start =
        format!("Functional F.{name} supports inputs of type dict_keys([{}]), but got", listed.join(", "));
    Err(super::image::wrong_type(&start, input, " instead."))
}

fn kernels(name: &str, version: Version, arguments: &Arguments) -> Result<Vec<Kernel>, Stop> {
    let (interpolation, fill) = (|| arguments.get("interpolation"), || arguments.get("fill"));
    let lookup = |lookup| Kernel::Adjust(Adjustment::Lookup(lookup));
    let crop = || -> Result<Kernel, Invalid> {
        // Pillow rounds the corners of a crop, where a tensor's slices must be whole.
        let side = |field| match (arguments.value("img"), arguments.value(field)) {
            (Value::Pil(_), Value::Float(side)) => Ok(round(side.0.clamp(-1e9, 1e9))),
            _ => arguments.get(field),
        };
        Ok(Kernel::Crop(Rect {
            top: side("top")?,
            left: side("left")?,
            height: side("height")?,
            width: side("width")?,
        }))
    };
    let resize = || -> Result<Kernel, Invalid> {
        super::options::check_whole(arguments, "size")?;
        if let (Version::V1, size @ Value::Array(Array { class: ArrayClass::NumpyScalar, .. })) =
            (version, arguments.value("size"))
        {
            let message = format!("object of type '{}' has no len()", size.class_name());
            return Err(Invalid::raises("size", "TypeError", message));
        }
        let target = match *arguments.get::<Option<Vec<i64>>>("size")?.unwrap_or_default() {
            [height, width] if !arguments.has("max_size") => Target::exact(height, width),
            _ => construct::resize_target(arguments, Version::V2)?,
        };
        Ok(Kernel::Resize(target, interpolation()?))
    };
    Ok(vec![match name {
        "resized_crop" => return Ok(vec![crop()?, resize()?]),
        "to_tensor" => Kernel::ToTensor,
        "pil_to_tensor" => Kernel::PilToTensor,
        "to_image" => Kernel::ToImage,
        "to_pil_image" => Kernel::ToPil(arguments.get("mode")?),
        "convert_image_dtype" => Kernel::Cast(Cast::all(arguments.get("dtype")?, true)),
        "to_dtype" => Kernel::Cast(Cast::all(arguments.get("dtype")?, arguments.get("scale")?)),
        "normalize" => construct::normalize(arguments)?,
        "resize" => resize()?,
        "pad" => construct::pad(arguments, version)?,
        "crop" => crop()?,
        "center_crop" => Kernel::CenterCrop(Size::read(arguments, "output_size")?),
        "five_crop" => Kernel::FiveCrop(Size::read(arguments, "size")?),
        "ten_crop" => construct::ten_crop(arguments)?,
        "hflip" | "horizontal_flip" => Kernel::Flip(Turn::LeftRight),
        "vflip" | "vertical_flip" => Kernel::Flip(Turn::TopBottom),
        "rotate" => Kernel::Rotate(rotation(arguments)?, interpolation()?, fill()?),
        "affine" if arguments.get::<Amounts>("angle")?.0.len() != 1 => {
            return Err(Invalid::expected("angle", "a number").into());
        }
        "perspective" if !has_corners(arguments) => {
            return Err(Invalid::expected("startpoints", "four points, or else coefficients").into());
        }
        "affine" | "perspective" => Kernel::Warp(None, interpolation()?, fill()?),
        "elastic" | "elastic_transform" => match arguments.value("displacement") {
            Value::Array(shifts) if matches!(shifts.shape[..], [1, _, _, 2]) => {
                Kernel::Elastic(interpolation()?, fill()?)
            }
            _ => return Err(Invalid::expected("displacement", "a pair of shifts for each pixel").into()),
        },
        "adjust_brightness" => construct::enhance(arguments, "brightness_factor", Enhancer::Brightness)?,
        "adjust_contrast" => construct::enhance(arguments, "contrast_factor", Enhancer::Contrast)?,
        "adjust_saturation" => construct::enhance(arguments, "saturation_factor", Enhancer::Colour)?,
        "adjust_sharpness" => construct::enhance(arguments, "sharpness_factor", Enhancer::Sharpness)?,
        "adjust_hue" => {
            let factor = arguments.get::<Amounts>("hue_factor")?.0[0];
            let message = format!("hue_factor ({factor}) is not in [-0.5, 0.5].");
            Invalid::unless(factor.is_nan() || factor.abs() <= 0.5, "hue_factor", message)?;
            Kernel::Adjust(Adjustment::Hue)
        }
        "adjust_gamma" => Kernel::Adjust(Adjustment::Gamma),
        "invert" => lookup(Lookup::Invert),
        "posterize" => lookup(construct::posterize(arguments)?),
        "solarize" => lookup(Lookup::Solarize { threshold: arguments.get("threshold")? }),
        "autocontrast" => lookup(Lookup::Autocontrast),
        "equalize" => lookup(Lookup::Equalize),
        "to_grayscale" | "rgb_to_grayscale" => Kernel::Grayscale(arguments.get("num_output_channels")?),
        "grayscale_to_rgb" => Kernel::Rgb,
        "gaussian_blur" => Kernel::Blur(construct::blur_size(arguments)?),
        "gaussian_noise" => Kernel::Noise,
        "permute_channels" => Kernel::PermuteChannels,
        "jpeg" => Kernel::Jpeg,
        _ => Kernel::Erase,
    }])
}
