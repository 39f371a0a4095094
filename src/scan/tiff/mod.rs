//! TIFF and BigTIFF: the first page in full, and the others as far as they stack with it.

mod decode;
mod page;
mod stack;

pub(super) use decode::decode;

use super::ifd::{Directory, Reader};
use super::{Colour, Damage, Decoding, Depth, Details, Format, Picture, exif, limits};
use page::Page;
use serde::{Deserialize, Serialize};

pub mod photometric {
    pub const MIN_IS_WHITE: u16 = 0;
    pub const MIN_IS_BLACK: u16 = 1;
    pub const RGB: u16 = 2;
    pub const PALETTE: u16 = 3;
    pub const SEPARATED: u16 = 5;
    pub const YCBCR: u16 = 6;
    pub const LAB: u16 = 8;
    pub const LOG_L: u16 = 32_844;
    pub const LOG_LUV: u16 = 32_845;
}

pub mod compression {
    pub const NONE: u16 = 1;
    pub const CCITT: u16 = 2;
    pub const FAX3: u16 = 3;
    pub const FAX4: u16 = 4;
    pub const LZW: u16 = 5;
    pub const OLD_JPEG: u16 = 6;
    pub const JPEG: u16 = 7;
    pub const DEFLATE: u16 = 8;
    pub const CCITT_WORDS: u16 = 32_771;
    pub const PACKBITS: u16 = 32_773;
    pub const THUNDERSCAN: u16 = 32_809;
    pub const OLD_DEFLATE: u16 = 32_946;
    pub const SGI_LOG: u16 = 34_676;
    pub const SGI_LOG24: u16 = 34_677;
    pub const LZMA: u16 = 34_925;
    pub const ZSTD: u16 = 50_000;
    pub const WEBP: u16 = 50_001;
}

pub mod sample_format {
    pub const UNSIGNED: u16 = 1;
    pub const SIGNED: u16 = 2;
    pub const FLOAT: u16 = 3;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tiff {
    pub big_endian: bool,
    pub bigtiff: bool,
    pub fault: Option<Fault>,
    /// Tags are missing or senseless, in a way that each reader makes up for differently.
    pub doubtful_tags: bool,
    pub pixel: PixelType,
    pub compression: u16,
    pub predictor: u16,
    pub tiled: bool,
    pub has_colour_map: bool,
    pub data: Data,
    /// The shape of the first series of pages; `None` where a vendor's metadata decides it, or its own is broken.
    pub series: Option<Vec<u64>>,
    /// The number of entries claimed by a directory among the first two that is cut short or implausibly long.
    pub broken_directory: Option<u64>,
    pub salvaged: Option<Box<Salvaged>>,
}

/// The first page by those of its tags that Pillow gets to read, when that is not all of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Salvaged {
    pub fault: Option<Fault>,
    pub pixel: PixelType,
    pub compression: u16,
    pub has_colour_map: bool,
    pub data: Data,
}

/// tifffile takes a directory with more for garbage.
pub const MOST_TAGS: u64 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PixelType {
    pub photometric: Option<u16>,
    pub samples: u16,
    /// `None` when they differ between samples.
    pub bits: Option<u16>,
    pub format: u16,
    /// For each extra sample: 0 for unspecified, 1 for premultiplied alpha and 2 for plain alpha.
    pub extra: Vec<u16>,
    pub planar: bool,
    pub reversed_bits: bool,
    pub subsampled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fault {
    CutInHeader,
    /// The first directory is not in the file, as when a file that keeps it at the end is cut.
    NoDirectory,
    CutInDirectory,
    /// The values of a tag that describes the pixels are missing or of the wrong type.
    BadTag,
    NoSize,
}

/// The state of the first page's strips or tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Data {
    #[default]
    Sound,
    NoOffsets,
    /// There are fewer strips or tiles than the size needs.
    TooFewParts,
    /// Uncompressed, with byte counts that are too small although the bytes are there.
    Understated,
    /// `present` of the `needed` bytes are there, and `unread` of them belong to a part of a row.
    Cut {
        needed: u64,
        present: u64,
        unread: u32,
        contiguous: bool,
    },
    /// A part does not decompress.
    Corrupt,
    /// A part decompresses to too few bytes.
    Short,
    /// The tags that lay the parts out are malformed or disagree, which each reader settles in its own way.
    Irregular,
}

impl PixelType {
    fn colour(&self) -> Colour {
        use photometric::{LAB, MIN_IS_BLACK, MIN_IS_WHITE, PALETTE, RGB, SEPARATED, YCBCR};
        let has_alpha = self.extra.first().is_none_or(|kind| *kind != 0);
        match (self.photometric.unwrap_or(MIN_IS_BLACK), self.samples) {
            (PALETTE, 1) => Colour::Palette,
            (_, 1) => Colour::Gray,
            (MIN_IS_WHITE | MIN_IS_BLACK, 2) if has_alpha => Colour::GrayAlpha,
            (RGB | YCBCR | LAB, 3) => Colour::Rgb,
            (RGB, 4) if has_alpha => Colour::Rgba,
            (SEPARATED, 4) => Colour::Cmyk,
            (_, samples) => Colour::Bands(samples.try_into().unwrap_or(u8::MAX)),
        }
    }
}

impl Tiff {
    pub(super) fn encoding(&self) -> String {
        use compression::*;
        let name = match self.compression {
            NONE => "uncompressed".into(),
            CCITT | FAX3 | FAX4 | CCITT_WORDS => "fax".into(),
            LZW => "LZW".into(),
            JPEG | OLD_JPEG => "JPEG".into(),
            DEFLATE | OLD_DEFLATE => "deflate".into(),
            PACKBITS => "PackBits".into(),
            other => format!("compression {other}"),
        };
        let layout = [(self.tiled, ", tiled"), (self.pixel.planar, ", planar")];
        layout.iter().filter(|(holds, _)| *holds).fold(name, |text, (_, word)| text + word)
    }
}

pub(super) fn inspect(bytes: &[u8], reader: Reader, depth: Depth) -> Picture {
    let mut tiff = Tiff { big_endian: reader.big_endian, bigtiff: reader.big, ..Tiff::default() };
    let mut picture = Picture::new(Format::Tiff, Details::Tiff(Tiff::default()));
    let Some(directory) =
        reader.first_offset().filter(|offset| *offset > 0).and_then(|at| reader.directory(at))
    else {
        tiff.fault =
            Some(if reader.first_offset().is_none() { Fault::CutInHeader } else { Fault::NoDirectory });
        return Picture { damage: Some(Damage::Cut), details: Details::Tiff(tiff), ..picture };
    };
    let page = Page::read(&directory);
    let layout = &page.layout;
    (picture.width, picture.height) = (layout.width, layout.height);
    picture.colour = layout.pixel.colour();
    picture.bits = layout.pixel.bits.unwrap_or(8).try_into().unwrap_or(u8::MAX);
    picture.float = layout.pixel.format == sample_format::FLOAT;
    picture.orientation = exif::valid_orientation(directory.number(exif::ORIENTATION_TAG));
    picture.decoding = if decode::is_supported(layout) { Decoding::Sound } else { Decoding::Unsupported };

    tiff.fault = page::fault(&directory, layout);
    if depth != Depth::Header {
        tiff.broken_directory = broken_directory(reader, &directory);
        tiff.salvaged = salvage(&directory, bytes.len()).map(Box::new);
    }
    if depth != Depth::Header && tiff.fault.is_none() {
        (picture.frames, tiff.series) = stack::read(reader, &directory, layout);
        tiff.doubtful_tags = page.has_doubtful_tags(&directory);
        tiff.data = page.check_parts(&directory, bytes.len() as u64);
        if depth == Depth::Data && tiff.data == Data::Sound && !limits::is_over(&picture) {
            tiff.data = decode::check(bytes, &page);
        }
    }
    picture.damage = match (tiff.fault, tiff.data) {
        (Some(Fault::CutInDirectory), _) | (_, Data::Cut { .. }) => Some(Damage::Cut),
        (Some(_), _) | (_, Data::NoOffsets | Data::TooFewParts) => Some(Damage::Header),
        (_, Data::Corrupt | Data::Short) => Some(Damage::Data),
        (None, Data::Sound | Data::Understated | Data::Irregular) => {
            let lacks_values = directory.entries.iter().any(|entry| entry.data.is_none());
            (depth != Depth::Header && (lacks_values || tiff.broken_directory.is_some()))
                .then_some(Damage::Ending)
        }
    };
    (tiff.compression, tiff.predictor, tiff.tiled) = (layout.compression, layout.predictor, layout.tiled);
    (tiff.has_colour_map, tiff.pixel) = (!page.colour_map.is_empty(), page.layout.pixel);
    Picture { details: Details::Tiff(tiff), ..picture }
}

fn broken_directory(reader: Reader, first: &Directory) -> Option<u64> {
    let offsets = [reader.first_offset(), first.next].into_iter().flatten().filter(|offset| *offset > 0);
    offsets
        .filter_map(|offset| reader.entry_count(offset).zip(reader.directory(offset)))
        .find_map(|(count, directory)| (count > MOST_TAGS || directory.cut).then_some(count))
}

fn salvage(whole: &Directory, file_length: usize) -> Option<Salvaged> {
    let directory = whole.until_first_gap(file_length);
    if !whole.cut && directory.entries.len() == whole.entries.len() {
        return None;
    }
    let page = Page::read(&directory);
    let fault = page::fault(&directory, &page.layout);
    Some(Salvaged {
        fault,
        data: if fault.is_none() { page.check_parts(&directory, file_length as u64) } else { Data::Sound },
        has_colour_map: !page.colour_map.is_empty(),
        compression: page.layout.compression,
        pixel: page.layout.pixel,
    })
}
