//! scikit-image's conversions and resizing. Most of them turn an image into floats from 0 to 1.

use super::Call;
use super::array::library::tuple;
use super::imaging::{Arguments, Border, Canvas, Filter, map_levels, raise, round, without_alpha};
use crate::value::{Array, Cause, Contents, DType, Evaluated, Marks, Outcomes, Stop, Value};

type Function = fn(&Array, &Arguments) -> Evaluated<Array>;

/// Names with spaces between them, under their module, and a signature that starts with the image.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str, &str, Function)] = &[
    ("util", "img_as_float", "image, force_copy=False", |image, _| Ok(as_float(image))),
    ("util", "img_as_float32", "image, force_copy=False", |image, _| Ok(scaled_to(image, DType::F32))),
    ("util", "img_as_float64", "image, force_copy=False", |image, _| Ok(scaled_to(image, DType::F64))),
    ("util", "img_as_ubyte", "image, force_copy=False", |image, _| as_unsigned(image, DType::U8)),
    ("util", "img_as_uint", "image, force_copy=False", |image, _| as_unsigned(image, DType::U16)),
    ("util", "random_noise", "image, mode=gaussian, rng=None, clip=True, mean=0, var=0, amount=0",
        |image, _| Ok(Array { contents: Contents::Opaque, ..scaled_to(image, DType::F64) })),
    ("color", "rgb2gray", "rgb", |image, _| recoloured(image, 3, None)),
    ("color", "rgba2rgb", "rgba, background=None", |image, _| recoloured(image, 4, Some(3))),
    ("color", "rgb2lab lab2rgb rgb2hsv hsv2rgb rgb2ycbcr ycbcr2rgb rgb2yuv yuv2rgb rgb2xyz xyz2rgb rgb2hed hed2rgb",
        "rgb", |image, _| recoloured(image, 3, Some(3))),
    ("color", "gray2rgb", "image", gray_to_rgb),
    ("transform", "resize", "image, output_shape, order=None, mode=reflect, cval=0, clip=True, preserve_range=False, \
        anti_aliasing=None, anti_aliasing_sigma=None", resize),
    ("transform", "rescale", "image, scale, order=None, mode=reflect, cval=0, clip=True, preserve_range=False, \
        anti_aliasing=None, anti_aliasing_sigma=None, channel_axis=None", rescale),
    ("transform", "rotate", "image, angle, resize=False, center=None, order=None, mode=constant, cval=0, clip=True, \
        preserve_range=False", rotate),
];

/// A name is `skimage.color.rgb2gray`, or `skimage.color` for the list of that module's functions.
pub fn evaluate(call: &Call) -> Outcomes {
    let in_module = |module| FUNCTIONS.iter().filter(move |row| row.0 == module);
    match call.name.split('.').skip(1).collect::<Vec<_>>()[..] {
        [module] => {
            let names = in_module(module).flat_map(|row| row.1.split(' '));
            Ok(Value::List(names.map(|name| Value::Str(name.to_owned())).collect()))
        }
        [module, name] => match in_module(module).find(|row| row.1.split(' ').any(|other| other == name)) {
            Some((_, _, signature, function)) => run(call, signature, *function),
            None => Err(call.unmodelled()),
        },
        _ => Err(call.unmodelled()),
    }
    .into()
}

fn run(call: &Call, signature: &'static str, function: Function) -> Evaluated {
    let arguments = Arguments::of(call, signature)?;
    match arguments.value(signature.split(',').next().unwrap_or_default()) {
        Value::Array(image) if !image.is_tensor() && image.ndim() >= 2 && image.numel() > 0 => {
            function(image, &arguments).map(Value::Array)
        }
        other => Err(Stop::Unknown(format!("{} of this {}", call.name, other.type_name()))),
    }
}

fn white(dtype: DType) -> f64 {
    dtype.int_range().map_or(1.0, |range| range.1)
}

fn mapped(image: &Array, dtype: DType, function: impl Fn(f64) -> f64) -> Array {
    let contents = map_levels(&image.contents, dtype, |level| dtype.store(function(level)));
    Array { marks: image.marks, contents, ..Array::numpy(dtype, &image.shape) }
}

fn scaled_to(image: &Array, dtype: DType) -> Array {
    let mut scaled = mapped(image, dtype, |level| level / white(image.dtype));
    if image.dtype.is_int() {
        scaled.marks = (scaled.marks - Marks::WIDE_VALUES) | Marks::SCALED;
    }
    scaled
}

fn as_float(image: &Array) -> Array {
    if image.dtype.is_float() { image.clone() } else { scaled_to(image, DType::F64) }
}

fn as_unsigned(image: &Array, dtype: DType) -> Evaluated<Array> {
    if image.dtype.is_float() && !image.marks.contains(Marks::SCALED) {
        let (levels, is_exact) = image.contents.distinct().ok_or(Stop::NeedsContents)?;
        if levels.iter().any(|level| level.abs() > 1.0) {
            let refusal =
                raise("ValueError", Cause::WrongDType, "Images of type float must be between -1 and 1.");
            return Err(if is_exact { refusal } else { Stop::NeedsContents });
        }
    }
    let mut result =
        mapped(image, dtype, |level| (level / white(image.dtype) * white(dtype)).round().max(0.0));
    // Wide integers that happen to fit are kept as they are.
    if image.dtype.is_int() && image.dtype.bits() > dtype.bits() {
        result.contents = Contents::Opaque;
    }
    Ok(Array { marks: image.marks - Marks::SCALED - Marks::WIDE_VALUES, ..result })
}

fn recoloured(image: &Array, takes: u64, gives: Option<u64>) -> Evaluated<Array> {
    let mut result = Array { contents: Contents::Opaque, strides: None, ..as_float(image) };
    if result.shape.pop() != Some(takes) {
        let shape = tuple(&image.shape);
        let message = format!("the input array must have size {takes} along `channel_axis`, got {shape}");
        return Err(raise("ValueError", Cause::Channels, message));
    }
    if image.dtype == DType::Bool {
        return Err(Stop::Unknown("scikit-image's colour spaces of booleans".into()));
    }
    result.shape.extend(gives);
    result.marks = if takes == 4 { result.marks - Marks::TRANSPARENT } else { without_alpha(result.marks) };
    Ok(result)
}

fn gray_to_rgb(image: &Array, _: &Arguments) -> Evaluated<Array> {
    let contents = match &image.contents {
        Contents::Data(data) => {
            Contents::Data(data.take(&(0..data.len() * 3).map(|at| at / 3).collect::<Vec<_>>()))
        }
        other => other.clone(),
    };
    Ok(Array {
        marks: image.marks,
        contents,
        ..Array::numpy(image.dtype, &[&image.shape[..], &[3]].concat())
    })
}

/// The image in the dtype that it is resampled in, and whether that picks the nearest pixel.
fn resampling(image: &Array, arguments: &Arguments) -> Evaluated<(Array, bool)> {
    let is_bool = image.dtype == DType::Bool;
    match arguments.get::<Option<i64>>("order")?.unwrap_or(i64::from(!is_bool)) {
        0 => Ok((image.clone(), true)),
        _ if is_bool => {
            let message = "Input image dtype is bool. Interpolation is not defined with bool data type. Please set \
                           order to 0 or explicitly cast input image to another data type.";
            Err(raise("ValueError", Cause::WrongDType, message))
        }
        _ if arguments.get("preserve_range")? && !image.dtype.is_float() => {
            Ok((mapped(image, DType::F64, |level| level), false))
        }
        _ => Ok((as_float(image), false)),
    }
}

fn resize(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let mut shape: Vec<u64> =
        arguments.get::<Vec<f64>>("output_shape")?.into_iter().map(|side| side as u64).collect();
    if shape.len() + 1 < image.ndim() {
        let message = "output_shape length cannot be smaller than the image number of dimensions";
        return Err(raise("ValueError", Cause::Channels, message));
    }
    shape.extend(image.shape.get(shape.len()));
    resize_to(image, &shape, arguments)
}

fn resize_to(image: &Array, shape: &[u64], arguments: &Arguments) -> Evaluated<Array> {
    if shape.iter().any(|side| !(1..1 << 30).contains(side)) {
        return Err(Stop::Unknown("skimage's resizing to this shape".into()));
    }
    let (image, is_nearest) = resampling(image, arguments)?;
    let shrinks = shape.iter().zip(&image.shape).any(|(new, old)| new < old);
    let smooths =
        arguments.get::<Option<bool>>("anti_aliasing")?.unwrap_or(image.dtype.is_float()) && shrinks;
    let filter = if is_nearest && !smooths { Filter::Nearest } else { Filter::Bilinear };
    let mut canvas = Canvas::of_array(&image, 0).resize(shape[0] as i64, shape[1] as i64, filter);
    if shape[2..].iter().product::<u64>() != image.shape[2..].iter().product::<u64>() || !filter.is_nearest()
    {
        canvas = canvas.repainted();
    }
    Ok(Array { marks: canvas.marks, contents: canvas.contents, ..Array::numpy(image.dtype, shape) })
}

/// Without `channel_axis` the channels are scaled too, like any other axis.
fn rescale(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let (scales, last) = (arguments.get::<Vec<f64>>("scale")?, image.ndim() as i64 - 1);
    let axes = match arguments.get::<Option<i64>>("channel_axis")? {
        None => image.ndim(),
        Some(axis) if axis == -1 || axis == last => image.ndim() - 1,
        Some(_) => return Err(Stop::Unknown("skimage's rescale with channels that are not last".into())),
    };
    if scales.len() != 1 && scales.len() != axes {
        return Err(raise(
            "ValueError",
            Cause::Channels,
            "Supply a single scale, or one value per spatial axis",
        ));
    }
    let mut shape = image.shape.clone();
    for (side, scale) in shape[..axes].iter_mut().zip(scales.iter().cycle()) {
        *side = round(*side as f64 * scale).max(1) as u64;
    }
    resize_to(image, &shape, arguments)
}

fn rotate(image: &Array, arguments: &Arguments) -> Evaluated<Array> {
    let (image, is_nearest) = resampling(image, arguments)?;
    let canvas = Canvas::of_array(&image, 0);
    let mut size = (canvas.height, canvas.width);
    if arguments.get("resize")? {
        let (sin, cos) = arguments.get::<f64>("angle")?.to_radians().sin_cos();
        let extent = |along: i64, across: i64| {
            round((along - 1) as f64 * cos.abs() + (across - 1) as f64 * sin.abs() + 1.0)
        };
        size = (extent(size.0, size.1), extent(size.1, size.0));
    }
    let filter = if is_nearest { Filter::Nearest } else { Filter::Bilinear };
    let border = if arguments.get::<String>("mode")? == "constant" { Border::Constant } else { Border::Edge };
    Ok(canvas.warp(size, None, filter, border, &[arguments.get("cval")?]).into_array(&image, 0))
}
