//! JPEG 2000, boxed or as a bare codestream, whose pixels are left to `codecs`.

use super::boxes::find;
use super::bytes::{array, be16, be32};
use super::{Colour, Damage, Details, Format, Picture};
use serde::{Deserialize, Serialize};

const CODESTREAM_MAGIC: &[u8] = b"\xFF\x4F\xFF\x51";
const BOXED_MAGIC: &[u8] = b"\0\0\0\x0CjP  \r\n\x87\n";
const MOST_BITS: u8 = 31;
const START_OF_TILE: u16 = 0xFF90;
const END_OF_CODESTREAM: u16 = 0xFFD9;

/// The enumerated colour spaces.
pub const CMYK: u32 = 12;
pub const SRGB: u32 = 16;
pub const GRAY: u32 = 17;
pub const YCC: u32 = 18;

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
        codestream = find(bytes, &[b"jp2c"]).unwrap_or_default();
        let enumerated = find(bytes, &[b"jp2h", b"colr"]).filter(|colour| colour.first() == Some(&1));
        details.colour_space = enumerated.and_then(|colour| be32(colour, 3));
        details.palette_channels =
            find(bytes, &[b"jp2h", b"pclr"]).and_then(|palette| palette.get(2).copied());
    }
    let has_size = read_size(codestream, &mut picture, &mut details).is_some();
    let first_tile = first_tile(codestream);
    details.cut_in_header = first_tile.is_none();
    let declared = find(bytes, &[b"jp2h", b"ihdr"]).and_then(|header| be32(header, 4).zip(be32(header, 0)));
    let lacks_header = bytes.starts_with(BOXED_MAGIC) && declared.is_none();
    picture.damage = match first_tile {
        _ if lacks_header || picture.bits > MOST_BITS => Some(Damage::Header),
        _ if !has_size || declared.is_some_and(|size| size != (picture.width, picture.height)) => {
            Some(Damage::Header)
        }
        Some(at) if reaches_end(codestream, at) => None,
        _ => Some(Damage::Cut),
    };
    Picture { details: Details::Jpeg2000(details), ..picture }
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
fn reaches_end(codestream: &[u8], mut at: usize) -> bool {
    while be16(codestream, at) == Some(START_OF_TILE) {
        match be32(codestream, at + 6) {
            // The last tile may leave its length open.
            Some(0) => return codestream.ends_with(&END_OF_CODESTREAM.to_be_bytes()),
            Some(length) => at = at.saturating_add(length as usize),
            None => return false,
        }
    }
    be16(codestream, at) == Some(END_OF_CODESTREAM)
}
