//! JPEG 2000, boxed or as a bare codestream, whose pixels are left to `codecs`.

use super::boxes::{boxes, find};
use super::bytes::{array, be16, be32};
use super::{Colour, Damage, Decoding, Details, Format, Picture};
use serde::{Deserialize, Serialize};

const CODESTREAM_MAGIC: &[u8] = b"\xFF\x4F\xFF\x51";
const BOXED_MAGIC: &[u8] = b"\0\0\0\x0CjP  \r\n\x87\n";
const MOST_BITS: u8 = 31;
const MOST_TILES: u64 = 65_535;
const START_OF_TILE: u16 = 0xFF90;
const END_OF_CODESTREAM: u16 = 0xFFD9;

/// The enumerated colour spaces.
pub const CMYK: u32 = 12;
pub const SRGB: u32 = 16;
pub const GRAY: u32 = 17;
pub const YCC: u32 = 18;
pub const EXTENDED_YCC: u32 = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Jpeg2000 {
    pub colour_space: Option<u32>,
    pub signed: bool,
    /// Whether some component is subsampled, or the picture does not begin at the origin.
    pub off_grid: bool,
    pub subsampled: bool,
    /// The number of channels in its palette, if it has one.
    pub palette_channels: Option<u8>,
    /// Whether the file ends before the first tile.
    pub cut_in_header: bool,
}

pub(super) fn is_jpeg2000(bytes: &[u8]) -> bool {
    bytes.starts_with(CODESTREAM_MAGIC) || bytes.starts_with(BOXED_MAGIC)
}

pub(super) fn inspect(bytes: &[u8]) -> Picture {
    let mut picture = Picture::new(Format::Jpeg2000, Details::Jpeg2000(Jpeg2000::default()));
    let mut details = Jpeg2000::default();
    let mut codestream = bytes;
    if bytes.starts_with(BOXED_MAGIC) {
        codestream = boxed_codestream(bytes).unwrap_or_default();
        let enumerated = find(bytes, &[b"jp2h", b"colr"]).filter(|colour| colour.first() == Some(&1));
        details.colour_space = enumerated.and_then(|colour| be32(colour, 3));
        details.palette_channels =
            find(bytes, &[b"jp2h", b"pclr"]).and_then(|palette| palette.get(2).copied());
    }
    let has_size = read_size(codestream, &mut picture, &mut details).is_some();
    details.cut_in_header = first_tile(codestream).is_none();
    let declared = find(bytes, &[b"jp2h", b"ihdr"]).and_then(|header| be32(header, 4).zip(be32(header, 0)));
    let lacks_header = bytes.starts_with(BOXED_MAGIC) && declared.is_none();
    let tiles = tile_count(codestream).filter(|count| *count <= MOST_TILES);
    let disagrees = declared.is_some_and(|size| size != (picture.width, picture.height));
    picture.damage = if lacks_header || !has_size || disagrees || picture.bits > MOST_BITS || tiles.is_none()
    {
        Some(Damage::Header)
    } else {
        (!reaches_end(codestream)).then_some(Damage::Cut)
    };
    // Pillow and OpenCV each settle such a contradiction in their own way.
    let is_stray = |at| be16(codestream, at + 4).map(u64::from) >= tiles;
    if picture.damage.is_none() && (!boxes_agree(bytes, codestream) || tile_parts(codestream).any(is_stray)) {
        picture.decoding = Decoding::Failed;
    }
    Picture { details: Details::Jpeg2000(details), ..picture }
}

/// OpenJPEG reads on to the end marker, whatever the box's length.
fn boxed_codestream(bytes: &[u8]) -> Option<&[u8]> {
    let body = find(bytes, &[b"jp2c"])?;
    Some(if reaches_end(body) { body } else { &bytes[body.as_ptr().addr() - bytes.as_ptr().addr()..] })
}

/// Whether the boxes, if there are any, describe the codestream's components: colours in order, and then any alpha.
fn boxes_agree(bytes: &[u8], codestream: &[u8]) -> bool {
    const VARIOUS_DEPTHS: u8 = 0xFF;
    let Some(header) = find(bytes, &[b"jp2h"]) else { return true };
    let (count, depth) = (be16(codestream, 40), codestream.get(42));
    let channels = find(header, &[b"pclr"]).map_or(count, |palette| palette.get(2).copied().map(u16::from));
    boxes(header).all(|found| match &found.name {
        b"ihdr" => {
            be16(found.body, 8) == count && [depth, Some(&VARIOUS_DEPTHS)].contains(&found.body.get(10))
        }
        b"cdef" => {
            let is_plain = |channel: u16| {
                let field = |at| be16(found.body, 2 + 6 * usize::from(channel) + at);
                let is_alpha =
                    Some(channel + 1) == channels && matches!((field(2), field(4)), (Some(1 | 2), Some(0)));
                field(0) == Some(channel)
                    && (is_alpha || (field(2), field(4)) == (Some(0), Some(channel + 1)))
            };
            be16(found.body, 0) == channels && (0..channels.unwrap_or(0)).all(is_plain)
        }
        _ => true,
    })
}

fn tile_count(codestream: &[u8]) -> Option<u64> {
    let field = |index: usize| be32(codestream, 8 + 4 * index).map(u64::from);
    let along = |axis| {
        Some(field(axis)?.checked_sub(field(6 + axis)?)?.div_ceil(field(4 + axis).filter(|side| *side > 0)?))
    };
    Some(along(0)? * along(1)?)
}

/// Where each begins.
fn tile_parts(codestream: &[u8]) -> impl Iterator<Item = usize> {
    let next = |at: &usize| at.checked_add(be32(codestream, at + 6).filter(|length| *length > 0)? as usize);
    let is_tile = |at: &usize| be16(codestream, *at) == Some(START_OF_TILE);
    std::iter::successors(first_tile(codestream), move |at| next(at).filter(is_tile))
}

fn read_size(codestream: &[u8], picture: &mut Picture, details: &mut Jpeg2000) -> Option<()> {
    let field = |index: usize| be32(codestream, 8 + 4 * index);
    let count = u8::try_from(be16(codestream, 40)?).ok().filter(|count| *count > 0)?;
    let components: Option<Vec<[u8; 3]>> =
        (0..usize::from(count)).map(|index| array(codestream, 42 + 3 * index)).collect();
    let components = components.filter(|_| codestream.starts_with(CODESTREAM_MAGIC))?;
    (picture.width, picture.height) = (field(0)?.checked_sub(field(2)?)?, field(1)?.checked_sub(field(3)?)?);
    picture.bits = components.iter().map(|[depth, ..]| (depth & 0x7F) + 1).max()?;
    picture.colour = match (count, details.colour_space) {
        (1, _) if details.palette_channels.is_some() => Colour::Palette,
        (4, Some(CMYK)) => Colour::Cmyk,
        _ => Colour::of_channels(count),
    };
    details.signed = components.iter().any(|[depth, ..]| depth & 0x80 != 0);
    details.subsampled = components.iter().any(|[_, steps @ ..]| *steps != [1, 1]);
    details.off_grid = field(2)? != 0 || field(3)? != 0 || details.subsampled;
    (picture.pixels() > 0).then_some(())
}

fn first_tile(codestream: &[u8]) -> Option<usize> {
    let mut at = 2;
    while be16(codestream, at)? != START_OF_TILE {
        at += 2 + usize::from(be16(codestream, at + 2)?);
    }
    Some(at)
}

/// Whether the lengths of the tiles lead to the end marker.
fn reaches_end(codestream: &[u8]) -> bool {
    let Some(last) = tile_parts(codestream).last() else { return false };
    match be32(codestream, last + 6) {
        // The last tile may leave its length open.
        Some(0) => codestream.ends_with(&END_OF_CODESTREAM.to_be_bytes()),
        Some(length) => be16(codestream, last.saturating_add(length as usize)) == Some(END_OF_CODESTREAM),
        None => false,
    }
}
