//! Reads coded bits, fetching bytes at the very moments that libjpeg-turbo does.
//!
//! Whether Pillow loads a file that lacks its end marker depends on that read-ahead.

use super::tables::HuffmanTable;

/// The decoder wanted a byte that it has not been given.
pub struct Starved;

const LOOKAHEAD: u32 = 8;

pub struct Codes {
    /// The length and symbol for each first byte; a length of zero for a longer code.
    short: [(u8, u8); 256],
    /// For each length, the first code past those in use, and what turns a code into an index.
    limits: [(u32, i32); 17],
    symbols: Vec<u8>,
}

impl Codes {
    /// The table must have passed `Frame::check_scan`.
    pub fn new(table: &HuffmanTable) -> Self {
        let mut codes = Codes { short: [(0, 0); 256], limits: [(0, 0); 17], symbols: table.symbols.clone() };
        let (mut code, mut index) = (0u32, 0usize);
        for (length, count) in (1..=16u32).zip(table.counts) {
            codes.limits[length as usize] = (code + u32::from(count), index as i32 - code as i32);
            for _ in 0..count {
                if let Some(spare) = LOOKAHEAD.checked_sub(length) {
                    let first = (code << spare) as usize;
                    codes.short[first..first + (1 << spare)].fill((length as u8, table.symbols[index]));
                }
                (code, index) = (code + 1, index + 1);
            }
            code <<= 1;
        }
        codes
    }
}

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    /// The bytes that have been handed over so far.
    pub bytes: &'a [u8],
    pub at: usize,
    /// Whether to fetch six bytes at a time, as libjpeg-turbo does far from the end of its input.
    pub eager: bool,
    /// Whether `at` is at a marker, after which every bit is zero.
    pub at_marker: bool,
    /// Whether such made-up bits were used.
    pub overran: bool,
    /// Whether the bits held something that no encoder writes.
    pub invalid: bool,
    buffer: u64,
    left: u32,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Bits { bytes, at, eager: false, at_marker: false, overran: false, invalid: false, buffer: 0, left: 0 }
    }

    /// Whole bytes that were fetched and not used.
    pub fn spare_bytes(&self) -> usize {
        self.left as usize / 8
    }

    fn fetch(&mut self, until: u32) -> Result<(), Starved> {
        while self.left < until && !self.at_marker {
            let byte = *self.bytes.get(self.at).ok_or(Starved)?;
            if byte == 0xFF {
                let fill = self.bytes[self.at..].iter().position(|byte| *byte != 0xFF).ok_or(Starved)?;
                self.at_marker = self.bytes[self.at + fill] != 0;
                if self.at_marker {
                    break;
                }
                self.at += fill;
            }
            self.at += 1;
            self.buffer = self.buffer << 8 | u64::from(byte);
            self.left += 8;
        }
        Ok(())
    }

    fn prepare(&mut self, count: u32) -> Result<(), Starved> {
        if self.eager && self.left <= 16 { self.fetch(self.left + 48) } else { self.need(count) }
    }

    fn need(&mut self, count: u32) -> Result<(), Starved> {
        if self.left < count { self.fetch(57) } else { Ok(()) }
    }

    fn peek(&self, count: u32) -> u32 {
        let aligned = self.buffer.checked_shl(64 - self.left).unwrap_or(0);
        aligned.checked_shr(64 - count).unwrap_or(0) as u32
    }

    fn consume(&mut self, count: u32) -> u32 {
        let value = self.peek(count);
        self.overran |= count > self.left;
        self.left = self.left.saturating_sub(count);
        value
    }

    pub fn take(&mut self, count: u8) -> Result<u32, Starved> {
        if count > 0 {
            self.prepare(count.into())?;
        }
        Ok(self.consume(count.into()))
    }

    pub fn symbol(&mut self, codes: &Codes) -> Result<u8, Starved> {
        self.prepare(LOOKAHEAD)?;
        let (length, symbol) = codes.short[self.peek(LOOKAHEAD) as usize];
        if length > 0 {
            self.consume(length.into());
            return Ok(symbol);
        }
        self.need(LOOKAHEAD + 1)?;
        let mut code = self.consume(LOOKAHEAD + 1);
        for (limit, offset) in &codes.limits[LOOKAHEAD as usize + 1..] {
            if code < *limit {
                return Ok(codes.symbols.get((code as i32 + offset) as usize).copied().unwrap_or(0));
            }
            self.need(1)?;
            code = code << 1 | self.consume(1);
        }
        self.invalid = true;
        Ok(0)
    }
}
