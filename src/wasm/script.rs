//! The bridge that Python stand-ins call, and the events of a dry run.

use super::session::Session;
use crate::dataset::Inventory;
use crate::run::script::{Bridge, ScriptRecord};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PythonBridge(Bridge);

#[wasm_bindgen]
impl PythonBridge {
    /// A bridge without a dataset, which scans each file as Python shows it the bytes.
    pub fn empty() -> PythonBridge {
        PythonBridge(Bridge::new(Inventory::default(), Box::new(|_| None)))
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.paths()
    }

    pub fn request(&mut self, request: &str) -> String {
        self.0.request(request)
    }

    pub fn identify(&mut self, bytes: &[u8], name: &str) -> Vec<u32> {
        self.0.identify(bytes, name)
    }
}

#[wasm_bindgen]
impl Session {
    /// Makes a dry run's events the audit's simulation. `cut_off` says why the run was ended early.
    #[wasm_bindgen(js_name = setScriptRun)]
    pub fn set_script_run(&mut self, events: Vec<String>, cut_off: Option<String>) -> Result<(), JsError> {
        let mut record = ScriptRecord::default();
        for event in &events {
            record.add(event).map_err(|error| JsError::new(&error))?;
        }
        if let Some(why) = cut_off {
            record.cut_off(&why);
        }
        self.audit.script = Some(record);
        Ok(())
    }
}
