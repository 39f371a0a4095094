//! imageio's Pillow plugins. They look palettes up, and stack the frames of a GIF or an APNG.

use super::Attempt;
use crate::loaders::pil::{self, Failure, Refusal};
use crate::loaders::{LoadOptions, raises, unknown};
use crate::scan::gif::Gif;
use crate::scan::png::{Flaw, Place, Png};
use crate::scan::{Details, Format, Picture, Signature};
use crate::value::{Array, Evaluated, Marks, Mode, PilImage, Stop};

pub fn read(signature: &Signature, options: LoadOptions) -> Attempt {
    let image = match pil::open_with_plugin(signature, options) {
        Ok(opened) => opened.load(signature, options),
        Err(Refusal::Foreign | Refusal::Syntax(_)) => return None,
        Err(Refusal::Unmodelled) => Err(unknown("imageio", signature)),
        Err(Refusal::Stop(stop)) => Err(stop),
    };
    let picture = signature.picture()?;
    Some(image.and_then(|image| {
        let frames = match &picture.details {
            Details::Gif(gif) => Some(gif_frames(signature, picture, gif, options)?),
            Details::Png(png) => png_frames(signature, picture, png)?,
            _ => None,
        };
        Ok(to_array(&image, frames))
    }))
}

pub fn legacy_error(signature: &Signature, format: Format, options: LoadOptions) -> Option<Stop> {
    signature.picture().filter(|picture| picture.format == format)?;
    match pil::open_with_plugin(signature, options) {
        Err(Refusal::Syntax(message)) => Some(raises("SyntaxError", message)),
        _ => None,
    }
}

fn to_array(image: &PilImage, frames: Option<u32>) -> Array {
    let is_palette = image.mode == Mode::P;
    let channels =
        Some(if is_palette { 3 } else { image.mode.bands().into() }).filter(|channels| *channels > 1);
    let shape: Vec<u64> =
        frames.into_iter().chain([image.height, image.width]).chain(channels).map(u64::from).collect();
    let mut marks = image.marks;
    if is_palette {
        marks -= Marks::PALETTE_INDICES;
    }
    if image.has_transparency_key && marks.contains(Marks::TRANSPARENT) {
        marks = (marks - Marks::TRANSPARENT) | Marks::HIDDEN_COLOUR;
    }
    if frames.is_some() {
        marks -= Marks::FRAMES_DROPPED;
    }
    Array { marks, ..Array::numpy(image.mode.dtype(), &shape) }
}

fn gif_frames(signature: &Signature, picture: &Picture, gif: &Gif, options: LoadOptions) -> Evaluated<u32> {
    match pil::later_gif_frames_error(gif) {
        Ok(()) => {}
        Err(Failure::Forgivable(_)) if options.load_truncated_images => {}
        Err(Failure::Forgivable(stop) | Failure::Fatal(stop)) => return Err(stop),
        Err(Failure::Unmodelled) => return Err(unknown("imageio", signature)),
    }
    if gif.later_colours && signature.mode() == Some("L") {
        Err(raises("ValueError", "No packer found from P to L"))
    } else if gif.later_overhang || (gif.later_colours && picture.transparency_key) {
        // From a change of palette on, frames are RGBA if the first is transparent.
        Err(raises("ValueError", "all input arrays must have the same shape"))
    } else {
        Ok(picture.frames)
    }
}

fn png_frames(signature: &Signature, picture: &Picture, png: &Png) -> Evaluated<Option<u32>> {
    if png.flaws.iter().any(|(_, flaw)| *flaw == Flaw::MissingPalette) {
        return Err(raises("AttributeError", "'NoneType' object has no attribute 'mode'"));
    } else if !png.animated {
        return Ok(None);
    }
    match pil::later_png_frames_error(png) {
        Some(stop) => Err(stop),
        None if picture.frames == 1 && png.flaws.iter().all(|(place, _)| *place == Place::AfterRows) => {
            Ok(Some(1))
        }
        // Where Pillow stops in a damaged animation depends on data that we have not inflated.
        None if picture.damage.is_some() => Err(unknown("imageio", signature)),
        None => Ok(Some(picture.frames)),
    }
}
