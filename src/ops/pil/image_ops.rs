//! The functions of `ImageOps`.

use super::colour::{Lookup, ink, inked, look_up, repainted};
use super::geometry::{self, edit};
use super::methods::{resampling, size};
use super::{Method, convert, exif_transpose};
use crate::ops::imaging::{Arguments, Invalid, Padding, Rect, Turn, raise, round};
use crate::value::{Cause, Evaluated, Mode, PilImage, Stop, Value};

pub const METHODS: &[(&str, &str, Method)] = &[
    ("ImageOps.exif_transpose", "image", |image, _| Ok(Value::Pil(exif_transpose(image)))),
    ("ImageOps.flip", "image", |image, _| Ok(Value::Pil(edit(image, |canvas| canvas.turn(Turn::TopBottom))))),
    ("ImageOps.mirror", "image", |image, _| {
        Ok(Value::Pil(edit(image, |canvas| canvas.turn(Turn::LeftRight))))
    }),
    ("ImageOps.grayscale", "image", |image, _| convert(image, Mode::L).map(Value::Pil)),
    ("ImageOps.invert", "image", |image, _| look_up(image, Lookup::Invert).map(Value::Pil)),
    ("ImageOps.equalize", "image, mask=None", |image, _| look_up(image, Lookup::Equalize).map(Value::Pil)),
    ("ImageOps.autocontrast", "image, cutoff=0, ignore=None, mask=None, preserve_tone=False", |image, _| {
        look_up(image, Lookup::Autocontrast).map(Value::Pil)
    }),
    ("ImageOps.posterize", "image, bits", |image, _| look_up(image, Lookup::Posterize).map(Value::Pil)),
    ("ImageOps.solarize", "image, threshold=128", |image, _| {
        look_up(image, Lookup::Solarize { threshold: 128.0 }).map(Value::Pil)
    }),
    (
        "ImageOps.colorize",
        "image, black, white, mid=None, blackpoint=0, whitepoint=255, midpoint=127",
        colorize,
    ),
    ("ImageOps.expand", "image, border=0, fill=0", expand),
    ("ImageOps.crop", "image, border=0", crop),
    ("ImageOps.scale", "image, factor, resample=3", scale),
    ("ImageOps.contain", "image, size, method=3", |image, arguments| {
        fitted(image, arguments, f64::min).map(Value::Pil)
    }),
    ("ImageOps.cover", "image, size, method=3", |image, arguments| {
        fitted(image, arguments, f64::max).map(Value::Pil)
    }),
    ("ImageOps.pad", "image, size, method=3, color=None, centering=(0.5,0.5)", pad),
    ("ImageOps.fit", "image, size, method=3, bleed=0.0, centering=(0.5,0.5)", fit),
];

fn colorize(image: &PilImage, _: &Arguments) -> Evaluated {
    if image.mode != Mode::L {
        return Err(Stop::Unknown(format!("ImageOps.colorize in mode {}", image.mode.name())));
    }
    Ok(Value::Pil(PilImage { mode: Mode::Rgb, ..repainted(image) }))
}

fn border(arguments: &Arguments) -> Result<Padding, Invalid> {
    let message = "border must be an integer, or a tuple of two or four elements";
    Padding::from_amounts(&arguments.get::<Vec<i64>>("border")?).ok_or(Invalid::raises(
        "border",
        "ValueError",
        message,
    ))
}

fn expand(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let fill = ink(image.mode, arguments.value("fill"))?;
    Ok(inked(geometry::expand(image, border(arguments)?, &fill)?, &fill))
}

fn crop(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let Padding { left, top, right, bottom } = border(arguments)?;
    let (height, width) = (i64::from(image.height) - top - bottom, i64::from(image.width) - left - right);
    geometry::crop(image, Rect { top, left, height, width }).map(Value::Pil)
}

fn scale(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let factor: f64 = arguments.get("factor")?;
    if factor <= 0.0 {
        return Err(raise("ValueError", Cause::BadArgument, "the factor must be greater than 0"));
    }
    let side = |length: u32| round((factor * f64::from(length)).min(u32::MAX.into()));
    geometry::resize(image, side(image.width), side(image.height), resampling(arguments, "resample")?)
        .map(Value::Pil)
}

/// Keeps the aspect ratio, at whichever of the two sides' scales `choose` picks.
fn fitted(image: &PilImage, arguments: &Arguments, choose: fn(f64, f64) -> f64) -> Evaluated<PilImage> {
    let [width, height] = size(arguments)?;
    let (old_width, old_height) = (f64::from(image.width), f64::from(image.height));
    let (across, down) = (width as f64 / old_width, height as f64 / old_height);
    let (width, height) = if choose(across, down) == across {
        (width, round(old_height / old_width * width as f64))
    } else {
        (round(old_width / old_height * height as f64), height)
    };
    if width == 0 || height == 0 {
        return Ok(PilImage::new(image.mode, width as u32, height as u32));
    }
    geometry::resize(image, width, height, resampling(arguments, "method")?)
}

fn pad(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let ([width, height], [x, y]) = (size(arguments)?, arguments.get::<[f64; 2]>("centering")?);
    let (inner, fill) = (fitted(image, arguments, f64::min)?, ink(image.mode, arguments.value("color"))?);
    let (across, down) = (width - i64::from(inner.width), height - i64::from(inner.height));
    let (left, top) = (round(across as f64 * x.clamp(0.0, 1.0)), round(down as f64 * y.clamp(0.0, 1.0)));
    Ok(inked(
        geometry::expand(&inner, Padding { left, top, right: across - left, bottom: down - top }, &fill)?,
        &fill,
    ))
}

fn fit(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let ([width, height], [x, y]) = (size(arguments)?, arguments.get::<[f64; 2]>("centering")?);
    let (old_width, old_height) = (f64::from(image.width), f64::from(image.height));
    let scale = (old_width / width as f64).min(old_height / height as f64);
    let (columns, rows) = (width as f64 * scale, height as f64 * scale);
    let (left, top) =
        (round((old_width - columns) * x.clamp(0.0, 1.0)), round((old_height - rows) * y.clamp(0.0, 1.0)));
    let kept =
        geometry::crop(image, Rect { top, left, height: round(rows).max(1), width: round(columns).max(1) })?;
    geometry::resize(&kept, width, height, resampling(arguments, "method")?).map(Value::Pil)
}
