//! What a kernel works on, and the errors of handing it something else.

use super::Version;
use crate::ops::imaging::{Canvas, raise};
use crate::ops::pil;
use crate::value::{Array, ArrayClass, Cause, Evaluated, PilImage, Stop, Value};

#[derive(Clone, Copy, Debug)]
pub enum Image<'a> {
    Pil(&'a PilImage),
    /// Of at least two dimensions.
    Tensor(&'a Array),
}

/// How v1 words its refusal of something that is neither a PIL image nor a tensor.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Unexpected,
    NotPil,
    NotPilOrTensor,
}

impl<'a> Image<'a> {
    pub fn new(value: &'a Value, version: Version, refusal: Refusal) -> Evaluated<Self> {
        let image = match value {
            Value::Pil(image) => Image::Pil(image),
            Value::Array(array) if array.is_tensor() && array.shape.len() >= 2 => Image::Tensor(array),
            Value::Array(array) if array.is_tensor() => {
                return Err(match version {
                    Version::V1 => raise("TypeError", Cause::WrongType, "Tensor is not a torch image."),
                    Version::V2 => Stop::Unknown("a v2 transform of a tensor that is no image".into()),
                });
            }
            other => {
                let start = match refusal {
                    Refusal::Unexpected => "Unexpected type",
                    Refusal::NotPil => "img should be PIL Image. Got",
                    Refusal::NotPilOrTensor => "img should be PIL Image or Tensor. Got",
                };
                return Err(wrong_type(start, other, ""));
            }
        };
        let (height, width) = image.size();
        if height == 0 || width == 0 || image.channels() == 0 {
            return Err(Stop::Unknown("a transform of an empty image".into()));
        }
        Ok(image)
    }

    /// Height and width.
    pub fn size(self) -> (i64, i64) {
        match self {
            Image::Pil(image) => (image.height.into(), image.width.into()),
            Image::Tensor(tensor) => (from_end(tensor, 2), from_end(tensor, 1)),
        }
    }

    pub fn channels(self) -> i64 {
        match self {
            Image::Pil(image) => image.mode.bands().into(),
            Image::Tensor(tensor) => from_end(tensor, 3),
        }
    }

    pub fn is_mask(self, version: Version) -> bool {
        version == Version::V2 && matches!(self, Image::Tensor(tensor) if tensor.class == ArrayClass::TvMask)
    }

    pub fn canvas(self) -> Canvas {
        match self {
            Image::Pil(image) => Canvas::of_pil(image),
            Image::Tensor(tensor) => Canvas::of_array(tensor, tensor.shape.len() - 2),
        }
    }

    pub fn unchanged(self) -> Value {
        match self {
            Image::Pil(image) => Value::Pil(image.clone()),
            Image::Tensor(tensor) => Value::Array(tensor.clone()),
        }
    }

    /// A new image. Only v2 keeps a tv_tensor's class.
    pub fn edit(self, version: Version, change: impl FnOnce(Canvas) -> Canvas) -> Value {
        match self {
            Image::Pil(image) => Value::Pil(pil::geometry::edit(image, change)),
            Image::Tensor(tensor) => {
                let edited = change(self.canvas()).into_array(tensor, tensor.shape.len() - 2);
                let class = if version == Version::V2 { tensor.class } else { ArrayClass::Tensor };
                Value::Array(Array { class, ..edited })
            }
        }
    }

    /// v2 unpacks `shape[-3:]` into three names, and gives masks a channel first.
    pub fn check_unpacks(self, version: Version) -> Evaluated<()> {
        match self {
            Image::Tensor(tensor)
                if version == Version::V2 && tensor.shape.len() < 3 && !self.is_mask(version) =>
            {
                Err(raise("ValueError", Cause::Channels, "not enough values to unpack (expected 3, got 2)"))
            }
            _ => Ok(()),
        }
    }
}

/// `shape[-place]`, or 1 beyond the first dimension.
fn from_end(tensor: &Array, place: usize) -> i64 {
    tensor.shape.len().checked_sub(place).map_or(1, |axis| tensor.shape[axis] as i64)
}

/// The error of reading `shape[-3]`.
pub fn check_has_channels(tensor: &Array) -> Evaluated<()> {
    if tensor.shape.len() < 3 {
        Err(raise("IndexError", Cause::Channels, "tuple index out of range"))
    } else {
        Ok(())
    }
}

/// A `TypeError` that prints `type(value)` between two texts.
pub fn wrong_type(start: &str, value: &Value, end: &str) -> Stop {
    match value {
        Value::Unknown(what) => Stop::Unknown(what.clone()),
        _ => raise("TypeError", Cause::WrongType, format!("{start} <class '{}'>{end}", value.class_name())),
    }
}
