//! Pillow's Image, ImageOps, ImageEnhance and ImageFilter.

pub(super) mod colour;
mod compose;
mod convert;
pub(super) mod geometry;
mod image_ops;
pub(super) mod methods;
mod reading;

pub use convert::{convert, from_array};
pub use geometry::exif_transpose;

use super::Call;
use super::imaging::{Arguments, no_attribute};
use crate::value::{Evaluated, Outcomes, PilImage, Stop, Value};

type Function = fn(&Arguments) -> Evaluated;
type Method = fn(&PilImage, &Arguments) -> Evaluated;

/// A name is `PIL.resize`, `PIL.ImageOps.fit`, or `PIL.ImageOps` for the list of that module's functions.
pub fn evaluate(call: &Call) -> Outcomes {
    dispatch(call).into()
}

fn dispatch(call: &Call) -> Evaluated {
    let name = call.name.trim_start_matches("PIL.");
    if let Some((_, signature, function)) = compose::FUNCTIONS.iter().find(|entry| entry.0 == name) {
        return function(&Arguments::of(call, signature)?);
    }
    let tables = [methods::METHODS, image_ops::METHODS, compose::METHODS, reading::METHODS];
    let mut methods = tables.into_iter().flatten();
    if let "ImageOps" | "ImageChops" = name {
        let names = methods
            .flat_map(|entry| entry.0.split_whitespace())
            .filter_map(|each| each.strip_prefix(name)?.strip_prefix('.'));
        return Ok(Value::List(names.map(|name| Value::Str(name.to_owned())).collect()));
    }
    let (_, signature, method) = methods
        .find(|entry| entry.0.split_whitespace().any(|each| each == name))
        .ok_or_else(|| call.unmodelled())?;
    let arguments = match name {
        // Scripts take them for NumPy's and torchvision's.
        "transpose" | "crop" => {
            Arguments::bind(&format!("Image.{name}"), signature, &call.args, &call.kwargs)?
        }
        _ => Arguments::of(call, signature)?,
    };
    match (name, arguments.value("image")) {
        (_, Value::Pil(_)) | ("ImageOps.exif_transpose", _) => {}
        ("ImageOps.grayscale", other) => return Err(no_attribute(other, "convert")),
        ("drawable", other) => return Err(no_attribute(other, "_ensure_mutable")),
        ("enhance", other) => {
            let first_read = match arguments.get::<String>("enhancer")?.as_str() {
                "Color" => "getbands",
                "Sharpness" => "filter",
                _ => "mode",
            };
            return Err(no_attribute(other, first_read));
        }
        (_, other) if name.starts_with("ImageOps.") => {
            return Err(Stop::Unknown(format!("{name} of a {}", other.type_name())));
        }
        _ => {}
    }
    method(image(&arguments, "image")?, &arguments)
}

/// Pillow checks no types: the first attribute that it reads is what fails.
fn image<'a>(arguments: &'a Arguments, name: &str) -> Evaluated<&'a PilImage> {
    match arguments.value(name) {
        Value::Pil(image) => Ok(image),
        other => Err(no_attribute(other, "load")),
    }
}
