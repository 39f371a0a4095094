//! The steps of a Pipeline that are a line of Pillow, NumPy or torch.

use crate::ops::imaging::{Arguments, Invalid, c_type_name, joined, no_attribute, raise, without_alpha};
use crate::ops::{array, pil};
use crate::value::{Array, Cause, Evaluated, Mode, Stop, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Plain {
    Convert(Mode),
    ExifTranspose,
    ToArray,
    ChannelSlice { start: Option<i64>, stop: Option<i64> },
    Permute(Vec<i64>),
    Squeeze(Option<i64>),
    Unsqueeze(i64),
}

impl Plain {
    pub fn read(name: &str, arguments: &Arguments) -> Result<Self, Invalid> {
        Ok(match name {
            "convert" => Plain::Convert(arguments.get("mode")?),
            "exif_transpose" => Plain::ExifTranspose,
            "to-array" => Plain::ToArray,
            "channel-slice" => {
                Plain::ChannelSlice { start: arguments.get("start")?, stop: arguments.get("stop")? }
            }
            "permute" => Plain::Permute(arguments.get("dims")?),
            "squeeze" => Plain::Squeeze(arguments.get("dim")?),
            _ => Plain::Unsqueeze(arguments.get("dim")?),
        })
    }

    pub fn apply(&self, value: &Value) -> Evaluated {
        let array = match (self, value) {
            (_, Value::Unknown(what)) => return Err(Stop::Unknown(what.clone())),
            (Plain::Convert(mode), Value::Pil(image)) => return pil::convert(image, *mode).map(Value::Pil),
            (Plain::ExifTranspose, Value::Pil(image)) => return Ok(Value::Pil(pil::exif_transpose(image))),
            (Plain::ToArray, _) => return to_array(value),
            (_, Value::Array(array)) => array,
            _ => return Err(self.refusal(value)),
        };
        Ok(Value::Array(match self {
            Plain::Convert(_) | Plain::ExifTranspose | Plain::ToArray => return Err(self.refusal(value)),
            Plain::ChannelSlice { start, stop } => {
                let all = Value::Slice(None, None, None);
                let mut sliced = array::index(array, &[all.clone(), all, Value::Slice(*start, *stop, None)])?;
                if matches!(
                    (array.shape.get(2), sliced.shape.get(2)),
                    (Some(4), Some(3)) | (Some(2), Some(1))
                ) {
                    sliced.marks = without_alpha(sliced.marks);
                }
                sliced
            }
            Plain::Permute(dims) => array::permute(array, dims)?,
            Plain::Squeeze(dim) => array::squeeze(array, *dim)?,
            Plain::Unsqueeze(dim) => array::unsqueeze(array, *dim)?,
        }))
    }

    fn refusal(&self, value: &Value) -> Stop {
        let attribute = match (self, value) {
            (Plain::Convert(_), _) => "convert",
            (Plain::ExifTranspose, _) => "load",
            (Plain::Permute(_), _) => "permute",
            (Plain::Squeeze(_), _) => "squeeze",
            (Plain::Unsqueeze(_), _) => "unsqueeze",
            (Plain::ToArray, _) => "__array__",
            (Plain::ChannelSlice { .. }, _) => {
                let message = match value {
                    Value::Tuple(_) => "tuple indices must be integers or slices, not tuple".to_owned(),
                    _ => format!("'{}' object is not subscriptable", c_type_name(value)),
                };
                return raise("TypeError", Cause::WrongType, message);
            }
        };
        no_attribute(value, attribute)
    }

    pub fn label(&self) -> String {
        let number = |number: &Option<i64>| number.map(|number| number.to_string()).unwrap_or_default();
        match self {
            Plain::Convert(mode) => format!("convert(\"{}\")", mode.name()),
            Plain::ExifTranspose => "exif_transpose()".to_owned(),
            Plain::ToArray => "np.array()".to_owned(),
            Plain::ChannelSlice { start, stop } => format!("[:, :, {}:{}]", number(start), number(stop)),
            Plain::Permute(dims) => format!("permute({})", joined(dims)),
            Plain::Squeeze(dim) => format!("squeeze({})", number(dim)),
            Plain::Unsqueeze(dim) => format!("unsqueeze({dim})"),
        }
    }

    /// A callable. It can be pickled for worker processes, where one expression serves both libraries.
    pub fn python(&self) -> String {
        let either =
            |numpy: String| format!("lambda x: {numpy} if isinstance(x, np.ndarray) else x.{}", self.label());
        match self {
            Plain::Convert(mode) => format!("operator.methodcaller(\"convert\", \"{}\")", mode.name()),
            Plain::ExifTranspose => "ImageOps.exif_transpose".to_owned(),
            Plain::ToArray => "np.array".to_owned(),
            Plain::ChannelSlice { .. } => format!("operator.itemgetter(np.s_{})", self.label()),
            Plain::Permute(dims) => either(format!("x.transpose({})", joined(dims))),
            Plain::Squeeze(None) => "operator.methodcaller(\"squeeze\")".to_owned(),
            Plain::Squeeze(Some(dim)) => format!("operator.methodcaller(\"squeeze\", {dim})"),
            Plain::Unsqueeze(dim) => either(format!("np.expand_dims(x, {dim})")),
        }
    }
}

/// `np.array`, which copies.
fn to_array(value: &Value) -> Evaluated {
    Ok(Value::Array(Array { strides: None, ..array::as_numpy(value, None)? }))
}
