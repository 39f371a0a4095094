//! Saving a picture again in its own format, upright or in RGB.

use crate::dataset::{Layout, OwnLoader, Sample};
use crate::scan::{self, Format, Pass, Picture};
use image::codecs::{
    bmp::BmpEncoder, jpeg::JpegEncoder, png::PngEncoder, tiff::TiffEncoder, webp::WebPEncoder,
};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Rgb};
use serde::{Deserialize, Serialize};

const JPEG_QUALITY: u8 = 95;

/// The EXIF tag never survives, so without `turn` the stored pixels become the upright ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
pub struct Conversion {
    pub turn: bool,
    pub rgb: bool,
}

/// Whether the sample's annotations were drawn on the turned picture. `None` when nothing tells.
pub(super) fn is_annotated_upright(
    layout: Layout,
    sample: &Sample,
    picture: &Picture,
    mask_size: Option<(u32, u32)>,
) -> Option<bool> {
    let is_turned_by_loader =
        matches!(layout.own_loader(), Some(OwnLoader::PilUpright | OwnLoader::Ultralytics));
    if is_turned_by_loader || (sample.boxes().is_empty() && sample.mask().is_none() && layout != Layout::Coco)
    {
        return Some(true);
    }
    let drawn_on = mask_size.or(sample.extras.as_ref()?.declared_size)?;
    let (stored, turned) = ((picture.width, picture.height), (picture.height, picture.width));
    (picture.is_sideways() && stored != turned && [stored, turned].contains(&drawn_on))
        .then_some(drawn_on == turned)
}

/// An error says why not, as it follows "it could not be converted:".
pub fn convert(bytes: &[u8], conversion: Conversion) -> Result<Vec<u8>, String> {
    let facts = scan::scan(bytes, "", Pass::Structure);
    let picture =
        facts.signature.picture().filter(|picture| picture.damage.is_none()).ok_or("it is damaged")?;
    if picture.bits > 8 || (picture.frames > 1 && picture.format != Format::Mpo) {
        return Err("it would lose frames or bits".into());
    }
    let raster = scan::decode(bytes, 1)?;
    let (width, height, data) = (raster.width, raster.height, raster.data);
    let image = match raster.channels {
        1 => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgba8),
    };
    let mut image = image.ok_or("its pixels are incomplete")?;
    if let Some(orientation) = Orientation::from_exif(picture.orientation).filter(|_| conversion.turn) {
        image.apply_orientation(orientation);
    }
    if conversion.rgb {
        image = onto_white(&image);
    }
    let mut saved = std::io::Cursor::new(Vec::new());
    let written = match picture.format {
        Format::Jpeg | Format::Mpo => {
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut saved, JPEG_QUALITY))
        }
        Format::Png => image.write_with_encoder(PngEncoder::new(&mut saved)),
        Format::WebP => image.write_with_encoder(WebPEncoder::new_lossless(&mut saved)),
        Format::Tiff => image.write_with_encoder(TiffEncoder::new(&mut saved)),
        Format::Bmp => image.write_with_encoder(BmpEncoder::new(&mut saved)),
        other => return Err(format!("batchlens does not write {}", other.name())),
    };
    written.map(|()| saved.into_inner()).map_err(|error| error.to_string())
}

/// As a viewer shows it. Dropping alpha would bring out whatever is stored beneath.
fn onto_white(image: &DynamicImage) -> DynamicImage {
    let rgba = image.to_rgba8();
    let blend = |x, y| {
        let [red, green, blue, alpha] = rgba.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|value| ((value * alpha + 255 * (255 - alpha) + 127) / 255) as u8))
    };
    ImageBuffer::from_fn(rgba.width(), rgba.height(), blend).into()
}
