//! The audit that collects every worker's facts. Other files add their own `impl Session`.

use super::convert::{input_error, to_js};
use crate::dataset::Inventory;
use crate::report::Audit;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Session {
    pub(super) audit: Audit,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(root: &str, paths: Vec<String>) -> Session {
        Session { audit: Audit::new(Inventory::new(root, paths)) }
    }

    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.audit.report().map_err(input_error)?)
    }
}
