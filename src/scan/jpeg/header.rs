//! The segments before the first scan, read for their metadata and with no look at the tables.

use super::HeaderFault;
use crate::scan::bytes::{be16, contains, slice};
use crate::scan::{exif, ifd};

#[derive(Default)]
pub struct Header {
    pub width: u16,
    pub height: u16,
    pub precision: u8,
    pub components: u8,
    pub orientation: Option<u8>,
    pub frames: u32,
    pub fault: Option<HeaderFault>,
    /// The second picture of an Ultra HDR photo is a gain map, not a frame.
    has_gain_map: bool,
}

const MP_NUMBER_OF_IMAGES: u16 = 0xB001;

pub fn read(bytes: &[u8]) -> Header {
    let mut header = Header::default();
    let end = header.read_segments(bytes).err();
    header.fault = header.fault.or(end);
    header.frames = if header.has_gain_map { 1 } else { header.frames.max(1) };
    header
}

impl Header {
    fn read_segments(&mut self, bytes: &[u8]) -> Result<(), HeaderFault> {
        let mut at = 2;
        loop {
            at += memchr::memchr(0xFF, &bytes[at..]).ok_or(HeaderFault::NoScan)? + 1;
            let marker = *bytes.get(at).ok_or(HeaderFault::NoScan)?;
            match marker {
                0x00 | 0xC8 | 0xD0..=0xD9 | 0xF0..=0xFD | 0xFF => continue,
                0x01..=0xBF => return Err(HeaderFault::NoMarker),
                _ => at += 1,
            }
            let length = be16(bytes, at).ok_or(HeaderFault::CutInLength((bytes.len() - at) as u8))?;
            let length = usize::from(length.max(2));
            let body = slice(bytes, at + 2, length - 2).ok_or(HeaderFault::CutInSegment)?;
            at += length;
            let fault = match marker {
                0xDA => return Ok(()),
                0xC4 | 0xCC => None,
                0xC0..=0xCF | 0xDE => self.read_frame(body),
                0xDB => check_quantization(body),
                _ => self.read_metadata(marker, body),
            };
            self.fault = self.fault.or(fault);
        }
    }

    fn read_frame(&mut self, body: &[u8]) -> Option<HeaderFault> {
        let Some((&[precision, h0, h1, w0, w1, components], rest)) = body.split_first_chunk() else {
            return Some(HeaderFault::ShortSegment);
        };
        (self.width, self.height) = (u16::from_be_bytes([w0, w1]), u16::from_be_bytes([h0, h1]));
        (self.precision, self.components) = (precision, components);
        match (precision, components) {
            (8, 1 | 3 | 4) => (rest.len() % 3 != 0).then_some(HeaderFault::ShortSegment),
            (8, _) => Some(HeaderFault::Components(components)),
            _ => Some(HeaderFault::Precision(precision)),
        }
    }

    fn read_metadata(&mut self, marker: u8, body: &[u8]) -> Option<HeaderFault> {
        match marker {
            0xE0 | 0xEE if body.len() < 7 && (body.starts_with(b"JFIF") || body.starts_with(b"Adobe")) => {
                return Some(HeaderFault::ShortSegment);
            }
            0xE1 if body.starts_with(exif::PREFIX) => {
                self.orientation.get_or_insert_with(|| exif::orientation(body));
            }
            0xE1 => self.has_gain_map |= contains(body, b" hdrgm:Version=\""),
            0xE2 if body.starts_with(b"MPF\0") => {
                let index = ifd::Reader::new(&body[4..]).and_then(|reader| reader.first_directory());
                self.frames = index.and_then(|index| index.number(MP_NUMBER_OF_IMAGES)).unwrap_or(1) as u32;
            }
            _ => {}
        }
        None
    }
}

fn check_quantization(mut body: &[u8]) -> Option<HeaderFault> {
    while let Some(precision_and_slot) = body.first() {
        let length = if precision_and_slot >> 4 == 0 { 65 } else { 129 };
        let Some(rest) = body.get(length..) else { return Some(HeaderFault::ShortQuantizationTable) };
        body = rest;
    }
    None
}
