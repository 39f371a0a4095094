//! Large pictures are audited, and those past a limit are refused by their header.

use crate::recording::file;
use batchlens::loaders::{LoadOptions, Loader, load};
use batchlens::scan::{Decoding, MAX_FILE_BYTES, Pass, Status, decode, is_very_large, scan, scan_head};
use batchlens::value::{Stop, Value};

/// A baseline JPEG of one gray. Each table has a single one-bit code, so a block is two zero bits.
fn flat_jpeg(width: u16, height: u16) -> Vec<u8> {
    let segment = |marker: u8, body: &[u8]| [&[0xFF, marker, 0, body.len() as u8 + 2], body].concat();
    let huffman = |class: u8| segment(0xC4, &[&[class, 1], &[0; 16][..]].concat());
    let frame = [&[8], &height.to_be_bytes()[..], &width.to_be_bytes(), &[1, 1, 0x11, 0]].concat();
    let blocks = usize::from(width.div_ceil(8)) * usize::from(height.div_ceil(8));
    let parts = [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0], &[1; 64][..]].concat()),
        segment(0xC0, &frame),
        huffman(0),
        huffman(0x10),
        segment(0xDA, &[1, 1, 0, 0, 63, 0]),
        vec![0; blocks.div_ceil(4)],
        vec![0xFF, 0xD9],
    ];
    parts.concat()
}

fn with(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn a_photo_of_100_megapixels_is_decoded_and_alone() {
    let photo = flat_jpeg(11_648, 8736);
    let facts = scan(&photo, "photo.jpg", Pass::Pixels);
    assert_eq!(facts.signature.status(), Status::Image);
    assert!(facts.stats.is_some());
    assert!(matches!(
        load(Loader::PilRgb, &facts.signature, "jpg", LoadOptions::default()),
        Ok(Value::Pil(_))
    ));
    assert!(is_very_large(&photo[..4096]));
    assert!(!is_very_large(&flat_jpeg(4000, 3000)));
}

/// Each claims gigabytes, so a test that allocated for them would not end.
#[test]
fn a_header_past_the_pixel_limit_is_not_decoded() {
    let side = 60_000_u32;
    let claims = [
        ("GIF", with(file("plain.gif"), 6, &[0xFF; 4])),
        ("BMP", with(file("rle8-runs.bmp"), 18, &[side.to_le_bytes(); 2].concat())),
        ("BMP", with(file("rle8-runs.bmp"), 18, &100_000_000_u32.to_le_bytes())),
        ("PNG", file("bomb.png")),
        ("PPM", format!("P6 {side} {side} 65535\n").into_bytes()),
        ("JPEG", with(flat_jpeg(8, 8), 76, &[0xF0; 4])),
        ("WEBP", with(file("RGBA-lossless.webp"), 21, &[0xFF, 0xFF, 0xFF, 0x1F])),
    ];
    for (format, bytes) in claims {
        let facts = scan(&bytes, "file", Pass::Pixels);
        assert_eq!(facts.signature.format(), Some(format));
        assert_eq!(facts.signature.picture().unwrap().decoding, Decoding::OverLimit, "{format}");
        assert_eq!(decode(&bytes, 1).unwrap_err(), "the picture is over the size limit");
    }
}

#[test]
fn a_sound_picture_past_the_limit_is_never_said_to_load() {
    let facts = scan(&flat_jpeg(16_000, 16_000), "map.jpg", Pass::Pixels);
    assert_eq!(facts.signature.status(), Status::NotChecked);
    assert_eq!(facts.signature.problem().unwrap(), "over the limit of 250 megapixels or 640 MiB decoded");
    let outcome = |loader| load(loader, &facts.signature, "jpg", LoadOptions::default());
    assert!(
        matches!(outcome(Loader::Pil), Err(Stop::Raises(error)) if error.kind == "DecompressionBombError")
    );
    assert!(matches!(outcome(Loader::Cv2), Err(Stop::Unknown(_))));
}

#[test]
fn a_png_too_long_for_libpng_is_not_damaged() {
    let sound = file("long-side.png");
    assert_eq!(scan(&sound, "line.png", Pass::Pixels).signature.status(), Status::Image);

    let mut longer = with(sound, 16, &5_000_000_u32.to_be_bytes());
    let rows = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 625_001], 6);
    let checksum = crc32fast::hash(&longer[12..29]).to_be_bytes();
    longer.splice(29.., checksum);
    for chunk in [[b"IDAT", &rows[..]].concat(), b"IEND".to_vec()] {
        longer.extend(
            [&(chunk.len() as u32 - 4).to_be_bytes(), &chunk[..], &crc32fast::hash(&chunk).to_be_bytes()]
                .concat(),
        );
    }
    let facts = scan(&longer, "line.png", Pass::Pixels);
    assert_eq!(facts.signature.problem().unwrap(), "over the limit of 4,000,000 pixels a side");
    assert!(matches!(
        load(Loader::Pil, &facts.signature, "png", LoadOptions::default()),
        Err(Stop::Unknown(_))
    ));
}

#[test]
fn a_file_past_the_size_limit_is_known_by_its_start() {
    let of = |head: &[u8]| scan_head(head, MAX_FILE_BYTES + 1, "file").signature;
    assert_eq!(of(&file("raw.tif")).problem().unwrap(), "over the limit of 1 GiB");
    assert_eq!(of(b"PK\x03\x04").status(), Status::NotImage);
}
