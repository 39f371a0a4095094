//! One directory of a TIFF, read as a picture in strips or tiles.

use super::{Data, Fault, PixelType, compression, photometric, sample_format};
use crate::scan::ifd::Directory;

const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const FILL_ORDER: u16 = 266;
const STRIP_OFFSETS: u16 = 273;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_BYTE_COUNTS: u16 = 279;
const PLANAR_CONFIGURATION: u16 = 284;
const PREDICTOR: u16 = 317;
const COLOUR_MAP: u16 = 320;
const TILE_WIDTH: u16 = 322;
const TILE_HEIGHT: u16 = 323;
const TILE_OFFSETS: u16 = 324;
const TILE_BYTE_COUNTS: u16 = 325;
const EXTRA_SAMPLES: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;
const JPEG_TABLES: u16 = 347;
const SUBSAMPLING: u16 = 530;

/// The most rows in a strip that OpenCV takes.
const MOST_ROWS: u64 = 1 << 24;
const LONGEST_TILE_SIDE: u32 = 1 << 16;
const MOST_EXTRA_SAMPLES: usize = 8;

/// What must agree between pages for them to stack.
#[derive(PartialEq)]
pub struct Layout {
    pub width: u32,
    pub height: u32,
    pub pixel: PixelType,
    pub compression: u16,
    pub predictor: u16,
    pub tiled: bool,
    /// The size of one strip or tile.
    pub part: (u32, u32),
}

pub struct Page<'a> {
    pub layout: Layout,
    pub offsets: Vec<u64>,
    pub byte_counts: Vec<u64>,
    pub colour_map: Vec<u64>,
    /// A JPEG stream with only the tables that all parts share; `None` when the file ends before it does.
    pub jpeg_tables: Option<&'a [u8]>,
}

/// A strip or tile.
pub struct Part {
    pub offset: u64,
    pub byte_count: Option<u64>,
    pub plane: u32,
    pub left: u32,
    pub top: u32,
    /// A tile keeps its full height at the bottom edge; a strip does not.
    pub rows: u32,
}

impl Layout {
    pub fn read(directory: &Directory) -> Self {
        let side = |tag| directory.number(tag).and_then(|value| u32::try_from(value).ok());
        let short = |tag| directory.number(tag).map(|value| value as u16);
        let shorts =
            |tag| directory.get(tag).into_iter().flat_map(|entry| entry.numbers()).map(|value| value as u16);
        let (width, height) = (side(WIDTH).unwrap_or(0), side(HEIGHT).unwrap_or(0));
        let compression = short(COMPRESSION).unwrap_or(compression::NONE);
        let samples =
            short(SAMPLES_PER_PIXEL).unwrap_or(if compression == compression::OLD_JPEG { 3 } else { 1 });
        let bits = short(BITS_PER_SAMPLE).unwrap_or(1);
        let photometric = short(PHOTOMETRIC);
        let pixel = PixelType {
            photometric,
            samples,
            bits: shorts(BITS_PER_SAMPLE).take(samples.into()).all(|other| other == bits).then_some(bits),
            format: short(SAMPLE_FORMAT).unwrap_or(sample_format::UNSIGNED),
            extra: shorts(EXTRA_SAMPLES).take(MOST_EXTRA_SAMPLES).collect(),
            planar: short(PLANAR_CONFIGURATION) == Some(2),
            reversed_bits: short(FILL_ORDER) == Some(2),
            subsampled: photometric == Some(photometric::YCBCR)
                && directory
                    .get(SUBSAMPLING)
                    .is_none_or(|steps| steps.numbers().take(2).any(|step| step != 1)),
        };
        let tile = side(TILE_WIDTH).zip(side(TILE_HEIGHT));
        let strip_rows = side(ROWS_PER_STRIP).unwrap_or(height).min(height);
        let (predictor, part) = (short(PREDICTOR).unwrap_or(1), tile.unwrap_or((width, strip_rows)));
        Layout { width, height, pixel, compression, predictor, tiled: tile.is_some(), part }
    }

    pub fn planes(&self) -> u32 {
        if self.pixel.planar { self.pixel.samples.into() } else { 1 }
    }

    pub fn samples_per_plane(&self) -> u32 {
        if self.pixel.planar { 1 } else { self.pixel.samples.into() }
    }

    /// The length of one row of a part, before compression.
    pub fn row_bytes(&self) -> u64 {
        let pixel_bits = u64::from(self.samples_per_plane()) * u64::from(self.pixel.bits.unwrap_or(0));
        (u64::from(self.part.0) * pixel_bits).div_ceil(8)
    }

    /// How many parts there are across and down. The page must have no fault.
    fn grid(&self) -> (u64, u64) {
        (self.width.div_ceil(self.part.0).into(), self.height.div_ceil(self.part.1).into())
    }
}

impl<'a> Page<'a> {
    pub fn read(directory: &Directory<'a>) -> Self {
        let first_of = |tags: &[u16]| {
            tags.iter()
                .find_map(|tag| directory.get(*tag))
                .map(|entry| entry.numbers().collect())
                .unwrap_or_default()
        };
        Page {
            layout: Layout::read(directory),
            offsets: first_of(&[TILE_OFFSETS, STRIP_OFFSETS]),
            byte_counts: first_of(&[TILE_BYTE_COUNTS, STRIP_BYTE_COUNTS]),
            colour_map: first_of(&[COLOUR_MAP]),
            jpeg_tables: directory.get(JPEG_TABLES).map_or(Some(&[]), |entry| entry.data),
        }
    }

    fn parts_needed(&self) -> u64 {
        let (across, down) = self.layout.grid();
        (across * down).saturating_mul(self.layout.planes().into())
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let Layout { height, tiled, part, .. } = self.layout;
        let (across, down) = self.layout.grid();
        self.offsets.iter().zip(0..self.parts_needed()).map(move |(offset, index)| {
            let top = (index / across % down) as u32 * part.1;
            Part {
                offset: *offset,
                byte_count: self.byte_counts.get(index as usize).copied(),
                plane: (index / across / down) as u32,
                left: (index % across) as u32 * part.0,
                top,
                rows: if tiled { part.1 } else { part.1.min(height - top) },
            }
        })
    }

    pub fn has_doubtful_tags(&self, directory: &Directory) -> bool {
        let is_compressed = self.layout.compression != compression::NONE;
        let needs_counts = is_compressed || self.offsets.len() > 1;
        let lacks_count = |part: Part| part.offset > 0 && part.byte_count.unwrap_or(0) == 0;
        (needs_counts && self.layout.compression != compression::OLD_JPEG && self.parts().any(lacks_count))
            || directory.number(PLANAR_CONFIGURATION).is_some_and(|value| !matches!(value, 1 | 2))
            || (self.layout.pixel.samples > 1 && directory.get(BITS_PER_SAMPLE).is_none())
            || directory
                .number(ROWS_PER_STRIP)
                .is_some_and(|rows| rows > MOST_ROWS && rows != u64::from(u32::MAX))
            || directory.entries.iter().any(|entry| entry.tag == 0)
            || (directory.get(STRIP_BYTE_COUNTS).is_some() && self.byte_counts.len() != self.offsets.len())
    }

    /// What the tags alone show of the strips or tiles, in a file of this length.
    pub fn check_parts(&self, directory: &Directory, length: u64) -> Data {
        match self.check_extent(length) {
            Data::Sound | Data::Understated if self.is_irregular(directory) => Data::Irregular,
            data => data,
        }
    }

    fn is_irregular(&self, directory: &Directory) -> bool {
        const SINGLE: [u16; 11] = [
            WIDTH,
            HEIGHT,
            COMPRESSION,
            PHOTOMETRIC,
            FILL_ORDER,
            SAMPLES_PER_PIXEL,
            ROWS_PER_STRIP,
            PLANAR_CONFIGURATION,
            PREDICTOR,
            TILE_WIDTH,
            TILE_HEIGHT,
        ];
        /// SHORT, LONG and LONG8.
        const UNSIGNED_KINDS: [u16; 3] = [3, 4, 16];
        let Layout { compression, tiled, part, .. } = self.layout;
        let is_malformed = |tag: &u16| {
            let mut entries = directory.entries.iter().filter(|entry| entry.tag == *tag);
            entries.next().is_some_and(|entry| {
                !UNSIGNED_KINDS.contains(&entry.kind)
                    || entry.numbers().count() != 1
                    || entries.next().is_some()
            })
        };
        let is_compressed = compression != compression::NONE;
        let has_tile_tag =
            [TILE_WIDTH, TILE_HEIGHT, TILE_OFFSETS].iter().any(|tag| directory.get(*tag).is_some());
        let has_odd_planes =
            directory.number(PLANAR_CONFIGURATION).is_some_and(|value| !matches!(value, 1 | 2));
        compression != compression::OLD_JPEG
            && (SINGLE.iter().any(is_malformed)
                || has_tile_tag != tiled
                || (tiled && part.0.max(part.1) > LONGEST_TILE_SIDE)
                || self.offsets.len() as u64 != self.parts_needed()
                || (is_compressed && has_odd_planes)
                || (is_compressed && self.offsets.len() > 1 && self.byte_counts.len() != self.offsets.len()))
    }

    /// Whether the parts lie within a file of this length.
    fn check_extent(&self, length: u64) -> Data {
        let Layout { compression, pixel, tiled, .. } = &self.layout;
        if *compression == compression::OLD_JPEG {
            return Data::Sound;
        } else if self.offsets.is_empty() {
            return Data::NoOffsets;
        } else if (self.offsets.len() as u64) < self.parts_needed() {
            return Data::TooFewParts;
        }
        let is_plain = *compression == compression::NONE && !pixel.subsampled && pixel.bits.is_some();
        let row_bytes = self.layout.row_bytes().max(1);
        let (mut needed, mut present, mut unread) = (0u64, 0u64, None);
        let (mut contiguous, mut understated) = (is_plain && !tiled, false);
        for part in self.parts() {
            let size = if is_plain {
                row_bytes.saturating_mul(part.rows.into())
            } else {
                part.byte_count.unwrap_or(0)
            };
            let there = size.min(length.saturating_sub(part.offset));
            contiguous &= part.offset == self.offsets[0].saturating_add(needed);
            understated |= part.byte_count.is_some_and(|count| count < size);
            unread = unread.or((there < size).then_some((there % row_bytes) as u32));
            (needed, present) = (needed.saturating_add(size), present.saturating_add(there));
        }
        match unread {
            Some(unread) => Data::Cut { needed, present, unread, contiguous },
            None if self.jpeg_tables.is_none() => Data::Corrupt,
            None if understated && self.offsets.len() > 1 => Data::Understated,
            None => Data::Sound,
        }
    }
}

pub fn fault(directory: &Directory, layout: &Layout) -> Option<Fault> {
    const ESSENTIAL: [u16; 11] = [
        WIDTH,
        HEIGHT,
        BITS_PER_SAMPLE,
        COMPRESSION,
        PHOTOMETRIC,
        STRIP_OFFSETS,
        SAMPLES_PER_PIXEL,
        ROWS_PER_STRIP,
        STRIP_BYTE_COUNTS,
        PLANAR_CONFIGURATION,
        SAMPLE_FORMAT,
    ];
    let is_broken = |tag: &u16| directory.get(*tag).is_some_and(|entry| entry.numbers().next().is_none());
    let bit_counts = directory.get(BITS_PER_SAMPLE).map_or(1, |entry| entry.numbers().count());
    if directory.cut {
        Some(Fault::CutInDirectory)
    } else if layout.width == 0 || layout.height == 0 {
        Some(Fault::NoSize)
    } else if ESSENTIAL.iter().any(is_broken)
        || [layout.part.0, layout.part.1, layout.pixel.samples.into()].contains(&0)
        || (bit_counts > 1 && bit_counts < layout.pixel.samples.into())
    {
        Some(Fault::BadTag)
    } else {
        None
    }
}
