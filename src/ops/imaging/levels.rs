//! What becomes of an image's numbers and marks when its colours change.

use crate::value::{Contents, DType, Data, Marks};

/// Applies a function to every element, for a result of this dtype.
pub fn map_levels(contents: &Contents, dtype: DType, function: impl Fn(f64) -> f64) -> Contents {
    match contents {
        Contents::Opaque => Contents::Opaque,
        Contents::Levels { values, exact } => Contents::levels(values.iter().map(|x| function(x.0)), *exact),
        Contents::Data(data) if matches!(dtype, DType::U8 | DType::Bool) => {
            Contents::Data(Data::Bytes(data.iter().map(|x| function(x) as u8).collect()))
        }
        Contents::Data(data) => {
            Contents::Data(Data::Numbers(data.iter().map(|x| function(x).into()).collect()))
        }
    }
}

/// Dropping alpha shows whatever colour was stored under transparent pixels.
pub fn without_alpha(marks: Marks) -> Marks {
    if marks.contains(Marks::TRANSPARENT) {
        (marks - Marks::TRANSPARENT) | Marks::HIDDEN_COLOUR
    } else {
        marks
    }
}

pub fn holds(dtype: DType, levels: &[f64]) -> bool {
    dtype.int_range().is_none_or(|(least, most)| levels.iter().all(|level| (least..=most).contains(level)))
}
