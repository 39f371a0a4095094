//! What every image format has in common.

use super::{Stored, bmp, gif, heif, jpeg, jpeg2000, png, pnm, tiff, webp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Picture {
    pub format: Format,
    /// Zero when the header does not get that far.
    pub width: u32,
    pub height: u32,
    pub colour: Colour,
    /// Per sample.
    pub bits: u8,
    pub float: bool,
    /// As EXIF numbers it; 1 for none.
    pub orientation: u8,
    /// Frames or pages.
    pub frames: u32,
    /// Whether one colour or some palette entries are declared transparent.
    pub transparency_key: bool,
    /// Whether a real share of the pixels is transparent. Known once decoded.
    pub transparent: bool,
    /// Whether as many hide a colour other than white, which a viewer would show there. Known once decoded.
    pub hides_colour: bool,
    /// Whether the palette gives each index that same number as a gray. Known once decoded.
    pub gray_ramp: bool,
    /// Whether some sample is over 255. Known once decoded.
    pub wide_values: bool,
    pub damage: Option<Damage>,
    pub decoding: Decoding,
    pub details: Details,
}

/// What only one format has.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Details {
    Jpeg(jpeg::Jpeg),
    Png(png::Png),
    Gif(gif::Gif),
    Bmp(bmp::Bmp),
    Tiff(tiff::Tiff),
    WebP(webp::WebP),
    Pnm(pnm::Pnm),
    Heif(heif::Heif),
    Jpeg2000(jpeg2000::Jpeg2000),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    Jpeg,
    Mpo,
    Png,
    Gif,
    Bmp,
    Tiff,
    WebP,
    Pnm,
    Pam,
    Avif,
    Heif,
    Jpeg2000,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Colour {
    Gray,
    GrayAlpha,
    Palette,
    Rgb,
    Rgba,
    Cmyk,
    /// Channels with some other meaning.
    Bands(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Damage {
    Header,
    /// The file ends before its pixels do.
    Cut,
    /// The compressed data does not give the picture that was saved.
    Data,
    Checksum,
    /// The pixels are whole, but what should follow them is missing or broken.
    Ending,
}

/// What came of decoding the pixels ourselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Decoding {
    /// They decoded or, after the structure pass, are assumed to.
    Sound,
    /// We have no decoder for this kind of file, so its header has to do.
    Unsupported,
    /// Our decoder refused them.
    Failed,
    OverLimit,
    /// An older batchlens looked at them, and may have missed something.
    Outdated,
}

impl Picture {
    pub(super) fn new(format: Format, details: Details) -> Self {
        Picture {
            format,
            width: 0,
            height: 0,
            colour: Colour::Rgb,
            bits: 8,
            float: false,
            orientation: 1,
            frames: 1,
            transparency_key: false,
            transparent: false,
            hides_colour: false,
            gray_ramp: false,
            wide_values: false,
            damage: None,
            decoding: Decoding::Sound,
            details,
        }
    }

    /// Fills in what only the decoded samples show.
    pub fn learn_from(&mut self, stored: &Stored) {
        (self.transparent, self.hides_colour) = stored.transparency();
        self.gray_ramp = stored.has_gray_ramp();
        self.wide_values = stored.has_wide_values();
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Whether applying the orientation exchanges width and height.
    pub fn is_sideways(&self) -> bool {
        self.orientation >= 5
    }

    /// Whether a loader that accepts the file hands on pixels that were never saved.
    pub fn is_garbled(&self) -> bool {
        matches!(self.damage, Some(Damage::Cut | Damage::Data))
    }

    /// Whether its data could be damaged in a way that we did not find.
    pub fn has_unchecked_data(&self) -> bool {
        match (self.decoding, &self.details) {
            (Decoding::Outdated, _) => true,
            (_, Details::Tiff(tiff)) if tiff.compression == tiff::compression::NONE => false,
            (Decoding::Unsupported, _) => true,
            (decoding, _) => decoding == Decoding::Failed && self.damage.is_none(),
        }
    }

    /// Whether it is irregular in a way that each library takes in its own, or whose cause we could not find.
    pub fn is_unexplained(&self) -> bool {
        super::codecs::is_lent(self.format) && self.decoding == Decoding::Failed && self.damage.is_none()
    }

    /// Whether the decoder that the host lends for its format is missing, or cannot read this kind.
    pub fn lacks_decoder(&self) -> bool {
        super::codecs::is_lent(self.format) && self.decoding == Decoding::Unsupported
    }

    pub(super) fn mode_name(&self) -> &'static str {
        match (self.colour, self.bits) {
            (Colour::Gray, _) if self.float => "F",
            (Colour::Gray, 1) => "1",
            (Colour::Gray, ..=8) => "L",
            (Colour::Gray, ..=16) => "I;16",
            (Colour::Gray, _) => "I",
            (Colour::GrayAlpha, _) => "LA",
            (Colour::Palette, _) => "P",
            (Colour::Rgb, _) => "RGB",
            (Colour::Rgba, _) => "RGBA",
            (Colour::Cmyk, _) => "CMYK",
            (Colour::Bands(_), _) => "multiband",
        }
    }
}

impl Colour {
    /// The usual meaning of this many channels.
    pub(super) fn of_channels(channels: u8) -> Self {
        match channels {
            1 => Colour::Gray,
            2 => Colour::GrayAlpha,
            3 => Colour::Rgb,
            4 => Colour::Rgba,
            other => Colour::Bands(other),
        }
    }

    pub fn channels(self) -> u8 {
        match self {
            Colour::Gray | Colour::Palette => 1,
            Colour::GrayAlpha => 2,
            Colour::Rgb => 3,
            Colour::Rgba | Colour::Cmyk => 4,
            Colour::Bands(count) => count,
        }
    }

    pub fn has_alpha(self) -> bool {
        matches!(self, Colour::GrayAlpha | Colour::Rgba)
    }
}

impl Format {
    pub const ALL: [Format; 12] = [
        Format::Jpeg,
        Format::Mpo,
        Format::Png,
        Format::Gif,
        Format::Bmp,
        Format::Tiff,
        Format::WebP,
        Format::Pnm,
        Format::Pam,
        Format::Avif,
        Format::Heif,
        Format::Jpeg2000,
    ];

    /// Pillow's name, where it has one.
    pub fn name(self) -> &'static str {
        match self {
            Format::Jpeg => "JPEG",
            Format::Mpo => "MPO",
            Format::Png => "PNG",
            Format::Gif => "GIF",
            Format::Bmp => "BMP",
            Format::Tiff => "TIFF",
            Format::WebP => "WEBP",
            Format::Pnm => "PPM",
            Format::Pam => "PAM",
            Format::Avif => "AVIF",
            Format::Heif => "HEIF",
            Format::Jpeg2000 => "JPEG2000",
        }
    }

    /// The extensions that tell the truth about such a file, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Format::Jpeg | Format::Mpo => &["jpg", "jpeg", "jpe", "jfif", "mpo"],
            Format::Png => &["png", "apng"],
            Format::Gif => &["gif"],
            Format::Bmp => &["bmp", "dib"],
            Format::Tiff => &["tif", "tiff"],
            Format::WebP => &["webp"],
            Format::Pnm => &["pnm", "ppm", "pgm", "pbm", "pfm"],
            Format::Pam => &["pam", "pnm"],
            Format::Avif => &["avif", "avifs"],
            Format::Heif => &["heic", "heif", "hif"],
            Format::Jpeg2000 => &["jp2", "j2k", "j2c", "jpc", "jpf", "jpx"],
        }
    }

    /// The format that an extension promises, in any letter case.
    pub fn of_extension(extension: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.has_extension(extension))
    }

    pub fn has_extension(self, extension: &str) -> bool {
        self.extensions().iter().any(|known| known.eq_ignore_ascii_case(extension))
    }
}
