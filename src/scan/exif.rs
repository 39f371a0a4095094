//! The orientation in an EXIF block.

use super::ifd::Reader;

pub const PREFIX: &[u8] = b"Exif\0\0";
pub const ORIENTATION_TAG: u16 = 274;

/// From 1 to 8, where 1 also stands for none and for a value that means nothing.
pub fn orientation(block: &[u8]) -> u8 {
    let tiff = block.strip_prefix(PREFIX).unwrap_or(block);
    valid_orientation(Reader::new(tiff).and_then(|reader| reader.first_directory()?.number(ORIENTATION_TAG)))
}

pub fn valid_orientation(value: Option<u64>) -> u8 {
    value.filter(|value| (1..=8).contains(value)).map_or(1, |value| value as u8)
}
