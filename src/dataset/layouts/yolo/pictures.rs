//! The look that Ultralytics takes at each picture before it trains. What fails it is dropped with a warning.

use crate::dataset::{FileRef, Inventory, NearMisses};
use crate::loaders::{self, LoadOptions, Loader, pil};
use crate::scan::png::{Flaw, Place};
use crate::scan::{Details, Format, Picture, Signature};
use crate::value::{Stop, Value};

pub const EXTENSIONS: [&str; 13] =
    ["jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp", "avif", "heic", "heif", "jp2", "dng", "mpo"];
const SMALLEST_SIDE: u32 = 10;

/// A picture that only fails later is dropped from a split that is `never_loaded`, too.
pub fn why_dropped(
    inventory: &Inventory,
    near: &NearMisses,
    picture: &FileRef,
    never_loaded: bool,
) -> Option<String> {
    let Some(file) = picture.id() else {
        let near = near.note(inventory.path_of(picture));
        return Some(if near.is_empty() { "it is listed, but does not exist".into() } else { near });
    };
    let signature = &inventory.facts(file)?.signature;
    let problem =
        || format!("it is {}", signature.problem().unwrap_or_else(|| "in a form that Pillow refuses".into()));
    let (options, picture) = (LoadOptions::default(), signature.picture());
    // Ultralytics installs a plugin for HEIC when it meets one.
    let is_heic = picture.is_some_and(|picture| picture.format == Format::Heif && picture.pixels() > 0);
    if !is_heic && matches!(pil::open(signature, options), Err(Stop::Raises(_))) {
        return Some(problem());
    }
    let picture = picture?;
    if picture.width.min(picture.height) < SMALLEST_SIDE && picture.pixels() > 0 {
        return Some(format!("it is {}x{}", picture.width, picture.height));
    }
    if matches!(picture.format, Format::Gif | Format::Pnm | Format::Pam) {
        return Some(format!("it is a {} under another extension", picture.format.name()));
    }
    let fails_later = || {
        !is_heic
            && picture.damage.is_some()
            && matches!(loaders::load(Loader::Cv2, signature, "", options), Ok(Value::None))
    };
    (fails_check(signature, picture) || (never_loaded && fails_later())).then(problem)
}

fn fails_check(signature: &Signature, picture: &Picture) -> bool {
    match &picture.details {
        // `verify` walks the chunks up to IEND's name, and tests each checksum.
        Details::Png(png) => png.flaws.iter().any(|(place, flaw)| match flaw {
            Flaw::CutInChunk(name) | Flaw::CutInChecksum(name) | Flaw::BadChecksum(name) => {
                name != b"IEND" && *place > Place::Header
            }
            Flaw::CutBetweenChunks(_) | Flaw::BadName(_) | Flaw::NoImageData => true,
            _ => false,
        }),
        // A JPEG without its end marker is loaded by Pillow, to be saved again.
        Details::Jpeg(jpeg) if jpeg.cut.is_some() && picture.format == Format::Jpeg => {
            matches!(pil::load(signature, LoadOptions::default()), Err(Stop::Raises(_)))
        }
        _ => false,
    }
}
