//! Bytes to text, and text to lines.

use super::{FileId, Inventory};
use crate::value::PyError;
use crate::value::unicode::without_bom;
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// UTF-8, or what a byte-order mark names. A byte that does not decode becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        String::from_utf8_lossy(&bytes[mark..])
    } else {
        decode_as(encoding, bytes).into()
    }
}

/// A JavaScript engine has the decoders, which spares the page 120 KB of tables.
#[cfg(target_arch = "wasm32")]
fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> String {
    web_sys::TextDecoder::new_with_label(encoding.name())
        .and_then(|decoder| decoder.decode_with_u8_array(bytes))
        .unwrap_or_default()
}

#[cfg(not(target_arch = "wasm32"))]
fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> String {
    encoding.decode(bytes).0.into_owned()
}

/// What Python raises on reading these bytes as UTF-8, if anything.
pub fn strict(bytes: &[u8]) -> Result<&str, PyError> {
    str::from_utf8(bytes).map(without_bom).map_err(|_| decode_error(bytes, 0))
}

/// Lines that end as on Unix, Windows or an old Mac, as Python reads them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// A file's lines that are not blank, trimmed.
pub fn filled_lines(inventory: &Inventory, file: FileId) -> Vec<String> {
    let text = decode(inventory.head(file));
    lines(&text).map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// The exception for `bytes`, which are not UTF-8 and stand at `offset` in their file.
pub fn decode_error(bytes: &[u8], offset: usize) -> PyError {
    let fault = str::from_utf8(bytes).err();
    let position = fault.map_or(0, |fault| fault.valid_up_to());
    let byte = bytes.get(position).copied().unwrap_or_default();
    let reason = match fault.and_then(|fault| fault.error_len()) {
        None => "unexpected end of data",
        Some(_) if (0xC2..=0xF4).contains(&byte) => "invalid continuation byte",
        Some(_) => "invalid start byte",
    };
    PyError::new(
        "UnicodeDecodeError",
        format!("'utf-8' codec can't decode byte {byte:#04x} in position {}: {reason}", offset + position),
    )
}
