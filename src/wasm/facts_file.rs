//! Saving a session's facts, and restoring them.

use super::convert::input_error;
use super::session::Session;
use batchlens::report::facts_file::{self, Shard};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

#[wasm_bindgen]
impl Session {
    /// The facts so far, as a facts file.
    pub fn snapshot(&self) -> Vec<u8> {
        facts_file::encode(self.audit.inventory(), &self.origin)
    }

    /// Notes the absolute path of what was listed, so that a later audit can look for changes there.
    #[wasm_bindgen(js_name = setLocation)]
    pub fn set_location(&mut self, location: String) {
        self.audit.inventory_mut().location.clone_from(&location);
        self.origin.location = location;
    }

    /// Marks the listing as one share of `all_paths`, which each end in NUL.
    #[wasm_bindgen(js_name = setShard)]
    pub fn set_shard(&mut self, index: u32, count: u32, all_paths: &str) {
        let listing = xxh3_64(all_paths.as_bytes());
        self.origin.shard = Some(Shard { index, count, listing });
    }

    /// Replaces the facts with those of saved files. Returns their root and their location.
    pub fn restore(&mut self, names: Vec<String>, files: Vec<Uint8Array>) -> Result<Vec<String>, JsValue> {
        let files: Vec<Vec<u8>> = files.iter().map(Uint8Array::to_vec).collect();
        let named: Vec<_> = names.iter().map(String::as_str).zip(files.iter().map(Vec::as_slice)).collect();
        (*self.audit.inventory_mut(), self.origin) = facts_file::merge(&named).map_err(input_error)?;
        Ok(vec![self.audit.inventory().root.clone(), self.origin.location.clone()])
    }
}
