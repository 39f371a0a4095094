//! Planning a clean copy, and making the files that are not plain copies.

use super::convert::{input_error, to_js};
use batchlens::report::clean::{self, CleanOptions, Cleaner};
use batchlens::report::{Audit, facts_file};
use batchlens::run::Pipeline;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

fn parse<T: DeserializeOwned + Default>(name: &str, json: Option<String>) -> Result<T, JsValue> {
    let parsed = json.as_deref().map(serde_json::from_str).transpose();
    parsed.map(Option::unwrap_or_default).map_err(|error| input_error(format!("Bad {name}: {error}")))
}

/// Fails now, and not after a long scan.
#[wasm_bindgen(js_name = checkCleanOptions)]
pub fn check_clean_options(options: String) -> Result<(), JsValue> {
    parse::<CleanOptions>("options", Some(options))?.check().map_err(input_error)
}

/// An audit's files and simulation, from which to plan.
#[wasm_bindgen]
pub struct CleanSource(Audit);

#[wasm_bindgen]
impl CleanSource {
    /// `facts` is a session's snapshot, and the rest what it was configured with.
    #[wasm_bindgen(constructor)]
    pub fn new(
        facts: &[u8],
        location: String,
        pipeline: Option<String>,
        layout: Option<String>,
        thresholds: Option<String>,
        ignore: Option<String>,
    ) -> Result<CleanSource, JsValue> {
        let mut audit = Audit::new(facts_file::inventory(facts).map_err(input_error)?);
        audit.inventory_mut().location = location;
        audit.pipeline = pipeline.as_deref().map(Pipeline::parse).transpose().map_err(input_error)?;
        audit.layout = parse("layout", layout)?;
        audit.thresholds = parse("thresholds", thresholds)?;
        audit.ignore = parse("ignore", ignore)?;
        Ok(CleanSource(audit))
    }

    /// The files to give to `setWhole` first.
    pub fn wanted(&self) -> Vec<String> {
        clean::wanted_whole(&self.0)
    }

    #[wasm_bindgen(js_name = setWhole)]
    pub fn set_whole(&mut self, path: &str, bytes: Vec<u8>) {
        if let Some(file) = self.0.inventory().find(path) {
            self.0.inventory_mut().set_sidecar(file, bytes.into());
        }
    }

    pub fn plan(self, options: String) -> Result<CleanPlan, JsValue> {
        Ok(CleanPlan(Cleaner::new(self.0, parse("options", Some(options))?).map_err(input_error)?))
    }
}

#[wasm_bindgen]
pub struct CleanPlan(Cleaner);

#[wasm_bindgen]
impl CleanPlan {
    pub fn advance(&mut self) -> Result<Vec<String>, JsValue> {
        self.0.advance().map_err(input_error)
    }

    #[wasm_bindgen(js_name = tryConverting)]
    pub fn try_converting(&mut self, path: &str, bytes: &[u8]) {
        self.0.try_converting(path, bytes);
    }

    #[wasm_bindgen(unchecked_return_type = "CleanRecord")]
    pub fn record(&self) -> Result<JsValue, JsValue> {
        to_js(self.0.record())
    }

    pub fn text(&self, most: usize, colour: bool) -> String {
        self.0.record().text(most, colour)
    }

    #[wasm_bindgen(unchecked_return_type = "LayoutOptions")]
    pub fn layout(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.layout())
    }

    #[wasm_bindgen(unchecked_return_type = "PlannedFile[]")]
    pub fn files(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.files())
    }

    pub fn contents(&self, path: &str) -> Option<Vec<u8>> {
        self.0.contents(path).map(<[u8]>::to_vec)
    }

    pub fn convert(
        &self,
        bytes: &[u8],
        #[wasm_bindgen(unchecked_param_type = "Conversion")] conversion: JsValue,
    ) -> Result<Vec<u8>, JsValue> {
        clean::convert(bytes, serde_wasm_bindgen::from_value(conversion)?).map_err(input_error)
    }
}
