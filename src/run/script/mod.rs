//! Builds a `Run` from the events of a dry run of the user's script.

mod bridge;
mod calls;
mod files;
mod replay;
mod wire;

pub use bridge::Bridge;

use super::Run;
use crate::dataset::Inventory;

/// What a dry run has reported so far.
#[derive(Debug, Default)]
pub struct ScriptRecord {}

impl ScriptRecord {
    pub fn to_run(&self, _inventory: &Inventory) -> Run {
        Run::default()
    }
}
