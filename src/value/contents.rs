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
