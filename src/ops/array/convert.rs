//! Turns Python objects into arrays, and arrays into other dtypes and libraries.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::library::{Because, c_type_name, cpp_type, derived, type_error, unwrap_scalar, value_error};
use super::nested::{numpy_from_nested, tensor_from_nested};
use super::numbers;
use super::reshape::{at_least, with_leading_axes};
use super::view::{laid_out_like, row_major};
use crate::value::{Array, ArrayClass, Cause, DType, Evaluated, Marks, Mode, PilImage, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("numpy.array", |args| {
        let array = copy(&as_numpy(shareable(args, args.value(0, "object")?)?, args.dtype(1)?)?);
        let array = if args.text_or(KEYWORD, "order", "K")? == "C" { contiguous(array) } else { array };
        Ok(with_leading_axes(&array, args.int_or(KEYWORD, "ndmin", 0)?.max(0) as usize).into())
    }),
    ("numpy.asarray numpy.asanyarray", |args| {
        let array = as_numpy(shareable(args, args.value(0, "a")?)?, args.dtype(1)?)?;
        Ok(if args.text_or(2, "order", "K")? == "C" { contiguous(array) } else { array }.into())
    }),
    ("numpy.ascontiguousarray", |args| {
        let array = as_numpy(args.value(0, "a")?, args.dtype(1)?)?;
        // An axis of length one does not count, so it may stay reversed.
        let mut axes = array.strides.iter().flatten().zip(row_major(&array.shape)).zip(&array.shape);
        let is_kept = array.ndim() > 0 && axes.all(|((&stride, dense), &len)| stride == dense || len == 1);
        Ok(if is_kept { array } else { contiguous(at_least(&array, 1)) }.into())
    }),
    ("numpy.scalar", |args| {
        let array = as_numpy(args.value(0, "value")?, args.dtype(1)?)?;
        Ok(unwrap_scalar(array).into())
    }),
    ("numpy.copy", |args| {
        let array = copy(&args.input()?);
        Ok(if args.text_or(1, "order", "K")? == "C" { contiguous(array) } else { array }.into())
    }),
    ("torch.clone", |args| Ok(Array { class: args.input()?.class, ..copy(&args.input()?) }.into())),
    ("torch.contiguous", |args| Ok(contiguous(args.input()?).into())),
    ("numpy.astype torch.to", astype),
    ("torch.tensor", |args| Ok(copy(&as_tensor(args.value(0, "data")?, args.dtype(KEYWORD)?)?).into())),
    ("torch.as_tensor torch.asarray", |args| Ok(as_tensor(args.value(0, "data")?, args.dtype(1)?)?.into())),
    ("torch.from_numpy", |args| Ok(from_numpy(args.value(0, "ndarray")?)?.into())),
    ("torch.numpy", |args| Ok(to_numpy(&args.input()?)?.into())),
    ("torch.Tensor", legacy_constructor),
];

/// NumPy 2 refuses `copy=False` where it has to copy. NumPy 1 copied.
fn shareable<'a>(args: &Args, source: &'a Value) -> Evaluated<&'a Value> {
    let dtype = args.dtype(1)?;
    let is_shared = matches!(source, Value::Array(array) if dtype.is_none_or(|dtype| dtype == array.dtype));
    match args.get(KEYWORD, "copy") {
        Some(Value::Bool(false)) if !is_shared => {
            Err(Stop::Unknown(format!("numpy.{} with copy=False, which NumPy 2 refuses here", args.name)))
        }
        _ => Ok(source),
    }
}

fn contiguous(array: Array) -> Array {
    Array { strides: None, ..array }
}

/// A dense copy that keeps the order of the axes in memory.
pub fn copy(array: &Array) -> Array {
    laid_out_like(
        Array { contents: array.contents.clone(), ..derived(array, array.dtype, &array.shape) },
        array,
    )
}

/// `astype` or `to`, with the marks that a lossy cast leaves.
pub fn cast(array: &Array, dtype: DType) -> Array {
    if array.dtype == dtype {
        return if array.is_tensor() { array.clone() } else { Array { class: array.class, ..copy(array) } };
    }
    let mut marks = array.marks;
    if marks.contains(Marks::SCALED) && array.dtype.is_float() && dtype.is_int() {
        marks |= Marks::SCALED_THEN_TRUNCATED;
    }
    if marks.contains(Marks::WIDE_VALUES) && dtype.is_int() && dtype.bits() == 8 {
        marks = (marks - Marks::WIDE_VALUES) | Marks::CLIPPED;
    }
    let contents = numbers::combine([array], dtype, &array.shape, |[number]| number);
    laid_out_like(Array { marks, contents, ..Array::new(array.class, dtype, &array.shape) }, array)
}

fn astype(args: &Args) -> Evaluated {
    let Value::Array(array) = args.value(0, "input")? else { return Err(args.unknown()) };
    if args.text_or(KEYWORD, "casting", "unsafe")? != "unsafe" {
        return Err(args.unknown());
    }
    let result = cast(array, args.dtype(1)?.ok_or_else(|| args.unknown())?);
    Ok(if args.text_or(KEYWORD, "order", "K")? == "C" { contiguous(result) } else { result }.into())
}

pub fn from_numpy(value: &Value) -> Evaluated<Array> {
    let array = match value {
        Value::Array(array) if array.class == ArrayClass::Numpy => array,
        Value::Unknown(what) => return Err(Stop::Unknown(what.clone())),
        _ => return type_error(format!("expected np.ndarray (got {})", c_type_name(value))),
    };
    if array.strides.iter().flatten().any(|&stride| stride < 0) {
        return value_error(
            "At least one stride in the given numpy array is negative, and tensors with negative strides are not \
             currently supported. (You can probably work around this by making a copy of your array  with \
             array.copy().) ",
        );
    }
    match array.dtype {
        DType::U16BigEndian => value_error(
            "given numpy array has byte order different from the native byte order. Conversion between byte \
             orders is currently not supported.",
        )
        .because(Cause::WrongDType),
        DType::Str | DType::Object => type_error(format!(
            "can't convert np.ndarray of type {}. The only supported types are: float64, float32, float16, \
             complex64, complex128, int64, int32, int16, int8, uint64, uint32, uint16, uint8, and bool.",
            array.dtype.numpy_scalar_class()
        )),
        _ => Ok(Array { class: ArrayClass::Tensor, ..array.clone() }),
    }
}

fn to_numpy(array: &Array) -> Evaluated<Array> {
    if array.dtype == DType::BF16 {
        return type_error("Got unsupported ScalarType BFloat16");
    }
    Ok(Array { class: ArrayClass::Numpy, ..array.clone() })
}

/// `torch.as_tensor`.
pub fn as_tensor(value: &Value, dtype: Option<DType>) -> Evaluated<Array> {
    let array = match value {
        Value::Array(array) if array.is_tensor() => array.clone(),
        Value::Array(array) if array.class == ArrayClass::Numpy => from_numpy(value)?,
        _ => return tensor_from_nested(value, dtype),
    };
    Ok(cast(&array, dtype.unwrap_or(array.dtype)))
}

/// `np.asarray`.
pub fn as_numpy(value: &Value, dtype: Option<DType>) -> Evaluated<Array> {
    let array = match value {
        Value::Array(array) => to_numpy(array)?,
        Value::Pil(image) => from_image(image),
        _ => return numpy_from_nested(value, dtype),
    };
    Ok(match dtype {
        Some(dtype) if dtype != array.dtype => cast(&array, dtype),
        _ => array,
    })
}

pub fn from_image(image: &PilImage) -> Array {
    let shape = [image.height.into(), image.width.into(), image.mode.bands().into()];
    let shape = if image.mode.bands() == 1 { &shape[..2] } else { &shape };
    let mut array = Array {
        marks: image.marks,
        contents: image.contents.clone(),
        ..Array::numpy(image.mode.dtype(), shape)
    };
    if image.mode == Mode::Bilevel {
        array.contents = numbers::combine([&array], DType::Bool, shape, |[number]| number);
    }
    array
}

/// `torch.Tensor(...)` and `torch.LongTensor(...)`, which read integers as a shape and a sequence as data.
fn legacy_constructor(args: &Args) -> Evaluated {
    let dtype = args.dtype(KEYWORD)?;
    let is_size = |value: &Value| match value {
        Value::Array(array) => array.class == ArrayClass::NumpyScalar && array.dtype.is_int(),
        _ => matches!(value, Value::Int(_)),
    };
    let element = dtype.unwrap_or(DType::F32);
    match args.positional() {
        [] => Ok(Array::tensor(element, &[0]).into()),
        sizes if sizes.iter().all(is_size) => {
            let shape =
                sizes.iter().map(|size| u64::try_from(args.int_of(size)?).map_err(|_| args.unknown()));
            Ok(Array::tensor(element, &shape.collect::<Evaluated<Vec<_>>>()?).into())
        }
        [Value::Array(array)] if array.is_tensor() => match dtype {
            Some(dtype) if dtype != array.dtype => {
                let options = |dtype| {
                    format!(
                        "TensorOptions(dtype={}, device=cpu, layout=Strided, requires_grad=false (default), \
                         pinned_memory=false (default), memory_format=(nullopt))",
                        cpp_type(dtype)
                    )
                };
                type_error(format!("expected {} (got {})", options(dtype), options(array.dtype)))
            }
            _ => Ok(array.clone().into()),
        },
        [
            data @ (Value::Float(_)
            | Value::None
            | Value::Pil(_)
            | Value::Array(Array { class: ArrayClass::NumpyScalar, .. })),
        ] => type_error(format!("new(): data must be a sequence (got {})", c_type_name(data))),
        [data @ (Value::List(_) | Value::Tuple(_) | Value::Array(_) | Value::Str(_))] => {
            Ok(as_tensor(data, Some(element))?.into())
        }
        _ => Err(args.unknown()),
    }
}
