//! Any bytes give facts, every loader has an answer for those facts, and the picture is drawn or refused.

#![cfg_attr(not(test), no_main)]

use batchlens::loaders::{LoadOptions, Loader, load_data, load_levels};
use batchlens::report::clean::{Conversion, convert};
use batchlens::report::pictures::{colour_mask, thumbnail};
use batchlens::scan::codecs::{self, Decoded};
use batchlens::scan::limits::MAX_PIXELS;
use batchlens::scan::{Details, Pass, jpeg, pixels_in_header, scan, scan_head};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| run(input));

/// Decoding a larger picture finds nothing more, and takes the time of thousands of small ones.
const MOST_PIXELS: u64 = 1 << 14;

pub fn run(bytes: &[u8]) {
    codecs::lend(|_, _| Decoded::Refused);
    drop(scan_head(bytes, u64::MAX, "file"));
    if (MOST_PIXELS..=MAX_PIXELS).contains(&pixels_in_header(bytes)) {
        return;
    }
    let facts = scan(bytes, "file", Pass::Pixels);
    assert!(!facts.describe().is_empty());
    for loader in Loader::ALL {
        for extension in ["png", "tif"] {
            drop(load_levels(loader, &facts, extension, LoadOptions::default()));
        }
    }
    // The scan reduces only large pictures.
    if let Some(picture) = facts.signature.picture().filter(|_| facts.stats.is_some())
        && let Details::Jpeg(details) = &picture.details
    {
        drop(jpeg::reduced::decode(bytes, details, [2, 4, 8][bytes.len() % 3]));
    }
    // Each of these decodes again, so an input gets only one.
    match Loader::ALL.get(bytes.len() % (Loader::ALL.len() + 3)) {
        Some(loader) => drop(load_data(*loader, bytes, "png", LoadOptions { load_truncated_images: true })),
        None if bytes.len().is_multiple_of(3) => drop(thumbnail(bytes, 8)),
        None if bytes.len().is_multiple_of(2) => drop(colour_mask(bytes, 8)),
        None => drop(convert(bytes, Conversion { turn: true, rgb: true })),
    }
}
