//! The root of `batchlens-python-core`: the bridge that Python's stand-ins call.
#![cfg(target_arch = "wasm32")]

use batchlens::dataset::Inventory;
use batchlens::report::facts_file;
use batchlens::run::script::Bridge;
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
