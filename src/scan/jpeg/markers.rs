//! A walk through the whole file by libjpeg's rules, which skips the coded data if it looks sound.

use super::entropy::{self, Coefficients, Ending};
use super::tables::{
    BAD_HUFFMAN_TABLE, BAD_LENGTH, Checked, Component, Frame, HuffmanTable, Scan, ScanComponent, Tables,
    require,
};
use super::{ColourSpace, Jpeg, Process, READ_SIZE, Stage};
use crate::scan::Depth;
use crate::scan::bytes::{contains, up_to};
use wide::u8x16;

const END_OF_IMAGE: u8 = 0xD9;
/// Storage that fails leaves zeros. Flat areas can too, so they only prompt a closer look.
const ZERO_RUN: [u8; 32] = [0; 32];

pub struct Walk {
    pub jpeg: Jpeg,
    /// Whether the coded data gives other blocks than the frame needs.
    pub corrupt: bool,
    /// Whether libjpeg stops at a feature of the standard that it lacks, rather than at damage.
    pub unsupported: bool,
    /// Whether a file that is cut has every block, and so lacks only its end marker.
    pub has_every_block: bool,
}

/// What is known where a file's first coded data starts.
pub struct FirstScan {
    pub frame: Frame,
    pub scan: Scan,
    pub tables: Tables,
    pub start: usize,
}

pub fn first_scan(bytes: &[u8]) -> Option<FirstScan> {
    let mut walker = Walker::new(bytes, Depth::Header);
    let scan = walker.run().ok()??;
    Some(FirstScan { frame: walker.frame?, scan, tables: walker.tables, start: walker.at })
}

pub fn walk(bytes: &[u8], depth: Depth) -> Walk {
    let mut walker = Walker::new(bytes, depth);
    if let Err(message) = walker.run() {
        walker.found.jpeg.error = Some((walker.stage_now(), message));
    }
    // A progressive scan builds on those before it, so the closer look starts over.
    if walker.suspect && depth == Depth::Structure { walk(bytes, Depth::Data) } else { walker.found }
}

struct Walker<'a> {
    bytes: &'a [u8],
    at: usize,
    depth: Depth,
    stage: Stage,
    /// Where the decoder stands when the last row is out.
    rows_end: usize,
    frame: Option<Frame>,
    tables: Tables,
    coefficients: Coefficients,
    has_jfif: bool,
    adobe_transform: Option<u8>,
    suspect: bool,
    found: Walk,
}

impl<'a> Walker<'a> {
    fn new(bytes: &'a [u8], depth: Depth) -> Self {
        Walker {
            bytes,
            at: 2,
            depth,
            stage: Stage::Header,
            rows_end: 0,
            frame: None,
            tables: Tables::default(),
            coefficients: Coefficients::default(),
            has_jfif: false,
            adobe_transform: None,
            suspect: false,
            found: Walk { jpeg: Jpeg::default(), corrupt: false, unsupported: false, has_every_block: false },
        }
    }

    fn stage_now(&self) -> Stage {
        let in_later_read = (self.at - 1) / READ_SIZE > self.rows_end / READ_SIZE;
        if self.stage == Stage::Trailer && in_later_read { Stage::LateTrailer } else { self.stage }
    }

    /// Past the end come end markers, as libjpeg's own file reader makes them up.
    fn byte(&mut self) -> u8 {
        self.at += 1;
        if let Some(byte) = self.bytes.get(self.at - 1) {
            return *byte;
        }
        self.found.jpeg.cut.get_or_insert(self.stage);
        if (self.at - self.bytes.len()) % 2 == 1 { 0xFF } else { END_OF_IMAGE }
    }

    fn word(&mut self) -> usize {
        usize::from(u16::from_be_bytes([self.byte(), self.byte()]))
    }

    /// The length of a segment's body, which a damaged file can make negative.
    fn length(&mut self) -> isize {
        self.word() as isize - 2
    }

    fn next_marker(&mut self) -> u8 {
        loop {
            let rest = self.bytes.get(self.at..).unwrap_or_default();
            self.at += memchr::memchr(0xFF, rest).unwrap_or(rest.len());
            while self.byte() != 0xFF {}
            let mut marker = self.byte();
            while marker == 0xFF {
                marker = self.byte();
            }
            if marker != 0 {
                return marker;
            }
        }
    }

    /// At `Depth::Header`, stops at the first scan and gives it.
    fn run(&mut self) -> Checked<Option<Scan>> {
        loop {
            match self.next_marker() {
                0xD8 => return Err("Invalid JPEG file structure: two SOI markers".into()),
                END_OF_IMAGE => return self.finish().map(|()| None),
                marker @ (0xC0..=0xC3 | 0xC9..=0xCB) => self.read_frame(marker)?,
                marker @ (0xC5..=0xC8 | 0xCD..=0xCF) => {
                    self.found.unsupported = self.frame.is_none();
                    return Err(format!("Unsupported JPEG process: SOF type 0x{marker:02x}"));
                }
                0xC4 => self.read_huffman_tables()?,
                0xCC => self.read_conditioning()?,
                0xDA => {
                    let scan = self.read_scan()?;
                    self.start_scan(&scan)?;
                    if self.depth == Depth::Header {
                        return Ok(Some(scan));
                    }
                    self.pass_over_data(&scan);
                }
                0xDB => self.read_quantization_tables()?,
                0xDD => {
                    require(self.length() == 2, || BAD_LENGTH.into())?;
                    self.tables.restart_interval = self.word();
                }
                marker @ (0xDC | 0xE0..=0xEF | 0xFE) => self.skip_segment(marker),
                0x01 | 0xD0..=0xD7 => {}
                marker => {
                    // Hierarchical JPEG and JPEG-LS.
                    self.found.unsupported = self.frame.is_none() && matches!(marker, 0xDE | 0xF7 | 0xF8);
                    return Err(format!("Unsupported marker type 0x{marker:02x}"));
                }
            }
        }
    }

    fn finish(&self) -> Checked {
        match (self.stage, &self.frame) {
            (Stage::Header, Some(_)) => Err("Invalid JPEG file structure: missing SOS marker".into()),
            (Stage::Header, None) => Err("JPEG datastream contains no image".into()),
            _ => Ok(()),
        }
    }

    fn skip_segment(&mut self, marker: u8) {
        let length = self.length().max(0) as usize;
        let body = up_to(self.bytes, self.at, length);
        self.has_jfif |= marker == 0xE0 && body.len() >= 14 && body.starts_with(b"JFIF\0");
        if marker == 0xEE && body.len() >= 12 && body.starts_with(b"Adobe") {
            self.adobe_transform = Some(body[11]);
        }
        self.at += length;
    }

    fn read_frame(&mut self, marker: u8) -> Checked {
        require(self.frame.is_none(), || "Invalid JPEG file structure: two SOF markers".into())?;
        let process = match marker & 3 {
            2 => Process::Progressive,
            3 => Process::Lossless,
            _ => Process::Sequential,
        };
        (self.found.jpeg.process, self.found.jpeg.arithmetic) = (process, marker >= 0xC9);
        let (length, precision, height, width) = (self.length(), self.byte(), self.word(), self.word());
        let count = self.byte();
        self.found.unsupported = height == 0 && width > 0 && count > 0;
        require(height > 0 && width > 0 && count > 0, || "Empty JPEG image (DNL not supported)".into())?;
        require(length == 6 + 3 * isize::from(count), || BAD_LENGTH.into())?;
        let component = |_| {
            let (id, sampling, quantization) = (self.byte(), usize::from(self.byte()), self.byte());
            Component { id, across: sampling >> 4, down: sampling & 15, quantization }
        };
        let components = (0..count).map(component).collect();
        self.frame = Some(Frame { process, precision, width, height, components });
        Ok(())
    }

    fn read_huffman_tables(&mut self) -> Checked {
        let mut length = self.length();
        while length > 16 {
            let index = self.byte();
            let counts: [u8; 16] = std::array::from_fn(|_| self.byte());
            let total: isize = counts.iter().map(|count| isize::from(*count)).sum();
            length -= 17 + total;
            require(total <= 256 && length >= 0, || BAD_HUFFMAN_TABLE.into())?;
            let symbols = (0..total).map(|_| self.byte()).collect();
            let tables = if index & 0x10 == 0 { &mut self.tables.dc } else { &mut self.tables.ac };
            let slot = index & !0x10;
            *tables.get_mut(usize::from(slot)).ok_or_else(|| format!("Bogus DHT index {slot}"))? =
                Some(HuffmanTable { counts, symbols });
        }
        require(length == 0, || BAD_LENGTH.into())
    }

    fn read_quantization_tables(&mut self) -> Checked {
        let mut length = self.length();
        while length > 0 {
            let index = self.byte();
            let slot = usize::from(index & 15);
            require(slot < self.tables.quantization.len(), || format!("Bogus DQT index {slot}"))?;
            let size = if index >> 4 == 0 { 64 } else { 128 };
            let step = |_| if size == 64 { self.byte().into() } else { self.word() as u16 };
            let steps = std::array::from_fn(step);
            self.tables.quantization[slot] = Some(steps);
            length -= 1 + size as isize;
        }
        require(length == 0, || BAD_LENGTH.into())
    }

    fn read_conditioning(&mut self) -> Checked {
        let mut length = self.length();
        while length > 0 {
            let (index, value) = (self.byte(), self.byte());
            length -= 2;
            require(index < 32, || format!("Bogus DAC index {index}"))?;
            require(index >= 16 || value & 15 <= value >> 4, || format!("Bogus DAC value 0x{value:x}"))?;
        }
        require(length == 0, || BAD_LENGTH.into())
    }

    fn read_scan(&mut self) -> Checked<Scan> {
        let frame = self.frame.as_ref().ok_or("Invalid JPEG file structure: SOS before SOF")?;
        let ids: Vec<u8> = frame.components.iter().take(4).map(|component| component.id).collect();
        let (length, count) = (self.length(), self.byte());
        require(length == 4 + 2 * isize::from(count) && (1..=4).contains(&count), || BAD_LENGTH.into())?;
        let mut components: Vec<ScanComponent> = Vec::new();
        for position in 0..usize::from(count) {
            let (id, tables) = (self.byte(), self.byte());
            let index = (position..ids.len()).find(|index| ids[*index] == id);
            let index = index.filter(|index| components.iter().all(|earlier| earlier.index != *index));
            let index = index.ok_or_else(|| format!("Invalid component ID {id} in SOS"))?;
            components.push(ScanComponent { index, dc_table: tables >> 4, ac_table: tables & 15 });
        }
        let (start, end, bits) = (self.byte(), self.byte(), self.byte());
        Ok(Scan { components, start, end, high_bit: bits >> 4, low_bit: bits & 15 })
    }

    fn start_scan(&mut self, scan: &Scan) -> Checked {
        let Some(frame) = &self.frame else { return Ok(()) };
        require(self.stage < Stage::Rows, || "Didn't expect more than one scan".into())?;
        let is_first = self.stage == Stage::Header;
        if is_first {
            frame.check()?;
            self.found.jpeg.colour_space = self.colour_space(frame);
            self.stage = Stage::Start;
            frame.check_upsampling()?;
            if frame.process == Process::Lossless && self.found.jpeg.arithmetic {
                self.found.unsupported = true;
                return Err("Requested feature was omitted at compile time".into());
            }
        }
        frame.check_scan(scan, &self.tables, self.found.jpeg.arithmetic)?;
        if is_first
            && frame.process != Process::Progressive
            && scan.components.len() == frame.components.len()
        {
            self.stage = Stage::Rows;
        }
        Ok(())
    }

    fn colour_space(&self, frame: &Frame) -> ColourSpace {
        let ids: Vec<u8> = frame.components.iter().map(|component| component.id).collect();
        match (ids.len(), self.adobe_transform) {
            (1, _) => ColourSpace::Gray,
            (3, _) if self.has_jfif => ColourSpace::YCbCr,
            (3, Some(0)) => ColourSpace::Rgb,
            (3, None) if ids == b"RGB" || frame.process == Process::Lossless => ColourSpace::Rgb,
            (3, _) => ColourSpace::YCbCr,
            (4, None | Some(0)) => ColourSpace::Cmyk,
            (4, _) => ColourSpace::Ycck,
            _ => ColourSpace::Unknown,
        }
    }

    /// Moves to the marker that ends the scan's data.
    fn pass_over_data(&mut self, scan: &Scan) {
        let Some(frame) = &self.frame else { return };
        let start = self.at.min(self.bytes.len());
        let units = frame.units(scan);
        let restarts = (units - 1).checked_div(self.tables.restart_interval).unwrap_or(0);
        let (end, in_order) = end_of_data(self.bytes, start, restarts);
        let is_cut = end == self.bytes.len();
        let arithmetic = self.found.jpeg.arithmetic;
        self.at = self.at.max(end);
        self.rows_end = end;
        // A download that was given its full length in advance ends in zeros.
        self.found.corrupt |= if is_cut { self.bytes.ends_with(&ZERO_RUN) } else { !in_order };
        self.found.jpeg.straddles_read |=
            arithmetic && start.saturating_sub(1) / READ_SIZE != (end + 1) / READ_SIZE;

        let mut ending = if is_cut { Ending::Starved { unread: 0 } } else { Ending::Sound };
        if self.depth == Depth::Data && !arithmetic {
            let data = entropy::Data { bytes: self.bytes, start, frame, scan, tables: &self.tables };
            ending = entropy::follow(&data, &mut self.coefficients).unwrap_or(ending);
            if matches!(ending, Ending::Starved { .. }) && self.stage == Stage::Rows {
                let bytes = &[self.bytes, &[0xFF, END_OF_IMAGE]].concat();
                let ended = entropy::follow(&entropy::Data { bytes, ..data }, &mut self.coefficients);
                self.found.has_every_block = !self.found.corrupt && matches!(ended, Some(Ending::Sound));
            }
        } else if !arithmetic {
            let too_short = frame.process == Process::Sequential && end - start < units / 4;
            let odd_marker = !matches!(self.bytes.get(end + 1), Some(0xC4 | 0xD9..=0xDB | 0xDD | 0xFF));
            self.suspect |= odd_marker || too_short || has_zero_run(&self.bytes[start..end]);
        }
        match ending {
            Ending::Sound => {}
            Ending::Corrupt => self.found.corrupt = true,
            Ending::Starved { unread } => {
                self.found.jpeg.cut.get_or_insert(self.stage);
                self.found.jpeg.unread = if self.stage == Stage::Rows { unread } else { 0 };
            }
        }
        if self.stage == Stage::Rows {
            self.stage = Stage::Trailer;
        }
    }
}

/// Any such run covers one of the words that are tried, so most data needs no search.
fn has_zero_run(data: &[u8]) -> bool {
    let (chunks, rest) = data.as_chunks::<{ ZERO_RUN.len() - 8 }>();
    let has_zero_word = chunks.iter().any(|chunk| chunk.starts_with(&[0; 8])) || rest.starts_with(&[0; 8]);
    has_zero_word && contains(data, &ZERO_RUN)
}

/// Where 0xFF stands, but for stretches in which each is only a stuffed byte. Those are ruled out in bulk.
fn possible_markers(data: &[u8]) -> impl Iterator<Item = usize> {
    const STRETCH: usize = 512;
    let may_hold_one = |start: &usize| {
        data[*start..].first_chunk::<{ STRETCH + 1 }>().is_none_or(|bytes| {
            let vectors = |bytes| <[u8]>::as_chunks(bytes).0.iter().map(|lanes| u8x16::new(*lanes));
            let after_ones =
                vectors(bytes).zip(vectors(&bytes[1..])).map(|(byte, next)| byte.cmp_eq(u8x16::MAX) & next);
            !after_ones.fold(u8x16::ZERO, |any, next| any | next).cmp_eq(u8x16::ZERO).all()
        })
    };
    (0..data.len()).step_by(STRETCH).filter(may_hold_one).flat_map(|start| {
        memchr::memchr_iter(0xFF, up_to(data, start, STRETCH)).map(move |offset| start + offset)
    })
}

/// Where the coded data that begins at `start` ends, and whether it has its `restarts` in order.
fn end_of_data(bytes: &[u8], start: usize, restarts: usize) -> (usize, bool) {
    let (mut seen, mut in_order) = (0, true);
    for at in possible_markers(&bytes[start..]).map(|offset| start + offset) {
        match bytes.get(at + 1) {
            None | Some(0x00 | 0xFF) => {}
            Some(marker @ 0xD0..=0xD7) => {
                in_order &= usize::from(marker & 7) == seen % 8;
                seen += 1;
            }
            // libjpeg passes over these while it looks for the next restart.
            Some(0x01..=0xBF) if seen < restarts => in_order = false,
            // Some encoders write a restart after the last interval too.
            Some(_) => return (at, in_order && (seen == restarts || (restarts > 0 && seen == restarts + 1))),
        }
    }
    (bytes.len(), in_order)
}
