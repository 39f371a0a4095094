//! File names are bytes, and the core needs Unicode. A byte that is not UTF-8 travels as the private-use
//! character U+EF00 + byte, which sorts much as Python's surrogate escapes do.

const ESCAPE_BASE: u32 = 0xEF00;

/// The byte that a character of a name stands for, if it is an escape.
pub fn escaped_byte(letter: char) -> Option<u8> {
    matches!(letter, '\u{ef80}'..='\u{efff}').then_some(letter as u8)
}

pub fn decode(bytes: &[u8]) -> String {
    let escape = |byte: &u8| char::from_u32(ESCAPE_BASE + u32::from(*byte));
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            // A real character from the escapes' range is escaped too, so that no two names meet.
            match escaped_byte(letter) {
                Some(_) => name.extend(letter.to_string().as_bytes().iter().filter_map(escape)),
                None => name.push(letter),
            }
        }
        name.extend(chunk.invalid().iter().filter_map(escape));
    }
    name
}

pub fn encode(name: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(name.len());
    for letter in name.chars() {
        match escaped_byte(letter) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// Whether a terminal would act on this character, and not show it.
pub fn drives_terminal(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
