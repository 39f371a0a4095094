//! OpenCV's image operations. The texts of its errors are those of the Linux wheels.

mod arithmetic;
mod channels;
pub(super) mod colour;
mod drawing;
mod error;
mod files;
mod filters;
pub(super) mod geometry;
mod levels;
pub(super) mod mat;

use super::Call;
use super::imaging::{Arguments, parameters};
use crate::value::{Array, Cause, DType, Evaluated, Outcomes, Stop, Value};
use error::Site;
use mat::Mat;

/// What a function does with `None`, which is what `imread` gives for a file that it cannot read.
#[derive(Clone, Copy)]
enum OnEmpty {
    Asserts(Site, &'static str),
    Gives(fn() -> Value),
    Unmodelled,
}

const GIVES_NONE: OnEmpty = OnEmpty::Gives(|| Value::None);
const GIVES_EMPTY: OnEmpty = OnEmpty::Gives(empty_image);

fn empty_image() -> Value {
    Array::numpy(DType::U8, &[0, 0]).into()
}

/// A name, a signature that starts with an image, and what the function does without and with one.
type ImageFunction = (&'static str, &'static str, OnEmpty, fn(Mat, &Arguments) -> Evaluated);
type Function = (&'static str, &'static str, fn(&Arguments) -> Evaluated);

const IMAGE_FUNCTIONS: [&[ImageFunction]; 8] = [
    arithmetic::FUNCTIONS,
    channels::FUNCTIONS,
    colour::FUNCTIONS,
    drawing::FUNCTIONS,
    files::FUNCTIONS,
    filters::FUNCTIONS,
    geometry::FUNCTIONS,
    levels::FUNCTIONS,
];
const OTHER_FUNCTIONS: [&[Function]; 4] =
    [channels::JOINS, files::READING, filters::KERNELS, geometry::MATRICES];

pub fn evaluate(call: &Call) -> Outcomes {
    match call.name.trim_start_matches("cv2.") {
        "functions" => Ok(function_names()),

        name => dispatch(name, call),
    }
    .into()
}

fn function_names() -> Value {
    let of_images = IMAGE_FUNCTIONS.into_iter().flatten().map(|function| function.0);
    let names = of_images.chain(OTHER_FUNCTIONS.into_iter().flatten().map(|function| function.0));
    Value::List(names.map(|name| Value::Str(name.to_owned())).collect())
}

/// The bindings take None for an argument that is left out.
fn bound(call: &Call, signature: &'static str) -> Evaluated<Arguments> {
    // Any function takes an array to write into, and a hint of which algorithm to use.
    let is_spare =
        |name: &str| ["dst", "hint"].contains(&name) && parameters(signature).all(|own| own.name != name);
    let kwargs = call.kwargs.iter().filter(|entry| !is_spare(&entry.0)).cloned().collect();
    let mut arguments = Arguments::of(&Call { kwargs, ..call.clone() }, signature)?;
    if matches!(arguments.value("dtype"), Value::Bool(_)) {
        return Err(Stop::Unknown(format!("{} with a flag for dtype", call.name)));
    }
    for parameter in parameters(signature) {
        if let Some(default) = parameter.default().filter(|_| !arguments.has(parameter.name)) {
            arguments.set(parameter.name, default);
        }
    }
    Ok(arguments)
}

fn dispatch(name: &str, call: &Call) -> Evaluated {
    if let Some((_, signature, function)) = OTHER_FUNCTIONS.into_iter().flatten().find(|row| row.0 == name) {
        return function(&bound(call, signature)?);
    }
    let found = IMAGE_FUNCTIONS.into_iter().flatten().find(|row| row.0 == name);
    let (_, signature, on_empty, function) = found.ok_or_else(|| call.unmodelled())?;
    let arguments = bound(call, signature)?;
    let parameter = parameters(signature).next().map_or("", |parameter| parameter.name);
    match (Mat::read(name, parameter, arguments.value(parameter))?, on_empty) {
        (Some(image), _) => function(image, &arguments),
        (None, OnEmpty::Asserts(site, condition)) => {
            let cause = if arguments.has(parameter) { Cause::TooSmall } else { Cause::Unreadable };
            Err(site.assertion(cause, condition))
        }
        // An empty array keeps its shape, where None has none to keep.
        (None, OnEmpty::Gives(result)) if arguments.has(parameter) && result() == empty_image() => {
            Ok(arguments.value(parameter).clone())
        }
        (None, OnEmpty::Gives(result)) => Ok(result()),
        (None, OnEmpty::Unmodelled) => Err(Stop::Unknown(format!("cv2.{name} of an empty image"))),
    }
}
