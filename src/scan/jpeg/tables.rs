//! Frames, scans and Huffman tables, with libjpeg's checks and messages.

use super::Process;

pub type Checked<T = ()> = Result<T, String>;

pub const BAD_LENGTH: &str = "Bogus marker length";
pub const BAD_HUFFMAN_TABLE: &str = "Bogus Huffman table definition";
const MOST_BLOCKS_IN_UNIT: usize = 10;

pub fn require(holds: bool, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(message()) }
}

#[derive(Clone, Copy)]
pub struct Component {
    pub id: u8,
    pub across: usize,
    pub down: usize,
    pub quantization: u8,
}

#[derive(Default)]
pub struct Frame {
    pub process: Process,
    pub precision: u8,
    pub width: usize,
    pub height: usize,
    pub components: Vec<Component>,
}

#[derive(Clone, Copy)]
pub struct ScanComponent {
    /// An index into the frame's components.
    pub index: usize,
    pub dc_table: u8,
    pub ac_table: u8,
}

pub struct Scan {
    pub components: Vec<ScanComponent>,
    /// The first and last coefficient.
    pub start: u8,
    pub end: u8,
    /// The bit that the scan before stopped at, or zero, and the one that this scan stops at.
    pub high_bit: u8,
    pub low_bit: u8,
}

#[derive(Clone)]
pub struct HuffmanTable {
    /// How many codes there are of each length from 1 to 16.
    pub counts: [u8; 16],
    pub symbols: Vec<u8>,
}

#[derive(Default)]
pub struct Tables {
    pub dc: [Option<HuffmanTable>; 4],
    pub ac: [Option<HuffmanTable>; 4],
    pub quantization: [Option<[u16; 64]>; 4],
    pub restart_interval: usize,
}

impl Frame {
    fn most_samples(&self) -> (usize, usize) {
        self.components.iter().fold((1, 1), |most, part| (most.0.max(part.across), most.1.max(part.down)))
    }

    pub fn check(&self) -> Checked {
        let count = self.components.len();
        require(self.width.max(self.height) <= 65_500, || {
            "Maximum supported image dimension is 65500 pixels".into()
        })?;
        let precise = match self.process {
            Process::Lossless => (2..=16).contains(&self.precision),
            _ => matches!(self.precision, 8 | 12),
        };
        require(precise, || format!("Unsupported JPEG data precision {}", self.precision))?;
        require(count <= 10, || format!("Too many color components: {count}, max 10"))?;
        let sampled = |part: &Component| (1..=4).contains(&part.across) && (1..=4).contains(&part.down);
        require(self.components.iter().all(sampled), || "Bogus sampling factors".into())
    }

    pub fn check_upsampling(&self) -> Checked {
        let (across, down) = self.most_samples();
        let whole = self.components.iter().all(|part| across % part.across == 0 && down % part.down == 0);
        require(whole, || "Fractional sampling not implemented yet".into())
    }

    /// How many minimum coded units a scan has.
    pub fn units(&self, scan: &Scan) -> usize {
        let (most_across, most_down) = self.most_samples();
        let side = if self.process == Process::Lossless { 1 } else { 8 };
        let (across, down) = match scan.components[..] {
            [only] => (self.components[only.index].across, self.components[only.index].down),
            _ => (1, 1),
        };
        (self.width * across).div_ceil(most_across * side) * (self.height * down).div_ceil(most_down * side)
    }

    /// The component of each block in one unit.
    pub fn unit_blocks(&self, scan: &Scan) -> Vec<ScanComponent> {
        if scan.components.len() == 1 {
            return scan.components.clone();
        }
        let blocks = |part: &ScanComponent| {
            let Component { across, down, .. } = self.components[part.index];
            std::iter::repeat_n(*part, across * down)
        };
        scan.components.iter().flat_map(blocks).collect()
    }

    pub fn check_scan(&self, scan: &Scan, tables: &Tables, arithmetic: bool) -> Checked {
        require(self.unit_blocks(scan).len() <= MOST_BLOCKS_IN_UNIT, || {
            "Sampling factors too large for interleaved scan".into()
        })?;
        for part in scan.components.iter().filter(|_| self.process != Process::Lossless) {
            let slot = self.components[part.index].quantization;
            let defined = tables.quantization.get(usize::from(slot)).is_some_and(Option::is_some);
            require(defined, || format!("Quantization table 0x{slot:02x} was not defined"))?;
        }
        self.check_progression(scan)?;
        let (uses_dc, uses_ac) = self.tables_used(scan);
        for part in scan.components.iter().filter(|_| !arithmetic) {
            if uses_dc {
                let largest = if self.process == Process::Lossless { 16 } else { 15 };
                self.check_huffman(&tables.dc, part.dc_table, largest)?;
            }
            if uses_ac {
                self.check_huffman(&tables.ac, part.ac_table, u8::MAX)?;
            }
        }
        Ok(())
    }

    /// Whether a scan needs its DC and its AC Huffman tables.
    pub fn tables_used(&self, scan: &Scan) -> (bool, bool) {
        match self.process {
            Process::Sequential => (true, true),
            Process::Progressive => (scan.start == 0 && scan.high_bit == 0, scan.start != 0),
            Process::Lossless => (true, false),
        }
    }

    fn check_progression(&self, scan: &Scan) -> Checked {
        let Scan { start, end, high_bit, low_bit, .. } = *scan;
        let valid = match self.process {
            Process::Sequential => true,
            Process::Progressive => {
                let band = if start == 0 {
                    end == 0
                } else {
                    start <= end && end < 64 && scan.components.len() == 1
                };
                band && (high_bit == 0 || low_bit + 1 == high_bit) && low_bit <= 13
            }
            Process::Lossless => {
                (1..=7).contains(&start) && end == 0 && high_bit == 0 && low_bit < self.precision
            }
        };
        require(valid, || {
            format!("Invalid progressive/lossless parameters Ss={start} Se={end} Ah={high_bit} Al={low_bit}")
        })
    }

    fn check_huffman(&self, tables: &[Option<HuffmanTable>; 4], slot: u8, largest_symbol: u8) -> Checked {
        let Some(Some(table)) = tables.get(usize::from(slot)) else {
            // Motion JPEG leaves out the standard tables, and libjpeg's sequential decoder supplies them.
            let standard = slot < 2 && self.process == Process::Sequential;
            return require(standard, || format!("Huffman table 0x{slot:02x} was not defined"));
        };
        let code_space: u32 =
            table.counts.iter().zip((0..16).rev()).map(|(count, spare)| u32::from(*count) << spare).sum();
        let valid = code_space < 1 << 16 && table.symbols.iter().all(|symbol| *symbol <= largest_symbol);
        require(valid, || BAD_HUFFMAN_TABLE.into())
    }
}
