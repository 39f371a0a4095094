//! PNG and APNG. Every flaw is listed in file order, since each loader forgives different ones.

mod chunks;
mod decode;
mod plain;
mod rows;

pub(super) use chunks::inspect;
pub(super) use decode::decode;

use super::Damage;
use serde::{Deserialize, Serialize};

pub type ChunkName = [u8; 4];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Png {
    pub interlaced: bool,
    /// Whether it has an acTL chunk.
    pub animated: bool,
    pub flaws: Vec<(Place, Flaw)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Place {
    /// Before the first IDAT chunk.
    Header,
    /// Among the IDAT chunks, before the last row.
    Rows,
    /// Among the IDAT chunks, after the last row.
    AfterRows,
    Trailer,
    /// From the second frame of an animation on.
    LaterFrames,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flaw {
    /// With how many of the eight bytes of a chunk's length and name are there.
    CutBetweenChunks(u8),
    CutInChunk(ChunkName),
    CutInChecksum(ChunkName),
    BadName(ChunkName),
    BadChecksum(ChunkName),
    /// Shorter than its fields.
    ShortChunk(ChunkName),
    /// A critical chunk that is unknown, repeated, out of place or of the wrong length.
    BadCriticalChunk,
    /// No colour type has this bit depth, or there is no IHDR.
    BadColourType,
    BadFilterMethod,
    /// An unknown compression or interlace method, or a side of zero.
    BadHeaderField,
    MissingPalette,
    NoImageData,
    UnknownCompression(ChunkName, u8),
    /// Text or a colour profile that inflates to over a mebibyte.
    HugeText,
    FrameOutOfSequence,
    FrameOutOfBounds,
    /// Fewer frames than acTL declares.
    MissingFrames,
    BadDeflate,
    BadRowFilter,
    /// The IDAT chunks stop before the compressed stream does.
    UnfinishedStream,
    /// The compressed stream stops before the picture does.
    TooFewRows {
        ends_with_row: bool,
    },
    /// Over the million pixels that libpng takes, though the format allows it.
    LongSide,
    /// A reader that goes on past a bad or cut name comes to a chunk that is longer than the file.
    LeadsPastEnd,
    /// An older scan did not look whether the compressed stream ends.
    UncheckedEnd,
}

impl Png {
    pub fn has_unchecked_end(&self) -> bool {
        self.flaws.iter().any(|(_, flaw)| *flaw == Flaw::UncheckedEnd)
    }

    fn damage(&self) -> Option<Damage> {
        let kinds = self.flaws.iter().filter_map(|(place, flaw)| match (place, flaw) {
            (_, Flaw::HugeText | Flaw::LongSide | Flaw::LeadsPastEnd) => None,
            (
                Place::Header | Place::Rows,
                Flaw::CutBetweenChunks(_) | Flaw::CutInChunk(_) | Flaw::CutInChecksum(_),
            ) => Some(Damage::Cut),
            (_, Flaw::BadChecksum(_)) => Some(Damage::Checksum),
            (Place::Header, _) => Some(Damage::Header),
            (Place::Rows, _) => Some(Damage::Data),
            _ => Some(Damage::Ending),
        });
        kinds.min_by_key(|kind| *kind as u8)
    }
}

impl Flaw {
    /// Whether libpng gives up, rather than warning and skipping the chunk.
    pub fn stops_libpng(self, place: Place) -> bool {
        match self {
            Flaw::BadChecksum(name) | Flaw::ShortChunk(name) => name[0].is_ascii_uppercase(),
            Flaw::BadDeflate => place == Place::Rows,
            Flaw::UnknownCompression(..)
            | Flaw::HugeText
            | Flaw::FrameOutOfSequence
            | Flaw::FrameOutOfBounds
            | Flaw::MissingFrames
            | Flaw::LeadsPastEnd
            | Flaw::UncheckedEnd => false,
            _ => true,
        }
    }
}
