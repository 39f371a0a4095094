//! `default_collate`, and the other ways of making a batch from samples.

use crate::ops::array;
use crate::value::{Array, ArrayClass, Cause, DType, Evaluated, NumberKind, PyError, Stop, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
pub enum Collate {
    #[serde(rename = "default_collate")]
    Default,
    #[serde(rename = "torch.stack")]
    Stack,
    /// Keeps the samples in a list, as detection code does.
    #[serde(rename = "list")]
    List,
}

impl Collate {
    pub fn apply(self, samples: &[Value], in_worker: bool) -> Evaluated {
        match self {
            Collate::Default => default_collate(samples, in_worker),
            Collate::Stack => array::stack(samples, 0),
            Collate::List => Ok(Value::List(samples.to_vec())),
        }
    }
}

/// The first sample's type picks the rule for the whole batch. In a worker, tensors are stacked into
/// shared memory, which fails in other words.
pub fn default_collate(samples: &[Value], in_worker: bool) -> Evaluated {
    let Some(first) = samples.first() else { return Err(PyError::index("list index out of range").into()) };
    if matches!(first, Value::Str(_) | Value::Bytes) {
        return Ok(Value::List(samples.to_vec()));
    }
    if let Some(unknown) = samples.iter().find(|sample| matches!(sample, Value::Unknown(_))) {
        return Ok(unknown.clone());
    }
    match first {
        Value::Array(array) if array.is_tensor() => collate_tensors(array, samples, in_worker),
        Value::Array(array) if array.class == ArrayClass::Numpy => {
            collate_ndarrays(array, samples, in_worker)
        }
        Value::Float(_) | Value::Number(NumberKind::Float) => collate_numbers(samples, Some(DType::F64)),
        Value::Bool(_) | Value::Int(_) | Value::Number(_) | Value::Array(_) => collate_numbers(samples, None),
        Value::TensorDict(_) => collate_tensordicts(samples),
        Value::Dict(entries) => {
            let field = |key: &Value| {
                let column =
                    samples.iter().map(|sample| item_by_key(sample, key)).collect::<Evaluated<Vec<_>>>()?;
                Ok((key.clone(), collate_column(&column, in_worker)?))
            };
            entries.iter().map(|(key, _)| field(key)).collect::<Evaluated<_>>().map(Value::Dict)
        }
        Value::List(items) | Value::Tuple(items) => collate_sequences(items.len(), samples, in_worker),
        other => Err(uncollatable(&format!("<class '{}'>", other.class_name()))),
    }
}

fn uncollatable(found: &str) -> Stop {
    mismatch(PyError::type_error(format!(
        "default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; found {found}"
    )))
}

fn mismatch(error: PyError) -> Stop {
    error.because(Cause::Uncollatable).into()
}

fn unmodelled_mix(first: &str, other: &Value) -> Stop {
    Stop::Unknown(format!("default_collate on {first} beside {}", other.class_name()))
}

/// The class as CPython's own messages print it: only types written in C keep their module.
fn c_name(value: &Value) -> &str {
    if value.class_name().starts_with("numpy.") { value.class_name() } else { value.type_name() }
}

fn elements(array: &Array) -> u64 {
    array.shape.iter().product()
}

fn collate_tensors(first: &Array, samples: &[Value], in_worker: bool) -> Evaluated {
    if !in_worker {
        return array::stack(samples, 0);
    }
    let mut storage = 0;
    for sample in samples {
        storage += match sample {
            Value::Array(array) if array.is_tensor() => elements(array),
            Value::TensorDict(dict) => dict.batch_size.iter().product(),
            other => {
                let message = format!("'{}' object has no attribute 'numel'", c_name(other));
                return Err(mismatch(PyError::new("AttributeError", message)));
            }
        };
    }
    // The output is sized from the first sample, but its storage from all of them.
    if storage < elements(first) * samples.len() as u64 {
        return Err(PyError::runtime("Trying to resize storage that is not resizable")
            .because(Cause::Ragged)
            .into());
    }
    let stacked = array::stack(samples, 0)?;
    let Value::Array(promoted) = &stacked else { return Ok(stacked) };
    let breadth = |dtype: DType| u8::from(dtype != DType::Bool) + u8::from(dtype.is_float());
    if breadth(promoted.dtype) > breadth(first.dtype) {
        let message = format!(
            "torch.cat(): input types can't be cast to the desired output type {}",
            first.dtype.aten_name()
        );
        return Err(PyError::type_error(message).because(Cause::WrongDType).into());
    }
    Ok(Value::Array(Array { dtype: first.dtype, ..promoted.clone() }))
}

fn collate_ndarrays(first: &Array, samples: &[Value], in_worker: bool) -> Evaluated {
    match first.dtype {
        DType::Object => Err(uncollatable("object")),
        DType::Str => Err(uncollatable("<U1")),
        _ => {
            let tensors = samples
                .iter()
                .map(|sample| array::as_tensor(sample, None).map(Value::Array))
                .collect::<Evaluated<Vec<_>>>()?;
            default_collate(&tensors, in_worker)
        }
    }
}

fn collate_numbers(samples: &[Value], dtype: Option<DType>) -> Evaluated {
    for sample in samples {
        match sample {
            Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Number(_) => {}
            Value::Array(array) if array.shape.is_empty() => {}
            Value::Array(_) | Value::List(_) | Value::Tuple(_) | Value::TensorDict(_) if dtype.is_none() => {
                return Err(unmodelled_mix("a number", sample));
            }
            Value::Array(_) => return Err(unmodelled_mix("a float", sample)),
            other if dtype.is_some() => {
                return Err(mismatch(PyError::type_error(format!(
                    "must be real number, not {}",
                    c_name(other)
                ))));
            }
            Value::Str(_) | Value::Bytes => {
                return Err(mismatch(PyError::type_error(format!(
                    "new(): invalid data type '{}'",
                    c_name(sample)
                ))));
            }
            other => {
                return Err(mismatch(PyError::runtime(format!(
                    "Could not infer dtype of {}",
                    c_name(other)
                ))));
            }
        }
    }
    let numbers = array::as_tensor(&Value::List(samples.to_vec()), dtype)?;
    let is_integer = !numbers.dtype.is_float() && numbers.dtype != DType::Bool;
    if is_integer && samples.iter().any(|sample| sample.class_name() == "numpy.bool") {
        return Err(mismatch(PyError::type_error("'numpy.bool' object cannot be interpreted as an integer")));
    }
    Ok(numbers.into())
}

fn collate_tensordicts(samples: &[Value]) -> Evaluated {
    let mut types: Vec<String> = samples.iter().map(|sample| format!("'{}'", sample.type_name())).collect();
    types.sort_unstable();
    types.dedup();
    if types.len() == 1 {
        return array::stack(samples, 0);
    }
    Err(mismatch(PyError::type_error(format!(
        "Cannot collate a batch that mixes tensordicts or tensorclasses with other types: got [{}].",
        types.join(", ")
    ))))
}

/// A field that we cannot tell about must not hide a fault in the next one.
fn collate_column(column: &[Value], in_worker: bool) -> Evaluated {
    match default_collate(column, in_worker) {
        Err(Stop::Unknown(why)) => Ok(Value::Unknown(why)),
        result => result,
    }
}

fn item_by_key(sample: &Value, key: &Value) -> Evaluated {
    let Value::Str(name) = key else {
        return match sample {
            Value::Dict(entries) => entries.iter().find(|entry| entry.0 == *key).map(|entry| entry.1.clone()),
            _ => None,
        }
        .ok_or_else(|| unmodelled_mix("a dict", sample));
    };
    let message = match sample {
        Value::Dict(entries) => {
            let entry = entries.iter().find(|entry| entry.0 == *key);
            return entry
                .map(|entry| entry.1.clone())
                .ok_or_else(|| mismatch(PyError::new("KeyError", format!("'{name}'"))));
        }
        Value::Array(_) | Value::TensorDict(_) => return Err(unmodelled_mix("a dict", sample)),
        Value::Str(_) => "string indices must be integers, not 'str'".to_owned(),
        Value::Bytes => "byte indices must be integers or slices, not str".to_owned(),
        Value::List(_) | Value::Tuple(_) => {
            format!("{} indices must be integers or slices, not str", sample.type_name())
        }
        other => format!("'{}' object is not subscriptable", c_name(other)),
    };
    Err(mismatch(PyError::type_error(message)))
}

fn collate_sequences(length: usize, samples: &[Value], in_worker: bool) -> Evaluated {
    let mut rows = Vec::with_capacity(samples.len());
    for sample in samples {
        let own_length = match sample {
            Value::List(items) | Value::Tuple(items) => items.len(),
            Value::Dict(entries) => entries.len(),
            Value::Array(array) if !array.shape.is_empty() => array.shape[0] as usize,
            Value::Array(array) if array.is_tensor() => {
                return Err(mismatch(PyError::type_error("len() of a 0-d tensor")));
            }
            Value::Str(_) | Value::Bytes | Value::TensorDict(_) => {
                return Err(unmodelled_mix("a list", sample));
            }
            other => {
                return Err(mismatch(PyError::type_error(format!(
                    "object of type '{}' has no len()",
                    c_name(other)
                ))));
            }
        };
        if own_length != length {
            return Err(PyError::runtime("each element in list of batch should be of equal size")
                .because(Cause::Ragged)
                .into());
        }
        rows.push(match sample {
            Value::List(items) | Value::Tuple(items) => items,
            other => return Err(unmodelled_mix("a list", other)),
        });
    }
    let column = |index: usize| {
        collate_column(&rows.iter().map(|row| row[index].clone()).collect::<Vec<_>>(), in_worker)
    };
    (0..length).map(column).collect::<Evaluated<_>>().map(Value::List)
}
