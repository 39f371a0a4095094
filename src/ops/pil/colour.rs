//! Pillow's operations that change colours, and the modes that each refuses.

use super::convert;
use super::geometry::edit;
use crate::ops::imaging::{Canvas, raise};
use crate::value::{Cause, Contents, DType, Data, Evaluated, Mode, PilImage, Stop};

pub fn repainted(image: &PilImage) -> PilImage {
    edit(image, Canvas::repainted)
}

pub fn wrong_mode() -> Stop {
    raise("ValueError", Cause::Channels, "image has wrong mode")
}

/// Applies a function to every element, for a result of this dtype.
pub fn map_levels(contents: &Contents, dtype: DType, function: impl Fn(f64) -> f64) -> Contents {
    match contents {
        Contents::Opaque => Contents::Opaque,
        Contents::Levels { values, exact } => Contents::levels(values.iter().map(|x| function(x.0)), *exact),
        Contents::Data(data) if matches!(dtype, DType::U8 | DType::Bool) => {
            Contents::Data(Data::Bytes(data.iter().map(|x| function(x) as u8).collect()))
        }
        Contents::Data(data) => {
            Contents::Data(Data::Numbers(data.iter().map(|x| function(x).into()).collect()))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enhancer {
    Brightness,
    Colour,
    Contrast,
    Sharpness,
}

/// `ImageEnhance.X(image).enhance(factor)`.
pub fn enhance(image: &PilImage, enhancer: Enhancer) -> Evaluated<PilImage> {
    let refuse = |message| Err(raise("ValueError", Cause::Channels, message));
    match (image.mode, enhancer) {
        (Mode::P, Enhancer::Sharpness) => refuse("cannot filter palette images"),
        // The A of LAB is taken for alpha.
        (Mode::Lab, Enhancer::Brightness | Enhancer::Sharpness) => {
            refuse("conversion from LAB to RGBA not supported")
        }
        (Mode::Lab, _) => refuse("conversion from LAB to RGB not supported"),
        _ => check_blendable(image).map(|()| repainted(image)),
    }
}

pub fn check_blendable(image: &PilImage) -> Evaluated<()> {
    let is_indexed = matches!(image.mode, Mode::P | Mode::Pa);
    if is_indexed || image.mode.dtype() != DType::U8 { Err(wrong_mode()) } else { Ok(()) }
}

/// The functions of `ImageOps` that go through a lookup table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    Autocontrast,
    Equalize,
    Invert,
    Posterize { bits: i64 },
    Solarize { threshold: f64 },
}

pub fn look_up(image: &PilImage, lookup: Lookup) -> Evaluated<PilImage> {
    match (image.mode, lookup) {
        (Mode::L | Mode::Rgb, Lookup::Invert) => {
            let contents = map_levels(&image.contents, DType::U8, |level| 255.0 - level);
            Ok(PilImage { contents, ..repainted(image) })
        }
        (Mode::L | Mode::Rgb, _) | (Mode::Bilevel, Lookup::Invert) => Ok(repainted(image)),
        (Mode::P, Lookup::Equalize) => Ok(repainted(&convert(image, Mode::Rgb)?)),
        (Mode::P, Lookup::Autocontrast) => {
            Err(raise("NotImplementedError", Cause::Channels, "mode P support coming soon"))
        }
        // Only the palette changes.
        (Mode::P, _) => Ok(PilImage { palette: None, file_class: None, ..image.clone() }),
        (mode, _) => {
            Err(raise("OSError", Cause::Channels, format!("not supported for mode {}", mode.name())))
        }
    }
}

/// Whether `Image.save` can write this mode in this format.
pub fn check_writable(mode: Mode, format: &str) -> Evaluated<()> {
    use Mode::{Bilevel, Cmyk, I16, I16B, L, La, P, Rgb, Rgba, Rgbx, YCbCr};
    let writable: &[Mode] = match format {
        "JPEG" => &[Bilevel, L, Rgb, Rgbx, Cmyk, YCbCr],
        "PNG" => &[Bilevel, L, La, P, Rgb, Rgba, I16, I16B],
        "BMP" => &[Bilevel, L, P, Rgb, Rgba],
        _ => return Ok(()),
    };
    if writable.contains(&mode) {
        return Ok(());
    }
    Err(raise("OSError", Cause::Channels, format!("cannot write mode {} as {format}", mode.name())))
}
