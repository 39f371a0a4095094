//! Any bytes give facts, and every loader has an answer for those facts.

#![no_main]

use batchlens::loaders::{LoadOptions, Loader, load_data, load_levels};
use batchlens::scan::limits::MAX_PIXELS;
use batchlens::scan::{Pass, pixels_in_header, scan};

/// Decoding a larger picture finds nothing more, and takes the time of thousands of small ones.
const MOST_PIXELS: u64 = 1 << 14;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if (MOST_PIXELS..=MAX_PIXELS).contains(&pixels_in_header(bytes)) {
        return;
    }
    let facts = scan(bytes, "file", Pass::Pixels);
    let loader = Loader::ALL[bytes.len() % Loader::ALL.len()];
    drop(load_data(loader, bytes, "png", LoadOptions { load_truncated_images: true }));
    assert!(!facts.describe().is_empty());
    for loader in Loader::ALL {
        for extension in ["png", "tif"] {
            drop(load_levels(loader, &facts, extension, LoadOptions::default()));
        }
    }
});
