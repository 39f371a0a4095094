//! What we refuse to read or decode. Each limit is checked before memory is set aside.

use super::Picture;

/// A larger file is not read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// A larger picture is known by its header alone.
pub const MAX_PIXELS: u64 = 250_000_000;
/// So is one whose samples take more memory than this.
pub const MAX_DECODED_BYTES: u64 = 640 << 20;
/// And one with a longer side, since shrinking it takes memory for every column.
pub const MAX_SIDE: u32 = 4_000_000;

const VERY_LARGE_BYTES: u64 = 96 << 20;

fn decoded_bytes(picture: &Picture) -> u64 {
    let per_pixel = u64::from(picture.colour.channels()) * u64::from(picture.bits.div_ceil(8));
    picture.pixels().saturating_mul(per_pixel)
}

pub(super) fn is_too_long(picture: &Picture) -> bool {
    picture.width.max(picture.height) > MAX_SIDE
}

pub(super) fn is_over(picture: &Picture) -> bool {
    is_too_long(picture) || picture.pixels() > MAX_PIXELS || decoded_bytes(picture) > MAX_DECODED_BYTES
}

pub(super) fn is_very_large(picture: &Picture) -> bool {
    !is_over(picture) && decoded_bytes(picture).max(picture.pixels() * 3) > VERY_LARGE_BYTES
}
