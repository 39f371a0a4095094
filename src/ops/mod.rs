//! What the libraries' operations do to a `Value`, with their rounding, type rules and error text.

pub mod albumentations;
pub mod array;
mod imaging;
pub mod nn;
pub mod opencv;
pub mod pil;
mod skimage;
pub mod torchvision;

use crate::value::{Outcomes, Stop, Value};
use serde::{Deserialize, Serialize};

/// A call from a Python stand-in. The name starts with its library: `PIL.resize`, `torch.permute`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    pub args: Vec<Value>,
    pub kwargs: Vec<(String, Value)>,
}

impl Call {
    pub fn unmodelled(&self) -> Stop {
        Stop::Unknown(self.name.clone())
    }
}

/// A pure function of the call, so its result may be memoised.
pub fn evaluate(call: &Call) -> Outcomes {
    match call.name.split('.').next() {
        Some("PIL") => pil::evaluate(call),
        Some("torchvision") => torchvision::evaluate(call),
        Some("cv2") => opencv::evaluate(call),
        Some("skimage") => skimage::evaluate(call),
        Some("albumentations") => albumentations::evaluate(call),
        Some("nn") => nn::evaluate(call),
        // The stand-ins make a function of each name.
        _ if call.name == "array.operations" => {
            Ok(Value::List(array::names().chain(nn::names()).map(Value::Str).collect())).into()
        }
        _ => array::evaluate(call),
    }
}
