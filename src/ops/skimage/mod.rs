//! scikit-image.

use super::Call;
use crate::value::Outcomes;

pub fn evaluate(call: &Call) -> Outcomes {
    Err(call.unmodelled()).into()
}
