//! Bytes to text, as editors and spreadsheets save it.

use super::{FileId, Inventory};
use crate::value::PyError;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use std::borrow::Cow;

pub struct Text<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
}

impl<'a> Text<'a> {
    /// By the byte-order mark if there is one, else UTF-8 if it is valid, else Windows-1252.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let unmarked = if std::str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (text, encoding, _) = unmarked.decode(bytes);
        Text { text, encoding, has_bom: Encoding::for_bom(bytes).is_some() }
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == UTF_8
    }
}

/// Lines that end as on Unix, Windows or an old Mac, as Python reads them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// A file's lines that are not blank, trimmed.
pub fn filled_lines(inventory: &Inventory, file: FileId) -> Vec<String> {
    let text = Text::decode(inventory.sidecar(file).unwrap_or_default()).text;
    lines(&text).map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// What Python raises on reading these bytes, which are not UTF-8, as UTF-8.
pub fn decode_error(bytes: &[u8]) -> PyError {
    let fault = std::str::from_utf8(bytes).err();
    let position = fault.map_or(0, |fault| fault.valid_up_to());
    let byte = bytes.get(position).copied().unwrap_or_default();
    let reason = match fault.and_then(|fault| fault.error_len()) {
        None => "unexpected end of data",
        Some(_) if (0xC2..=0xF4).contains(&byte) => "invalid continuation byte",
        Some(_) => "invalid start byte",
    };
    PyError::new(
        "UnicodeDecodeError",
        format!("'utf-8' codec can't decode byte {byte:#04x} in position {position}: {reason}"),
    )
}
