//! Python objects as the simulator sees them: types, shapes and dtypes, and rarely contents.
//!
//! A `Value` does not name the file that it came from, so equal values share one simulation.

mod array;
mod contents;
mod dtype;
mod error;
mod marks;
pub mod names;
mod outcomes;
mod pil;
pub mod unicode;
pub mod wording;

pub use array::{Array, ArrayClass, Shape};
pub use contents::{Contents, Data};
pub use dtype::DType;
pub use error::{Cause, PyError};
pub use marks::Marks;
pub use outcomes::{Evaluated, Outcome, Outcomes, Stop};
pub use pil::{Mode, PilImage};

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};

/// A float that can be hashed, NaN included.
pub type Float = OrderedFloat<f64>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(Float),
    /// A Python number whose value is not known, such as `loss.item()`.
    Number(NumberKind),
    Str(String),
    Bytes,
    Pil(PilImage),
    Array(Array),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    TensorDict(TensorDict),
    Slice(Option<i64>, Option<i64>, Option<i64>),
    Ellipsis,
    DType(DType),
    /// Any other object, by the qualified name of its class.
    Object(String),
    /// Something that we do not model, with what it is.
    Unknown(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NumberKind {
    Bool,
    Int,
    Float,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TensorDict {
    pub batch_size: Shape,
    /// Tensors, nested TensorDicts, and non-tensor data as it was given.
    pub fields: Vec<(String, Value)>,
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Value::Array(array)
    }
}

impl Value {
    /// The class as it stands in `<class '...'>`.
    pub fn class_name(&self) -> &str {
        match self {
            Value::None => "NoneType",
            Value::Bool(_) | Value::Number(NumberKind::Bool) => "bool",
            Value::Int(_) | Value::Number(NumberKind::Int) => "int",
            Value::Float(_) | Value::Number(NumberKind::Float) => "float",
            Value::Str(_) => "str",
            Value::Bytes => "bytes",
            Value::Pil(image) => image.class_name(),
            Value::Array(array) => array.class_name(),
            Value::List(_) => "list",
            Value::Tuple(_) => "tuple",
            Value::Dict(_) => "dict",
            Value::TensorDict(_) => "tensordict._td.TensorDict",
            Value::Slice(..) => "slice",
            Value::Ellipsis => "ellipsis",
            Value::DType(_) => "torch.dtype",
            Value::Object(class) => class,
            Value::Unknown(_) => "Unknown",
        }
    }

    /// The class's `__name__`.
    pub fn type_name(&self) -> &str {
        let class = self.class_name();
        class.rsplit('.').next().unwrap_or(class)
    }

    pub fn marks(&self) -> Marks {
        match self {
            Value::Pil(image) => image.marks,
            Value::Array(array) => array.marks,
            _ => Marks::empty(),
        }
    }

    /// Everything but containers, depth first. A leaf's index here names a field of a sample.
    pub fn leaves(&self) -> Vec<&Value> {
        match self {
            Value::List(items) | Value::Tuple(items) => items.iter().flat_map(Value::leaves).collect(),
            Value::Dict(entries) => entries.iter().flat_map(|(_, value)| value.leaves()).collect(),
            Value::TensorDict(dict) => dict.fields.iter().flat_map(|(_, value)| value.leaves()).collect(),
            leaf => vec![leaf],
        }
    }
}
