//! `array[...] = value` and in-place operations. Both give the array as it is afterwards.

use super::Operations;
use super::args::Args;
use super::convert::{as_numpy, cast};
use super::index::{Selection, key_items};
use super::library::{
    Because, Library, broadcasts_to, c_type_name, legacy_type, runtime_error, tight_tuple, type_error,
    value_error,
};
use super::nested::{check_numpy_element, scalar_dtype};
use super::numbers;
use super::promote::kind;
use super::reshape::{expand, signed, with_shape};
use super::view::broadcast_positions;
use crate::value::{Array, ArrayClass, Cause, Contents, DType, Evaluated, PyError, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("setitem", |args| match args.positional() {
        [Value::Array(array), key, value] => Ok(assign(array, key_items(array, key), value)?.into()),
        _ => Err(args.unknown()),
    }),
    ("numpy.fill torch.fill_ torch.copy_", |args| {
        Ok(assign(&args.input()?, &[Value::Ellipsis], args.value(1, "value src")?)?.into())
    }),
    ("torch.zero_", |args| Ok(numbers::constant(args.input()?, 0.0).into())),
];

/// Whether torch can store a Python number in this dtype.
pub fn check_fits(value: &Value, dtype: DType) -> Evaluated<()> {
    const LARGEST_HALF: f64 = 65504.0;
    let name = match (numbers::of_scalar(value), dtype.int_range()) {
        // A negative integer wraps around in an unsigned dtype.
        (Some(number), Some((least, most)))
            if !(if matches!(value, Value::Float(_)) { least } else { -most - 1.0 }..=most)
                .contains(&number) =>
        {
            format!("{}_t", dtype.name())
        }
        (Some(number), _) if dtype == DType::F16 && number.is_finite() && number.abs() > LARGEST_HALF => {
            "c10::Half".to_owned()
        }
        _ => return Ok(()),
    };
    runtime_error(format!("value cannot be converted to type {name} without overflow"))
}

fn assigned_array(target: &Array, value: &Value) -> Evaluated<Array> {
    if !target.is_tensor() {
        check_numpy_element(value, target.dtype)?;
        return as_numpy(value, Some(target.dtype));
    }
    let is_number = scalar_dtype(Library::Torch, value).is_some();
    check_fits(value, target.dtype)?;
    match value {
        Value::Array(array) if array.is_tensor() => Ok(array.clone()),
        Value::Array(array) if array.class == ArrayClass::NumpyScalar => Ok(cast(array, target.dtype)),
        _ if is_number => Ok(cast(&as_numpy(value, None)?, target.dtype)),
        _ => type_error(format!("can't assign a {} to a {}", c_type_name(value), legacy_type(target.dtype))),
    }
}

pub fn assign(target: &Array, key: &[Value], value: &Value) -> Evaluated<Array> {
    let selection = Selection::new(target, key)?;
    let given = assigned_array(target, value)?;
    let shape = selection.shape()?;
    if !target.is_tensor() && shape.is_empty() && given.ndim() > 0 && !key.contains(&Value::Ellipsis) {
        return value_error("setting an array element with a sequence.");
    }
    let spare_ones =
        given.shape.iter().take(given.ndim().saturating_sub(shape.len())).take_while(|&&len| len == 1);
    let source = with_shape(&given, &given.shape[spare_ones.count()..]);
    if !broadcasts_to(&source.shape, &shape) {
        return if selection.is_counted() {
            refuse(&selection, target, &source, &shape)
        } else {
            Err(Stop::NeedsContents)
        };
    }
    if target.is_tensor() && !selection.is_basic() && given.ndim() > 0 && given.dtype != target.dtype {
        return runtime_error(format!(
            "Index put requires the source and destination dtypes match, got {} for the destination and {} for the source.",
            target.dtype.aten_name(),
            given.dtype.aten_name()
        ))
        .because(Cause::WrongDType);
    }
    selection.check_bounds()?;
    let source = cast(&source, target.dtype);
    let contents = match selection.known_positions(&[&source])? {
        Some(positions) => {
            let (mut elements, values) = (numbers::required(target)?.to_vec(), numbers::required(&source)?);
            for (to, from) in positions.into_iter().zip(broadcast_positions(&source.shape, &shape)) {
                elements[to] = values.get(from);
            }
            numbers::stored(target.dtype, elements)
        }
        None if selection.is_basic() && numbers::count(&shape) == target.numel() => {
            numbers::mixture(&[&source], true)
        }
        None if target.contents == Contents::Opaque => Contents::Opaque,
        None => numbers::mixture(&[target, &source], false),
    };
    Ok(numbers::loosely(Array { contents, marks: target.marks | source.marks, ..target.clone() }))
}

fn refuse(selection: &Selection, target: &Array, source: &Array, shape: &[u64]) -> Evaluated<Array> {
    let (from, into) = (tight_tuple(&source.shape), tight_tuple(shape));
    match (Library::of(target), selection.is_basic()) {
        (Library::Torch, true) => {
            expand(&Array { class: ArrayClass::Tensor, ..source.clone() }, &signed(shape))
        }
        (Library::Torch, false) => runtime_error(format!(
            "shape mismatch: value tensor of shape {:?} cannot be broadcast to indexing result of shape {shape:?}",
            source.shape
        )),
        (Library::Numpy, true) if shape.is_empty() => {
            value_error("setting an array element with a sequence.")
        }
        (Library::Numpy, true) => {
            value_error(format!("could not broadcast input array from shape {from} into shape {into}"))
        }
        (Library::Numpy, false) if selection.is_one_mask() && source.ndim() == 1 => value_error(format!(
            "NumPy boolean array indexing assignment cannot assign {} input values to the {} output values where the \
             mask is true",
            source.numel(),
            numbers::count(shape)
        )),
        (Library::Numpy, false) => value_error(format!(
            "shape mismatch: value array of shape {from} could not be broadcast to indexing result of shape {into}"
        )),
    }
}

/// Writes the result of `add` back into the first argument, as `add_` and `+=` do.
pub fn write_back(args: &Args, result: Evaluated) -> Evaluated {
    let target = args.input()?;
    let result = match result {
        Ok(Value::Array(result)) => result,
        Err(Stop::Raises(mut error)) => {
            if error.message.starts_with("operands could not be broadcast") {
                error.message += &(tight_tuple(&target.shape) + " ");
            }
            return Err(error.into());
        }
        other => return other,
    };
    if ["squeeze", "unsqueeze", "t", "transpose"].contains(&args.name) {
        return Ok(Array { class: target.class, ..result }.into());
    }
    let overlaps =
        target.strides.iter().flatten().zip(&target.shape).any(|(&stride, &len)| stride == 0 && len > 1);
    if args.is_torch() && overlaps {
        return runtime_error(
            "unsupported operation: more than one element of the written-to tensor refers to a single memory location. \
             Please clone() the tensor before performing the operation.",
        );
    }
    let is_comparison = result.dtype == DType::Bool;
    let drops_sign = !args.is_torch() && result.dtype.is_signed_int() && target.dtype.is_unsigned_int();
    let casts = is_comparison || kind(result.dtype) <= kind(target.dtype) && !drops_sign;
    let (to, from) = (target.dtype, result.dtype);
    match (args.library, casts, result.shape == target.shape) {
        (_, true, true) => {
            let Array { marks, contents, .. } = cast(&result, to);
            Ok(Array { marks, contents, ..target }.into())
        }
        (Library::Numpy, false, _) => Err(PyError::new(
            "UFuncTypeError",
            format!(
                "Cannot cast ufunc '{}' output from dtype('{}') to dtype('{}') with casting rule 'same_kind'",
                args.name,
                from.name(),
                to.name()
            ),
        )
        .because(Cause::WrongDType)
        .into()),
        (Library::Numpy, ..) => value_error(format!(
            "non-broadcastable output operand with shape {} doesn't match the broadcast shape {}",
            tight_tuple(&target.shape),
            tight_tuple(&result.shape)
        ))
        .because(Cause::Channels),
        (Library::Torch, _, false) => runtime_error(format!(
            "output with shape {:?} doesn't match the broadcast shape {:?}",
            target.shape, result.shape
        ))
        .because(Cause::Channels),
        (Library::Torch, ..) => cannot_cast(from, to),
    }
}

pub fn cannot_cast<T>(from: DType, to: DType) -> Evaluated<T> {
    runtime_error(format!(
        "result type {} can't be cast to the desired output type {}",
        from.aten_name(),
        to.aten_name()
    ))
    .because(Cause::WrongDType)
}
