use super::{
    Failure, Opened, Opening, Refusal, broken_stream, decoder_error, syntax, truncated, value_error,
};
use crate::loaders::raises;
use crate::scan::gif::{Codes, Cut, Gif};
use crate::scan::{Colour, Picture};
use crate::value::Mode;

const WIDEST_CODE_SIZE: u8 = 12;

pub fn open(picture: &Picture, gif: &Gif) -> Opening {
    let Some(first) = gif.first else { return Err(no_frame(gif)) };
    let pixels = match first.codes_read_on {
        _ if first.code_size > WIDEST_CODE_SIZE => Err(decoder_error("codec configuration error")),
        codes => read_codes(codes),
    };
    let mode = if picture.colour == Colour::Palette { Mode::P } else { Mode::L };
    Ok(Opened::new(picture, "Gif", mode, pixels))
}

fn no_frame(gif: &Gif) -> Refusal {
    syntax(match gif.cut {
        Some(Cut::Descriptor) => "index out of range",
        Some(Cut::Extension) => "image not found in GIF frame",
        _ => "no more images in GIF file",
    })
}

fn read_codes(codes: Codes) -> Result<(), Failure> {
    match codes {
        Codes::Sound | Codes::Surplus => Ok(()),
        Codes::EarlyEnd => Err(truncated(2)),
        Codes::TooFew => Err(truncated(1)),
        Codes::Cut(present) => Err(truncated(present)),
        Codes::Invalid => Err(broken_stream()),
        Codes::TooWide => Err(Failure::Unmodelled),
        Codes::Empty => Err(value_error("tile cannot extend outside image")),
    }
}

/// What seeking through the frames after the first comes to.
pub fn later_frames_error(gif: &Gif) -> Result<(), Failure> {
    read_codes(gif.later_codes)?;
    match gif.cut {
        Some(Cut::Descriptor) => Err(Failure::Fatal(raises("IndexError", "index out of range"))),
        Some(Cut::Extension) => Err(Failure::Unmodelled),
        _ => Ok(()),
    }
}
