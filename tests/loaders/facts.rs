//! What a file is said to be.

use crate::recording::file;
use batchlens::loaders::{LoadOptions, Loader, load};
use batchlens::scan::{Decoding, FileFacts, Pass, scan};
use batchlens::value::{Stop, Value};

fn problem(bytes: &[u8], name: &str) -> String {
    scan(bytes, name, Pass::Structure).signature.problem().unwrap_or_default()
}

#[test]
fn a_file_that_is_no_image_is_named_for_what_it_is() {
    for (name, phrase) in [
        ("empty.jpg", "empty"),
        ("page.jpg", "an HTML page"),
        ("pointer.jpg", "a Git LFS pointer"),
        ("._photo.jpg", "an AppleDouble file of macOS metadata"),
        (".DS_Store", "a .DS_Store file of the macOS Finder"),
        ("Thumbs.db", "a Thumbs.db cache of Windows Explorer"),
        ("zeros.jpg", "nothing but zero bytes"),
        ("drawing.svg", "an SVG drawing"),
        ("paper.pdf", "a PDF document"),
        ("photo.jxl", "a JPEG XL image"),
        ("text-mode.png", "a PNG with a damaged signature"),
    ] {
        assert_eq!(problem(&file(name), name), phrase);
    }
    assert_eq!(problem(&[&[0; 128][..], b"DICM"].concat(), "slice"), "a DICOM file");
    assert_eq!(problem(b"\x93NUMPY\x01\0", "a.npy"), "a NumPy .npy array");
}

#[test]
fn the_structure_pass_names_the_damage() {
    for (name, phrase) in [
        ("zeroed.jpg", "a JPEG with damaged image data"),
        ("no-quantization.jpg", "a JPEG with damaged image data"),
        ("zeros-for-end.jpg", "a JPEG with a missing or damaged ending"),
        ("trailing-bytes.jpg", ""),
        ("bad-data-checksum.png", "a PNG with a wrong checksum"),
        ("bad-depth.png", "a PNG with a damaged header"),
    ] {
        assert_eq!(problem(&file(name), name), phrase, "{name}");
    }
    for name in [
        "RGB.jpg",
        "several-chunks.png",
        "still.gif",
        "RGB.bmp",
        "RGB.ppm",
        "strips.tif",
        "RGB.webp",
        "RGB.jp2",
    ] {
        let bytes = file(name);
        assert!(problem(&bytes[..bytes.len() * 3 / 4], name).ends_with("that is cut short"), "{name}");
    }
}

#[test]
fn formats_that_are_not_decoded_are_still_measured() {
    for (name, format, mode) in [("RGBA.avif", "AVIF", "RGBA"), ("I;16.jp2", "JPEG2000", "I;16")] {
        let signature = scan(&file(name), name, Pass::Pixels).signature;
        assert_eq!(
            (signature.format(), signature.mode(), signature.size()),
            (Some(format), Some(mode), Some((12, 9)))
        );
    }
}

#[test]
fn a_file_that_could_not_be_read_or_checked_never_loads() {
    let unread =
        ["ENOENT", "EACCES", "ELOOP", "EISDIR", "FIFO", "EIO", "encrypted"].map(FileFacts::unreadable);
    for facts in &unread {
        for loader in Loader::ALL {
            let outcome = load(loader, &facts.signature, "jpg", LoadOptions::default());
            assert!(
                matches!(outcome, Ok(Value::None) | Err(Stop::Raises(_) | Stop::Unknown(_))),
                "{outcome:?}"
            );
        }
    }
}

#[test]
fn a_webp_frame_that_misstates_its_size_is_not_decoded() {
    let decoding = |bytes: &[u8]| scan(bytes, "a.webp", Pass::Pixels).signature.picture().unwrap().decoding;
    let mut bytes = file("RGBA-animated.webp");
    assert_eq!(decoding(&bytes), Decoding::Sound);
    let height = memchr::memmem::find(&bytes, b"ANMF").unwrap() + 17;
    bytes[height] = 1;
    assert_eq!(decoding(&bytes), Decoding::Unsupported);
}
