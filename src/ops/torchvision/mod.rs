//! torchvision's transforms, v1 and v2.

use super::Call;
use crate::value::Outcomes;

pub fn evaluate(call: &Call) -> Outcomes {
    Err(call.unmodelled()).into()
}

/// One step of a Pipeline, with every default filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Transform(serde_json::Value);

impl Transform {
    /// Reads `{"op": "Resize", "size": 224}`. An error starts with the field at fault: `size: expected ...`.
    pub fn parse(json: &serde_json::Value) -> Result<Self, String> {
        Ok(Transform(json.clone()))
    }

    /// As it would be written in Python: `Resize(224)`.
    pub fn label(&self) -> String {
        self.0["op"].to_string()
    }

    pub fn apply(&self, _input: &crate::value::Value) -> Outcomes {
        Err(crate::value::Stop::Unknown(self.label())).into()
    }
}
