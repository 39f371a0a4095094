//! AVIF, HEIC and JPEG 2000, whose decoders the host lends us. Without them, such a file is known by its header.

use super::heif::Header;
use super::{Colour, Damage, Decoding, Details, Format, Picture, Samples, Stored};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decoder {
    /// It refuses data that breaks the standard, as libaom does in OpenCV.
    Avif,
    /// It makes a picture of most damaged data, as dav1d does in Pillow.
    LenientAvif,
    /// It too makes a picture of most damaged data.
    Heic,
    /// It refuses that data, and gives no pixels.
    HevcCheck,
    Jpeg2000,
}

pub type Decode = fn(Decoder, &[u8]) -> Decoded;

pub enum Decoded {
    Pixels(Pixels),
    /// libheif does not get as far as the data.
    Unopened,
    /// The compressed data is damaged.
    Refused,
    /// Something else is irregular, which each library takes in its own way.
    Irregular,
    /// There is no decoder, or the fault may be its own.
    Unsupported,
}

impl Decoded {
    /// From the name by which a host's own code reports it.
    pub fn failure(name: &str) -> Self {
        match name {
            "unopened" => Decoded::Unopened,
            "refused" => Decoded::Refused,
            "irregular" => Decoded::Irregular,
            _ => Decoded::Unsupported,
        }
    }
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
        Decoded::Unopened | Decoded::Refused | Decoded::Irregular => Err("its data is damaged".into()),
        Decoded::Unsupported => Err(format!("there is no decoder for this {} here", picture.format.name())),
    }
}

/// Decodes the picture, and adds what that shows of damage to its facts.
pub(super) fn examine(bytes: &[u8], picture: &mut Picture) -> Option<Stored> {
    let (damage, decoding, stored) = match picture.format {
        Format::Heif => examine_heic(bytes, picture),
        _ => examine_other(bytes, picture),
    };
    (picture.damage, picture.decoding) = (damage, decoding);
    stored
}

type Examined = (Option<Damage>, Decoding, Option<Stored>);

/// For a fault that each library settles in its own way, such as a header that disagrees with the data.
const UNEXPLAINED: Examined = (None, Decoding::Failed, None);

/// A damaged header that has `Failed` is one that libheif refuses.
fn examine_heic(bytes: &[u8], picture: &mut Picture) -> Examined {
    match (picture.damage, ask(bytes, Format::Heif)) {
        (damage, Decoded::Unsupported) => (damage, Decoding::Unsupported, None),
        (damage, Decoded::Unopened) => {
            if let (Details::Heif(heif), Some(Damage::Cut)) = (&mut picture.details, damage) {
                heif.header = Header::Cut;
            }
            (damage.or(Some(Damage::Header)), Decoding::Failed, None)
        }
        // It makes do without the last tiles of a grid.
        (Some(Damage::Cut), Decoded::Pixels(_)) => (picture.damage, Decoding::Sound, None),
        (damage @ (None | Some(Damage::Cut)), Decoded::Refused) => {
            (damage.or(Some(Damage::Data)), Decoding::Failed, None)
        }
        (None, Decoded::Pixels(pixels)) if pixels.is_as_declared(picture) => {
            match ask_decoder(bytes, Decoder::HevcCheck) {
                Decoded::Refused => (Some(Damage::Data), Decoding::Sound, None),
                Decoded::Unsupported => (None, Decoding::Unsupported, None),
                _ => (None, picture.decoding, Some(pixels.into_stored(picture))),
            }
        }
        _ => UNEXPLAINED,
    }
}

fn examine_other(bytes: &[u8], picture: &Picture) -> Examined {
    let is_avif = picture.format == Format::Avif;
    if picture.is_unexplained() {
        return UNEXPLAINED;
    }
    // OpenJPEG makes do without a file's last marker.
    if picture.damage.is_some_and(|damage| is_avif || damage != Damage::Cut) {
        return (picture.damage, Decoding::Failed, None);
    }
    match (picture.damage, ask(bytes, picture.format)) {
        (damage, Decoded::Unsupported) => (damage, Decoding::Unsupported, None),
        (Some(cut), Decoded::Pixels(_)) => (Some(cut), Decoding::Sound, None),
        (Some(cut), _) => (Some(cut), Decoding::Failed, None),
        (None, Decoded::Pixels(pixels)) if pixels.is_as_declared(picture) => {
            (None, picture.decoding, Some(pixels.into_stored(picture)))
        }
        (None, Decoded::Refused) if is_avif => match ask_decoder(bytes, Decoder::LenientAvif) {
            Decoded::Pixels(_) => (Some(Damage::Data), Decoding::Sound, None),
            Decoded::Refused => (Some(Damage::Data), Decoding::Failed, None),
            Decoded::Unsupported => (None, Decoding::Unsupported, None),
            Decoded::Unopened | Decoded::Irregular => UNEXPLAINED,
        },
        (None, Decoded::Refused) => (Some(Damage::Data), Decoding::Failed, None),
        (None, _) => UNEXPLAINED,
    }
}

impl Pixels {
    fn is_as_declared(&self, picture: &Picture) -> bool {
        (self.width, self.height) == (picture.width, picture.height)
    }

    fn into_stored(self, picture: &Picture) -> Stored {
        let Pixels { width, height, channels, mut data } = self;
        let count = width as usize * height as usize;
        if data.len() > count * usize::from(channels) {
            let samples = data.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
            return Stored::new(width, height, Colour::Gray, Samples::U16(samples));
        }
        // AVIF's decoder gives RGBA whatever is stored, and HEIC's does for gray with alpha.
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
