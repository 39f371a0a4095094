//! Takes Python numbers out of arrays.

use super::Operations;
use super::args::Args;
use super::library::{Library, index_error, runtime_error, type_error, value_error};
use super::numbers;
use crate::value::{Array, Data, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("item", |args| {
        let array = args.input()?;
        match array.numel() {
            1 => only_element(&array),
            count => args.library.pick(
                value_error("can only convert an array of size 1 to a Python scalar"),
                runtime_error(format!("a Tensor with {count} elements cannot be converted to Scalar")),
            ),
        }
    }),
    ("tolist", |args| {
        let array = args.input()?;
        Ok(nested(&array, &numbers::required(&array)?, 0, 0))
    }),
    ("__bool__", truth),
    ("__float__", |args| match (args.library, args.input()?) {
        (Library::Numpy, array) if array.ndim() > 0 => {
            type_error("only 0-dimensional arrays can be converted to Python scalars")
        }
        (_, array) if array.numel() != 1 => {
            value_error("only one element tensors can be converted to Python scalars")
        }
        (_, array) => only_element(&array),
    }),
    ("__index__", |args| match (args.library, args.input()?) {
        (Library::Numpy, array) if array.ndim() > 0 || !array.dtype.is_int() => {
            type_error("only integer scalar arrays can be converted to a scalar index")
        }
        (_, array) if array.numel() != 1 || array.dtype.is_float() => {
            type_error("only integer tensors of a single element can be converted to an index")
        }
        (_, array) => only_element(&array),
    }),
    ("__len__", |args| match args.input()?.shape.first() {
        Some(&len) => Ok(Value::Int(len as i64)),
        None => type_error(args.library.pick("len() of unsized object", "len() of a 0-d tensor")),
    }),
    ("__iter__", |args| match args.input()?.shape.first() {
        Some(&len) => Ok(Value::Int(len as i64)),
        None => type_error(args.library.pick("iteration over a 0-d array", "iteration over a 0-d tensor")),
    }),
    ("torch.size", |args| {
        let (array, axis) = (args.input()?, args.int(1, "dim")?);
        if array.ndim() == 0 {
            return index_error(format!("Dimension specified as {axis} but tensor has no dimensions"));
        }
        Ok(Value::Int(array.shape[args.library.axis(axis, array.ndim())?] as i64))
    }),
    ("stride", |args| {
        Ok(Value::Tuple(super::view::strides(&args.input()?).into_iter().map(Value::Int).collect()))
    }),
    ("torch.backward", |args| match (args.input()?.numel(), args.get(1, "gradient")) {
        (1, _) | (_, Some(_)) => Ok(Value::None),
        _ => runtime_error("grad can be implicitly created only for scalar outputs"),
    }),
];

fn only_element(array: &Array) -> Evaluated {
    Ok(numbers::to_scalar(numbers::required(array)?.get(0), array.dtype))
}

fn nested(array: &Array, data: &Data, axis: usize, position: usize) -> Value {
    match array.shape.get(axis) {
        Some(&len) => {
            let len = len as usize;
            Value::List((0..len).map(|at| nested(array, data, axis + 1, position * len + at)).collect())
        }
        None => numbers::to_scalar(data.get(position), array.dtype),
    }
}

fn truth(args: &Args) -> Evaluated {
    let array = args.input()?;
    match array.numel() {
        0 => args.library.pick(
            value_error(
                "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty.",
            ),
            runtime_error("Boolean value of Tensor with no values is ambiguous"),
        ),
        1 => Ok(Value::Bool(numbers::required(&array)?.get(0) != 0.0)),
        _ => args.library.pick(
            value_error("The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()"),
            runtime_error("Boolean value of Tensor with more than one value is ambiguous"),
        ),
    }
}
