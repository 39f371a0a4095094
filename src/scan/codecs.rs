//! AVIF, HEIC and JPEG 2000, whose decoders the host lends us. Without them, such a file is known by its header.

use super::{Colour, Damage, Decoding, Format, Picture, Samples, Stored};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decoder {
    /// It refuses data that breaks the standard, as libaom does in OpenCV.
    Avif,
    /// It makes a picture of most damaged data, as dav1d does in Pillow.
    LenientAvif,
    Heic,
    Jpeg2000,
}

pub type Decode = fn(Decoder, &[u8]) -> Decoded;

pub enum Decoded {
    Pixels(Pixels),
    /// The compressed data is damaged.
    Refused,
    /// Something else is irregular, which each library takes in its own way.
    Irregular,
    /// There is no decoder, or the fault may be its own.
    Unsupported,
}

/// Interleaved samples of one byte each, or of two, little-endian.
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub channels: u8,
    pub data: Vec<u8>,
}

static DECODE: OnceLock<Decode> = OnceLock::new();

pub fn lend(decode: Decode) {
    DECODE.get_or_init(|| decode);
}

pub(super) fn is_lent(format: Format) -> bool {
    matches!(format, Format::Avif | Format::Heif | Format::Jpeg2000)
}

fn ask(bytes: &[u8], format: Format) -> Decoded {
    let decoder = match format {
        Format::Avif => Decoder::Avif,
        Format::Heif => Decoder::Heic,
        _ => Decoder::Jpeg2000,
    };
    ask_decoder(bytes, decoder)
}

fn ask_decoder(bytes: &[u8], decoder: Decoder) -> Decoded {
    DECODE.get().map_or(Decoded::Unsupported, |decode| decode(decoder, bytes))
}

pub(super) fn decode(bytes: &[u8], picture: &Picture) -> Result<Stored, String> {
    match ask(bytes, picture.format) {
        Decoded::Pixels(pixels) => Ok(pixels.into_stored(picture)),
        Decoded::Refused | Decoded::Irregular => Err("its data is damaged".into()),
        Decoded::Unsupported => Err(format!("there is no decoder for this {} here", picture.format.name())),
    }
}

/// Decodes the picture, and adds what that shows of damage to its facts.
pub(super) fn examine(bytes: &[u8], picture: &mut Picture) -> Option<Stored> {
    if let Some(damage) = picture.damage {
        // These two decoders make do without a file's last marker, or the last tiles of a grid.
        let may_decode = damage == Damage::Cut && picture.format != Format::Avif;
        picture.decoding = match may_decode.then(|| ask(bytes, picture.format)) {
            Some(Decoded::Pixels(_)) => Decoding::Sound,
            Some(Decoded::Unsupported) => Decoding::Unsupported,
            Some(Decoded::Refused | Decoded::Irregular) | None => Decoding::Failed,
        };
        return None;
    }
    (picture.damage, picture.decoding) = match ask(bytes, picture.format) {
        Decoded::Pixels(pixels) if (pixels.width, pixels.height) == (picture.width, picture.height) => {
            return Some(pixels.into_stored(picture));
        }
        // The header and the data disagree, which each library settles in its own way.
        Decoded::Pixels(_) | Decoded::Irregular => (None, Decoding::Failed),
        Decoded::Unsupported => (None, Decoding::Unsupported),
        Decoded::Refused if picture.format == Format::Avif => {
            match ask_decoder(bytes, Decoder::LenientAvif) {
                Decoded::Pixels(_) => (Some(Damage::Data), Decoding::Sound),
                Decoded::Refused => (Some(Damage::Data), Decoding::Failed),
                Decoded::Irregular => (None, Decoding::Failed),
                Decoded::Unsupported => (None, Decoding::Unsupported),
            }
        }
        Decoded::Refused => (Some(Damage::Data), Decoding::Failed),
    };
    None
}

impl Pixels {
    fn into_stored(self, picture: &Picture) -> Stored {
        let Pixels { width, height, channels, mut data } = self;
        let count = width as usize * height as usize;
        if data.len() > count * usize::from(channels) {
            let samples = data.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
            return Stored::new(width, height, Colour::Gray, Samples::U16(samples));
        }
        // The decoders of AVIF and HEIC give RGBA, whatever is stored.
        let (colour, kept): (Colour, &[usize]) = match (channels, picture.colour) {
            (4, Colour::Gray) => (Colour::Gray, &[0]),
            (4, Colour::GrayAlpha) => (Colour::GrayAlpha, &[0, 3]),
            (4, Colour::Rgb) => (Colour::Rgb, &[0, 1, 2]),
            (4, Colour::Cmyk) => (Colour::Cmyk, &[]),
            _ => (Colour::of_channels(channels), &[]),
        };
        if !kept.is_empty() {
            for pixel in 0..count {
                for (place, channel) in kept.iter().enumerate() {
                    data[pixel * kept.len() + place] = data[4 * pixel + channel];
                }
            }
            data.truncate(count * kept.len());
        }
        Stored::new(width, height, colour, Samples::U8(data))
    }
}
