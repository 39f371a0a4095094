//! Pillow's Image and ImageOps.

use super::Call;
use crate::value::Outcomes;

pub fn evaluate(call: &Call) -> Outcomes {
    Err(call.unmodelled()).into()
}
