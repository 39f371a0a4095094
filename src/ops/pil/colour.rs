//! Pillow's operations that change colours, and the modes that each refuses.

use super::convert;
use super::geometry::edit;
use crate::ops::imaging::{Amounts, Canvas, FromValue, holds, map_levels, raise};
use crate::value::{Cause, DType, Evaluated, Mode, PilImage, Stop, Value};

pub fn repainted(image: &PilImage) -> PilImage {
    edit(image, Canvas::repainted)
}

pub fn wrong_mode() -> Stop {
    raise("ValueError", Cause::Channels, "image has wrong mode")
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
    Posterize,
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

/// The image as it is after saving and opening it.
pub fn reopened(image: &PilImage, format: &str) -> Evaluated<PilImage> {
    check_writable(image.mode, format)?;
    let mode = match (format, image.mode) {
        ("PNG", _) => return Ok(PilImage { orientation: 1, file_class: None, ..image.clone() }),
        ("JPEG", Mode::Bilevel) => Mode::L,
        ("JPEG", Mode::Rgbx | Mode::YCbCr) => Mode::Rgb,
        (_, mode) => mode,
    };
    Ok(PilImage { mode, orientation: 1, ..repainted(image) })
}

fn check_writable(mode: Mode, format: &str) -> Evaluated<()> {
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

fn check_name(colour: &str) -> Evaluated<()> {
    let name = colour.to_lowercase();
    let is_hexadecimal = |digits: &str| {
        [3, 4, 6, 8].contains(&digits.len()) && digits.chars().all(|digit| digit.is_ascii_hexdigit())
    };
    if include_str!("colour_names.txt").lines().any(|known| known == name)
        || name.strip_prefix('#').is_some_and(is_hexadecimal)
        || name.ends_with(')') && ["rgb", "hsl", "hsv", "hsb"].iter().any(|space| name.starts_with(space))
    {
        return Ok(());
    }
    Err(raise("ValueError", Cause::BadArgument, format!("unknown color specifier: '{name}'")))
}

/// The bands of a colour argument, or none for a colour given by name.
pub fn ink(mode: Mode, colour: &Value) -> Evaluated<Vec<f64>> {
    let refuse = |message: &str| Err(raise("TypeError", Cause::Channels, message));
    let bands = match colour {
        Value::None => return Ok(vec![0.0]),
        Value::Str(name) if name == "black" && mode.bands() % 2 == 1 => return Ok(vec![0.0]),
        Value::Str(name) if name == "white" && mode != Mode::Cmyk => return Ok(vec![255.0]),
        Value::Str(name) => return check_name(name).map(|()| Vec::new()),
        Value::List(_) => return Err(Stop::Unknown("a colour that is a list".into())),
        Value::Tuple(bands)
            if mode != Mode::F
                && bands.iter().any(|band| matches!(band, Value::Float(_) | Value::Tuple(_))) =>
        {
            return Err(Stop::Unknown("a colour whose bands are not whole numbers".into()));
        }
        Value::Float(_) if mode != Mode::F && mode.bands() == 1 => {
            return refuse("color must be int or single-element tuple");
        }
        Value::Float(_) if mode != Mode::F => return refuse("color must be int or tuple"),
        _ => Amounts::from_value(colour).ok_or_else(|| Stop::Unknown("this colour".into()))?.0,
    };
    match (mode.bands(), bands.as_slice()) {
        (1, [_]) => Ok(bands),
        (1, [_, _, _] | [_, _, _, _]) if mode == Mode::P => match holds(DType::U8, &bands) {
            true => Ok(Vec::new()),
            false => Err(Stop::Unknown("a palette's colour that is not bytes".into())),
        },
        (1, _) if mode == Mode::F => refuse("must be real number, not tuple"),
        (1, _) => refuse("color must be int or single-element tuple"),
        // One number packs the bands, a byte each.
        (count, &[packed]) => {
            Ok((0..count).map(|band| ((packed as i64 >> (8 * band)) & 255) as f64).collect())
        }
        (2, [_, _]) => Ok(bands),
        (2, _) => refuse("color must be int, or tuple of one or two elements"),
        (count, [_, _, _] | [_, _, _, _]) => {
            Ok(bands.into_iter().chain([255.0]).take(count.into()).collect())
        }
        _ => refuse("color must be int, or tuple of one, three or four elements"),
    }
}

/// The image without its contents if new pixels were of a colour that we do not know.
pub fn inked(image: PilImage, ink: &[f64]) -> Value {
    let is_known = !ink.is_empty() && !ink.iter().any(|band| band.is_nan());
    Value::Pil(if is_known { image } else { repainted(&image) })
}
