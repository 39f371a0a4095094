//! Follows a scan's Huffman codes, without computing pixels, to see how its data ends.

use super::bits::{Bits, Codes, Starved};
use super::tables::{Frame, HuffmanTable, Scan, Tables};
use super::{Process, READ_SIZE};
use crate::scan::limits::MAX_PIXELS;

/// libjpeg-turbo reads eagerly while it has this many bytes in hand for each block of a unit.
const EAGER_BYTES_PER_BLOCK: usize = 512;
/// Sound files from some cameras have a few stray bytes before a marker.
const HARMLESS_STRAY_BYTES: usize = 16;

pub struct Data<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
    pub frame: &'a Frame,
    pub scan: &'a Scan,
    pub tables: &'a Tables,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Sound,
    Corrupt,
    /// The file ends first, this many bytes after the last whole unit.
    Starved {
        unread: u32,
    },
}

/// For each component and block of a progressive file, a bit for each coefficient that is not zero.
#[derive(Default)]
pub struct Coefficients([Vec<u64>; 4]);

struct Block {
    dc: Option<Codes>,
    ac: Option<Codes>,
}

/// `None` when we cannot tell: the scan relies on the standard tables, or is too large.
pub fn follow(data: &Data, coefficients: &mut Coefficients) -> Option<Ending> {
    let Data { bytes, frame, scan, .. } = *data;
    let blocks = blocks_of(data)?;
    let units = frame.units(scan);
    let nonzero = &mut coefficients.0[scan.components[0].index];
    if frame.process == Process::Progressive && scan.start > 0 {
        if (frame.width * frame.height) as u64 > MAX_PIXELS {
            return None;
        }
        nonzero.resize(units, 0);
    }
    let handed_over = |at: usize| match frame.process {
        Process::Progressive => bytes,
        _ => &bytes[..bytes.len().min((at / READ_SIZE + 1) * READ_SIZE)],
    };
    let interval = Some(data.tables.restart_interval).filter(|interval| *interval > 0).unwrap_or(units);
    let mut bits = Bits::new(handed_over(data.start), data.start);
    let mut corrupt = false;
    for first in (0..units).step_by(interval) {
        let mut empty_blocks = 0;
        for unit in first..units.min(first + interval) {
            // Running over in the last unit alone costs nothing that could be seen.
            if bits.overran {
                corrupt = true;
                break;
            }
            loop {
                let mut attempt = bits;
                attempt.eager = frame.process == Process::Sequential
                    && interval == units
                    && bits.bytes.len() - bits.at >= EAGER_BYTES_PER_BLOCK * blocks.len();
                let read = match (&blocks[0].ac, nonzero.get_mut(unit)) {
                    (Some(codes), Some(nonzero)) => {
                        read_band(&mut attempt, codes, scan, nonzero, &mut empty_blocks)
                    }
                    _ => blocks.iter().try_for_each(|block| read_block(&mut attempt, block)),
                };
                if read.is_ok() {
                    bits = attempt;
                    break;
                }
                if bits.bytes.len() == bytes.len() {
                    return Some(Ending::Starved { unread: (bytes.len() - bits.at) as u32 });
                }
                bits.bytes = handed_over(bits.bytes.len());
            }
        }
        let marker = next_marker(bytes, bits.at);
        let stray = bytes[bits.at..marker].iter().filter(|byte| !matches!(byte, 0x00 | 0xFF)).count();
        corrupt |= bits.invalid || stray + bits.spare_bytes() > HARMLESS_STRAY_BYTES;
        if first + interval < units {
            match bytes.get(marker + 1) {
                None => return Some(Ending::Starved { unread: 0 }),
                Some(0x01..=0xBF | 0xD0..=0xD7) => bits = Bits::new(handed_over(marker + 2), marker + 2),
                Some(_) => return Some(Ending::Corrupt),
            }
        }
    }
    Some(if corrupt { Ending::Corrupt } else { Ending::Sound })
}

fn blocks_of(data: &Data) -> Option<Vec<Block>> {
    let (uses_dc, uses_ac) = data.frame.tables_used(data.scan);
    let codes = |used: bool, tables: &[Option<HuffmanTable>; 4], slot: u8| match used {
        true => tables.get(usize::from(slot))?.as_ref().map(Codes::new).map(Some),
        false => Some(None),
    };
    let blocks = data.frame.unit_blocks(data.scan).into_iter().map(|part| {
        let dc = codes(uses_dc, &data.tables.dc, part.dc_table)?;
        Some(Block { dc, ac: codes(uses_ac, &data.tables.ac, part.ac_table)? })
    });
    blocks.collect()
}

fn next_marker(bytes: &[u8], from: usize) -> usize {
    let mut candidates = memchr::memchr_iter(0xFF, &bytes[from..]).map(|offset| from + offset);
    candidates.find(|at| !matches!(bytes.get(at + 1), None | Some(0x00 | 0xFF))).unwrap_or(bytes.len())
}

/// A whole sequential block, a lossless sample, or the DC part of a progressive block.
fn read_block(bits: &mut Bits, block: &Block) -> Result<(), Starved> {
    // A lossless difference of size 16 has no further bits; a DC refinement is one bare bit.
    let size = block.dc.as_ref().map_or(Ok(1), |codes| bits.symbol(codes))? % 16;
    bits.take(size)?;
    let Some(codes) = &block.ac else { return Ok(()) };
    let mut position = 1;
    while position < 64 {
        let symbol = bits.symbol(codes)?;
        let (zeros, size) = (symbol >> 4, symbol & 15);
        if size == 0 && zeros != 15 {
            break;
        }
        bits.take(size)?;
        position += zeros + 1;
        bits.invalid |= size > 0 && position > 64;
    }
    Ok(())
}

/// The AC coefficients of one block in a progressive scan.
fn read_band(
    bits: &mut Bits,
    codes: &Codes,
    scan: &Scan,
    nonzero: &mut u64,
    empty_blocks: &mut u32,
) -> Result<(), Starved> {
    let refines = scan.high_bit != 0;
    let known = if refines { *nonzero } else { 0 };
    // Passes over this many zeros, and the correction bit of each known coefficient on the way.
    let pass_over = |bits: &mut Bits, position: &mut u8, mut zeros: u8| {
        while *position <= scan.end {
            if known >> *position & 1 == 1 {
                bits.take(1)?;
            } else if zeros == 0 {
                break;
            } else {
                zeros -= 1;
            }
            *position += 1;
        }
        Ok(())
    };
    let mut position = scan.start;
    while *empty_blocks == 0 && position <= scan.end {
        let symbol = bits.symbol(codes)?;
        let (zeros, size) = (symbol >> 4, symbol & 15);
        if size == 0 && zeros != 15 {
            *empty_blocks = (1 << zeros) + bits.take(zeros)?;
            break;
        }
        bits.take(if refines { size.min(1) } else { size })?;
        pass_over(bits, &mut position, zeros)?;
        if size > 0 {
            bits.invalid |= position > scan.end || (refines && size > 1);
            *nonzero |= 1 << position.min(63);
        }
        position += 1;
    }
    if *empty_blocks > 0 {
        *empty_blocks -= 1;
        if known != 0 {
            pass_over(bits, &mut position, u8::MAX)?;
        }
    }
    Ok(())
}
