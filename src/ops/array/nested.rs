//! Arrays from Python numbers and nested sequences, with each library's own complaints.

use super::convert::{cast, from_image};
use super::library::{Because, Library, runtime_error, tuple, type_error, value_error};
use super::numbers;
use super::promote::{native, promote, promote_all};
use crate::value::{Array, Cause, DType, Evaluated, Marks, NumberKind, PyError, Stop, Value};

/// The dtype of a Python number on its own.
pub fn scalar_dtype(library: Library, value: &Value) -> Option<DType> {
    match value {
        Value::Bool(_) | Value::Number(NumberKind::Bool) => Some(DType::Bool),
        Value::Int(_) | Value::Number(NumberKind::Int) => Some(DType::I64),
        Value::Float(_) | Value::Number(NumberKind::Float) => Some(library.default_float()),
        _ => None,
    }
}

fn items(value: &Value) -> Option<&[Value]> {
    match value {
        Value::List(items) | Value::Tuple(items) => Some(items),
        _ => None,
    }
}

/// An object whose conversion runs code that is not modelled, such as its own `__array__`.
fn refuse_foreign(leaves: &[&Value]) -> Evaluated<()> {
    match leaves
        .iter()
        .find(|leaf| matches!(leaf, Value::Unknown(_) | Value::Object(_) | Value::TensorDict(_)))
    {
        Some(Value::Unknown(what)) => Err(Stop::Unknown(what.clone())),
        Some(other) => Err(Stop::Unknown(format!("an array made from a {}", other.type_name()))),
        None => Ok(()),
    }
}

fn sequence_leaves<'a>(value: &'a Value, leaves: &mut Vec<&'a Value>) {
    match items(value) {
        Some(items) => items.iter().for_each(|item| sequence_leaves(item, leaves)),
        None => leaves.push(value),
    }
}

/// Fills an array with the numbers, arrays and images of a nested sequence, in order.
fn assemble(mut array: Array, leaves: &[&Value]) -> Array {
    if let Some(numbers) = leaves.iter().map(|leaf| numbers::of_scalar(leaf)).collect::<Option<Vec<_>>>() {
        return numbers::filled(array, numbers);
    }
    let part = |leaf: &&Value| match leaf {
        Value::Array(part) => cast(part, array.dtype),
        Value::Pil(image) => cast(&from_image(image), array.dtype),
        _ => {
            let number = numbers::of_scalar(leaf).or((**leaf == Value::None).then_some(f64::NAN));
            number.into_iter().fold(Array::numpy(array.dtype, &[]), numbers::constant)
        }
    };
    let parts: Vec<Array> = leaves.iter().map(part).collect();
    let parts: Vec<&Array> = parts.iter().collect();
    array.marks = parts.iter().fold(Marks::empty(), |marks, part| marks | part.marks);
    array.contents = match numbers::all_known(&parts, &array.shape) {
        Some(data) => numbers::stored(array.dtype, data.iter().flat_map(|data| data.iter())),
        None => numbers::mixture(&parts, true),
    };
    array
}

/// The axes on which a nested sequence is regular, and whether those are all of them.
fn regular_shape(value: &Value) -> (Vec<u64>, bool) {
    match value {
        Value::Array(array) => (array.shape.to_vec(), true),
        Value::Pil(image) => (from_image(image).shape.to_vec(), true),
        Value::List(items) | Value::Tuple(items) => {
            let common =
                items.iter().map(regular_shape).reduce(|(mut shape, regular), (other, also_regular)| {
                    let same = shape == other;
                    shape
                        .truncate(shape.iter().zip(&other).take_while(|(left, right)| left == right).count());
                    (shape, same && regular && also_regular)
                });
            let (inner, regular) = common.unwrap_or((Vec::new(), true));
            ([&[items.len() as u64], &inner[..]].concat(), regular)
        }
        _ => (Vec::new(), true),
    }
}

pub fn numpy_from_nested(value: &Value, dtype: Option<DType>) -> Evaluated<Array> {
    let mut leaves = Vec::new();
    sequence_leaves(value, &mut leaves);
    refuse_foreign(&leaves)?;
    let (shape, regular) = regular_shape(value);
    if !regular && dtype != Some(DType::Object) {
        return value_error(format!(
            "setting an array element with a sequence. The requested array has an inhomogeneous shape after {} \
             dimensions. The detected shape was {} + inhomogeneous part.",
            shape.len(),
            tuple(&shape)
        ))
        .because(Cause::Ragged);
    }
    let own_dtype = |leaf: &&Value| match leaf {
        Value::Array(array) => array.dtype,
        Value::Pil(image) => image.mode.dtype(),
        Value::Str(_) => DType::Str,
        _ => scalar_dtype(Library::Numpy, leaf).unwrap_or(DType::Object),
    };
    let dtype = dtype.map_or_else(|| promote_all(Library::Numpy, leaves.iter().map(own_dtype)), Ok)?;
    if !dtype.is_numeric() {
        return Ok(Array::numpy(dtype, &shape));
    }
    leaves.iter().try_for_each(|leaf| check_numpy_element(leaf, dtype))?;
    Ok(assemble(Array::numpy(dtype, &shape), &leaves))
}

/// Whether NumPy can store a Python object in an array of a numeric dtype.
pub fn check_numpy_element(value: &Value, dtype: DType) -> Evaluated<()> {
    let overflow =
        |message: String| Err(PyError::new("OverflowError", message).because(Cause::WrongDType).into());
    match (value, numbers::of_scalar(value), dtype.int_range()) {
        (_, Some(number), Some(_)) if number.is_nan() => value_error("cannot convert float NaN to integer"),
        (_, Some(number), Some(_)) if number.is_infinite() => {
            overflow("cannot convert float infinity to integer".into())
        }
        (_, Some(number), Some((least, most))) if !(least..=most).contains(&number.trunc()) => {
            overflow(format!("Python integer {} out of bounds for {}", number.trunc(), dtype.name()))
        }
        (Value::None, _, Some(_)) => type_error(
            "int() argument must be a string, a bytes-like object or a real number, not 'NoneType'",
        ),
        (Value::Str(_) | Value::Bytes | Value::Dict(_), ..) => {
            Err(Stop::Unknown(format!("a {} stored in an array of numbers", value.type_name())))
        }
        _ => Ok(()),
    }
}

pub fn tensor_from_nested(value: &Value, dtype: Option<DType>) -> Evaluated<Array> {
    let mut leaves = Vec::new();
    sequence_leaves(value, &mut leaves);
    refuse_foreign(&leaves)?;
    if let Value::Str(_) = value {
        return type_error("new(): invalid data type 'str'");
    }
    let shape = shape_of_first_elements(value)?;
    let dtype = dtype.map_or_else(|| infer_tensor_dtype(&leaves), Ok)?;
    if shape.contains(&0) {
        return Ok(numbers::filled(Array::tensor(dtype, &shape), []));
    }
    check_tensor_elements(value, &shape, 0, dtype)?;
    Ok(assemble(Array::tensor(dtype, &shape), &leaves))
}

fn shape_of_first_elements(value: &Value) -> Evaluated<Vec<u64>> {
    match value {
        Value::Str(_) => value_error("too many dimensions 'str'").because(Cause::WrongType),
        Value::Array(array) if !array.is_tensor() => Ok(array.shape.to_vec()),
        Value::List(items) | Value::Tuple(items) => {
            let inner = items.first().map(shape_of_first_elements).transpose()?.unwrap_or_default();
            Ok([&[items.len() as u64], &inner[..]].concat())
        }
        _ => Ok(Vec::new()),
    }
}

fn infer_tensor_dtype(leaves: &[&Value]) -> Evaluated<DType> {
    let mut dtypes = leaves.iter().map(|leaf| match leaf {
        Value::Array(array) if array.dtype.is_numeric() => Ok(native(array.dtype)),
        Value::Array(array) => {
            Err(Stop::Unknown(format!("a tensor made from {} arrays", array.dtype.name())))
        }
        Value::Str(_) | Value::Bytes => {
            type_error(format!("new(): invalid data type '{}'", leaf.type_name()))
        }
        _ => scalar_dtype(Library::Torch, leaf).map_or_else(
            || {
                runtime_error(format!("Could not infer dtype of {}", leaf.type_name()))
                    .because(Cause::WrongType)
            },
            Ok,
        ),
    });
    let first = dtypes.next().unwrap_or(Ok(DType::F32));
    dtypes.fold(first, |so_far, dtype| promote(Library::Torch, so_far?, dtype?))
}

fn check_tensor_elements(value: &Value, shape: &[u64], axis: usize, dtype: DType) -> Evaluated<()> {
    let wrong_length = |axis: usize, len: u64| {
        value_error(format!("expected sequence of length {} at dim {axis} (got {len})", shape[axis]))
            .because(Cause::Ragged)
    };
    match value {
        Value::Array(array) if axis == shape.len() => match array.numel() {
            1 if array.is_tensor() || array.ndim() == 0 => Ok(()),
            _ if !array.is_tensor() => Err(Stop::Unknown("a tensor made from uneven arrays".into())),
            _ if dtype.is_int() => {
                type_error("only integer tensors of a single element can be converted to an index")
            }
            _ => value_error("only one element tensors can be converted to Python scalars"),
        },
        _ if axis == shape.len() => check_tensor_element(value, dtype),
        Value::Array(array) if array.ndim() == shape.len() - axis => {
            let differing = (axis..shape.len()).zip(&array.shape).find(|(axis, len)| shape[*axis] != **len);
            differing.map_or(Ok(()), |(axis, &len)| wrong_length(axis, len))
        }
        Value::List(items) | Value::Tuple(items) if items.len() as u64 != shape[axis] => {
            wrong_length(axis, items.len() as u64)
        }
        Value::List(items) | Value::Tuple(items) => {
            items.iter().try_for_each(|item| check_tensor_elements(item, shape, axis + 1, dtype))
        }
        Value::Array(_) | Value::Str(_) => Err(Stop::Unknown("a tensor made from uneven sequences".into())),
        _ => type_error("not a sequence"),
    }
}

fn check_tensor_element(value: &Value, dtype: DType) -> Evaluated<()> {
    match (numbers::of_scalar(value), dtype.int_range()) {
        (Some(number), Some((least, most))) if !(least..=most).contains(&number.trunc()) => {
            runtime_error(format!("value cannot be converted to type {} without overflow", dtype.name()))
                .because(Cause::WrongDType)
        }
        _ if scalar_dtype(Library::Torch, value).is_some() => Ok(()),
        (_, Some(_)) => {
            type_error(format!("'{}' object cannot be interpreted as an integer", value.type_name()))
        }
        _ => type_error(format!("must be real number, not {}", value.type_name())),
    }
}
