use super::Float;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What is known of the numbers in an image or array.
///
/// Images start `Opaque`. When numbers decide an outcome, the operations that led there run again
/// from the file's `Levels`, and if those do not settle it, from its `Data`. An operation that
/// cannot compute the contents of its result makes them `Opaque`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Contents {
    #[default]
    Opaque,
    /// No other value occurs. When `exact`, each of these does; a crop ends that.
    Levels { values: Arc<[Float]>, exact: bool },
    /// Every element, in row-major order of the shape (height, width, band for a PIL image).
    Data(Data),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Data {
    Bytes(Arc<[u8]>),
    Numbers(Arc<[Float]>),
}

impl Contents {
    /// Sorts the values and drops repeats.
    pub fn levels(values: impl IntoIterator<Item = f64>, exact: bool) -> Self {
        let mut values: Vec<Float> = values.into_iter().map(Float::from).collect();
        values.sort_unstable();
        values.dedup();
        Contents::Levels { values: values.into(), exact }
    }

    /// The values that may occur, in ascending order, and whether each of them does.
    pub fn distinct(&self) -> Option<(Vec<f64>, bool)> {
        match self {
            Contents::Opaque => None,
            Contents::Levels { values, exact } => {
                Some((values.iter().map(|value| value.0).collect(), *exact || values.len() == 1))
            }
            Contents::Data(Data::Bytes(bytes)) => {
                let mut seen = [false; 256];
                bytes.iter().for_each(|&byte| seen[usize::from(byte)] = true);
                Some(((0..=255u8).filter(|&byte| seen[usize::from(byte)]).map(f64::from).collect(), true))
            }
            Contents::Data(Data::Numbers(numbers)) => {
                Contents::levels(numbers.iter().map(|number| number.0), true).distinct()
            }
        }
    }

    /// What is known of a part of these contents, when it is not known which part.
    pub fn inexact(&self) -> Self {
        self.distinct().map_or(Contents::Opaque, |(values, _)| Contents::levels(values, false))
    }
}

impl Data {
    /// Keeps the numbers as bytes when they all fit, as those of masks and labels do.
    pub fn from_numbers(numbers: &[f64]) -> Self {
        if numbers.iter().all(|&number| f64::from(number as u8).to_bits() == number.to_bits()) {
            Data::Bytes(numbers.iter().map(|&number| number as u8).collect())
        } else {
            Data::Numbers(numbers.iter().map(|&number| number.into()).collect())
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Data::Bytes(bytes) => bytes.len(),
            Data::Numbers(numbers) => numbers.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, position: usize) -> f64 {
        match self {
            Data::Bytes(bytes) => bytes[position].into(),
            Data::Numbers(numbers) => numbers[position].0,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> + '_ {
        (0..self.len()).map(|position| self.get(position))
    }

    pub fn to_vec(&self) -> Vec<f64> {
        self.iter().collect()
    }

    pub fn take(&self, positions: &[usize]) -> Self {
        match self {
            Data::Bytes(bytes) => Data::Bytes(positions.iter().map(|&at| bytes[at]).collect()),
            Data::Numbers(numbers) => Data::Numbers(positions.iter().map(|&at| numbers[at]).collect()),
        }
    }
}
