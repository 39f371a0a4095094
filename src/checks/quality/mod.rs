//! Findings about the pictures themselves.

use super::{Context, Finding};

pub fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}

/// The thresholds that the user may adjust.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {}

/// What is costly to work out and outlives a pipeline edit. Dropped when new facts arrive.
#[derive(Debug, Default)]
pub struct QualityCache {}
