//! WebP's RIFF container and the headers of its two bitstreams.

use super::bytes::{array, le16, le24, le32, slice, up_to};
use super::{Colour, Damage, Decoding, Details, Format, Picture, exif};
use serde::{Deserialize, Serialize};

const ALPHA_FLAG: u8 = 0x10;
const ANIMATION_FLAG: u8 = 0x02;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WebP {
    pub animated: bool,
    /// What the first chunk says of alpha, which a bitstream after it can contradict.
    pub declares_alpha: bool,
    /// Whether the file is shorter than its RIFF header says.
    pub is_cut: bool,
    /// That, or a chunk overruns it.
    pub broken_container: bool,
    /// Whether the first frame's chunk is there, whole and with a valid header.
    pub has_frame: bool,
    /// Whether as much is there as gives the size.
    pub has_frame_header: bool,
}

pub(super) fn is_webp(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && matches!(slice(bytes, 8, 8), Some(b"WEBPVP8 " | b"WEBPVP8L" | b"WEBPVP8X"))
}

/// Each chunk's name and body, and whether the body is whole.
fn chunks(mut rest: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8], bool)> {
    std::iter::from_fn(move || {
        let (name, length) = (array(rest, 0)?, le32(rest, 4)? as usize);
        let body = up_to(rest, 8, length);
        rest = rest.get(8 + body.len() + length % 2..).unwrap_or_default();
        Some((name, body, body.len() == length))
    })
}

fn lossy_size(body: &[u8]) -> Option<(u32, u32)> {
    Some((u32::from(le16(body, 6)? & 0x3FFF), u32::from(le16(body, 8)? & 0x3FFF)))
}

/// The size in a bitstream's header, and whether it has alpha.
fn bitstream(name: [u8; 4], body: &[u8], whole: bool) -> Option<((u32, u32), bool)> {
    if &name == b"VP8L" {
        let bits = le32(body, 1).filter(|bits| body[0] == 0x2F && bits >> 29 == 0)?;
        return Some((((bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1), bits >> 28 == 1));
    }
    let tag = le24(body, 0)?;
    let is_shown_key_frame = tag & 0x19 == 0x10 && (!whole || ((tag >> 5) as usize) < body.len());
    let size = lossy_size(body)?;
    (is_shown_key_frame && body[3..6] == [0x9D, 0x01, 0x2A] && size.0 * size.1 > 0).then_some((size, false))
}

/// Whether an animation's frame states another size than its bitstream does, on which our decoder panics.
fn misstates_size(frame: &[u8]) -> bool {
    const FRAME_HEADER_BYTES: usize = 16;
    let stated = le24(frame, 6).zip(le24(frame, 9)).map(|(width, height)| (width + 1, height + 1));
    let mut parts = chunks(frame.get(FRAME_HEADER_BYTES..).unwrap_or_default());
    let coded = parts.find(|(name, ..)| matches!(name, b"VP8 " | b"VP8L"));
    coded.is_some_and(|(name, body, whole)| match bitstream(name, body, whole) {
        Some((size, _)) => Some(size) != stated,
        // The decoder goes by the size in a lossy header that libwebp would refuse, even if it is zero.
        None => &name == b"VP8 " && lossy_size(body).is_some_and(|size| Some(size) != stated),
    })
}

pub(super) fn inspect(bytes: &[u8]) -> Picture {
    let mut picture = Picture::new(Format::WebP, Details::WebP(WebP::default()));
    let declared = le32(bytes, 4).unwrap_or(0) as usize;
    let content = up_to(bytes, 12, declared.saturating_sub(4));
    let is_cut = bytes.len() - 8 < declared;
    let mut webp = WebP { is_cut, broken_container: is_cut, ..WebP::default() };
    let (mut canvas, mut has_alpha, mut frames) = (None, false, 0);
    for (name, body, whole) in chunks(content) {
        webp.broken_container |= !whole;
        match &name {
            b"VP8X" if canvas.is_none() => {
                canvas = le24(body, 4).zip(le24(body, 7)).map(|(width, height)| (width + 1, height + 1));
                let flags = body.first().copied().unwrap_or(0);
                (webp.animated, webp.declares_alpha) = (flags & ANIMATION_FLAG != 0, flags & ALPHA_FLAG != 0);
                has_alpha = webp.declares_alpha;
            }
            b"ALPH" => has_alpha = true,
            b"VP8 " | b"VP8L" if !webp.has_frame_header => {
                let Some((size, alpha)) = bitstream(name, body, whole) else { break };
                has_alpha = if &name == b"VP8L" { alpha } else { has_alpha };
                webp.declares_alpha |= canvas.is_none() && alpha;
                webp.has_frame_header = *canvas.get_or_insert(size) == size;
                webp.has_frame = webp.has_frame_header && whole;
            }
            b"ANMF" => {
                if frames == 0 && misstates_size(body) {
                    picture.decoding = Decoding::Unsupported;
                }
                frames += 1;
                (webp.has_frame_header, webp.has_frame) = (true, webp.has_frame || whole);
            }
            b"EXIF" => picture.orientation = exif::orientation(body),
            _ => {}
        }
    }
    (picture.width, picture.height) = canvas.unwrap_or_default();
    picture.colour = if has_alpha { Colour::Rgba } else { Colour::Rgb };
    picture.frames = frames.max(1);
    picture.damage = match (webp.has_frame, webp.broken_container) {
        (true, broken) => broken.then_some(Damage::Ending),
        (false, _) => Some(if is_cut { Damage::Cut } else { Damage::Header }),
    };
    Picture { details: Details::WebP(webp), ..picture }
}
