//! The views of an audit that the page draws.

use super::convert::{input_error, to_js};
use super::session::Session;
use batchlens::report::views::ViewQuery;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(unchecked_return_type = "View")]
    pub fn view(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ViewQuery")] query: JsValue,
    ) -> Result<JsValue, JsValue> {
        // Through JSON, which leaves out the fields that are `undefined`.
        let json = js_sys::JSON::stringify(&query)?.as_string().unwrap_or_default();
        let query: ViewQuery =
            serde_json::from_str(&json).map_err(|error| input_error(format!("query: {error}")))?;
        to_js(&self.audit.view(&query).map_err(input_error)?)
    }
}
