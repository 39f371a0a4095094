//! The bridge that Python stand-ins call, and the events of a dry run.

use crate::dataset::Inventory;
use crate::run::script::Bridge;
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
