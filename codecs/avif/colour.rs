//! A frame's planes to eight-bit RGBA. Chroma is repeated rather than interpolated, which statistics do not notice.

use crate::boxes::MediaBox;
use crate::bytes::be16;
use crate::dav1d::Frame;
use rav1d::include::dav1d::headers::Dav1dSequenceHeader;

/// What the tiles of a grid must agree on.
pub fn description(sequence: &Dav1dSequenceHeader) -> impl Copy + PartialEq + use<> {
    (sequence.pri, sequence.trc, sequence.mtrx, sequence.color_range)
}

/// How red, green and blue are made of the three planes, by the numbers of ITU-T H.273. `None` where libavif cannot.
fn matrix(number: u16, is_full_range: bool, is_subsampled: bool) -> Option<[[f32; 3]; 3]> {
    let (red, blue) = match number {
        0 if !is_subsampled => return Some([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
        8 if is_full_range => return Some([[1.0, -1.0, 1.0], [1.0, 1.0, 0.0], [1.0, -1.0, -1.0]]),
        1 | 12 => (0.2126, 0.0722),
        2 | 4..=6 => (0.299, 0.114),
        7 => (0.212, 0.087),
        9 => (0.2627, 0.0593),
        _ => return None,
    };
    let (green, to_red, to_blue) = (1.0 - red - blue, 2.0 - 2.0 * red, 2.0 - 2.0 * blue);
    Some([[1.0, 0.0, to_red], [1.0, -to_blue * blue / green, -to_red * red / green], [1.0, to_blue, 0.0]])
}

/// What to take from a sample, and then to multiply it by, for it to span 255.
fn scale(depth: u8, is_full_range: bool, is_chroma: bool) -> (f32, f32) {
    let unit = f32::from(1u16 << (depth - 8));
    let (zero, span) = match (is_full_range, is_chroma) {
        (true, _) => (if is_chroma { 128.0 } else { 0.0 }, 256.0 * unit - 1.0),
        (false, true) => (128.0, 224.0 * unit),
        (false, false) => (16.0, 219.0 * unit),
    };
    (zero * unit, 255.0 / span)
}

fn rounded(value: f32) -> u8 {
    (value + 0.5) as u8
}

pub fn paint_colours(frame: &Frame, properties: &[MediaBox], rows: Vec<&mut [[u8; 4]]>) -> Option<()> {
    let sequence = frame.sequence();
    let declared = properties.iter().find(|found| &found.name == b"colr" && found.body.starts_with(b"nclx"));
    let (number, is_full_range) = match declared {
        Some(declared) => (be16(declared.body, 8)?, *declared.body.get(10)? != 0),
        None => (sequence.mtrx as u16, sequence.color_range != 0),
    };
    let is_gray = sequence.monochrome != 0;
    let matrix = matrix(number, is_full_range, !is_gray && sequence.ss_hor != 0)?;
    let mut planes: [Vec<f32>; 3] = Default::default();
    for (y, row) in rows.into_iter().enumerate() {
        for (plane, samples) in planes.iter_mut().enumerate().take(if is_gray { 1 } else { 3 }) {
            let (zero, factor) = scale(frame.depth(), is_full_range, plane > 0 && number != 0);
            frame.read_row(plane, y, samples);
            samples.iter_mut().for_each(|sample| *sample = (*sample - zero) * factor);
        }
        for (x, (pixel, &luma)) in row.iter_mut().zip(&planes[0]).enumerate() {
            if is_gray {
                pixel[..3].fill(rounded(luma));
                continue;
            }
            let (u, v) = (planes[1][x >> sequence.ss_hor], planes[2][x >> sequence.ss_hor]);
            for (channel, [of_luma, of_u, of_v]) in pixel.iter_mut().zip(&matrix) {
                *channel = rounded(of_luma * luma + of_u * u + of_v * v);
            }
        }
    }
    Some(())
}

pub fn paint_alpha(frame: &Frame, rows: Vec<&mut [[u8; 4]]>) -> Option<()> {
    let (zero, factor) = scale(frame.depth(), frame.sequence().color_range != 0, false);
    let mut samples = Vec::new();
    for (y, row) in rows.into_iter().enumerate() {
        frame.read_row(0, y, &mut samples);
        row.iter_mut().zip(&samples).for_each(|(pixel, sample)| pixel[3] = rounded((sample - zero) * factor));
    }
    Some(())
}
