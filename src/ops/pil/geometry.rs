//! Pillow's operations that move pixels.

use crate::ops::imaging::{Affine, Border, Canvas, Filter, Padding, Rect, Turn, raise};
use crate::pixels::Raster;
use crate::value::{Cause, Contents, Data, Evaluated, Marks, Mode, PilImage};

pub fn edit(image: &PilImage, change: impl FnOnce(Canvas) -> Canvas) -> PilImage {
    change(Canvas::of_pil(image)).into_pil(image)
}

/// Palette and bilevel images are never interpolated.
fn filter_for(image: &PilImage, filter: Filter) -> Filter {
    if filter.is_nearest() || matches!(image.mode, Mode::Bilevel | Mode::P) {
        Filter::Nearest
    } else {
        filter
    }
}

pub fn resize(image: &PilImage, width: i64, height: i64, filter: Filter) -> Evaluated<PilImage> {
    if (width < 1 || height < 1) && (width, height) != (image.width.into(), image.height.into()) {
        return Err(raise("ValueError", Cause::TooSmall, "height and width must be > 0"));
    }
    let filter = filter_for(image, filter);
    let mut resized = edit(image, |canvas| canvas.resize(height, width, filter));
    // Pillow weights colours by their alpha, and breaks ties between two nearest pixels in its own way.
    if let (Contents::Data(Data::Bytes(bytes)), Contents::Data(_)) = (&image.contents, &resized.contents)
        && (filter.is_nearest() || matches!(image.mode, Mode::La | Mode::Rgba))
    {
        let channels = image.mode.bands();
        let raster = Raster { width: image.width, height: image.height, channels, data: bytes.to_vec() };
        let exact = raster.resize_as(image.mode, resized.width, resized.height, filter.for_rasters());
        resized.contents = Contents::Data(Data::Bytes(exact.data.into()));
    }
    Ok(resized)
}

pub fn crop(image: &PilImage, rect: Rect) -> Evaluated<PilImage> {
    if rect.width < 0 {
        return Err(raise("ValueError", Cause::TooSmall, "Coordinate 'right' is less than 'left'"));
    }
    if rect.height < 0 {
        return Err(raise("ValueError", Cause::TooSmall, "Coordinate 'lower' is less than 'upper'"));
    }
    Ok(edit(image, |canvas| canvas.crop(rect)))
}

pub fn check_size(width: i64, height: i64) -> Evaluated<()> {
    if width < 0 || height < 0 {
        return Err(raise("ValueError", Cause::TooSmall, "Width and height must be >= 0"));
    }
    Ok(())
}

/// `ImageOps.expand`, which pastes into a new image and so loses `info`.
pub fn expand(image: &PilImage, padding: Padding, fill: &[f64]) -> Evaluated<PilImage> {
    let canvas = Canvas::of_pil(image).pad(padding, Border::Constant, fill);
    check_size(canvas.width, canvas.height)?;
    Ok(PilImage { orientation: 1, has_transparency_key: false, ..canvas.into_pil(image) })
}

/// `Image.transform`, onto a canvas of `(height, width)`.
pub fn warp(
    image: &PilImage,
    size: (i64, i64),
    affine: Option<Affine>,
    filter: Filter,
    fill: &[f64],
) -> Evaluated<PilImage> {
    let unusable = match filter {
        Filter::Box => "BOX (4)",
        Filter::Hamming => "HAMMING (5)",
        Filter::Lanczos => "LANCZOS (1)",
        _ => {
            let filter = filter_for(image, filter);
            return Ok(edit(image, |canvas| canvas.warp(size, affine, filter, Border::Constant, fill)));
        }
    };
    let usable =
        "Image.Resampling.NEAREST (0), Image.Resampling.BILINEAR (2) or Image.Resampling.BICUBIC (3)";
    let message = format!("Image.Resampling.{unusable} cannot be used. Use {usable}");
    Err(raise("ValueError", Cause::BadArgument, message))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation {
    pub degrees: f64,
    pub expand: bool,
    pub centre: Option<[f64; 2]>,
}

impl Rotation {
    /// The result without resampling, when the angle allows it.
    pub fn shortcut(self, canvas: Canvas) -> Option<Canvas> {
        let may_swap = self.expand || canvas.height == canvas.width;
        match self.degrees.rem_euclid(360.0) {
            _ if self.centre.is_some() => None,
            0.0 => Some(canvas),
            180.0 => Some(canvas.turn(Turn::Half)),
            90.0 if may_swap => Some(canvas.turn(Turn::Quarter)),
            270.0 if may_swap => Some(canvas.turn(Turn::ThreeQuarters)),
            _ => None,
        }
    }

    /// We follow pixels only about the image's own centre.
    pub fn affine(self) -> Option<Affine> {
        self.centre.is_none().then(|| Affine::rotation(self.degrees))
    }
}

pub fn rotate(image: &PilImage, rotation: Rotation, filter: Filter, fill: &[f64]) -> Evaluated<PilImage> {
    if let Some(canvas) = rotation.shortcut(Canvas::of_pil(image)) {
        return Ok(canvas.into_pil(image));
    }
    let (width, height) = (f64::from(image.width), f64::from(image.height));
    let mut size = (image.height.into(), image.width.into());
    if rotation.expand {
        let rounded = |number: f64| (number * 1e15).round() / 1e15;
        let (sin, cos) = (-rotation.degrees.rem_euclid(360.0).to_radians()).sin_cos();
        let (sin, cos) = (rounded(sin), rounded(cos));
        let [x, y] = rotation.centre.unwrap_or([width / 2.0, height / 2.0]);
        let extent = |a: f64, b: f64, centre: f64| {
            let shift = a * -x + b * -y + centre;
            let corners = [0.0, a * width, a * width + b * height, b * height].map(|corner| corner + shift);
            let high = corners.into_iter().fold(f64::MIN, f64::max);
            (high.ceil() - corners.into_iter().fold(f64::MAX, f64::min).floor()) as i64
        };
        size = (extent(-sin, cos, y), extent(cos, sin, x));
    }
    warp(image, size, rotation.affine(), filter, fill)
}

/// `ImageOps.exif_transpose`.
pub fn exif_transpose(image: &PilImage) -> PilImage {
    let Some(turn) = Turn::upright(image.orientation.into()) else {
        return PilImage { file_class: None, ..image.clone() };
    };
    let turned = edit(image, |canvas| canvas.turn(turn));
    PilImage { orientation: 1, marks: turned.marks - Marks::EXIF_IGNORED, ..turned }
}
