//! The byte-order mark, and normalisation, for which a JavaScript engine has the tables: that spares the page some 50 KB.

use std::ops::{Index, RangeFrom};

pub const BOM: &str = "\u{feff}";

/// Text, or its bytes in UTF-8, after any byte-order mark.
pub fn without_bom<T: AsRef<[u8]> + Index<RangeFrom<usize>, Output = T> + ?Sized>(text: &T) -> &T {
    if text.as_ref().starts_with(BOM.as_bytes()) { &text[BOM.len()..] } else { text }
}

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
