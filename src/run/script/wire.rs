//! Values as JSON, on their way to and from Python.
//!
//! None, integers and strings are themselves. Everything else is an array that starts with a tag.
//! Images and arrays stay on this side, and Python holds a handle to them.

use crate::value::{ArrayClass, Contents, DType, NumberKind, Outcome, Shape, Stop, TensorDict, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::{Value as Json, json};

pub type Handle = usize;

/// Every image and array that Python has been given. Equal values have one handle.
#[derive(Default)]
pub struct Handles(IndexSet<Value, FxBuildHasher>);

impl Handles {
    pub fn get(&self, handle: Handle) -> Result<&Value, String> {
        self.0.get_index(handle).ok_or_else(|| format!("no value has the handle {handle}"))
    }

    pub fn write_outcomes(&mut self, outcomes: &[Outcome]) -> Json {
        let write = |Outcome { chance, result }: &Outcome| match result {
            Ok(value) => json!([chance, "value", self.write(value)]),
            Err(Stop::Raises(error)) => json!([chance, "raises", error]),
            Err(Stop::Unknown(what)) => json!([chance, "unknown", what]),
            Err(Stop::NeedsContents) => json!([chance, "needs-contents", null]),
        };
        outcomes.iter().map(write).collect()
    }

    fn write(&mut self, value: &Value) -> Json {
        match value {
            Value::None => Json::Null,
            Value::Bool(flag) => json!(flag),
            Value::Int(number) => json!(number),
            Value::Str(text) => json!(text),
            Value::Float(number) if number.is_finite() => json!(["f", number]),
            Value::Float(number) => json!(["f", number.to_string()]),
            Value::Number(_) => json!(["n", value.class_name()]),
            Value::Bytes => json!(["bytes"]),
            Value::Pil(_) | Value::Array(_) => {
                json!(["h", self.0.insert_full(value.clone()).0, describe(value)])
            }
            Value::List(items) => self.write_tagged("l", items),
            Value::Tuple(items) => self.write_tagged("t", items),
            Value::Dict(entries) => {
                self.write_tagged("d", entries.iter().flat_map(|(key, item)| [key, item]))
            }
            Value::TensorDict(dict) => {
                let size =
                    Value::Tuple(dict.batch_size.iter().map(|&side| Value::Int(side as i64)).collect());
                let fields = dict.fields.iter().map(|(key, item)| (Value::Str(key.clone()), item.clone()));
                self.write_tagged("td", [&size, &Value::Dict(fields.collect())])
            }
            Value::Slice(start, stop, step) => json!(["s", start, stop, step]),
            Value::Ellipsis => json!(["e"]),
            Value::DType(dtype) => json!(["dtype", dtype.name()]),
            Value::Object(what) | Value::Unknown(what) => json!(["u", what]),
        }
    }

    fn write_tagged<'a>(&mut self, tag: &str, items: impl IntoIterator<Item = &'a Value>) -> Json {
        std::iter::once(json!(tag)).chain(items.into_iter().map(|item| self.write(item))).collect()
    }
}

fn describe(value: &Value) -> Json {
    let mut description = match value {
        Value::Pil(image) => json!({
            "kind": "pil",
            "mode": image.mode.name(),
            "size": [image.width, image.height],
            "orientation": image.orientation,
            "has_transparency": image.has_transparency_key,
            "has_data": matches!(image.contents, Contents::Data(_)),
        }),
        Value::Array(array) => json!({
            "kind": match array.class {
                ArrayClass::Numpy => "numpy",
                ArrayClass::NumpyScalar => "numpy-scalar",
                ArrayClass::TvImage => "tv-image",
                ArrayClass::TvMask => "tv-mask",
                _ => "tensor",
            },
            "shape": array.shape,
            "dtype": array.dtype.name(),
            "strides": array.strides,
            "has_data": matches!(array.contents, Contents::Data(_)),
        }),
        _ => json!({}),
    };
    description["class_name"] = value.class_name().into();
    description["marks"] = value.marks().bits().into();
    description
}

/// Turns each handle, in the order of the JSON, into its value.
pub type Resolve<'a> = dyn FnMut(Handle) -> Result<Value, String> + 'a;

pub fn read(json: &Json, resolve: &mut Resolve) -> Result<Value, String> {
    let malformed = || format!("not a value: {json}");
    let (tag, parts) = match json {
        Json::Null => return Ok(Value::None),
        Json::String(text) => return Ok(Value::Str(text.clone())),
        Json::Number(number) => return number.as_i64().map(Value::Int).ok_or_else(malformed),
        Json::Array(parts) if !parts.is_empty() => (parts[0].as_str().unwrap_or_default(), &parts[1..]),
        _ => return Err(malformed()),
    };
    Ok(match (tag, parts) {
        ("h", [handle]) => resolve(handle.as_u64().ok_or_else(malformed)? as Handle)?,
        ("b", [Json::Bool(flag)]) => Value::Bool(*flag),
        ("f", [Json::String(text)]) => Value::Float(text.parse().map_err(|_| malformed())?),
        ("f", [number]) => Value::Float(number.as_f64().ok_or_else(malformed)?.into()),
        ("n", [kind]) if kind == "bool" => Value::Number(NumberKind::Bool),
        ("n", [kind]) if kind == "int" => Value::Number(NumberKind::Int),
        ("n", _) => Value::Number(NumberKind::Float),
        ("l", items) => Value::List(read_all(items, resolve)?),
        ("t", items) => Value::Tuple(read_all(items, resolve)?),
        ("d", items) => {
            let mut items = read_all(items, resolve)?.into_iter();
            Value::Dict(std::iter::from_fn(|| items.next().zip(items.next())).collect())
        }
        ("td", [size, fields]) => {
            tensordict(read(size, resolve)?, read(fields, resolve)?).ok_or_else(malformed)?
        }
        ("s", [start, stop, step]) => Value::Slice(start.as_i64(), stop.as_i64(), step.as_i64()),
        ("e", []) => Value::Ellipsis,
        ("bytes", []) => Value::Bytes,
        ("dtype", [Json::String(name)]) => {
            DType::from_name(name).map_or_else(|| Value::Object(name.clone()), Value::DType)
        }
        ("o", [Json::String(class)]) => Value::Object(class.clone()),
        ("u", [Json::String(what)]) => Value::Unknown(what.clone()),
        _ => return Err(malformed()),
    })
}

pub fn read_all(items: &[Json], resolve: &mut Resolve) -> Result<Vec<Value>, String> {
    items.iter().map(|item| read(item, resolve)).collect()
}

fn tensordict(size: Value, fields: Value) -> Option<Value> {
    let (Value::Tuple(size), Value::Dict(fields)) = (size, fields) else { return None };
    let side = |side: &Value| if let Value::Int(side) = side { u64::try_from(*side).ok() } else { None };
    let field = |(key, item)| if let Value::Str(key) = key { Some((key, item)) } else { None };
    Some(Value::TensorDict(TensorDict {
        batch_size: size.iter().map(side).collect::<Option<Shape>>()?,
        fields: fields.into_iter().map(field).collect::<Option<_>>()?,
    }))
}
