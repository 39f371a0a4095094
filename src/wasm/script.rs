//! The events of a dry run.

use super::convert::{input_error, to_js};
use super::session::Session;
use batchlens::report::trials;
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

    /// The further runs that would check the fixes that are offered for the script's crashes.
    #[wasm_bindgen(js_name = scriptTrials, unchecked_return_type = "Trial[]")]
    pub fn script_trials(&mut self) -> Result<JsValue, JsValue> {
        let raises = self.audit.script.as_ref().is_some_and(ScriptRecord::raises);
        raises.then(|| self.audit.report()).transpose().map_err(input_error)?;
        let latest = self.audit.latest().filter(|_| raises);
        to_js(&latest.map(|(context, findings)| trials(&context, findings)).unwrap_or_default())
    }

    /// Adds a run of the script for the `Trial` with this key.
    #[wasm_bindgen(js_name = addScriptTrial)]
    pub fn add_script_trial(
        &mut self,
        key: String,
        events: Vec<String>,
        cut_off: Option<String>,
    ) -> Result<(), JsError> {
        if let Some(script) = &mut self.audit.script {
            script.trials.insert(key, record(&events, cut_off)?);
        }
        Ok(())
    }
}

fn record(events: &[String], cut_off: Option<String>) -> Result<ScriptRecord, JsError> {
    ScriptRecord::from_events(events, cut_off).map_err(|error| JsError::new(&error))
}
