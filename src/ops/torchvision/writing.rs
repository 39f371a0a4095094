//! Arguments between JSON, values and Python source.

use super::options::{Interpolation, member_name};
use crate::ops::imaging::FromValue;
use crate::value::{DType, Value};
use serde_json::Value as Json;

/// What the expressions of `Transform::python` may use.
pub const PYTHON_IMPORTS: &str = "\
import operator

import numpy as np
import torch
from PIL import ImageOps
from torchvision import transforms
from torchvision.transforms import v2
";

/// Arrays become tuples, as sizes are usually written.
pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN).into()), Value::Int),
        Json::String(text) => Value::Str(text.clone()),
        Json::Array(items) => Value::Tuple(items.iter().map(from_json).collect()),
        Json::Object(_) => Value::Object("dict".into()),
    }
}

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => number.0.into(),
        Value::Str(text) => text.as_str().into(),
        Value::Tuple(items) | Value::List(items) => items.iter().map(to_json).collect(),
        _ => Json::Null,
    }
}

/// A value as Python source. Text is quoted as JSON quotes it, which Python reads alike.
pub fn literal(value: &Value) -> String {
    let inside = |items: &[Value]| items.iter().map(literal).collect::<Vec<_>>().join(", ");
    match value {
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => format!("{:?}", number.0),
        Value::Str(text) => Json::from(text.as_str()).to_string(),
        Value::Tuple(items) if items.len() == 1 => format!("({},)", inside(items)),
        Value::Tuple(items) => format!("({})", inside(items)),
        Value::List(items) => format!("[{}]", inside(items)),
        _ => "None".to_owned(),
    }
}

/// An argument as Python source, with enums and dtypes spelt out. `module` prefixes the enums.
pub fn argument(name: &str, value: &Value, module: &str) -> String {
    let member = |name: &str| name.to_uppercase().replace('-', "_");
    let spelt = match name {
        "interpolation" => Interpolation::from_value(value)
            .map(|mode| format!("{module}InterpolationMode.{}", member(mode.name()))),
        "policy" => member_name(value).map(|policy| format!("{module}AutoAugmentPolicy.{}", member(&policy))),
        "dtype" => DType::from_value(value).map(|dtype| format!("torch.{}", dtype.name())),
        _ => None,
    };
    spelt.unwrap_or_else(|| literal(value))
}
