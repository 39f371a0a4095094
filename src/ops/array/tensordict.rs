//! What a TensorDict stores for each kind of field, and how TensorDicts stack.
//!
//! A field that is no tensor stays as it was given. A `List` stands for a NonTensorStack, whose shape
//! is that of its nesting; any other such value has the TensorDict's own batch size.

use super::Operations;
use super::convert::{as_numpy, as_tensor, copy};
use super::join;
use super::library::{Because, Library, runtime_error, torch_size};
use super::nested::scalar_dtype;
use super::promote::native;
use crate::value::{Array, ArrayClass, Cause, Evaluated, PyError, Shape, Stop, TensorDict, Value};

pub const OPERATIONS: Operations = &[("torch.TensorDict", |args| {
    let batch_size: Vec<u64> = args.ints(1, "batch_size")?.into_iter().map(|len| len.max(0) as u64).collect();
    stored("", args.value(0, "source")?, &batch_size)
})];

/// `TensorDict(fields, batch_size)`.
pub fn tensordict(fields: Vec<(String, Value)>, batch_size: &[u64]) -> Evaluated {
    let fields =
        fields.into_iter().map(|(key, value)| stored(&key, &value, batch_size).map(|value| (key, value)));
    Ok(Value::TensorDict(TensorDict {
        batch_size: batch_size.into(),
        fields: fields.collect::<Evaluated<_>>()?,
    }))
}

fn stored(key: &str, value: &Value, batch_size: &[u64]) -> Evaluated {
    let is_number = scalar_dtype(Library::Torch, value).is_some();
    let field = match value {
        Value::Dict(entries) => {
            let named = entries.iter().map(|(key, value)| match key {
                Value::Str(key) => Ok((key.clone(), value.clone())),
                _ => Err(Stop::Unknown("a TensorDict key that is no string".into())),
            });
            return tensordict(named.collect::<Evaluated<_>>()?, batch_size);
        }
        Value::List(items) => stored_list(items)?,
        Value::Array(array) if array.is_tensor() => value.clone(),
        Value::Array(_) | Value::Tuple(_) => match as_numpy(value, None)? {
            array if array.dtype.is_numeric() => {
                Array { class: ArrayClass::Tensor, dtype: native(array.dtype), ..copy(&array) }.into()
            }
            _ => value.clone(),
        },
        _ if is_number => as_tensor(value, None)?.into(),
        _ => value.clone(),
    };
    let shape = field_shape(&field, batch_size);
    if !shape.starts_with(batch_size) {
        let hint = if is_number {
            " Python scalars are stored as 0-dim tensors: to store a scalar in a tensordict with a non-empty batch \
             size, expand it to the batch size or wrap it in NonTensorData (in a tensorclass, the nocast option \
             stores scalars as they are)."
        } else {
            ""
        };
        return runtime_error(format!(
            "batch dimension mismatch, got self.batch_size={} and value.shape={} for key '{key}'. The leading \
             dimensions of a value must match the batch size.{hint}",
            torch_size(batch_size),
            torch_size(&shape)
        ));
    }
    Ok(field)
}

fn stored_list(items: &[Value]) -> Evaluated {
    if items.iter().all(|item| scalar_dtype(Library::Torch, item).is_some()) {
        return Ok(as_tensor(&Value::List(items.to_vec()), None)?.into());
    }
    let inner = |item: &Value| if let Value::List(items) = item { Some(stored_list(items)) } else { None };
    let items =
        items.iter().map(inner).collect::<Option<Evaluated<Vec<_>>>>().unwrap_or(Ok(items.to_vec()))?;
    Ok(join::stack(&items, 0).unwrap_or(Value::List(items)))
}

fn is_tensor(value: &Value) -> bool {
    matches!(value, Value::Array(array) if array.is_tensor())
}

fn field_shape(field: &Value, batch_size: &[u64]) -> Shape {
    match field {
        Value::Array(array) if array.is_tensor() => array.shape.clone(),
        Value::TensorDict(dict) => dict.batch_size.clone(),
        Value::List(items) => {
            let inner = items.first().filter(|first| matches!(first, Value::List(_)));
            [items.len() as u64]
                .into_iter()
                .chain(inner.into_iter().flat_map(|inner| field_shape(inner, &[])))
                .collect()
        }
        _ => batch_size.into(),
    }
}

fn missing_attribute<T>(name: &str) -> Evaluated<T> {
    let message = format!("'Tensor' object has no attribute '{name}'");
    Err(PyError::new("AttributeError", message).because(Cause::Uncollatable).into())
}

fn dicts(items: &[Value]) -> Evaluated<Vec<&TensorDict>> {
    let dicts = items.iter().map(|item| match item {
        Value::TensorDict(dict) => Ok(dict),
        _ => missing_attribute("batch_size"),
    });
    dicts.collect()
}

/// The values under each key, if all the TensorDicts have the same keys.
fn columns<'a>(dicts: &[&'a TensorDict]) -> Option<Vec<(&'a str, Vec<Value>)>> {
    let first = dicts[0];
    let column = |(key, _): &'a (String, Value)| {
        let cells = dicts
            .iter()
            .map(|dict| dict.fields.iter().find(|field| field.0 == *key).map(|field| field.1.clone()));
        Some((key.as_str(), cells.collect::<Option<_>>()?))
    };
    dicts
        .iter()
        .all(|dict| dict.fields.len() == first.fields.len())
        .then(|| first.fields.iter().map(column).collect())?
}

pub fn stack(items: &[Value], axis: i64) -> Evaluated {
    let dicts = dicts(items)?;
    let inner = &dicts[0].batch_size;
    if let Some(at) = dicts.iter().position(|dict| dict.batch_size != *inner) {
        return runtime_error(format!(
            "stacking tensordicts requires them to have congruent batch sizes, got td[{at}].batch_size={} and \
             td[0].batch_size={}",
            torch_size(&dicts[at].batch_size),
            torch_size(inner)
        ))
        .because(Cause::Ragged);
    }
    let axis = Library::Torch
        .axis(axis, inner.len() + 1)
        .map_err(|_| Stop::Unknown("stacking TensorDicts past their batch dimensions".into()))?;
    let Some(columns) = columns(&dicts) else {
        return runtime_error(
            "The sets of keys in the tensordicts to stack are exclusive. Consider using \
             `LazyStackedTensorDict.maybe_dense_stack` instead.",
        )
        .because(Cause::Uncollatable);
    };
    for (key, cells) in &columns {
        let mut shapes = cells
            .iter()
            .filter(|cell| !matches!(cell, Value::Unknown(_)))
            .map(|cell| field_shape(cell, inner));
        let expected = shapes.next().unwrap_or_default();
        if let Some(shape) = shapes.find(|shape| *shape != expected) {
            return runtime_error(format!(
                "The shapes of the tensors to stack is incompatible: {} vs {} for key {key}.",
                torch_size(&shape),
                torch_size(&expected)
            ))
            .because(Cause::Ragged);
        }
    }
    let fields =
        columns.into_iter().map(|(key, cells)| Ok((key.to_owned(), stack_field(&cells, inner, axis)?)));
    let mut batch_size = inner.clone();
    batch_size.insert(axis, dicts.len() as u64);
    Ok(Value::TensorDict(TensorDict { batch_size, fields: fields.collect::<Evaluated<_>>()? }))
}

fn stack_field(cells: &[Value], batch_size: &[u64], axis: usize) -> Evaluated {
    if let Some(unknown) = cells.iter().find(|cell| matches!(cell, Value::Unknown(_))) {
        return Ok(unknown.clone());
    }
    match cells.iter().filter(|cell| is_tensor(cell) || matches!(cell, Value::TensorDict(_))).count() {
        0 => Ok(stack_nested(cells.iter().map(|cell| spelt_out(cell, batch_size)).collect(), axis)),
        stackable if stackable == cells.len() => join::stack(cells, axis as i64),
        _ if cells.iter().any(|cell| matches!(cell, Value::List(_))) => missing_attribute("batch_size"),
        _ => missing_attribute("_tensordict"),
    }
}

/// Repeats a value that holds for a whole batch, so that every element has its own.
fn spelt_out(field: &Value, batch_size: &[u64]) -> Value {
    match field {
        Value::List(_) => field.clone(),
        _ => {
            batch_size.iter().rev().fold(field.clone(), |inner, &len| Value::List(vec![inner; len as usize]))
        }
    }
}

fn stack_nested(cells: Vec<Value>, axis: usize) -> Value {
    let rows: Vec<&[Value]> = cells
        .iter()
        .filter_map(|cell| if let Value::List(row) = cell { Some(&row[..]) } else { None })
        .collect();
    match (axis, rows.iter().map(|row| row.len()).min()) {
        (1.., Some(len)) => Value::List(
            (0..len)
                .map(|at| stack_nested(rows.iter().map(|row| row[at].clone()).collect(), axis - 1))
                .collect(),
        ),
        _ => Value::List(cells),
    }
}

/// `torch.cat` along the first batch dimension.
pub fn cat(items: &[Value], axis: i64) -> Evaluated {
    let unknown = || Stop::Unknown("torch.cat of these TensorDicts".into());
    let dicts = dicts(items).map_err(|_| unknown())?;
    let mut batch_size = dicts[0].batch_size.clone();
    if axis != 0
        || dicts.iter().any(|dict| dict.batch_size.is_empty() || dict.batch_size[1..] != batch_size[1..])
    {
        return Err(unknown());
    }
    batch_size[0] = dicts.iter().map(|dict| dict.batch_size[0]).sum();
    let join = |cells: Vec<Value>| -> Evaluated {
        let arrays: Vec<Array> =
            cells.iter().filter(|cell| is_tensor(cell)).flat_map(|cell| as_tensor(cell, None)).collect();
        match &cells[0] {
            _ if arrays.len() == cells.len() => Ok(join::concatenate(Library::Torch, &arrays, 0)?.into()),
            _ if !arrays.is_empty() => Err(unknown()),
            Value::TensorDict(_) => cat(&cells, 0),
            _ => {
                let rows = cells.iter().zip(&dicts).flat_map(|(cell, dict)| {
                    match spelt_out(cell, &dict.batch_size) {
                        Value::List(rows) => rows,
                        other => vec![other],
                    }
                });
                Ok(Value::List(rows.collect()))
            }
        }
    };
    let fields = columns(&dicts)
        .ok_or_else(unknown)?
        .into_iter()
        .map(|(key, cells)| Ok((key.to_owned(), join(cells)?)));
    Ok(Value::TensorDict(TensorDict { batch_size, fields: fields.collect::<Evaluated<_>>()? }))
}
