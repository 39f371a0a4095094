//! From a run and the facts to findings, each with its explanation and cures.

pub mod crash;
mod cure;
pub mod decoding;
mod finding;
pub mod layout;
pub mod quality;
pub mod registry;
pub mod script;
mod settings;

pub use cure::Cure;
pub use finding::{Change, Finding, Fix, Severity};

use crate::dataset::{Dataset, Inventory};
use crate::run::script::{ScriptRecord, Witnessed};
use crate::run::{Pipeline, Run};
use crate::sorting::OrderBy;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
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

impl<'a> Context<'a> {
    /// Present when the run is that of the user's real loader.
    pub fn witnessed(&self) -> Option<&'a Witnessed> {
        self.script?.witnessed.as_ref()
    }

    /// The paths whose samples the Pipeline leaves out.
    pub fn excluded(&self) -> FxHashSet<&'a str> {
        self.pipeline.iter().flat_map(|pipeline| &pipeline.exclude).map(String::as_str).collect()
    }
}

/// Everything but crashes, which `crash::check` finds.
pub fn other_findings(context: &Context) -> Vec<Finding> {
    let checks = [script::check, decoding::check, settings::check, layout::check, quality::check];
    let mut findings: Vec<Finding> = checks.iter().flat_map(|check| check(context)).collect();
    findings.order_by(|finding| finding.severity);
    findings
}
