//! The events of a dry run.

use super::convert::{input_error, to_js};
use super::session::Session;
use batchlens::checks::{Change, Severity};
use batchlens::run::script::ScriptRecord;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    /// Makes a dry run's events the audit's simulation. `cut_off` says why the run was ended early.
    #[wasm_bindgen(js_name = setScriptRun)]
    pub fn set_script_run(&mut self, events: Vec<String>, cut_off: Option<String>) -> Result<(), JsError> {
        self.audit.script = Some(record(&events, cut_off)?);
        Ok(())
    }

    /// The edits to the script that are offered for its crashes.
    #[wasm_bindgen(js_name = scriptEdits, unchecked_return_type = "{ file: string; text: string }[]")]
    pub fn script_edits(&mut self) -> Result<JsValue, JsValue> {
        let raises = self.audit.script.as_ref().is_some_and(ScriptRecord::raises);
        let report = raises.then(|| self.audit.report()).transpose().map_err(input_error)?;
        let findings = report.iter().flat_map(|report| &report.findings);
        let fixes =
            findings.filter(|finding| finding.severity != Severity::Advice).flat_map(|one| &one.fixes);
        let edits = fixes.map(|fix| &fix.change).filter(|change| matches!(change, Change::Script { .. }));
        to_js(&edits.collect::<Vec<_>>())
    }

    /// Adds a run of the script with the fix that gives a file this `text`.
    #[wasm_bindgen(js_name = addScriptTrial)]
    pub fn add_script_trial(
        &mut self,
        text: String,
        events: Vec<String>,
        cut_off: Option<String>,
    ) -> Result<(), JsError> {
        if let Some(script) = &mut self.audit.script {
            script.trials.insert(text, record(&events, cut_off)?);
        }
        Ok(())
    }
}

fn record(events: &[String], cut_off: Option<String>) -> Result<ScriptRecord, JsError> {
    ScriptRecord::from_events(events, cut_off).map_err(|error| JsError::new(&error))
}
