//! File names as they enter and leave a session.

pub use crate::value::names::{decode, encode};
use crate::value::names::{drives_terminal, escaped_byte};

/// The same JSON, safe to show. Bytes that are not UTF-8 are written as Python's `os.listdir` gives them.
pub fn printable_json(json: &str) -> String {
    respell(json, |code| format!("\\u{code:04x}"), |byte| format!("\\udc{byte:02x}"))
}

/// Spells out control characters but the newline, and the bytes of a name that are not UTF-8.
pub fn printable_lines(text: &str) -> String {
    let control = |code| if code > 0xFF { format!("\\u{code:04x}") } else { format!("\\x{code:02x}") };
    respell(text, control, |byte| format!("\\x{byte:02x}"))
}

fn respell(text: &str, control: impl Fn(u32) -> String, raw: impl Fn(u8) -> String) -> String {
    let mut spelt = String::with_capacity(text.len());
    for letter in text.chars() {
        match escaped_byte(letter) {
            Some(byte) => spelt += &raw(byte),
            None if letter != '\n' && drives_terminal(letter) => spelt += &control(letter as u32),
            None => spelt.push(letter),
        }
    }
    spelt
}

#[test]
fn any_bytes_come_back() {
    for bytes in [&b"caf\xe9.jpg"[..], "é\u{ef85}".as_bytes(), b"\xf0\x9f", b"plain"] {
        assert_eq!(encode(&decode(bytes)), bytes);
    }
}
