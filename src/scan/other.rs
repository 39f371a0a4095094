//! What a file really is, when it is in none of the formats that we parse.

use super::Spe;
use super::bytes::{contains, slice, up_to};
use crate::value::unicode::without_bom;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Other {
    pub kind: OtherKind,
    /// The first bytes, which some loaders go by or quote; all of a very short file. Left out for text under its own name.
    pub head: Vec<u8>,
    /// Whether `head` is the whole file.
    pub is_short: bool,
    pub spe: Option<Spe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum OtherKind {
    Empty,
    Html,
    Xml,
    Json,
    Text,
    LfsPointer,
    AppleDouble,
    DsStore,
    ThumbsDb,
    Zeros,
    Archive,
    Video,
    Pdf,
    Svg,
    Dicom,
    Npy,
    JpegXl,
    /// A PNG whose first eight bytes were altered, as a transfer in text mode does.
    MangledPng,
    /// A format that Pillow or OpenCV may read and we do not, such as ICO, PSD, TGA or Radiance.
    RareImage,
    Binary,
}

const HEAD_BYTES: usize = 4;
/// torchvision needs this many to look for each of its formats.
const SHORTEST_IMAGE: usize = 15;
const SNIFFED_BYTES: usize = 1024;

const MAGIC: &[(&[u8], OtherKind)] = &[
    (b"version https://git-lfs", OtherKind::LfsPointer),
    (b"\0\x05\x16\x07", OtherKind::AppleDouble),
    (b"\0\0\0\x01Bud1", OtherKind::DsStore),
    (b"%PDF-", OtherKind::Pdf),
    (b"\x93NUMPY", OtherKind::Npy),
    (b"\xFF\x0A", OtherKind::JpegXl),
    (b"\0\0\0\x0CJXL ", OtherKind::JpegXl),
    (b"PK\x03\x04", OtherKind::Archive),
    (b"\x1F\x8B", OtherKind::Archive),
    (b"7z\xBC\xAF", OtherKind::Archive),
    (b"Rar!", OtherKind::Archive),
    (b"\x1A\x45\xDF\xA3", OtherKind::Video),
];

/// How the other formats of Pillow and OpenCV begin.
const RARE_IMAGE_MAGIC: &[&[u8]] = &[
    b"\0\0\x01\0",
    b"\0\0\x02\0",
    b"\0\0\x01\xB3",
    b"8BPS",
    b"DDS ",
    b"qoif",
    b"icns",
    b"BLP1",
    b"BLP2",
    b"FTEX",
    b"DanM",
    b"LinS",
    b"GRIB",
    b"BUFR",
    b"\x01\xDA",
    b"\x59\xA6\x6A\x95",
    b"\x76\x2F\x31\x01",
    b"\xB1\x68\xDE\x3A",
    b"\xC5\xD0\xD3\xC6",
    b"\xD7\xCD\xC6\x9A",
    b"\x89HDF",
    b"\x80\xE8\0\0",
    b"\x28\0\0\0",
    b"#?RADIANCE",
    b"#?RGBE",
    b"#define",
    b"/* XPM */",
    b"%!PS",
    b"SIMPLE  =",
    b"Image type:",
    b"II\0*",
    b"MM*\0",
];

const TEXT_EXTENSIONS: [&str; 9] = ["txt", "csv", "tsv", "json", "jsonl", "xml", "yaml", "yml", "md"];

impl Other {
    pub(super) fn identify(bytes: &[u8], name: &str) -> Self {
        let kind = kind_of(bytes, name);
        // A million label files would otherwise have thousands of signatures between them.
        let is_sidecar = matches!(kind, OtherKind::Text | OtherKind::Json | OtherKind::Xml)
            && name.rsplit_once('.').is_some_and(|(_, extension)| TEXT_EXTENSIONS.contains(&extension));
        let kept = if bytes.len() < SHORTEST_IMAGE { bytes.len() } else { HEAD_BYTES };
        Other {
            kind,
            head: if is_sidecar { Vec::new() } else { bytes[..kept].to_vec() },
            is_short: !is_sidecar && kept == bytes.len(),
            spe: Spe::read(bytes),
        }
    }
}

fn kind_of(bytes: &[u8], name: &str) -> OtherKind {
    let start = up_to(bytes, 0, SNIFFED_BYTES);
    let has = |at, magic: &[u8]| slice(bytes, at, magic.len()) == Some(magic);
    if bytes.is_empty() {
        OtherKind::Empty
    } else if let Some((_, kind)) = MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        *kind
    } else if has(128, b"DICM") {
        OtherKind::Dicom
    } else if has(0, b"\xD0\xCF\x11\xE0") && name.to_ascii_lowercase().ends_with("thumbs.db") {
        OtherKind::ThumbsDb
    } else if has(4, b"ftyp") || has(8, b"AVI ") {
        OtherKind::Video
    } else if contains(up_to(bytes, 8, 12), b"IHDR") {
        OtherKind::MangledPng
    } else if is_rare_image(bytes) {
        OtherKind::RareImage
    } else if bytes.iter().all(|byte| *byte == 0) {
        OtherKind::Zeros
    } else if start.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace()) {
        kind_of_text(start)
    } else {
        OtherKind::Binary
    }
}

fn is_rare_image(bytes: &[u8]) -> bool {
    let is_pcx = matches!(bytes, [10, 0 | 2 | 3 | 5, 0 | 1, 1 | 2 | 4 | 8, ..]);
    // TGA has no magic number, only fields with few valid values.
    let is_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
        && matches!(bytes.get(16), Some(1 | 8 | 15 | 16 | 24 | 32));
    is_pcx || is_tga || RARE_IMAGE_MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

fn kind_of_text(start: &[u8]) -> OtherKind {
    let text = without_bom(start).trim_ascii_start().to_ascii_lowercase();
    let has_any = |tags: &[&str]| tags.iter().any(|tag| contains(&text, tag.as_bytes()));
    match text.first() {
        Some(b'<') if has_any(&["<html", "<!doctype html", "<head", "<body"]) => OtherKind::Html,
        Some(b'<') if has_any(&["<svg", "<!doctype svg"]) => OtherKind::Svg,
        Some(b'<') => OtherKind::Xml,
        Some(b'{' | b'[') => OtherKind::Json,
        _ => OtherKind::Text,
    }
}

impl OtherKind {
    pub fn is_damaged_image(self) -> bool {
        self == OtherKind::MangledPng
    }

    /// As it follows "the file is".
    pub fn phrase(self) -> &'static str {
        match self {
            OtherKind::Empty => "empty",
            OtherKind::Html => "an HTML page",
            OtherKind::Xml => "an XML document",
            OtherKind::Json => "JSON text",
            OtherKind::Text => "plain text",
            OtherKind::LfsPointer => "a Git LFS pointer",
            OtherKind::AppleDouble => "an AppleDouble file of macOS metadata",
            OtherKind::DsStore => "a .DS_Store file of the macOS Finder",
            OtherKind::ThumbsDb => "a Thumbs.db cache of Windows Explorer",
            OtherKind::Zeros => "nothing but zero bytes",
            OtherKind::Archive => "an archive",
            OtherKind::Video => "a video",
            OtherKind::Pdf => "a PDF document",
            OtherKind::Svg => "an SVG drawing",
            OtherKind::Dicom => "a DICOM file",
            OtherKind::Npy => "a NumPy .npy array",
            OtherKind::JpegXl => "a JPEG XL image",
            OtherKind::MangledPng => "a PNG with a damaged signature",
            OtherKind::RareImage => "an image in a format that batchlens does not read",
            OtherKind::Binary => "binary data in no known image format",
        }
    }
}
