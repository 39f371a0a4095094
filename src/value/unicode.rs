//! Unicode normalisation. A JavaScript engine has the tables, which spares the page some 50 KB.

/// `text` with its accents composed, as Python's `unicodedata.normalize("NFC", text)`.
#[cfg(target_arch = "wasm32")]
pub fn nfc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// `text` with its accents composed, as Python's `unicodedata.normalize("NFC", text)`.
#[cfg(not(target_arch = "wasm32"))]
pub fn nfc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}
