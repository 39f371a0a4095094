//! GIF's LZW codes. A library decoder would not say how they end, and the loaders differ on that.

use super::Codes;

const TABLE_SIZE: usize = 4096;
const WIDEST_CODE: u32 = 12;

pub struct Followed {
    pub codes: Codes,
    /// Which palette indices occur.
    pub used: [bool; 256],
}

/// Follows the codes of a frame of `pixels` pixels, and appends its indices to `output` if there is one.
pub fn follow(data: &[u8], code_size: u8, pixels: usize, mut output: Option<&mut Vec<u8>>) -> Followed {
    let mut found = Followed { codes: Codes::TooFew, used: [false; 256] };
    if pixels == 0 || u32::from(code_size) > WIDEST_CODE {
        return Followed { codes: if pixels == 0 { Codes::Empty } else { Codes::TooWide }, ..found };
    }
    let clear = 1usize << code_size;
    // Each string is a run of the output so far: its start and its length.
    let mut strings: Vec<(usize, usize)> = Vec::new();
    let mut previous: Option<(usize, usize)> = None;
    let (mut width, mut written) = (u32::from(code_size) + 1, 0);
    let mut bits = Bits::new(data);
    loop {
        let Some(code) = bits.take(width) else { return found };
        if code == clear + 1 && written < pixels {
            return Followed { codes: Codes::EarlyEnd, ..found };
        }
        if code == clear || code == clear + 1 {
            strings.clear();
            (previous, width) = (None, u32::from(code_size) + 1);
            continue;
        }
        if written >= pixels {
            // The padding of the last byte may look like a code.
            return if bits.bytes.len() == 0 { found } else { Followed { codes: Codes::Surplus, ..found } };
        }
        if let Some((start, length)) = previous.filter(|_| clear + 2 + strings.len() < TABLE_SIZE) {
            strings.push((start, length + 1));
            if clear + 2 + strings.len() == 1 << width && width < WIDEST_CODE {
                width += 1;
            }
        }
        let length = if code < clear {
            found.used[code % 256] = true;
            output.iter_mut().for_each(|output| output.push(code as u8));
            1
        } else {
            let Some(&(start, length)) = strings.get(code - clear - 2) else {
                return Followed { codes: Codes::Invalid, ..found };
            };
            // A string may end in the first byte of its own copy.
            output
                .iter_mut()
                .for_each(|output| (start..start + length).for_each(|at| output.push(output[at])));
            length
        };
        previous = Some((written, length));
        written = written.saturating_add(length);
        if written > pixels {
            return Followed { codes: Codes::Surplus, ..found };
        } else if written == pixels {
            found.codes = Codes::Sound;
        }
    }
}

/// As `follow`, by giflib's rules: a code that is not defined yet repeats the string before it.
pub fn follow_leniently(data: &[u8], code_size: u8, pixels: usize) -> Codes {
    let clear = 1usize << code_size;
    let mut prefixes: Vec<usize> = Vec::new();
    let (mut previous, mut width, mut written) = (None, u32::from(code_size) + 1, 0);
    let mut bits = Bits::new(data);
    while written < pixels {
        let Some(code) = bits.take(width) else { return Codes::TooFew };
        if code == clear + 1 {
            return Codes::EarlyEnd;
        } else if code == clear {
            prefixes.clear();
            (previous, width) = (None, u32::from(code_size) + 1);
            continue;
        }
        let prefix = |code: &usize| prefixes.get(code.checked_sub(clear + 2)?).copied();
        let is_defined = code < clear || prefix(&code).is_some();
        let chain = std::iter::successors(if is_defined { Some(code) } else { previous }, prefix);
        let Some((links, _)) = chain.take(TABLE_SIZE).enumerate().find(|(_, code)| *code < clear) else {
            return Codes::Invalid;
        };
        written += links + 1 + usize::from(!is_defined);
        prefixes.extend(previous.replace(code).filter(|_| clear + 2 + prefixes.len() < TABLE_SIZE));
        width += u32::from(clear + 2 + prefixes.len() == 1 << width && width < WIDEST_CODE);
    }
    Codes::Sound
}

struct Bits<'a> {
    bytes: std::slice::Iter<'a, u8>,
    buffer: u32,
    held: u32,
}

impl<'a> Bits<'a> {
    fn new(data: &'a [u8]) -> Self {
        Bits { bytes: data.iter(), buffer: 0, held: 0 }
    }

    fn take(&mut self, width: u32) -> Option<usize> {
        while self.held < width {
            self.buffer |= u32::from(*self.bytes.next()?) << self.held;
            self.held += 8;
        }
        let code = self.buffer & ((1 << width) - 1);
        (self.buffer, self.held) = (self.buffer >> width, self.held - width);
        Some(code as usize)
    }
}
