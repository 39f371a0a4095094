//! Values across the boundary, as plain JSON-like objects.

use serde::Serialize;
use wasm_bindgen::prelude::*;

pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// An error that is the user's to mend.
pub fn input_error(message: String) -> JsValue {
    let error = js_sys::Error::new(&message);
    error.set_name("InputError");
    error.into()
}
