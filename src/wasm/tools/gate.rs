//! The team's gate and its config.

use super::convert::{input_error, to_js};
use batchlens::report::gate::{self, Config, FailOn, Outcome};
use batchlens::report::saved::SavedReport;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = parseConfig, unchecked_return_type = "Config")]
pub fn parse_config(name: &str, text: &str) -> Result<JsValue, JsValue> {
    to_js(&Config::parse(name, text).map_err(input_error)?)
}

/// What fails a build. Made before the scan, so that a slip in it costs no time.
#[wasm_bindgen]
pub struct Rules {
    fail_on: FailOn,
    baseline: Option<SavedReport>,
}

#[wasm_bindgen]
impl Rules {
    #[wasm_bindgen(constructor)]
    pub fn new(fail_on: Vec<String>) -> Result<Rules, JsValue> {
        Ok(Rules { fail_on: FailOn::parse(&fail_on).map_err(input_error)?, baseline: None })
    }

    #[wasm_bindgen(js_name = setBaseline)]
    pub fn set_baseline(&mut self, name: &str, report: &str) -> Result<(), JsValue> {
        self.baseline = Some(SavedReport::parse(name, report).map_err(input_error)?);
        Ok(())
    }

    /// `root` is the dataset's folder from the working directory.
    pub fn judge(&self, report: &str, root: &str) -> Result<Gate, JsError> {
        let report = SavedReport::parse("The report", report).map_err(|why| JsError::new(&why))?;
        Ok(Gate(gate::Gate::new(report, &self.fail_on, self.baseline.as_ref(), root)))
    }
}

#[wasm_bindgen]
pub struct Gate(gate::Gate);

#[wasm_bindgen]
impl Gate {
    #[wasm_bindgen(js_name = exitStatus)]
    pub fn exit_status(&self) -> u8 {
        match self.0.outcome() {
            Outcome::Passes => 0,
            Outcome::Fails => 1,
            Outcome::Unknown => 3,
        }
    }

    #[wasm_bindgen(js_name = pathsAtFault)]
    pub fn paths_at_fault(&self) -> Vec<String> {
        self.0.paths_at_fault()
    }

    pub fn headline(&self) -> String {
        self.0.headline()
    }

    pub fn text(&self, colour: bool) -> String {
        self.0.text(colour)
    }

    pub fn format(
        &self,
        #[wasm_bindgen(unchecked_param_type = "GateFormat")] format: JsValue,
    ) -> Result<String, JsValue> {
        Ok(self.0.format(serde_wasm_bindgen::from_value(format)?))
    }
}
