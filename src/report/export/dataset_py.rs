//! A runnable PyTorch Dataset and DataLoader for the manifest.

use crate::dataset::Dataset;
use crate::run::Pipeline;

pub(super) fn generate(_pipeline: &Pipeline, _dataset: &Dataset) -> Result<String, String> {
    Err("dataset.py cannot be exported for this Pipeline".into())
}
