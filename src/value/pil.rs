use super::{Contents, DType, Marks};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PilImage {
    pub mode: Mode,
    pub width: u32,
    pub height: u32,
    /// The plugin's class, such as `PIL.PngImagePlugin.PngImageFile`, until an operation copies it.
    pub file_class: Option<Arc<str>>,
    /// The EXIF orientation that `exif_transpose` would apply; 1 for none.
    pub orientation: u8,
    /// Whether `info` has "transparency", as a tRNS chunk gives.
    pub has_transparency_key: bool,
    /// RGBA entries. Present only beside known contents.
    pub palette: Option<Arc<[[u8; 4]]>>,
    pub marks: Marks,
    pub contents: Contents,
}

impl PilImage {
    pub fn new(mode: Mode, width: u32, height: u32) -> Self {
        PilImage {
            mode,
            width,
            height,
            file_class: None,
            orientation: 1,
            has_transparency_key: false,
            palette: None,
            marks: Marks::empty(),
            contents: Contents::Opaque,
        }
    }

    pub fn class_name(&self) -> &str {
        self.file_class.as_deref().unwrap_or("PIL.Image.Image")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    Bilevel,
    L,
    La,
    P,
    Pa,
    Rgb,
    Rgba,
    Rgbx,
    Cmyk,
    YCbCr,
    Lab,
    Hsv,
    I,
    F,
    I16,
    I16B,
    /// Grey that is already multiplied by its alpha.
    LaPremultiplied,
}

const MODES: [(Mode, &str, u8, DType); 17] = [
    (Mode::Bilevel, "1", 1, DType::Bool),
    (Mode::L, "L", 1, DType::U8),
    (Mode::La, "LA", 2, DType::U8),
    (Mode::P, "P", 1, DType::U8),
    (Mode::Pa, "PA", 2, DType::U8),
    (Mode::Rgb, "RGB", 3, DType::U8),
    (Mode::Rgba, "RGBA", 4, DType::U8),
    (Mode::Rgbx, "RGBX", 4, DType::U8),
    (Mode::Cmyk, "CMYK", 4, DType::U8),
    (Mode::YCbCr, "YCbCr", 3, DType::U8),
    (Mode::Lab, "LAB", 3, DType::U8),
    (Mode::Hsv, "HSV", 3, DType::U8),
    (Mode::I, "I", 1, DType::I32),
    (Mode::F, "F", 1, DType::F32),
    (Mode::I16, "I;16", 1, DType::U16),
    (Mode::I16B, "I;16B", 1, DType::U16BigEndian),
    (Mode::LaPremultiplied, "La", 2, DType::U8),
];

impl Mode {
    pub fn name(self) -> &'static str {
        MODES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        MODES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn bands(self) -> u8 {
        MODES[self as usize].2
    }

    /// The dtype of `np.asarray(image)`.
    pub fn dtype(self) -> DType {
        MODES[self as usize].3
    }
}
