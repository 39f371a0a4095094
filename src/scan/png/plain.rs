//! Decodes the commonest kind of PNG, and leaves alone whatever is unusual or wrong.
//!
//! A general decoder stops at the last row, where libpng goes on to the stream's end. And under WebAssembly it
//! spends a third of its time on the Paeth filter, one channel at a time.

use super::chunks::image_data;
use crate::scan::Picture;
use wide::{CmpGt, i16x8, u8x16};

/// What one vector reads and writes, which holds the widest pixel.
const LANES: usize = 8;

/// The rows of a picture that is not interlaced, end to end. `None` unless its stream is just those rows.
pub fn rows(bytes: &[u8], picture: &Picture) -> Option<Vec<u8>> {
    let pixel_bits = usize::from(picture.colour.channels()) * usize::from(picture.bits);
    let (row_bytes, height) = ((picture.width as usize * pixel_bits).div_ceil(8), picture.height as usize);
    let mut data = inflate(&image_data(bytes), (1 + row_bytes) * height)?;
    let (mut above, mut row) = (vec![0; row_bytes + LANES], vec![0; row_bytes + LANES]);
    for y in 0..height {
        let (filter, stored) = data[y * (1 + row_bytes)..][..1 + row_bytes + LANES].split_first()?;
        unfilter(*filter, pixel_bits.div_ceil(8), stored, &above, &mut row)?;
        data[y * row_bytes..][..row_bytes].copy_from_slice(&row[..row_bytes]);
        std::mem::swap(&mut above, &mut row);
    }
    data.truncate(row_bytes * height);
    Some(data)
}

/// Exactly `length` bytes, and `LANES` to spare.
fn inflate(chunks: &[&[u8]], length: usize) -> Option<Vec<u8>> {
    let mut data = vec![0; length + LANES];
    let mut inflater = Box::new(fdeflate::Decompressor::new());
    let mut written = 0;
    for (position, chunk) in chunks.iter().enumerate() {
        let (used, made) = inflater.read(chunk, &mut data, written, position + 1 == chunks.len()).ok()?;
        written += made;
        if used < chunk.len() {
            break;
        }
    }
    (inflater.is_done() && written == length).then_some(data)
}

/// Each slice has `LANES` bytes to spare. `None` for an unknown filter.
fn unfilter(filter: u8, pixel_bytes: usize, stored: &[u8], above: &[u8], row: &mut [u8]) -> Option<()> {
    match filter {
        0 => row.copy_from_slice(stored),
        1 => add_predictions(pixel_bytes, stored, above, row, |left, _, _| left),
        2 => row.iter_mut().zip(stored.iter().zip(above)).for_each(|(to, (a, b))| *to = a.wrapping_add(*b)),
        3 => add_predictions(pixel_bytes, stored, above, row, |left, up, _| (left + up) >> 1),
        4 => add_predictions(pixel_bytes, stored, above, row, paeth),
        _ => return None,
    }
    Some(())
}

/// A pixel at a time. The lanes beyond it hold nonsense, which the next pixel writes over.
#[inline(never)]
fn add_predictions(
    pixel_bytes: usize,
    stored: &[u8],
    above: &[u8],
    row: &mut [u8],
    predict: impl Fn(i16x8, i16x8, i16x8) -> i16x8,
) {
    let widen = |bytes: &[u8]| {
        let mut padded = [0; 2 * LANES];
        padded[..LANES].copy_from_slice(bytes);
        i16x8::from_u8x16_low(u8x16::new(padded))
    };
    let (stored, above) = (&stored[..row.len()], &above[..row.len()]);
    let (mut left, mut corner) = (i16x8::ZERO, i16x8::ZERO);
    let mut at = 0;
    while at + LANES < row.len() {
        let up = widen(&above[at..][..LANES]);
        left = (predict(left, up, corner) + widen(&stored[at..][..LANES])) & i16x8::splat(255);
        row[at..][..LANES].copy_from_slice(&u8x16::narrow_i16x8(left, left).to_array()[..LANES]);
        (corner, at) = (up, at + pixel_bytes);
    }
}

/// Whichever of the three is nearest to `left + up - corner`.
#[inline(always)]
fn paeth(left: i16x8, up: i16x8, corner: i16x8) -> i16x8 {
    let (rise, run) = (up - corner, left - corner);
    let (to_left, to_up, to_corner) = (rise.abs(), run.abs(), (left + (rise - corner)).abs());
    to_left.cmp_gt(to_up.min(to_corner)).blend(to_up.cmp_gt(to_corner).blend(corner, up), left)
}
