//! The bridge that Python stand-ins call, and the events of a dry run.

use super::session::Session;
use crate::dataset::Inventory;
use crate::report::facts_file;
use crate::run::script::{Bridge, ScriptRecord};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PythonBridge(Bridge);

#[wasm_bindgen]
impl PythonBridge {
    /// `read` gives the bytes of a file by its number, or undefined.
    #[wasm_bindgen(constructor)]
    pub fn new(snapshot: &[u8], read: Function) -> Result<PythonBridge, JsError> {
        let inventory = facts_file::inventory(snapshot).map_err(|error| JsError::new(&error))?;
        let read = move |file: u32| {
            Some(read.call1(&JsValue::NULL, &file.into()).ok()?.dyn_into::<Uint8Array>().ok()?.to_vec())
        };
        Ok(PythonBridge(Bridge::new(inventory, Box::new(read))))
    }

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
