//! Bytes to text, as editors and spreadsheets save it.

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
