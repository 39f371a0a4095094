//! The root of `batchlens-tools`: what is done with a finished audit. It is fetched only when it is needed.
#![cfg(target_arch = "wasm32")]

mod clean;
#[path = "../convert.rs"]
mod convert;
mod gate;

use batchlens::report::diff::{Diff, Version};
use batchlens::report::saved::SavedReport;
use batchlens::report::{explain, export, facts_file};
use convert::input_error;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn explain(check: Option<String>, colour: bool) -> Result<String, JsValue> {
    explain::text(check.as_deref(), colour).map_err(input_error)
}

#[wasm_bindgen]
pub fn patch(path: &str, old: &str, new: &str) -> String {
    export::patch(path, old, new)
}

/// One side of a diff.
#[wasm_bindgen]
pub struct DatasetVersion(Version);

#[wasm_bindgen]
impl DatasetVersion {
    /// `facts` is a session's snapshot.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, report: &str, facts: Option<Vec<u8>>) -> Result<DatasetVersion, JsValue> {
        let report = SavedReport::parse(name, report).map_err(input_error)?;
        let inventory = facts.as_deref().map(facts_file::inventory).transpose().map_err(input_error)?;
        Ok(DatasetVersion(Version { report, inventory }))
    }

    pub fn diff(&self, later: &DatasetVersion, json: bool, colour: bool) -> Result<String, JsError> {
        let diff = Diff::between(&self.0, &later.0);
        Ok(if json { serde_json::to_string_pretty(&diff)? } else { diff.text(colour) })
    }
}
