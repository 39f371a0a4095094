//! Zip and tar archives, listed and read by range without unpacking them.

use serde::{Deserialize, Serialize};

/// Why an archive could not be listed in full.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
pub struct ArchiveProblem {
    /// The archive's own name.
    pub archive: String,
    /// A sentence that names the cause.
    pub message: String,
}
