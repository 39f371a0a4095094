//! Run-length coded rows, which can be read in a forgiving way and in a strict one.

use super::Layout;
use crate::scan::bytes::Cursor;

enum Code<'a> {
    Run { count: u64, value: u8 },
    Literal { count: u64, bytes: &'a [u8] },
    EndOfRow,
    EndOfPicture,
    Skip { right: u64, up: u64 },
}

fn codes(data: &[u8], nibbles: bool) -> impl Iterator<Item = Code<'_>> {
    let mut input = Cursor(data);
    std::iter::from_fn(move || {
        Some(match input.array()? {
            [0, 0] => Code::EndOfRow,
            [0, 1] => Code::EndOfPicture,
            [0, 2] => Code::Skip { right: input.byte()?.into(), up: input.byte()?.into() },
            [0, count] => {
                let bytes = input.take(usize::from(count).div_ceil(if nibbles { 2 } else { 1 }))?;
                input.take(bytes.len() % 2);
                Code::Literal { count: count.into(), bytes }
            }
            [count, value] => Code::Run { count: count.into(), value },
        })
    })
}

/// Whether the codes fill the picture when runs are clipped to their row, as Pillow clips them.
pub fn expand(layout: &Layout, nibbles: bool, mut output: Option<&mut Vec<u8>>) -> bool {
    let width = u64::from(layout.width);
    let pixels = width * u64::from(layout.height);
    let (mut written, mut column) = (0, 0);
    for code in codes(layout.data, nibbles) {
        let (count, bytes) = match &code {
            Code::Run { count, value } => {
                (width.saturating_sub(column).min(*count), std::slice::from_ref(value))
            }
            Code::Literal { count, bytes } => (*count, *bytes),
            Code::EndOfRow => ((width - written % width) % width, &[0][..]),
            Code::Skip { right, up } => (right + up * width, &[0][..]),
            Code::EndOfPicture => break,
        };
        let count = count.min(pixels - written);
        if let Some(output) = &mut output {
            let pixel = |index: usize| match nibbles {
                true => bytes[index / 2 % bytes.len()] >> (4 - index % 2 * 4) & 15,
                false => bytes[index % bytes.len()],
            };
            output.extend((0..count as usize).map(pixel));
        }
        written += count;
        column =
            if matches!(code, Code::EndOfRow | Code::Skip { .. }) { written % width } else { column + count };
        if written == pixels {
            return true;
        }
    }
    false
}

/// Whether the codes reach the last row with no run over the end of its row, as OpenCV requires.
/// For four-bit runs it takes the end of the picture for the end of a row, and skips no rows.
pub fn stay_in_bounds(layout: &Layout, nibbles: bool) -> bool {
    let (width, height) = (u64::from(layout.width), u64::from(layout.height));
    let (mut row, mut column) = (0, 0);
    // Whether an eight-bit run has just filled its row, and so moved to the next.
    let mut wrapped = false;
    for code in codes(layout.data, nibbles) {
        let advance = match code {
            Code::Run { count, .. } | Code::Literal { count, .. } if column + count > width => return false,
            Code::Run { count, .. } if !nibbles => count,
            Code::Run { count, .. } | Code::Literal { count, .. } => {
                (column, wrapped) = (column + count, false);
                continue;
            }
            Code::EndOfPicture if !nibbles => return true,
            Code::EndOfRow if wrapped => 0,
            Code::EndOfRow | Code::EndOfPicture => width - column,
            Code::Skip { right, up } => right + if nibbles { 0 } else { up * width },
        };
        (row, column) = (row + (column + advance) / width, (column + advance) % width);
        wrapped = column == 0 && matches!(code, Code::Run { .. });
        if row >= height {
            return true;
        }
    }
    false
}
