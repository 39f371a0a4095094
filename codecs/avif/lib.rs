//! The first frame of an AVIF file as RGBA, through rav1d, a port of the dav1d that Pillow uses.
//!
//! Pillow and OpenCV read the container with libavif. Whatever that might refuse is `Irregular` here.

#[path = "../../src/scan/boxes.rs"]
mod boxes;
#[allow(dead_code, reason = "the scan uses the rest")]
#[path = "../../src/scan/bytes.rs"]
mod bytes;
mod colour;
mod dav1d;
mod items;
#[allow(dead_code, reason = "the scan uses the rest")]
#[path = "../../src/scan/meta.rs"]
mod meta;
mod syntax;
mod tracks;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use dav1d::is_refusal;

use batchlens_codec::{Decoded, Failure, Pixels};
use boxes::{MediaBox, boxes};
use dav1d::Frame;
use syntax::require;

type Size = (usize, usize);

/// The colours or the alpha of a picture. One that is no grid has a single tile.
struct Layer<'a> {
    size: Size,
    columns: usize,
    tiles: Vec<Tile<'a>>,
    properties: Vec<MediaBox<'a>>,
}

struct Tile<'a> {
    size: Size,
    runs: Vec<&'a [u8]>,
    properties: Vec<MediaBox<'a>>,
}

impl<'a> From<Tile<'a>> for Layer<'a> {
    fn from(tile: Tile<'a>) -> Self {
        Layer { size: tile.size, columns: 1, properties: tile.properties.clone(), tiles: vec![tile] }
    }
}

fn property<'a>(properties: &[MediaBox<'a>], name: &[u8; 4]) -> Option<&'a [u8]> {
    properties.iter().find(|found| found.name == *name).map(|found| found.body)
}

/// Unless `lenient`, it also refuses data that breaks the standard but gives a picture, as libaom does.
pub fn decode(file: &[u8], lenient: bool) -> Decoded {
    let (colours, alpha) = layers(file).ok_or(Failure::Irregular)?;
    let (width, height) = colours.size;
    let mut data = vec![u8::MAX; 4 * width * height];
    paint(&colours, lenient, &mut data, |frame, rows| {
        colour::paint_colours(frame, &colours.properties, rows)
    })?;
    if let Some(alpha) = alpha {
        paint(&alpha, lenient, &mut data, colour::paint_alpha)?;
    }
    Ok(Pixels { width: width as u32, height: height as u32, channels: 4, data })
}

fn layers(file: &[u8]) -> Option<(Layer<'_>, Option<Layer<'_>>)> {
    let has_movie = syntax::check(file)?;
    let is_still = !has_movie || boxes(file).next()?.body.starts_with(b"avif");
    let (colours, alpha) = if is_still { items::layers(file)? } else { tracks::layers(file)? };
    require(alpha.as_ref().is_none_or(|alpha| alpha.size == colours.size))?;
    let configuration = |layer: &Layer| syntax::depth(property(&layer.tiles[0].properties, b"av1C")?);
    require(alpha.as_ref().is_none_or(|alpha| configuration(alpha) == configuration(&colours)))?;
    Some((colours, alpha))
}

fn paint(
    layer: &Layer,
    lenient: bool,
    canvas: &mut [u8],
    paint_tile: impl Fn(&Frame, Vec<&mut [[u8; 4]]>) -> Option<()>,
) -> Result<(), Failure> {
    let (width, canvas) = (layer.size.0, canvas.as_chunks_mut().0);
    let mut first_colours = None;
    for (place, tile) in layer.tiles.iter().enumerate() {
        let frame = dav1d::decode(tile, lenient)?;
        let colours = colour::description(frame.sequence());
        if !frame.is_as_declared(tile) || *first_colours.get_or_insert(colours) != colours {
            return Err(Failure::Irregular);
        }
        let (left, top) = (place % layer.columns * tile.size.0, place / layer.columns * tile.size.1);
        let rows = canvas.chunks_exact_mut(width).skip(top).take(tile.size.1);
        paint_tile(&frame, rows.map(|row| &mut row[left..width.min(left + tile.size.0)]).collect())
            .ok_or(Failure::Irregular)?;
    }
    Ok(())
}
