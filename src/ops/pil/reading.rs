//! The methods that read an image's numbers.

use super::Method;
use crate::ops::imaging::{Arguments, raise};
use crate::value::{Cause, Contents, DType, Data, Evaluated, Marks, Mode, PilImage, Stop, Value};
use std::collections::BTreeMap;

pub const METHODS: &[(&str, &str, Method)] = &[
    ("getpixel", "image, xy", get_pixel),
    ("getdata", "image", |image, _| {
        let data = data(image)?;
        Ok(Value::List((0..pixel_count(image)).map(|index| pixel(image, data, index)).collect()))
    }),
    ("frames", "image", frames),
    ("getextrema", "image", extrema),
    ("getbbox", "image", bounding_box),
    ("getcolors", "image, maxcolors=256", colours),
    ("histogram", "image", histogram),
];

fn frames(image: &PilImage, _: &Arguments) -> Evaluated {
    if image.marks.contains(Marks::FRAMES_DROPPED) {
        return Err(Stop::Unknown("the number of frames of an animation".into()));
    }
    Ok(Value::Int(1))
}

fn data(image: &PilImage) -> Evaluated<&Data> {
    if let Contents::Data(data) = &image.contents { Ok(data) } else { Err(Stop::NeedsContents) }
}

fn pixel_count(image: &PilImage) -> usize {
    image.width as usize * image.height as usize
}

fn number(image: &PilImage, level: f64) -> Value {
    if image.mode == Mode::F { Value::Float(level.into()) } else { Value::Int(level as i64) }
}

/// One value for one band, and a tuple for several.
fn per_band(image: &PilImage, value: impl Fn(usize) -> Value) -> Value {
    match usize::from(image.mode.bands()) {
        1 => value(0),
        bands => Value::Tuple((0..bands).map(value).collect()),
    }
}

fn pixel(image: &PilImage, data: &Data, index: usize) -> Value {
    per_band(image, |band| number(image, data.get(index * usize::from(image.mode.bands()) + band)))
}

fn get_pixel(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let [x, y] = arguments.get::<[f64; 2]>("xy")?;
    let within = |at: f64, length: u32| {
        let (at, length) = (at as i64, i64::from(length));
        (-length..length).contains(&at).then(|| at.rem_euclid(length) as usize)
    };
    let Some((x, y)) = within(x, image.width).zip(within(y, image.height)) else {
        return Err(raise("IndexError", Cause::TooSmall, "image index out of range"));
    };
    Ok(pixel(image, data(image)?, y * image.width as usize + x))
}

fn extrema(image: &PilImage, _: &Arguments) -> Evaluated {
    let ends = |levels: &mut dyn Iterator<Item = f64>| {
        let (low, high) =
            levels.fold((f64::MAX, f64::MIN), |(low, high), level| (low.min(level), high.max(level)));
        Value::Tuple(vec![number(image, low), number(image, high)])
    };
    if let (1, Some((levels, true))) = (image.mode.bands(), image.contents.distinct()) {
        return Ok(ends(&mut levels.into_iter()));
    }
    let data = data(image)?;
    Ok(per_band(image, |band| ends(&mut data.iter().skip(band).step_by(image.mode.bands().into()))))
}

/// Of the pixels that are not zero or, with alpha, not transparent.
fn bounding_box(image: &PilImage, _: &Arguments) -> Evaluated {
    let (data, bands, width) = (data(image)?, usize::from(image.mode.bands()), image.width as usize);
    let first_band = if matches!(image.mode, Mode::Rgba | Mode::La | Mode::Pa) { bands - 1 } else { 0 };
    let is_set = |index: &usize| (first_band..bands).any(|band| data.get(index * bands + band) != 0.0);
    let boxes = (0..pixel_count(image)).filter(is_set).map(|index| (index % width, index / width));
    let boxes = boxes.map(|(x, y)| [x, y, x + 1, y + 1]);
    let union = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    Ok(union
        .map_or(Value::None, |corners| Value::Tuple(corners.map(|corner| Value::Int(corner as i64)).into())))
}

fn colours(image: &PilImage, arguments: &Arguments) -> Evaluated {
    let (data, most, bands) =
        (data(image)?, arguments.get::<i64>("maxcolors")?, usize::from(image.mode.bands()));
    let mut counts: BTreeMap<Vec<u64>, (i64, usize)> = BTreeMap::new();
    for index in 0..pixel_count(image) {
        let key = (0..bands).map(|band| data.get(index * bands + band).to_bits()).collect();
        counts.entry(key).or_insert((0, index)).0 += 1;
        if counts.len() as i64 > most {
            return Ok(Value::None);
        }
    }
    let entry = |(count, index)| Value::Tuple(vec![Value::Int(count), pixel(image, data, index)]);
    Ok(Value::List(counts.into_values().map(entry).collect()))
}

fn histogram(image: &PilImage, _: &Arguments) -> Evaluated {
    if !matches!(image.mode.dtype(), DType::U8 | DType::Bool) {
        return Err(Stop::Unknown(format!("the histogram of mode {}", image.mode.name())));
    }
    let bands = usize::from(image.mode.bands());
    let mut counts = vec![0; 256 * bands];
    for (index, level) in data(image)?.iter().enumerate() {
        counts[index % bands * 256 + usize::from(level as u8)] += 1;
    }
    Ok(Value::List(counts.into_iter().map(Value::Int).collect()))
}
