//! The methods of `Image.Image` that give an image.

use super::colour::{self, Enhancer, ink, inked, repainted, wrong_mode};
use super::geometry::{self, Rotation, edit};
use super::{Method, convert};
use crate::ops::imaging::{Amounts, Arguments, Canvas, Filter, Rect, Turn, map_levels, raise, round};
use crate::value::{Cause, Contents, DType, Evaluated, Marks, Mode, PilImage, Stop, Value};

pub const METHODS: &[(&str, &str, Method)] = &[
    ("convert", "image, mode=None, matrix=None, dither=None, palette=0, colors=256", convert_mode),
    ("copy", "image", |image, _| Ok(Value::Pil(edit(image, |canvas| canvas)))),
    ("resize", "image, size, resample=None, box=None, reducing_gap=None", resize),
    ("thumbnail", "image, size, resample=3, reducing_gap=2.0", thumbnail),
    ("reduce", "image, factor", reduce),
    ("crop", "image, box=None", crop),
    ("rotate", "image, angle, resample=0, expand=False, center=None, translate=None, fillcolor=None", rotate),
    ("transpose", "image, method", transpose),
    ("transform", "image, size, method, data=None, resample=0, fill=1, fillcolor=None", transform),
    ("point", "image, lut, mode=None", point),
    ("quantize", "image, colors=256, method=None, kmeans=0, palette=None, dither=3", quantize),
    ("putpalette", "image", put_palette),
    ("filtered", "image, family", filter),
    ("enhance", "image, factor, enhancer", enhance),
    ("drawable", "image", |_, _| Ok(Value::None)),
    ("draw", "image, colours", draw),
    ("repaint", "image", |image, _| Ok(Value::Pil(repainted(image)))),
    ("reopened", "image, format", |image, arguments| {
        colour::reopened(image, &arguments.get::<String>("format")?).map(Value::Pil)
    }),
];

fn convert_mode(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let mode = match arguments.get::<Option<String>>("mode")?.as_deref() {
        None if image.mode == Mode::P => {
            if image.has_transparency_key {
                Mode::Rgba
            } else {
                Mode::Rgb
            }
        }
        None => image.mode,
        Some(name @ ("La" | "RGBa" | "I;16L" | "I;16N")) => {
            return Err(Stop::Unknown(format!("the mode {name}")));
        }
        Some(name) => match Mode::from_name(name) {
            Some(mode) => mode,
            None if matches!(image.mode, Mode::P | Mode::Pa) && name.chars().all(char::is_alphanumeric) => {
                Mode::Rgb
            }
            None => return Err(raise("ValueError", Cause::BadArgument, "image has wrong mode")),
        },
    };
    if mode == Mode::P && arguments.get::<bool>("palette")? {
        return quantize(image, arguments);
    }
    let converted = convert(image, mode)?;
    let is_plain =
        !arguments.has("matrix") && !arguments.has("dither") && !arguments.get::<bool>("palette")?;
    Ok(Value::Pil(if is_plain { converted } else { repainted(&converted) }))
}

/// A width and a height, which must be whole numbers.
pub fn size(arguments: &Arguments) -> Evaluated<[i64; 2]> {
    let refuse = |message: String| Err(raise("TypeError", Cause::BadArgument, message));
    match arguments.value("size") {
        Value::Int(_) => refuse("'int' object is not iterable".into()),
        Value::Tuple(sides) | Value::List(sides) if sides.len() != 2 => {
            refuse(format!("argument 1 must be sequence of length 2, not {}", sides.len()))
        }
        Value::Tuple(sides) | Value::List(sides)
            if sides.iter().any(|side| matches!(side, Value::Float(_))) =>
        {
            refuse("'float' object cannot be interpreted as an integer".into())
        }
        _ => Ok(arguments.get("size")?),
    }
}

pub fn resampling(arguments: &Arguments, name: &'static str) -> Evaluated<Filter> {
    let code = arguments.get::<Option<i64>>(name)?.unwrap_or(3);
    Filter::from_pillow(code).ok_or_else(|| Stop::Unknown(format!("the resampling filter {code}")))
}

fn resize(image: &PilImage, arguments: &Arguments) -> Evaluated {
    // A text may stand for a member of torchvision's enum, which prints otherwise.
    let stray = match arguments.value("resample") {
        Value::Int(code) => Filter::from_pillow(*code).is_none().then(|| code.to_string()),
        other => matches!(other, Value::Str(_)).then(|| "…".to_owned()),
    };
    if let Some(stray) = stray {
        return Err(raise(
            "ValueError",
            Cause::BadArgument,
            format!("Unknown resampling filter ({stray}). Use …"),
        ));
    }
    let [width, height] = size(arguments)?;
    let source = match arguments.get::<Option<[f64; 4]>>("box")? {
        Some([left, top, ..]) if left < 0.0 || top < 0.0 => {
            return Err(raise("ValueError", Cause::BadArgument, "box offset can't be negative"));
        }
        Some([.., right, bottom]) if right > image.width.into() || bottom > image.height.into() => {
            return Err(raise("ValueError", Cause::TooSmall, "box can't exceed original image size"));
        }
        Some(corners) => geometry::crop(image, rect(corners))?,
        None => image.clone(),
    };
    geometry::resize(&source, width, height, resampling(arguments, "resample")?).map(Value::Pil)
}

fn thumbnail(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let [mut width, mut height] = arguments.get::<[f64; 2]>("size")?.map(f64::floor);
    let aspect = f64::from(image.width) / f64::from(image.height);
    let nearest = |ideal: f64, error: &dyn Fn(f64) -> f64| {
        (if error(ideal.ceil()) < error(ideal.floor()) { ideal.ceil() } else { ideal.floor() }).max(1.0)
    };
    if width >= image.width.into() && height >= image.height.into() {
        return Ok(Value::Pil(image.clone()));
    } else if width / height >= aspect {
        width = nearest(height * aspect, &|width| (aspect - width / height).abs());
    } else {
        height = nearest(width / aspect, &|height| {
            if height == 0.0 { 0.0 } else { (aspect - width / height).abs() }
        });
    }
    let resized = geometry::resize(image, width as i64, height as i64, resampling(arguments, "resample")?)?;
    Ok(Value::Pil(PilImage { file_class: image.file_class.clone(), ..resized }))
}

fn reduce(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let (across, down) = match *arguments.get::<Vec<i64>>("factor")? {
        [factor @ (1..)] => (factor, factor),
        [across @ (1..), down @ (1..)] => (across, down),
        _ => return Err(Stop::Unknown("this factor of Image.reduce".into())),
    };
    if (across, down) != (1, 1) && matches!(image.mode, Mode::Bilevel | Mode::P | Mode::I16 | Mode::I16B) {
        return Err(wrong_mode());
    }
    let side = |length: u32, factor: i64| i64::from(length.div_ceil(factor as u32));
    geometry::resize(image, side(image.width, across), side(image.height, down), Filter::Box).map(Value::Pil)
}

fn rect(corners: [f64; 4]) -> Rect {
    let [left, top, right, bottom] = corners.map(|corner| round(corner.clamp(-1e9, 1e9)));
    Rect { top, left, height: bottom - top, width: right - left }
}

fn crop(image: &PilImage, arguments: &Arguments) -> Evaluated {
    if matches!(arguments.value("box"), Value::Array(corners) if !corners.is_tensor()) {
        let message =
            "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()";
        return Err(raise("ValueError", Cause::BadArgument, message));
    }
    let whole = [0.0, 0.0, image.width.into(), image.height.into()];
    geometry::crop(image, rect(arguments.get::<Option<_>>("box")?.unwrap_or(whole))).map(Value::Pil)
}

/// An angle that is not known stands as some angle, unless the size depends on it.
pub fn rotation(arguments: &Arguments) -> Evaluated<Rotation> {
    let expand = arguments.get("expand")?;
    let degrees = if expand { arguments.get("angle")? } else { arguments.get::<Amounts>("angle")?.0[0] };
    Ok(Rotation {
        degrees: if degrees.is_nan() { 1.0 } else { degrees },
        expand,
        centre: arguments.get("center")?,
    })
}

fn rotate(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let rotation = rotation(arguments)?;
    let is_filled = arguments.has("translate") || rotation.shortcut(Canvas::of_pil(image)).is_none();
    let fill = if is_filled { ink(image.mode, arguments.value("fillcolor"))? } else { vec![0.0] };
    let rotated = geometry::rotate(image, rotation, resampling(arguments, "resample")?, &fill)?;
    Ok(inked(rotated, if arguments.has("translate") { &[] } else { &fill }))
}

fn transpose(image: &PilImage, arguments: &Arguments) -> Evaluated {
    use Turn::{Half, LeftRight, Quarter, ThreeQuarters, TopBottom, Transpose, Transverse};
    if let Value::Tuple(_) | Value::List(_) = arguments.value("method") {
        let message =
            format!("'{}' object cannot be interpreted as an integer", arguments.value("method").type_name());
        return Err(raise("TypeError", Cause::WrongType, message));
    }
    let turns = [LeftRight, TopBottom, Quarter, Half, ThreeQuarters, Transpose, Transverse];
    let turn = usize::try_from(arguments.get::<i64>("method")?).ok().and_then(|code| turns.get(code));
    let turn = turn.ok_or_else(|| raise("ValueError", Cause::BadArgument, "No such transpose operation"))?;
    Ok(Value::Pil(edit(image, |canvas| canvas.turn(*turn))))
}

fn transform(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let ([width, height], fill) = (size(arguments)?, ink(image.mode, arguments.value("fillcolor"))?);
    geometry::check_size(width, height)?;
    const MESH: i64 = 4;
    let is_sound = match (arguments.get("method")?, arguments.value("data")) {
        (MESH, Value::List(_) | Value::Tuple(_)) | (0..MESH, Value::Number(_)) => true,
        (method, _) => {
            matches!((method, arguments.get::<Amounts>("data")?.0.len()), (0, 6..) | (1, 4) | (2 | 3, 8..))
        }
    };
    if !is_sound {
        return Err(Stop::Unknown("Image.transform with this method and data".into()));
    }
    Ok(inked(geometry::warp(image, (height, width), None, resampling(arguments, "resample")?, &fill)?, &fill))
}

/// The stand-in has turned a function into its table, for the modes that Pillow does so for.
fn point(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let (Amounts(table), mode) =
        (arguments.get("lut")?, arguments.get::<Option<Mode>>("mode")?.unwrap_or(image.mode));
    if !matches!(image.mode.dtype(), DType::U8 | DType::Bool) {
        return Err(Stop::Unknown(format!("Image.point with a table, in mode {}", image.mode.name())));
    }
    if table.len() != 256 * usize::from(mode.bands()) {
        return Err(raise("ValueError", Cause::Channels, "wrong number of lut entries"));
    }
    let is_shared = table.chunks(256).all(|band| band == &table[..256]);
    let contents = match mode.dtype() {
        DType::U8 | DType::Bool if is_shared => map_levels(&image.contents, DType::U8, |level| {
            table[level as usize % 256].round_ties_even().clamp(0.0, 255.0)
        }),
        _ => Contents::Opaque,
    };
    Ok(Value::Pil(PilImage { mode, contents, ..repainted(image) }))
}

fn quantize(image: &PilImage, _: &Arguments) -> Evaluated {
    match image.mode {
        Mode::L | Mode::P | Mode::Rgb | Mode::Rgba => {
            Ok(Value::Pil(PilImage { mode: Mode::P, ..repainted(image) }))
        }
        _ => Err(wrong_mode()),
    }
}

fn put_palette(image: &PilImage, _: &Arguments) -> Evaluated {
    let mode = match image.mode {
        Mode::L | Mode::P => Mode::P,
        Mode::La | Mode::Pa => Mode::Pa,
        _ => return Err(raise("ValueError", Cause::Channels, "illegal image mode")),
    };
    Ok(Value::Pil(PilImage { mode, palette: None, ..image.clone() }))
}

fn filter(image: &PilImage, arguments: &Arguments) -> Evaluated {
    use Mode::{Cmyk, F, I, I16, I16B, L, La, P, Rgb, Rgba, Rgbx};
    let family: String = arguments.get("family")?;
    match (family.as_str(), image.mode) {
        ("kernel" | "rank", P) => Err(raise("ValueError", Cause::Channels, "cannot filter palette images")),
        ("kernel", F) | ("rank", I16 | I16B) | ("mode", I | F | I16 | I16B) => Err(wrong_mode()),
        ("rank" | "mode", _) => {
            Ok(Value::Pil(PilImage { contents: image.contents.inexact(), ..repainted(image) }))
        }
        ("kernel", _) | (_, L | La | Rgb | Rgba | Rgbx | Cmyk) => {
            Ok(Value::Pil(edit(image, |canvas| canvas.repainted().marked(Marks::INTERPOLATED))))
        }
        _ => Err(wrong_mode()),
    }
}

fn enhance(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let enhancer = match arguments.get::<String>("enhancer")?.as_str() {
        "Brightness" => Enhancer::Brightness,
        "Color" => Enhancer::Colour,
        "Contrast" => Enhancer::Contrast,
        "Sharpness" => Enhancer::Sharpness,
        other => return Err(Stop::Unknown(format!("ImageEnhance.{other}"))),
    };
    colour::enhance(image, enhancer).map(Value::Pil)
}

/// Anything of `ImageDraw`'s, or a pixel put, in these colours.
fn draw(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let Value::List(colours) = arguments.value("colours") else { return Ok(Value::Pil(repainted(image))) };
    let inks = colours.iter().map(|colour| ink(image.mode, colour)).collect::<Evaluated<Vec<_>>>()?;
    let values = if inks.iter().any(Vec::is_empty) { Vec::new() } else { inks.concat() };
    Ok(inked(edit(image, |canvas| canvas.drawn_on(&values)), &values))
}
