//! JPEG. Pillow reads the header by itself and then all loaders use libjpeg, so a file is walked
//! twice: once segment by segment, and once by libjpeg's stricter rules.

mod bits;
mod decode;
mod entropy;
mod header;
mod markers;
pub mod reduced;
mod tables;

pub(super) use decode::decode;

use super::{Colour, Damage, Decoding, Depth, Details, Format, Picture};
use serde::{Deserialize, Serialize};

/// Pillow hands libjpeg this many bytes at a time.
const READ_SIZE: usize = 65_536;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Jpeg {
    pub process: Process,
    pub arithmetic: bool,
    pub colour_space: ColourSpace,
    /// What reading the header segment by segment runs into.
    pub header_fault: Option<HeaderFault>,
    /// Where the bytes run out, if they do before the end marker.
    pub cut: Option<Stage>,
    /// The bytes left over from the last whole block before a cut.
    pub unread: u32,
    /// libjpeg's first fatal error. After a cut, it is the one that made-up end markers lead to.
    pub error: Option<(Stage, String)>,
    /// Whether arithmetic-coded data runs over the end of one of Pillow's reads.
    pub straddles_read: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Process {
    #[default]
    Sequential,
    Progressive,
    Lossless,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ColourSpace {
    Gray,
    YCbCr,
    Rgb,
    Cmyk,
    Ycck,
    #[default]
    Unknown,
}

/// How far decoding has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    Header,
    /// The header is read, and no row is out yet. A file with several scans is read whole here.
    Start,
    Rows,
    /// Every row is out.
    Trailer,
    /// So far past the rows that Pillow has stopped reading.
    LateTrailer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HeaderFault {
    CutInSegment,
    /// With the number of its bytes that are there.
    CutInLength(u8),
    /// The file ends between segments, before any scan.
    NoScan,
    NoMarker,
    ShortSegment,
    ShortQuantizationTable,
    Precision(u8),
    Components(u8),
}

impl Jpeg {
    pub(super) fn encoding(&self) -> String {
        let process = match self.process {
            Process::Sequential => "sequential",
            Process::Progressive => "progressive",
            Process::Lossless => "lossless",
        };
        format!("{process}, {}", if self.arithmetic { "arithmetic" } else { "Huffman" })
    }
}

pub(super) fn inspect(bytes: &[u8], depth: Depth) -> Picture {
    let header = header::read(bytes);
    let walk = markers::walk(bytes, depth);
    let jpeg = Jpeg { header_fault: header.fault, ..walk.jpeg };
    let first_error = jpeg.error.as_ref().map(|(stage, _)| *stage);
    let damage = match (jpeg.cut, first_error) {
        _ if walk.unsupported => None,
        _ if walk.has_every_block => Some(Damage::Ending),
        (Some(Stage::Header | Stage::Start | Stage::Rows), _) => Some(Damage::Cut),
        (_, Some(Stage::Header)) => Some(Damage::Header),
        (_, Some(Stage::Start | Stage::Rows)) => Some(Damage::Data),
        _ if walk.corrupt => Some(Damage::Data),
        (Some(_), _) | (_, Some(_)) => Some(Damage::Ending),
        (None, None) => None,
    };
    let decodable = !walk.unsupported && !jpeg.arithmetic && header.precision == 8;
    Picture {
        width: header.width.into(),
        height: header.height.into(),
        colour: match header.components {
            2 => Colour::Bands(2),
            4 => Colour::Cmyk,
            count => Colour::of_channels(count),
        },
        bits: header.precision,
        orientation: header.orientation.unwrap_or(1),
        frames: header.frames,
        damage,
        decoding: if decodable { Decoding::Sound } else { Decoding::Unsupported },
        ..Picture::new(if header.frames > 1 { Format::Mpo } else { Format::Jpeg }, Details::Jpeg(jpeg))
    }
}
