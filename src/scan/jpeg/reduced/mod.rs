//! Decodes the commonest kind of JPEG at a half, a quarter or an eighth of its size, for statistics.
//!
//! A general decoder spends most of such a decode on fine coefficients that the result hardly shows.
//! This one only checks that their codes are sound. Whatever is unusual or wrong, it leaves alone.

mod huffman;
mod plane;

use super::markers::{FirstScan, first_scan};
use super::tables::HuffmanTable;
use super::{ColourSpace, Jpeg, Process};
use crate::scan::{Colour, Samples, Stored};
use huffman::{Codes, Skips, Unstuffed};
use plane::{Plane, to_rgb};

/// Gray or RGB, reduced by 2, 4 or 8.
pub fn decode(bytes: &[u8], jpeg: &Jpeg, reduction: u8) -> Option<Stored> {
    let is_usual = jpeg.process == Process::Sequential
        && matches!(jpeg.colour_space, ColourSpace::Gray | ColourSpace::YCbCr);
    match reduction {
        _ if !is_usual => None,
        2 => decode_blocks::<4>(bytes),
        4 => decode_blocks::<2>(bytes),
        8 => decode_blocks::<1>(bytes),
        _ => None,
    }
}

/// Each block becomes `SIDE` by `SIDE` pixels.
fn decode_blocks<const SIDE: usize>(bytes: &[u8]) -> Option<Stored> {
    let FirstScan { frame, scan, tables, start } = first_scan(bytes)?;
    let sampling = |index: usize| match &frame.components[..] {
        [_] => (1, 1),
        components => (components[index].across, components[index].down),
    };
    let (across, down) = sampling(0);
    let has_plain_chroma = (1..frame.components.len()).all(|index| sampling(index) == (1, 1));
    if scan.components.len() != frame.components.len() || !has_plain_chroma || across > 2 {
        return None;
    }
    let (columns, rows) = (frame.width.div_ceil(8 * across), frame.height.div_ceil(8 * down));

    let dc = codes_in_use(&tables.dc, |slot| scan.components.iter().any(|part| part.dc_table == slot));
    let ac = codes_in_use(&tables.ac, |slot| scan.components.iter().any(|part| part.ac_table == slot));
    let skips = ac.each_ref().map(|codes| codes.as_ref().map(Skips::new));
    let mut planes = Vec::new();
    for part in &scan.components {
        let quantization = tables.quantization[usize::from(frame.components[part.index].quantization)]?;
        let (dc_slot, ac_slot) = (usize::from(part.dc_table), usize::from(part.ac_table));
        let codes = (dc[dc_slot].as_ref()?, ac[ac_slot].as_ref()?, skips[ac_slot].as_ref()?);
        planes.push(Plane::<SIDE>::new(codes, &quantization, sampling(part.index), (columns, rows)));
    }

    let data = Unstuffed::new(bytes.get(start..)?)?;
    let units = columns * rows;
    let interval = if tables.restart_interval == 0 { units } else { tables.restart_interval };
    let mut interval_start = 0;
    for (number, first) in (0..units).step_by(interval).enumerate() {
        let mut bits = data.bits_from(interval_start);
        planes.iter_mut().for_each(Plane::restart);
        for unit in first..units.min(first + interval) {
            for plane in &mut planes {
                bits = plane.read_unit(bits, unit % columns, unit / columns)?;
            }
        }
        interval_start = *data.interval_ends.get(number).filter(|end| **end == data.position(&bits))?;
    }

    let (width, height) = ((frame.width * SIDE).div_ceil(8), (frame.height * SIDE).div_ceil(8));
    let (colour, samples) = match &planes[..] {
        [gray] => (Colour::Gray, (0..height).map(|y| &gray.row(y)[..width]).collect::<Vec<_>>().concat()),
        [luma, blue, red] => (Colour::Rgb, to_rgb([luma, blue, red], width, height)),
        _ => return None,
    };
    Some(Stored::new(width as u32, height as u32, colour, Samples::U8(samples)))
}

/// Only the tables that a scan uses have been checked.
fn codes_in_use(tables: &[Option<HuffmanTable>; 4], is_used: impl Fn(u8) -> bool) -> [Option<Codes>; 4] {
    std::array::from_fn(|slot| tables[slot].as_ref().filter(|_| is_used(slot as u8)).map(Codes::new))
}
