//! What the stand-in for torchvision asks.

use super::catalogue::{CLASSES, Class, Family};
use super::draw::{Draw, typical_crop};
use super::image::{Image, Refusal};
use super::options::{self, Interpolation, Size};
use super::transform::REMOVALS;
use super::{Version, construct, functional, io};
use crate::ops::Call;
use crate::ops::imaging::{Arguments, FromValue, parameters, raise};
use crate::value::{Cause, Evaluated, Outcomes, Value};

/// A name is `torchvision.v1.Resize` for a call of an instance, and ends in `.__init__` for its making.
pub fn evaluate(call: &Call) -> Outcomes {
    let parts: Vec<&str> = call.name.split('.').skip(1).collect();
    let version = if parts.first() == Some(&"v2") { Version::V2 } else { Version::V1 };
    match parts[..] {
        ["io" | "utils" | "tv_tensors", name] => io::evaluate(name, call),
        [_, "classes"] => Ok(class_names(version)),
        [_, "removals"] => Ok(removals()),
        [_, "functionals"] => Ok(functional::names(version)),
        [_, "functional", name] => functional::evaluate(name, version, call),
        [_, "RandomCrop", "get_params"] => crop_freedom(call),
        [_, "RandomResizedCrop", "get_params"] => resized_crop(call),
        [_, name, "__init__"] => initialise(name, version, call),
        [_, name] => return forward(name, version, call).unwrap_or_else(|stop| Err(stop).into()),
        _ => Err(call.unmodelled()),
    }
    .into()
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Value {
    Value::List(texts.into_iter().map(|text| Value::Str(text.to_owned())).collect())
}

/// Each class with the names of its parameters.
fn class_names(version: Version) -> Value {
    let exists = |class: &&Class| {
        class.family == Family::Both || (class.family, version) == (Family::V2Only, Version::V2)
    };
    let entry = |class: &Class| {
        (
            Value::Str(class.name.to_owned()),
            texts(parameters(class.signature(version)).map(|parameter| parameter.name)),
        )
    };
    Value::Dict(CLASSES.iter().filter(exists).map(entry).collect())
}

fn removals() -> Value {
    Value::List(REMOVALS.map(|removal| texts([removal.name, removal.replacement, removal.release])).into())
}

/// The attributes that the real constructor sets, which subclasses read.
fn initialise(name: &str, version: Version, call: &Call) -> Evaluated {
    let class = Class::find(name).ok_or_else(|| call.unmodelled())?;
    let mut arguments =
        Arguments::bind(&format!("{name}.__init__"), class.signature(version), &call.args, &call.kwargs)?;
    let made = options::check_filter_code(&arguments, version)
        .and_then(|()| construct::step(class, version, &arguments));
    let step = match made {
        Err(invalid) if invalid.is_deferred => return Ok(arguments.into_dict()),
        made => made?,
    };
    if let ("Resize", Version::V2, side @ Value::Int(_)) = (name, version, arguments.value("size").clone()) {
        arguments.set("size", Value::List(vec![side]));
    }
    let floats = |range: [f64; 2]| range.map(|number| Value::Float(number.into())).to_vec();
    if name != "Resize"
        && let Ok(size) = Size::read(&arguments, "size")
        && !size.is_list
    {
        arguments.set("size", Value::Tuple(vec![Value::Int(size.height), Value::Int(size.width)]));
    }
    for field in ["degrees", "shear"] {
        if f64::from_value(arguments.value(field)).is_some() {
            arguments.set(field, Value::List(floats(options::angles(&arguments, field, &[2])?)));
        }
    }
    if let Ok(interpolation) = arguments.get::<Interpolation>("interpolation") {
        arguments.set("interpolation", Value::Str(interpolation.name().to_owned()));
    }
    if matches!(step.draw, Draw::Jitter(_)) {
        for field in ["brightness", "contrast", "saturation", "hue"] {
            let range = construct::jitter_range(&arguments, version, field)?;
            arguments.set(field, range.map_or(Value::None, |range| Value::Tuple(floats(range))));
        }
    }
    Ok(arguments.into_dict())
}

fn forward(name: &str, version: Version, call: &Call) -> Evaluated<Outcomes> {
    let (Some(class), [input]) = (Class::find(name), call.args.as_slice()) else {
        return Err(call.unmodelled());
    };
    let arguments = Arguments::bind(name, class.signature(version), &[], &call.kwargs)?;
    options::check_filter_code(&arguments, version)?;
    Ok(construct::step(class, version, &arguments)?.apply(input))
}

fn integers(numbers: &[i64]) -> Value {
    Value::Tuple(numbers.iter().copied().map(Value::Int).collect())
}

/// How far down and across a crop may start, and its size.
fn crop_freedom(call: &Call) -> Evaluated {
    let arguments = Arguments::of(call, "img, output_size")?;
    let (height, width) = Image::new(arguments.value("img"), Version::V1, Refusal::Unexpected)?.size();
    if let Value::Int(_) = arguments.value("output_size") {
        return Err(raise("TypeError", Cause::BadArgument, "cannot unpack non-iterable int object"));
    }
    let [rows, columns] = arguments.get("output_size")?;
    if rows > height || columns > width {
        let message = format!(
            "Required crop size ({rows}, {columns}) is larger than input image size ({height}, {width})"
        );
        return Err(raise("ValueError", Cause::TooSmall, message));
    }
    Ok(integers(&[height - rows, width - columns, rows, columns]))
}

/// The crop that covers this share of the image.
fn resized_crop(call: &Call) -> Evaluated {
    let arguments = Arguments::of(call, "img, share, scale, ratio")?;
    let ([least_share, _], [least_ratio, _]) =
        (options::range(&arguments, "scale")?, options::range(&arguments, "ratio")?);
    if least_share < 0.0 || least_ratio <= 0.0 {
        return Err(call.unmodelled());
    }
    let size = Image::new(arguments.value("img"), Version::V1, Refusal::Unexpected)?.size();
    let rect = typical_crop(size, arguments.get("share")?, None);
    Ok(integers(&[rect.top, rect.left, rect.height, rect.width]))
}
