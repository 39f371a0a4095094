//! Bytes to text, as editors and spreadsheets save it.

use super::{FileId, Inventory};
use crate::value::PyError;
use std::borrow::Cow;

/// What Windows-1252 has at 0x80 to 0x9F; elsewhere it is Latin-1. A library for this would add a tenth to
/// the page's download, in tables for other encodings.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub struct Text<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static str,
    pub has_bom: bool,
}

impl<'a> Text<'a> {
    /// By the byte-order mark if there is one, else UTF-8 if it is valid, else Windows-1252.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (text, encoding, has_bom) = match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (String::from_utf8_lossy(rest), "UTF-8", true),
            [0xFF, 0xFE, rest @ ..] => (utf16(rest, u16::from_le_bytes), "UTF-16LE", true),
            [0xFE, 0xFF, rest @ ..] => (utf16(rest, u16::from_be_bytes), "UTF-16BE", true),
            _ => match std::str::from_utf8(bytes) {
                Ok(text) => (text.into(), "UTF-8", false),
                Err(_) => (bytes.iter().copied().map(windows_1252).collect(), "windows-1252", false),
            },
        };
        Text { text, encoding, has_bom }
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == "UTF-8"
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into()
}

fn windows_1252(byte: u8) -> char {
    byte.checked_sub(0x80).and_then(|place| WINDOWS_1252.chars().nth(place.into())).unwrap_or(byte.into())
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
