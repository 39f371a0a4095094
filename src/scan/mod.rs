//! Turns a file's bytes into small facts about the file as it is stored.
//!
//! The structure pass reads headers and walks markers and chunks, and goes into the compressed
//! data only of a file that looks wrong. The pixel pass also decodes every picture.

pub mod bmp;
mod boxes;
mod bytes;
pub mod codecs;
mod decode;
mod describe;
mod exif;
mod facts;
pub mod gif;
pub mod heif;
mod ifd;
pub mod jpeg;
pub mod jpeg2000;
pub mod limits;
mod meta;
mod other;
mod outdated;
mod picture;
pub mod png;
pub mod pnm;
mod spe;
mod stored;
pub mod tiff;
pub mod webp;

pub use decode::{decode, decode_stored};
pub use facts::{Content, FileFacts, Pass, Signature, Status};
pub use limits::MAX_FILE_BYTES;
pub use other::{Other, OtherKind};
pub use outdated::EarlierFacts;
pub use picture::{Colour, Damage, Decoding, Details, Format, Picture};
pub use spe::Spe;
pub use stored::{Samples, Stored};

use std::sync::Arc;

/// How far a parser goes into a file's compressed data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Depth {
    /// Not at all.
    Header,
    /// Only if the file looks wrong.
    Structure,
    /// All the way, to learn why a decoder refused it.
    Data,
}

/// Never fails: whatever is wrong with the file is a fact about it.
pub fn scan(bytes: &[u8], name: &str, pass: Pass) -> FileFacts {
    let mut checked = Pass::Pixels;
    let mut measured = decode::Measured::default();
    let content = match inspect(bytes, Depth::Structure) {
        None => Content::Other(Other::identify(bytes, name)),
        Some(mut picture) => {
            let is_assumed_sound = pass == Pass::Structure && picture.damage.is_none();
            match decode::refusal(&picture) {
                None | Some(Decoding::Unsupported) if is_assumed_sound => checked = Pass::Structure,
                None => measured = decode::measure(bytes, &mut picture),
                Some(refusal) => picture.decoding = refusal,
            }
            Content::Picture(picture)
        }
    };
    FileFacts {
        bytes: bytes.len() as u64,
        hash: xxhash_rust::xxh3::xxh3_64(bytes),
        checked,
        signature: Arc::new(Signature { content }),
        stats: measured.stats,
        levels: measured.levels,
    }
}

/// The facts of a file over `MAX_FILE_BYTES`, from its first few kilobytes and its length.
pub fn scan_head(head: &[u8], bytes: u64, name: &str) -> FileFacts {
    if inspect(head, Depth::Header).is_some() {
        return FileFacts::not_checked(bytes, &format!("over the limit of {} GiB", MAX_FILE_BYTES >> 30));
    }
    FileFacts::without_contents(bytes, Content::Other(Other::identify(head, name)))
}

/// Whether decoding takes so much memory that no other large file should be decoded meanwhile.
/// The start of a file serves, if it holds the header.
pub fn is_very_large(bytes: &[u8]) -> bool {
    inspect(bytes, Depth::Header).is_some_and(|picture| limits::is_very_large(&picture))
}

/// The format that a file's first bytes show.
pub fn format_of(head: &[u8]) -> Option<Format> {
    inspect(head, Depth::Header).map(|picture| picture.format)
}

/// The number of pixels that the header claims; zero for a file that is no picture.
pub fn pixels_in_header(bytes: &[u8]) -> u64 {
    inspect(bytes, Depth::Header).map_or(0, |picture| picture.pixels())
}

/// `None` for a file in no image format that we know.
fn inspect(bytes: &[u8], depth: Depth) -> Option<Picture> {
    match bytes {
        [0xFF, 0xD8, 0xFF, ..] => Some(jpeg::inspect(bytes, depth)),
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1A, b'\n', ..] => Some(png::inspect(bytes, depth)),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(gif::inspect(bytes, depth)),
        [b'B', b'M', ..] => Some(bmp::inspect(bytes, depth)),
        [b'I', b'I', ..] | [b'M', b'M', ..] => {
            ifd::Reader::new(bytes).map(|reader| tiff::inspect(bytes, reader, depth))
        }
        _ if webp::is_webp(bytes) => Some(webp::inspect(bytes)),
        _ if pnm::is_pnm(bytes) => Some(pnm::inspect(bytes, depth)),
        _ if jpeg2000::is_jpeg2000(bytes) => Some(jpeg2000::inspect(bytes)),
        _ => heif::format_of(bytes).map(|format| heif::inspect(bytes, format)),
    }
}
