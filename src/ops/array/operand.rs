//! The operands of elementwise operations: their common dtype and shape, and the result made from them.

use super::args::Args;
use super::convert::as_numpy;
use super::library::{Library, c_type_name, type_error, unwrap_scalar};
use super::nested::scalar_dtype;
use super::numbers;
use super::promote::{Weight, result_type};
use super::view::laid_out_like;
use crate::value::{Array, ArrayClass, Contents, DType, Evaluated, Marks, Stop, Value};

#[derive(Clone)]
pub struct Operand {
    pub array: Array,
    pub weight: Weight,
}

impl Operand {
    /// None for an object that the library cannot compute with.
    pub fn new(library: Library, value: &Value) -> Evaluated<Option<Self>> {
        let number = |dtype: DType, contents: Contents| {
            Some(Operand {
                array: Array { contents, ..library.array(dtype, &[]) },
                weight: Weight::PythonNumber,
            })
        };
        if let Some(dtype) = scalar_dtype(library, value) {
            let contents = numbers::of_scalar(value).map(|number| numbers::stored(DType::F64, [number]));
            return Ok(number(dtype, contents.unwrap_or_default()));
        }
        Ok(match (library, value) {
            (_, Value::Unknown(_) | Value::Object(_) | Value::TensorDict(_)) => {
                return Err(Stop::Unknown(format!("arithmetic on a {}", value.type_name())));
            }
            (_, Value::Array(array)) if !array.dtype.is_numeric() => {
                return Err(Stop::Unknown(format!("arithmetic on an array of {}", array.dtype.name())));
            }
            (Library::Torch, Value::Array(array)) if array.class == ArrayClass::NumpyScalar => {
                let plain = scalar_dtype(library, &numbers::to_scalar(0.0, array.dtype));
                number(plain.unwrap_or(array.dtype), array.contents.clone())
            }
            (Library::Torch, Value::Array(array)) => Some(Operand {
                array: array.clone(),
                weight: if array.ndim() == 0 { Weight::ZeroDimTensor } else { Weight::Full },
            }),
            (Library::Numpy, Value::Array(_) | Value::List(_) | Value::Tuple(_) | Value::Pil(_)) => {
                let array = as_numpy(value, None)?;
                array.dtype.is_numeric().then_some(Operand { array, weight: Weight::Full })
            }
            _ => None,
        })
    }

    pub fn read(args: &Args, position: usize, names: &str) -> Evaluated<Self> {
        Operand::new(args.library, args.value(position, names)?)?.ok_or_else(|| args.unknown())
    }

    /// The one number that it stands for, if it is no more than that.
    pub fn constant(&self) -> Option<f64> {
        (self.array.numel() == 1).then(|| numbers::known(&self.array))?.map(|data| data.get(0))
    }
}

pub fn common_dtype(library: Library, operands: &[&Operand]) -> Evaluated<DType> {
    let first = (operands[0].array.dtype, operands[0].weight);
    let common = operands.iter().try_fold(first, |so_far, operand| {
        result_type(library, so_far, (operand.array.dtype, operand.weight))
            .map(|dtype| (dtype, so_far.1.max(operand.weight)))
    });
    Ok(common?.0)
}

/// Broadcasts the operands and applies a function of one element from each.
pub fn apply<const N: usize>(
    library: Library,
    operands: [&Operand; N],
    dtype: DType,
    function: impl Fn([f64; N]) -> f64,
) -> Evaluated<Array> {
    let arrays = operands.map(|operand| &operand.array);
    let shape = library.broadcast(&arrays.map(|array| &array.shape[..]))?;
    let result = Array {
        marks: arrays.iter().fold(Marks::empty(), |marks, array| marks | array.marks),
        contents: numbers::combine(arrays, dtype, &shape, function),
        ..library.array(dtype, &shape)
    };
    let is_mixed = arrays.iter().filter(|array| array.numel() > 1).count() > 1;
    let result = if is_mixed { numbers::loosely(result) } else { result };
    Ok(unwrap_scalar(match arrays.iter().find(|array| array.shape == shape) {
        Some(model) => laid_out_like(result, model),
        None => result,
    }))
}

/// Python's complaint about an operator that neither side implements.
pub fn unsupported<T>(symbol: &str, left: &Value, right: &Value) -> Evaluated<T> {
    type_error(format!(
        "unsupported operand type(s) for {symbol}: '{}' and '{}'",
        c_type_name(left),
        c_type_name(right)
    ))
}
