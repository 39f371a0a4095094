//! Reads a sequential scan's Huffman codes, and passes over unwanted ones several at a time.

use super::super::tables::HuffmanTable;

/// The bits that one table look-up covers.
const WINDOW: u32 = 10;
/// What the end of a block adds to the position, which no run of coefficients can reach.
pub const END_OF_BLOCK: u8 = 128;

/// A scan's bytes without their stuffing and restart markers.
pub struct Unstuffed {
    /// Last byte first, since WebAssembly has no big-endian load.
    reversed: Vec<u8>,
    /// Where each restart interval ends, in bytes from the start.
    pub interval_ends: Vec<usize>,
}

impl Unstuffed {
    /// `None` without a marker to end the data.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        // Enough for the reader to look ahead. No code is all ones, so none runs far into it.
        const PADDING: [u8; 24] = [0xFF; 24];
        let mut data = Vec::with_capacity(bytes.len() + PADDING.len());
        let mut interval_ends = Vec::new();
        let mut copied = 0;
        for at in memchr::memchr_iter(0xFF, bytes) {
            let next = *bytes.get(at + 1)?;
            data.extend_from_slice(&bytes[copied..at + usize::from(next == 0)]);
            copied = at + 2;
            if next != 0 {
                interval_ends.push(data.len());
            }
            if !matches!(next, 0 | 0xD0..=0xD7) {
                data.extend(PADDING);
                data.reverse();
                return Some(Unstuffed { reversed: data, interval_ends });
            }
        }
        None
    }

    pub fn bits_from(&self, start: usize) -> Bits<'_> {
        Bits { unread: &self.reversed[..self.reversed.len() - start], buffer: 0, count: 0 }
    }

    /// How many bytes `bits` has used or begun.
    pub fn position(&self, bits: &Bits) -> usize {
        self.reversed.len() - bits.unread.len() - bits.count as usize / 8
    }
}

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    unread: &'a [u8],
    /// The next bit is the highest.
    buffer: u64,
    count: u32,
}

impl Bits<'_> {
    /// Tops the buffer up to at least 56 bits.
    #[inline(always)]
    fn refill(&mut self) -> Option<()> {
        self.buffer |= u64::from_le_bytes(*self.unread.last_chunk()?) >> self.count;
        self.unread = &self.unread[..self.unread.len() - (!self.count as usize >> 3 & 7)];
        self.count |= 56;
        Some(())
    }

    #[inline(always)]
    fn window(&self) -> usize {
        (self.buffer >> (64 - WINDOW)) as usize
    }

    #[inline(always)]
    fn consume(&mut self, bits: u8) {
        self.buffer <<= bits;
        self.count -= u32::from(bits);
    }

    /// The next code's step through the block, and the value that it ends on.
    #[inline(always)]
    pub fn read(&mut self, codes: &Codes) -> Option<(usize, i32)> {
        self.refill()?;
        let mut code = codes.short[self.window()];
        if code.bits == 0 {
            code = codes.find_long((self.buffer >> 48) as u32)?;
        }
        let mask = (1 << code.value_bits) - 1;
        let value = (self.buffer >> (64 - code.bits)) as i32 & mask;
        self.consume(code.bits);
        Some((code.step.into(), if value > mask >> 1 { value } else { value - mask }))
    }

    /// Passes over the coefficients from `position` on. `None` if they overrun the block.
    #[inline(always)]
    pub fn finish_block(&mut self, mut position: usize, codes: &Codes, skips: &Skips) -> Option<()> {
        while position < 64 {
            self.refill()?;
            // One refill is enough for two, since each is at most a window and a value of 15 bits.
            for _ in 0..2 {
                let skip = skips.0[self.window()];
                // A full block has no end code, so the later codes of a skip may be the next block's.
                if position + usize::from(skip.step_before_last) >= 64 {
                    position += self.read(codes)?.0;
                    break;
                }
                self.consume(skip.bits);
                position += usize::from(skip.step);
                if position >= 64 {
                    break;
                }
            }
        }
        (position == 64 || position >= END_OF_BLOCK.into()).then_some(())
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Code {
    /// Of the code and its value together; zero for no code.
    bits: u8,
    value_bits: u8,
    /// The zeros that it stands for, and one.
    step: u8,
}

pub struct Codes {
    /// The code that each window starts with, if it lies within the window.
    short: [Code; 1 << WINDOW],
    /// The others, each after the first 16 bits that sort above it.
    long: Vec<(u32, Code)>,
}

impl Codes {
    /// The table must have passed `Frame::check_scan`.
    pub fn new(table: &HuffmanTable) -> Self {
        let mut codes = Codes { short: [Code::default(); 1 << WINDOW], long: Vec::new() };
        let lengths = (1..).zip(table.counts).flat_map(|(length, count)| (0..count).map(move |_| length));
        let mut start = 0;
        for (length, symbol) in lengths.zip(&table.symbols) {
            let (zeros, value_bits) = (symbol >> 4, symbol & 15);
            let step = if value_bits == 0 && zeros != 15 { END_OF_BLOCK } else { zeros + 1 };
            let code = Code { bits: length + value_bits, value_bits, step };
            let end = start + (1 << (16 - length));
            if u32::from(length) <= WINDOW {
                codes.short[start >> (16 - WINDOW)..end >> (16 - WINDOW)].fill(code);
            } else {
                codes.long.push((end as u32, code));
            }
            start = end;
        }
        codes
    }

    #[inline(always)]
    fn find_long(&self, bits: u32) -> Option<Code> {
        self.long.iter().find(|(end, _)| bits < *end).map(|(_, code)| *code)
    }
}

/// For each window, all the codes that lie within it, taken as one.
pub struct Skips([Skip; 1 << WINDOW]);

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Skip {
    bits: u8,
    step: u8,
    /// 64, which fits no block, when the window holds no whole code.
    step_before_last: u8,
}

impl Skips {
    pub fn new(codes: &Codes) -> Self {
        Skips(std::array::from_fn(|window| {
            let mut skip = Skip { bits: 0, step: 0, step_before_last: 64 };
            while u32::from(skip.bits) < WINDOW && skip.step < 32 {
                let code = codes.short[(window << skip.bits) % (1 << WINDOW)];
                if code.bits == 0 || u32::from(skip.bits + code.bits - code.value_bits) > WINDOW {
                    break;
                }
                skip = Skip {
                    bits: skip.bits + code.bits,
                    step: skip.step + code.step,
                    step_before_last: skip.step,
                };
            }
            skip
        }))
    }
}
