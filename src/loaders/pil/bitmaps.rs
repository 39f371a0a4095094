//! BMP and the Netpbm formats.

use super::{Failure, Opened, Opening, Refusal, syntax, truncated, truncated_read, value_error};
use crate::loaders::{bytes_repr, raises};
use crate::scan::bmp::{BIT_FIELDS, Bmp};
use crate::scan::pnm::{Fault, Pnm};
use crate::scan::{Colour, Format, Picture};
use crate::value::Mode;

const BMP_HEADERS: [u32; 7] = [12, 40, 52, 56, 64, 108, 124];
const LARGEST_PALETTE: u32 = 65_536;
const MASKS_32: [[u32; 4]; 8] = [
    [0xFF_0000, 0xFF00, 0xFF, 0],
    [0xFF00_0000, 0xFF_0000, 0xFF00, 0],
    [0xFF00_0000, 0xFF00, 0xFF, 0],
    [0xFF00_0000, 0xFF_0000, 0xFF00, 0xFF],
    [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000],
    [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
    [0xFF00_0000, 0xFF00, 0xFF, 0xFF_0000],
    [0; 4],
];

pub fn open_bmp(picture: &Picture, bmp: &Bmp) -> Opening {
    let unsupported = |what: String| Err(raises("OSError", format!("Unsupported BMP {what}")).into());
    let Some(header) = bmp.header else { return Err(syntax("unpack_from requires a larger buffer")) };
    let known_masks = match (bmp.bits, bmp.masks) {
        (32, masks) => MASKS_32.contains(&masks),
        (24, [0xFF_0000, 0xFF00, 0xFF, _]) | (16, [0xF800, 0x7E0, 0x1F, _] | [0x7C00, 0x3E0, 0x1F, _]) => {
            true
        }
        _ => false,
    };
    if bmp.cut_in_header {
        return Err(truncated_read().into());
    } else if !BMP_HEADERS.contains(&header) {
        return unsupported(format!("header type ({header})"));
    } else if !matches!(bmp.bits, 1 | 4 | 8 | 16 | 24 | 32) {
        return unsupported(format!("pixel depth ({})", bmp.bits));
    } else if bmp.compression == BIT_FIELDS && !known_masks {
        return unsupported("bitfields layout".into());
    } else if bmp.compression > BIT_FIELDS {
        return unsupported(format!("compression ({})", bmp.compression));
    } else if bmp.colours > LARGEST_PALETTE {
        return unsupported(format!("Palette size ({})", bmp.colours));
    }
    let mode = match picture.colour {
        Colour::Gray if bmp.colours <= 2 => Mode::Bilevel,
        Colour::Gray => Mode::L,
        Colour::Palette => Mode::P,
        Colour::Rgb if bmp.compression != BIT_FIELDS || bmp.masks != [0; 4] => Mode::Rgb,
        _ => Mode::Rgba,
    };
    Ok(Opened::new(picture, "Bmp", mode, read_bmp_rows(picture, bmp, mode)))
}

fn read_bmp_rows(picture: &Picture, bmp: &Bmp, mode: Mode) -> Result<(), Failure> {
    let row_bytes = (u64::from(picture.width) * u64::from(bmp.bits)).div_ceil(8);
    match bmp.cut {
        _ if mode == Mode::P && bmp.colours > 256 => Err(value_error("invalid palette size")),
        _ if bmp.has_runs() && bmp.bits > 8 => Err(value_error("unknown raw mode for given image mode")),
        _ if bmp.too_few_runs => Err(value_error("not enough image data")),
        // A gray palette makes Pillow read a byte for each pixel, whatever the depth.
        _ if mode == Mode::L && !bmp.has_runs() && bmp.stride(picture.width) < picture.width.into() => {
            Err(super::decoder_error("codec configuration error"))
        }
        // The padding of the last row is not needed.
        Some(cut) if u64::from(cut.unread) < row_bytes => Err(truncated(cut.unread)),
        Some(cut) if cut.whole_rows + 1 < picture.height => Err(truncated(0)),
        _ => Ok(()),
    }
}

pub fn open_pnm(picture: &Picture, pnm: &Pnm) -> Opening {
    let refuse = |message: String| Err(raises("ValueError", message).into());
    let not_a_number = |word: &[u8]| format!("invalid literal for int() with base 10: {}", bytes_repr(word));
    // Other maxima are rescaled by a decoder written in Python, which raises in its own way.
    let is_raw = !pnm.plain
        && (picture.bits == 1 || picture.float || pnm.maximum == 255 || is_wide_gray(picture, pnm));
    let pixels = match &pnm.fault {
        _ if picture.format == Format::Pam || (picture.float && picture.colour == Colour::Rgb) => {
            return Err(Refusal::Foreign);
        }
        None | Some(Fault::Unterminated) => Ok(()),
        Some(Fault::CutInHeader) => return refuse("Reached EOF while reading header".into()),
        Some(Fault::BadField(word)) if word.len() > 10 => {
            return refuse(bytes_repr(&[b"Token too long in file header: ", &word[..]].concat()));
        }
        Some(Fault::BadField(word)) => return refuse(not_a_number(word)),
        Some(Fault::BadMaximum) => return refuse("maxval must be greater than 0 and less than 65536".into()),
        Some(Fault::Cut(unread)) if is_raw => Err(truncated(unread)),
        Some(Fault::Cut(_)) => Err(value_error("not enough image data")),
        Some(Fault::BadSample(word)) if word.len() > 10 => {
            Err(value_error(bytes_repr(&[b"Token too long found in data: ", &word[..]].concat())))
        }
        Some(Fault::BadSample(word)) => Err(value_error(not_a_number(word))),
        Some(Fault::OverMaximum(value)) => {
            Err(value_error(format!("Channel value too large for this mode: {value}")))
        }
    };
    let mode = match (picture.colour, picture.bits) {
        (Colour::Gray, 1) => Mode::Bilevel,
        (Colour::Gray, 8) => Mode::L,
        (Colour::Gray, 16) => Mode::I,
        (Colour::Gray, _) => Mode::F,
        _ => Mode::Rgb,
    };
    Ok(Opened::new(picture, "Ppm", mode, pixels))
}

fn is_wide_gray(picture: &Picture, pnm: &Pnm) -> bool {
    picture.colour == Colour::Gray && pnm.maximum == 65_535
}
