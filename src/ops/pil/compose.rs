//! Making images, taking their bands apart and putting several together.

use super::colour::{check_blendable, ink, inked, repainted, wrong_mode};
use super::geometry::{check_size, edit};
use super::{Function, Method, convert, from_array, image};
use crate::ops::imaging::{Arguments, no_attribute, raise};
use crate::value::{Cause, Contents, Data, Evaluated, Marks, Mode, PilImage, Stop, Value};

pub const FUNCTIONS: &[(&str, &str, Function)] = &[
    ("new", "mode, size, color=0", new),
    ("fromarray", "obj, mode=None", fromarray),
    ("merge", "mode, bands", merge),
];

pub const METHODS: &[(&str, &str, Method)] = &[
    ("split", "image", |image, _| {
        Ok(Value::Tuple((0..image.mode.bands()).map(|index| band(image, index)).collect()))
    }),
    ("getbands", "image", |image, _| {
        Ok(Value::Tuple(band_names(image.mode).into_iter().map(Value::Str).collect()))
    }),
    ("getchannel", "image, channel", get_channel),
    ("putalpha", "image, alpha", put_alpha),
    ("paste", "image, im, box=None, mask=None", paste),
    ("blend", "image, im2, alpha", blend),
    ("alpha_composite", "image, im2", alpha_composite),
    ("ImageChops.add ImageChops.subtract", "image, im2, scale=1, offset=0", combine),
    (
        "ImageChops.add_modulo ImageChops.subtract_modulo ImageChops.difference ImageChops.multiply ImageChops.screen \
         ImageChops.darker ImageChops.lighter",
        "image, im2",
        combine,
    ),
    ("ImageChops.invert", "image", |image, _| Ok(Value::Pil(repainted(image)))),
    ("ImageChops.offset", "image, xoffset, yoffset=None", |image, _| {
        Ok(Value::Pil(edit(image, |canvas| canvas.drawn_on(&[]))))
    }),
];

fn refuse(message: impl Into<String>) -> Stop {
    raise("ValueError", Cause::Channels, message)
}

fn mismatch() -> Stop {
    raise("ValueError", Cause::Ragged, "images do not match")
}

fn new(arguments: &Arguments) -> Evaluated {
    let (mode, [width, height]) = (arguments.get("mode")?, arguments.get("size")?);
    check_size(width, height)?;
    let colour = ink(mode, arguments.value("color"))?;
    let contents = Contents::levels(colour.iter().copied(), true);
    Ok(inked(PilImage { contents, ..PilImage::new(mode, width as u32, height as u32) }, &colour))
}

fn fromarray(arguments: &Arguments) -> Evaluated {
    match arguments.value("obj") {
        Value::Array(array) if !array.is_tensor() => {
            from_array(array, arguments.get("mode")?).map(Value::Pil)
        }
        Value::Pil(image) => Ok(Value::Pil(edit(image, |canvas| canvas))),
        other => Err(no_attribute(other, "__array_interface__")),
    }
}

fn merge(arguments: &Arguments) -> Evaluated {
    let mode: Mode = arguments.get("mode")?;
    fn as_image(band: &Value) -> Option<&PilImage> {
        if let Value::Pil(image) = band { Some(image) } else { None }
    }
    let bands: Option<Vec<&PilImage>> = arguments.value("bands").leaves().into_iter().map(as_image).collect();
    let bands = bands.ok_or_else(|| Stop::Unknown("Image.merge of anything but images".into()))?;
    if bands.len() != usize::from(mode.bands()) {
        return Err(refuse("wrong number of bands"));
    }
    if bands[0].mode.bands() > 1 || bands[0].mode.dtype().bits() > 8 {
        return Err(wrong_mode());
    }
    for band in &bands[1..] {
        if band.mode != Mode::L {
            return Err(refuse("mode mismatch"));
        }
        if (band.width, band.height) != (bands[0].width, bands[0].height) {
            return Err(raise("ValueError", Cause::Ragged, "size mismatch"));
        }
    }
    Ok(Value::Pil(PilImage { mode, ..repainted(bands[0]) }))
}

fn band_names(mode: Mode) -> Vec<String> {
    match mode {
        Mode::YCbCr => ["Y", "Cb", "Cr"].map(String::from).into(),
        Mode::I16 | Mode::I16B => vec!["I".into()],
        _ => mode.name().chars().map(String::from).collect(),
    }
}

fn band(image: &PilImage, index: u8) -> Value {
    let (copy, count) = (edit(image, |canvas| canvas), usize::from(image.mode.bands()));
    let contents = match &image.contents {
        _ if count == 1 => return Value::Pil(copy),
        Contents::Data(data) => Contents::Data(Data::Bytes(
            data.iter().skip(index.into()).step_by(count).map(|level| level as u8).collect(),
        )),
        other => other.inexact(),
    };
    Value::Pil(PilImage { mode: Mode::L, contents, marks: image.marks - Marks::TRANSPARENT, ..copy })
}

fn get_channel(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let index = match arguments.value("channel") {
        Value::Str(name) => band_names(image.mode)
            .iter()
            .position(|band| band == name)
            .ok_or_else(|| refuse(format!("The image has no channel \"{name}\"")))?
            as i64,
        _ => arguments.get("channel")?,
    };
    if image.mode.dtype().bits() > 8 {
        return Err(wrong_mode());
    }
    let index = u8::try_from(index).ok().filter(|&index| index < image.mode.bands());
    Ok(band(image, index.ok_or_else(|| refuse("band index out of range"))?))
}

fn put_alpha(image: &PilImage, arguments: &Arguments) -> Evaluated {
    match arguments.value("alpha") {
        Value::Pil(alpha) if !matches!(alpha.mode, Mode::Bilevel | Mode::L) => {
            return Err(refuse("illegal image mode"));
        }
        Value::Pil(alpha) if (alpha.width, alpha.height) != (image.width, image.height) => {
            return Err(mismatch());
        }
        _ => {}
    }
    let mode = match image.mode {
        Mode::Bilevel | Mode::L | Mode::La => Mode::La,
        Mode::P | Mode::Pa => Mode::Pa,
        Mode::Rgb | Mode::Rgba | Mode::Rgbx | Mode::Cmyk => Mode::Rgba,
        mode => {
            let target = if mode.bands() == 1 { "LA" } else { "RGBA" };
            return Err(refuse(format!("conversion from {} to {target} not supported", mode.name())));
        }
    };
    Ok(Value::Pil(PilImage { mode, ..repainted(image) }))
}

fn paste(target: &PilImage, arguments: &Arguments) -> Evaluated {
    let is_mask_second = matches!(arguments.value("box"), Value::Pil(_));
    let mask = match arguments.value(if is_mask_second { "box" } else { "mask" }) {
        Value::Pil(mask) => Some(mask),
        _ => None,
    };
    let source = match arguments.value("im") {
        Value::Pil(source) => Some(source),
        Value::Array(_) => None,
        _ if mask.is_none()
            && arguments
                .get::<Option<Vec<i64>>>("box")
                .is_ok_and(|corners| corners.is_none_or(|corners| corners.len() == 2)) =>
        {
            None
        }
        colour if mask.is_some() => return paste_colour(target, &ink(target.mode, colour)?),
        colour => {
            arguments.get::<[i64; 4]>("box")?;
            return paste_colour(target, &ink(target.mode, colour)?);
        }
    };
    let source = source.ok_or_else(|| refuse("cannot determine region size; use 4-item box"))?;
    let corners = if is_mask_second { None } else { arguments.get::<Option<Vec<i64>>>("box")? };
    let converted = convert(source, target.mode)?;
    if mask.is_some_and(|mask| !matches!(mask.mode, Mode::Bilevel | Mode::L | Mode::La | Mode::Rgba)) {
        let fits = mask.is_some_and(|mask| (mask.width, mask.height) == (source.width, source.height));
        return Err(if fits { refuse("bad transparency mask") } else { mismatch() });
    }
    let size = (i64::from(source.width), i64::from(source.height));
    if matches!(corners.as_deref(), Some(&[left, top, right, bottom]) if (right - left, bottom - top) != size)
        || mask.is_some_and(|mask| (mask.width, mask.height) != (source.width, source.height))
    {
        return Err(mismatch());
    }
    // Pasting through a mask is how transparency is flattened properly.
    let marks = if mask.is_some() {
        source.marks - Marks::TRANSPARENT - Marks::PALETTE_INDICES
    } else {
        converted.marks
    };
    let is_copied = mask.is_none_or(|mask| mask.mode == Mode::Bilevel);
    let levels =
        converted.contents.distinct().filter(|_| is_copied).map(|levels| levels.0).unwrap_or_default();
    Ok(inked(edit(target, |canvas| canvas.drawn_on(&levels).marked(marks)), &levels))
}

fn paste_colour(target: &PilImage, colour: &[f64]) -> Evaluated {
    Ok(inked(edit(target, |canvas| canvas.drawn_on(colour)), colour))
}

fn blend(first: &PilImage, arguments: &Arguments) -> Evaluated {
    let second = image(arguments, "im2")?;
    check_blendable(first)?;
    if (first.mode.bands(), first.width, first.height) != (second.mode.bands(), second.width, second.height) {
        return Err(mismatch());
    }
    Ok(Value::Pil(edit(first, |canvas| canvas.repainted().marked(second.marks))))
}

/// The arithmetic of `ImageChops`, which covers as much as both images do.
fn combine(first: &PilImage, arguments: &Arguments) -> Evaluated {
    let second = image(arguments, "im2")?;
    if first.mode.dtype().bits() > 8 {
        return Err(wrong_mode());
    }
    if first.mode.bands() != second.mode.bands() {
        return Err(mismatch());
    }
    let (width, height) = (first.width.min(second.width), first.height.min(second.height));
    Ok(Value::Pil(PilImage {
        width,
        height,
        ..edit(first, |canvas| canvas.repainted().marked(second.marks))
    }))
}

fn alpha_composite(below: &PilImage, arguments: &Arguments) -> Evaluated {
    let above = image(arguments, "im2")?;
    if !matches!(below.mode, Mode::Rgba | Mode::La) {
        return Err(wrong_mode());
    }
    if (below.mode, below.width, below.height) != (above.mode, above.width, above.height) {
        return Err(mismatch());
    }
    Ok(Value::Pil(edit(below, |canvas| canvas.repainted().marked(above.marks - Marks::TRANSPARENT))))
}
