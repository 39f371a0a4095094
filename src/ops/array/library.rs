//! Where NumPy and torch differ in classes, axes, broadcasting and the way they print things.

use crate::value::{Array, ArrayClass, Cause, DType, Evaluated, PyError, Shape, Stop, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    Numpy,
    Torch,
}

impl Library {
    pub fn of(array: &Array) -> Self {
        if array.is_tensor() { Library::Torch } else { Library::Numpy }
    }

    pub fn name(self) -> &'static str {
        self.pick("numpy", "torch")
    }

    pub fn pick<T>(self, numpy: T, torch: T) -> T {
        match self {
            Library::Numpy => numpy,
            Library::Torch => torch,
        }
    }

    pub fn class(self) -> ArrayClass {
        self.pick(ArrayClass::Numpy, ArrayClass::Tensor)
    }

    pub fn default_float(self) -> DType {
        self.pick(DType::F64, DType::F32)
    }

    pub fn array(self, dtype: DType, shape: &[u64]) -> Array {
        Array::new(self.class(), dtype, shape)
    }

    /// Resolves a negative axis. torch lets a 0-d tensor have axis 0.
    pub fn axis(self, axis: i64, ndim: usize) -> Evaluated<usize> {
        let count = self.pick(ndim, ndim.max(1)) as i64;
        if (-count..count).contains(&axis) {
            return Ok(axis.rem_euclid(count) as usize);
        }
        Err(match self {
            Library::Numpy => PyError::new(
                "AxisError",
                format!("axis {axis} is out of bounds for array of dimension {ndim}"),
            ),
            Library::Torch => PyError::index(format!(
                "Dimension out of range (expected to be in range of [{}, {}], but got {axis})",
                -count,
                count - 1
            )),
        }
        .into())
    }

    pub fn axes(self, axes: &[i64], ndim: usize) -> Evaluated<Vec<usize>> {
        axes.iter().map(|&axis| self.axis(axis, ndim)).collect()
    }

    pub fn broadcast(self, shapes: &[&[u64]]) -> Evaluated<Shape> {
        shapes.iter().try_fold(Shape::new(), |so_far, shape| {
            broadcast(&so_far, shape).map_err(|Mismatch { axis, left, right }| {
                let error = match self {
                    Library::Numpy => PyError::value(format!(
                        "operands could not be broadcast together with shapes {}",
                        shapes.iter().map(|shape| tight_tuple(shape) + " ").collect::<String>()
                    )),
                    Library::Torch => PyError::runtime(format!(
                        "The size of tensor a ({left}) must match the size of tensor b ({right}) at \
                         non-singleton dimension {axis}"
                    )),
                };
                error.because(if left.max(right) <= 4 { Cause::Channels } else { Cause::Other }).into()
            })
        })
    }
}

/// The last axis on which two shapes cannot be broadcast.
pub struct Mismatch {
    pub axis: usize,
    pub left: u64,
    pub right: u64,
}

pub fn broadcast(left: &[u64], right: &[u64]) -> Result<Shape, Mismatch> {
    let ndim = left.len().max(right.len());
    let len = |shape: &[u64], axis: usize| (axis + shape.len()).checked_sub(ndim).map_or(1, |at| shape[at]);
    let mut shape = Shape::from_elem(1, ndim);
    for axis in (0..ndim).rev() {
        shape[axis] = match (len(left, axis), len(right, axis)) {
            (1, other) | (other, 1) => other,
            (left, right) if left == right => left,
            (left, right) => return Err(Mismatch { axis, left, right }),
        };
    }
    Ok(shape)
}

pub fn broadcasts_to(shape: &[u64], target: &[u64]) -> bool {
    broadcast(shape, target).is_ok_and(|result| result[..] == *target)
}

/// A new contiguous array of the same library, with the marks but not the contents of `source`.
pub fn derived(source: &Array, dtype: DType, shape: &[u64]) -> Array {
    Array { marks: source.marks, ..Library::of(source).array(dtype, shape) }
}

/// NumPy's functions give a scalar where the result has no axes.
pub fn unwrap_scalar(mut array: Array) -> Array {
    if array.class == ArrayClass::Numpy && array.shape.is_empty() {
        array.class = ArrayClass::NumpyScalar;
    }
    array
}

/// `(2, 3)`, as Python prints a tuple.
pub fn tuple<T: ToString>(shape: &[T]) -> String {
    let items: Vec<String> = shape.iter().map(T::to_string).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

/// `(2,3)`, as NumPy's C code prints a shape.
pub fn tight_tuple<T: ToString>(shape: &[T]) -> String {
    tuple(shape).replace(' ', "")
}

pub fn torch_size(shape: &[u64]) -> String {
    format!("torch.Size({shape:?})")
}

/// `torch.FloatTensor`.
pub fn legacy_type(dtype: DType) -> String {
    format!("torch.{}Tensor", dtype.aten_name())
}

/// The name that C code prints for an object's type: qualified only for extension types.
pub fn c_type_name(value: &Value) -> &str {
    match value {
        Value::Array(array) if !array.is_tensor() => value.class_name(),
        _ => value.type_name(),
    }
}

/// The C++ type behind a dtype.
pub fn cpp_type(dtype: DType) -> &'static str {
    match dtype {
        DType::Bool => "bool",
        DType::U8 => "unsigned char",
        DType::I8 => "signed char",
        DType::U16 => "short unsigned int",
        DType::I16 => "short int",
        DType::I32 => "int",
        DType::I64 => "long int",
        DType::F16 => "c10::Half",
        DType::BF16 => "c10::BFloat16",
        DType::F32 => "float",
        DType::F64 => "double",
        other => other.name(),
    }
}

/// torch has no CPU kernel for this dtype.
pub fn no_kernel(kernel: &str, dtype: DType) -> Stop {
    not_implemented(format!("\"{kernel}\" not implemented for '{}'", dtype.aten_name()))
}

pub fn not_implemented(message: impl Into<String>) -> Stop {
    PyError::new("NotImplementedError", message).because(Cause::WrongDType).into()
}

pub fn runtime_error<T>(message: impl Into<String>) -> Evaluated<T> {
    Err(PyError::runtime(message).into())
}

pub fn value_error<T>(message: impl Into<String>) -> Evaluated<T> {
    Err(PyError::value(message).into())
}

pub fn index_error<T>(message: impl Into<String>) -> Evaluated<T> {
    Err(PyError::index(message).into())
}

pub fn type_error<T>(message: impl Into<String>) -> Evaluated<T> {
    Err(PyError::type_error(message).because(Cause::WrongType).into())
}

/// Gives a cause to the exception in a result, if there is one.
pub trait Because {
    fn because(self, cause: Cause) -> Self;
}

impl<T> Because for Evaluated<T> {
    fn because(self, cause: Cause) -> Self {
        self.map_err(|stop| match stop {
            Stop::Raises(error) => error.because(cause).into(),
            other => other,
        })
    }
}
