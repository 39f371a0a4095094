//! An image, array or tensor as pixels to look at.

use crate::pixels::Raster;
use crate::value::{Array, Contents, DType, Data, Mode, PilImage, Value};

/// Gray, gray and alpha, RGB or RGBA.
pub struct Drawing {
    pub raster: Raster,
    /// How the drawing departs from the numbers.
    pub caveat: Option<String>,
}

/// `None` when the contents are not known, or the shape is not a picture's.
pub fn draw(value: &Value) -> Option<Drawing> {
    match value {
        Value::Pil(image) => draw_image(image),
        Value::Array(array) => draw_array(array),
        Value::Tuple(items) | Value::List(items) => {
            let caveat = Some(format!("The first of {} is shown.", items.len()));
            Some(Drawing { caveat, ..draw(items.first()?)? })
        }
        _ => None,
    }
}

fn draw_image(image: &PilImage) -> Option<Drawing> {
    let Contents::Data(data) = &image.contents else { return None };
    let (width, height, channels) = (image.width, image.height, image.mode.bands());
    let is_wide = !matches!(image.mode.dtype(), DType::U8 | DType::Bool);
    let (data, caveat) = to_bytes(data, if is_wide { image.mode.dtype() } else { DType::U8 });
    let raster = Raster { width, height, channels, data };
    if raster.data.len() != raster.pixel_count() * usize::from(channels) {
        return None;
    }
    let raster = match image.mode {
        _ if is_wide => raster,
        Mode::L | Mode::La | Mode::Rgb | Mode::Rgba => raster,
        Mode::P | Mode::Pa => raster.convert(image.mode, Mode::Rgba, image.palette.as_deref())?,
        mode => raster.convert(mode, Mode::Rgb, None)?,
    };
    Some(Drawing { raster, caveat })
}

fn draw_array(array: &Array) -> Option<Drawing> {
    let Contents::Data(data) = &array.contents else { return None };
    let (stack, shape) = array.shape.split_at(array.shape.len().saturating_sub(3));
    let (height, width, channels, is_planar) = match *shape {
        [height, width] => (height, width, 1, false),
        [channels @ 1..=4, height, width] if array.is_tensor() => (height, width, channels, true),
        [height, width, channels @ 1..=4] => (height, width, channels, false),
        [channels @ 1..=4, height, width] => (height, width, channels, true),
        _ => return None,
    };
    let (bytes, stretched) = to_bytes(data, array.dtype);
    let (pixels, bands) = (usize::try_from(width * height).ok()?, channels as usize);
    let first = bytes.get(..pixels * bands)?;
    let interleaved = || (0..first.len()).map(|at| first[at % bands * pixels + at / bands]).collect();
    let data = if is_planar { interleaved() } else { first.to_vec() };
    let frames: u64 = stack.iter().product();
    let caveat = (frames > 1).then(|| format!("The first of {frames} is shown.")).or(stretched);
    Some(Drawing {
        raster: Raster { width: width as u32, height: height as u32, channels: channels as u8, data },
        caveat,
    })
}

/// Numbers outside their type's usual range are stretched from black to white, with a sentence that says so.
fn to_bytes(data: &Data, dtype: DType) -> (Vec<u8>, Option<String>) {
    if let (Data::Bytes(bytes), DType::U8) = (data, dtype) {
        return (bytes.to_vec(), None);
    }
    let finite = data.iter().filter(|number| number.is_finite());
    let (least, most) =
        finite.fold((f64::MAX, f64::MIN), |(least, most), number| (least.min(number), most.max(number)));
    let white = if dtype.is_float() || dtype == DType::Bool { 1.0 } else { 255.0 };
    let is_usual = least >= 0.0 && most <= white;
    let (black, white) = if is_usual { (0.0, white) } else { (least, most) };
    let bytes =
        data.iter().map(|number| ((number - black) / (white - black) * 255.0).round() as u8).collect();
    let short = |number: f64| (number * 100.0).round() / 100.0;
    (
        bytes,
        (!is_usual).then(|| {
            format!("Values from {} to {} are shown from black to white.", short(least), short(most))
        }),
    )
}
