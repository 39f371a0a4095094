//! Pillow's Image, ImageOps, ImageEnhance and ImageFilter.

pub(super) mod colour;
mod convert;
pub(super) mod geometry;

pub(super) use convert::without_alpha;
pub use convert::{convert, from_array};
pub use geometry::exif_transpose;

use super::Call;
use crate::value::Outcomes;

pub fn evaluate(call: &Call) -> Outcomes {
    Err(call.unmodelled()).into()
}
