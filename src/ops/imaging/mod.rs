//! What the image libraries share: Python signatures, moving pixels about, and random draws.

mod arguments;
mod canvas;
mod draws;
mod levels;
mod resample;

pub use arguments::{Amounts, Arguments, FromValue, Invalid, parameters};
pub use canvas::{Border, Canvas, Padding, Rect, Turn};
pub use draws::{coin, merge_alike, spread};
pub use levels::{holds, map_levels, without_alpha};
pub use resample::{Affine, Filter};

use crate::value::{Cause, PyError, Stop, Value};

pub fn raise(kind: &str, cause: Cause, message: impl Into<String>) -> Stop {
    PyError::new(kind, message).because(cause).into()
}

/// Numbers as the inside of a Python list or tuple: `3, 224, 224`.
pub fn joined<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

/// Python's `round`, which sends halves to the even neighbour.
pub fn round(number: f64) -> i64 {
    number.round_ties_even() as i64
}

pub fn no_attribute(value: &Value, attribute: &str) -> Stop {
    match value {
        Value::Unknown(what) => Stop::Unknown(what.clone()),
        _ => {
            let message = format!("'{}' object has no attribute '{attribute}'", c_type_name(value));
            raise("AttributeError", Cause::WrongType, message)
        }
    }
}

/// The class as the interpreter's own messages name it.
pub fn c_type_name(value: &Value) -> &str {
    if value.class_name().starts_with("numpy.") { value.class_name() } else { value.type_name() }
}
