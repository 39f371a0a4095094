//! The pixel pass, and decoding on demand.

use super::{Colour, Damage, Decoding, Depth, Details, Format, Picture, Samples, Stored};
use super::{bmp, codecs, gif, inspect, jpeg, limits, png, pnm, tiff};
use crate::pixels::{PixelStats, Raster};
use image::codecs::webp::WebPDecoder;
use image::{ColorType, ImageDecoder, ImageResult};
use std::io::Cursor;

#[derive(Default)]
pub(super) struct Measured {
    pub stats: Option<PixelStats>,
    pub levels: Option<Box<[u16]>>,
}

/// Whether a decoder should give what it can of a damaged file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tolerance {
    Strict,
    Lenient,
}

/// The first frame for display, as gray, gray and alpha, RGB or RGBA, with no orientation applied.
/// A JPEG is reduced by up to `max_reduction` (1, 2, 4 or 8). An error says why there is no picture.
pub fn decode(bytes: &[u8], max_reduction: u8) -> Result<Raster, String> {
    read(bytes, &decodable(bytes)?, max_reduction, Tolerance::Lenient).map(Stored::into_raster)
}

/// The first frame's own samples.
pub fn decode_stored(bytes: &[u8]) -> Result<Stored, String> {
    read(bytes, &decodable(bytes)?, 1, Tolerance::Lenient)
}

fn decodable(bytes: &[u8]) -> Result<Picture, String> {
    let picture = inspect(bytes, Depth::Header).ok_or("the file is not an image")?;
    match refusal(&picture) {
        None => Ok(picture),
        Some(Decoding::OverLimit) => Err("the picture is over the size limit".into()),
        Some(Decoding::Unsupported) => Err(format!("this kind of {} is not decoded", picture.format.name())),
        Some(_) => Err("the file's header is damaged".into()),
    }
}

/// Why decoding should not even be tried.
pub(super) fn refusal(picture: &Picture) -> Option<Decoding> {
    if picture.decoding == Decoding::Unsupported {
        Some(Decoding::Unsupported)
    } else if picture.pixels() == 0 && picture.format != Format::Heif {
        // libheif is asked even so, since it may read a header that we cannot.
        Some(Decoding::Failed)
    } else {
        limits::is_over(picture).then_some(Decoding::OverLimit)
    }
}

fn read(bytes: &[u8], picture: &Picture, reduction: u8, tolerance: Tolerance) -> Result<Stored, String> {
    match &picture.details {
        Details::Jpeg(jpeg) => jpeg::decode(bytes, jpeg, reduction, tolerance),
        Details::Png(_) => png::decode(bytes, picture, tolerance),
        Details::Gif(_) => gif::decode(bytes, picture),
        Details::Bmp(_) => bmp::decode(bytes, picture),
        Details::Tiff(_) => tiff::decode(bytes, picture, tolerance),
        Details::WebP(_) => with_image_crate(WebPDecoder::new(Cursor::new(bytes))),
        Details::Pnm(_) => pnm::decode(bytes),
        Details::Heif(_) | Details::Jpeg2000(_) => codecs::decode(bytes, picture),
    }
}

/// For eight-bit pictures with no palette. It takes a decoder, as naming a format would link them all.
pub(super) fn with_image_crate(decoder: ImageResult<impl ImageDecoder>) -> Result<Stored, String> {
    let mut decoder = decoder.map_err(|error| error.to_string())?;
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(limits::MAX_DECODED_BYTES);
    limits
        .reserve(decoder.total_bytes())
        .and_then(|()| decoder.set_limits(limits))
        .map_err(|error| error.to_string())?;
    let (width, height) = decoder.dimensions();
    let colour = match decoder.color_type() {
        ColorType::L8 => Colour::Gray,
        ColorType::Rgb8 => Colour::Rgb,
        ColorType::Rgba8 => Colour::Rgba,
        _ => return Err("this kind of sample is not decoded".into()),
    };
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(|error| error.to_string())?;
    Ok(Stored::new(width, height, colour, Samples::U8(samples)))
}

/// Decodes the picture and adds what that shows to its facts.
pub(super) fn measure(bytes: &[u8], picture: &mut Picture) -> Measured {
    if codecs::is_lent(picture.format) {
        return codecs::examine(bytes, picture)
            .map(|stored| measure_lent(stored, picture))
            .unwrap_or_default();
    }
    if picture.damage.is_none() {
        if let Ok(measured) = measure_with(bytes, picture, Tolerance::Strict) {
            return measured;
        }
        // Our decoders are stricter than the loaders, so a refusal alone proves nothing.
        if let Some(examined) = inspect(bytes, Depth::Data) {
            *picture = examined;
        }
    }
    // Statistics of garbage would only be reported as further faults.
    if picture.is_garbled() || picture.damage == Some(Damage::Header) {
        return Measured::default();
    }
    measure_with(bytes, picture, Tolerance::Lenient).unwrap_or_else(|_| {
        picture.decoding = Decoding::Failed;
        // We decode every kind of WebP, and have no other way to check its data.
        if picture.format == Format::WebP {
            picture.damage.get_or_insert(Damage::Data);
        }
        Measured::default()
    })
}

fn measure_lent(stored: Stored, picture: &mut Picture) -> Measured {
    // Only these come to us with the very numbers that are stored.
    let is_exact = matches!(&picture.details, Details::Jpeg2000(details) if !details.signed);
    let levels = stored
        .levels()
        .filter(|_| is_exact && picture.colour == Colour::Gray && picture.bits.is_multiple_of(8));
    picture.learn_from(&stored);
    let raster = stored.into_raster();
    let stats = PixelStats::measure((picture.width, picture.height), |_| Ok::<_, ()>(raster.clone()));
    Measured { stats: stats.ok(), levels }
}

fn measure_with(bytes: &[u8], picture: &mut Picture, tolerance: Tolerance) -> Result<Measured, String> {
    let mut levels = None;
    let stats = PixelStats::measure((picture.width, picture.height), |reduction| {
        if let Details::Jpeg(jpeg) = &picture.details
            && let Some(reduced) = jpeg::reduced::decode(bytes, jpeg, reduction)
        {
            return Ok(reduced.into_raster());
        }
        let stored = read(bytes, picture, reduction, tolerance)?;
        if !matches!(picture.details, Details::Jpeg(_)) {
            levels = stored.levels();
            picture.learn_from(&stored);
        }
        Ok::<_, String>(stored.into_raster())
    })?;
    Ok(Measured { stats: Some(stats), levels })
}
