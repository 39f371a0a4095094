//! The calls that made a sample's picture, as a Pipeline would write them.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

/// A call's name and its named arguments, as they are on the wire.
#[derive(Debug, Deserialize)]
pub struct LineageCall(String, Vec<(String, Json)>);

impl LineageCall {
    /// Such as "torchvision.v2.Resize" or "cv2.resize".
    pub fn name(&self) -> &str {
        &self.0
    }

    /// The Pipeline's step, if this is a call of one of torchvision's transform classes.
    pub fn as_step(&self) -> Option<Json> {
        let op = self.0.strip_prefix("torchvision.").filter(|op| op.matches('.').count() == 1)?;
        let mut step = Map::from_iter([("op".to_owned(), op.into())]);
        step.extend(self.1.iter().filter_map(|(name, value)| Some((name.clone(), untagged(value)?))));
        Some(step.into())
    }
}

/// `None` for what JSON cannot say, which then takes its default.
fn untagged(wire: &Json) -> Option<Json> {
    let Some((tag, parts)) = wire.as_array().and_then(|parts| parts.split_first()) else {
        return Some(wire.clone());
    };
    match tag.as_str()? {
        "b" | "f" => parts.first().cloned(),
        "l" | "t" => parts.iter().map(untagged).collect(),
        _ => None,
    }
}
