//! Inflates a PNG's rows in constant memory, to find where they go wrong.

use super::{Flaw, Place};
use crate::scan::Picture;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::{
    TINFL_FLAG_HAS_MORE_INPUT, TINFL_FLAG_PARSE_ZLIB_HEADER, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
};
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

const WINDOW_BYTES: usize = 1 << 15;
const LAST_FILTER: u8 = 4;
/// The first column and row of each interlace pass, and its steps across and down.
const ADAM7: [[u32; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

/// For each pass, the length of a row with its filter byte, and the number of rows.
pub struct Layout(Vec<(u64, u32)>);

impl Layout {
    pub fn new(picture: &Picture, interlaced: bool) -> Self {
        let pixel_bits = u64::from(picture.colour.channels()) * u64::from(picture.bits);
        let passes: &[[u32; 4]] = if interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
        let pass = |&[left, top, across, down]: &[u32; 4]| {
            let columns = u64::from(picture.width.saturating_sub(left).div_ceil(across));
            let rows = picture.height.saturating_sub(top).div_ceil(down);
            (columns > 0).then(|| (1 + (columns * pixel_bits).div_ceil(8), rows))
        };
        Layout(passes.iter().filter_map(pass).collect())
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().fold(0, |sum, (length, rows)| sum.saturating_add(length.saturating_mul((*rows).into())))
    }
}

pub fn check(chunks: &[&[u8]], layout: &Layout) -> Option<(Place, Flaw)> {
    let needed = layout.bytes();
    let mut lengths = layout.0.iter().flat_map(|&(length, rows)| std::iter::repeat_n(length, rows as usize));
    let mut inflater = Box::<DecompressorOxide>::default();
    let mut window = vec![0; WINDOW_BYTES];
    let (mut written, mut next_row) = (0u64, 0u64);
    // A filter is looked at only once its whole row is there, which is where this one ends.
    let mut bad_row_end = None;
    let last_row = needed - layout.0.iter().rfind(|(_, rows)| *rows > 0).map_or(0, |(length, _)| *length);
    let mut is_whole = false;
    // Pillow asks for a row only while it has input left, so each chunk's last byte is fed by itself.
    let pieces = chunks.iter().filter(|chunk| !chunk.is_empty()).flat_map(|chunk| {
        let (most, last) = chunk.split_at(chunk.len() - 1);
        [(most, false), (last, true)]
    });
    for (mut input, ends_chunk) in pieces {
        let has_begun_last_row = written > last_row || last_row == 0;
        loop {
            let at = (written % WINDOW_BYTES as u64) as usize;
            // Until the window is full, a reference to before its start is an error.
            let unwrapped =
                if written < WINDOW_BYTES as u64 { TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF } else { 0 };
            let flags = TINFL_FLAG_PARSE_ZLIB_HEADER | TINFL_FLAG_HAS_MORE_INPUT | unwrapped;
            let (status, used, made) = decompress(&mut inflater, input, &mut window, at, flags);
            input = &input[used..];
            written += made as u64;
            while next_row < written.min(needed) && bad_row_end.is_none() {
                let filter = window[(next_row % WINDOW_BYTES as u64) as usize];
                next_row += lengths.next().unwrap_or(needed);
                bad_row_end = (filter > LAST_FILTER).then_some(next_row);
            }
            if bad_row_end.is_some_and(|end| end <= written) {
                return Some((Place::Rows, Flaw::BadRowFilter));
            }
            match status {
                // No loader minds what follows surplus data.
                _ if written > needed => return None,
                TINFLStatus::HasMoreOutput => {}
                TINFLStatus::NeedsMoreInput => break,
                TINFLStatus::Done if written == needed => return None,
                TINFLStatus::Done => {
                    let ends_with_row = written > 0 && next_row == written;
                    return Some((Place::Rows, Flaw::TooFewRows { ends_with_row }));
                }
                _ => return Some((if is_whole { Place::AfterRows } else { Place::Rows }, Flaw::BadDeflate)),
            }
        }
        is_whole |= ends_chunk && has_begun_last_row && written >= needed;
    }
    Some((if is_whole { Place::AfterRows } else { Place::Rows }, Flaw::UnfinishedStream))
}
