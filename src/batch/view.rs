//! Samples cut down to what matters, so that many share one simulation.

use crate::value::{Array, Contents, Marks, NumberKind, PilImage, TensorDict, Value};

/// Drops texts, numbers and contents. Keeps what collation and the checks look at: types, shapes, marks and NaN.
pub fn collate_view(sample: &Value) -> Value {
    map_leaves(sample, &|leaf| match leaf {
        Value::Bool(_) => Value::Number(NumberKind::Bool),
        Value::Int(_) => Value::Number(NumberKind::Int),
        Value::Float(number) if !number.is_nan() => Value::Number(NumberKind::Float),
        Value::Str(_) => Value::Str(String::new()),
        Value::Pil(image) => {
            Value::Pil(PilImage { contents: Contents::Opaque, palette: None, ..image.clone() })
        }
        Value::Array(array) => Value::Array(Array { contents: Contents::Opaque, ..array.clone() }),
        other => other.clone(),
    })
}

/// A view cut down further: two samples with one key collate alike.
pub fn collate_key(view: &Value) -> Value {
    map_leaves(view, &|leaf| match leaf {
        Value::Array(array) => {
            let reversed = array.strides.iter().flatten().any(|stride| *stride < 0);
            let strides = array.strides.clone().filter(|_| reversed);
            Value::Array(Array { strides, marks: Marks::empty(), ..array.clone() })
        }
        Value::Pil(image) => Value::Object(image.class_name().to_owned()),
        other => other.clone(),
    })
}

fn map_leaves(value: &Value, map: &impl Fn(&Value) -> Value) -> Value {
    let each = |items: &[Value]| items.iter().map(|item| map_leaves(item, map)).collect();
    match value {
        Value::List(items) => Value::List(each(items)),
        Value::Tuple(items) => Value::Tuple(each(items)),
        Value::Dict(entries) => {
            Value::Dict(entries.iter().map(|(key, item)| (key.clone(), map_leaves(item, map))).collect())
        }
        Value::TensorDict(dict) => Value::TensorDict(TensorDict {
            fields: dict.fields.iter().map(|(key, item)| (key.clone(), map_leaves(item, map))).collect(),
            ..dict.clone()
        }),
        leaf => map(leaf),
    }
}
