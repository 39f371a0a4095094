//! From a run and the facts to findings, each with its explanation and cures.

pub mod decoding;
mod finding;
pub mod layout;
pub mod quality;
pub mod script;

pub use finding::{Change, Finding, Fix, Severity};

use crate::dataset::{Dataset, Inventory};
use crate::run::script::ScriptRecord;
use crate::run::{Pipeline, Run};

pub struct Context<'a> {
    pub inventory: &'a Inventory,
    /// The detected layout. A script may read the files in another way; `run` says what it read.
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    /// Exactly one of `pipeline` and `script` is present.
    pub pipeline: Option<&'a Pipeline>,
    pub script: Option<&'a ScriptRecord>,
    pub thresholds: &'a quality::Thresholds,
    pub quality: &'a quality::QualityCache,
}
