use super::{
    Failure, LoadOptions, Opened, Opening, Refusal, broken_stream, decoder_error, no_image_data,
    not_identified, short_read, syntax, truncated, truncated_read,
};
use crate::loaders::{bytes_repr, raises};
use crate::scan::png::{Flaw, Place, Png};
use crate::scan::{Colour, Picture};
use crate::value::{Mode, Stop};

pub fn open(picture: &Picture, png: &Png, options: LoadOptions) -> Opening {
    let forgiving = options.load_truncated_images;
    let mut header = png.flaws.iter().filter(|(place, _)| *place == Place::Header);
    if let Some(refusal) = header.find_map(|(_, flaw)| header_refusal(*flaw, forgiving)) {
        return Err(refusal);
    }
    let mode = match (picture.colour, picture.bits) {
        (Colour::Gray, 1) => Mode::Bilevel,
        (Colour::Gray, 16) => Mode::I16,
        (Colour::Gray, _) => Mode::L,
        (Colour::Palette, _) => Mode::P,
        (Colour::GrayAlpha, 8) => Mode::La,
        (Colour::Rgb, _) => Mode::Rgb,
        _ => Mode::Rgba,
    };
    let mut failures = png.flaws.iter().filter_map(|(place, flaw)| load_failure(*place, *flaw, forgiving));
    // The chunks after the rows are read before a decoder's error is raised.
    let first = failures.next();
    let failure = match first {
        Some(Failure::Forgivable(_)) if forgiving => {
            failures.find(|next| matches!(next, Failure::Fatal(_))).or(first)
        }
        _ => first,
    };
    Ok(Opened::new(picture, "Png", mode, failure.map_or(Ok(()), Err)))
}

fn broken_file(what: &str, name: &[u8]) -> String {
    format!("broken PNG file ({what} {})", bytes_repr(name))
}

fn header_refusal(flaw: Flaw, forgiving: bool) -> Option<Refusal> {
    match flaw {
        Flaw::CutBetweenChunks(present @ ..4) => Some(short_read(4, present)),
        Flaw::CutBetweenChunks(_) if forgiving => Some(truncated_read().into()),
        Flaw::CutBetweenChunks(_) => Some(syntax(broken_file("chunk", b""))),
        Flaw::BadName(_) if forgiving => Some(Refusal::Unmodelled),
        Flaw::BadName(name) => Some(syntax(broken_file("chunk", &name))),
        Flaw::CutInChecksum(name) => Some(syntax(broken_file("incomplete checksum in", &name))),
        Flaw::BadChecksum(name) if forgiving && &name == b"fcTL" => Some(Refusal::Unmodelled),
        Flaw::BadChecksum(name) if forgiving && name[0].is_ascii_lowercase() => None,
        Flaw::BadChecksum(name) => Some(syntax(broken_file("bad header checksum in", &name))),
        Flaw::BadColourType => None,
        _ => chunk_refusal(flaw, forgiving),
    }
}

/// What the reader of one chunk raises, wherever the chunk stands.
fn chunk_refusal(flaw: Flaw, forgiving: bool) -> Option<Refusal> {
    let value_error = |message: String| Some(raises("ValueError", message).into());
    match flaw {
        Flaw::CutInChunk(_) => Some(truncated_read().into()),
        Flaw::ShortChunk(name) if forgiving => (&name == b"IHDR").then(not_identified),
        Flaw::ShortChunk(name) => value_error(match &name {
            b"fdAT" => "APNG contains truncated fDAT chunk".into(),
            b"acTL" | b"fcTL" => format!("APNG contains truncated {} chunk", name.escape_ascii()),
            _ => format!("Truncated {} chunk", name.escape_ascii()),
        }),
        Flaw::HugeText if !forgiving => {
            value_error("Decompressed data too large for PngImagePlugin.MAX_TEXT_CHUNK".into())
        }
        Flaw::BadFilterMethod => Some(syntax("unknown filter category")),
        Flaw::UnknownCompression(name, method) => {
            Some(syntax(format!("Unknown compression method {method} in {} chunk", name.escape_ascii())))
        }
        Flaw::FrameOutOfSequence => Some(syntax("APNG contains frame sequence errors")),
        Flaw::FrameOutOfBounds => Some(syntax("APNG contains invalid frames")),
        _ => None,
    }
}

fn chunk_error(flaw: Flaw, forgiving: bool) -> Option<Stop> {
    match chunk_refusal(flaw, forgiving)? {
        Refusal::Syntax(message) => Some(raises("SyntaxError", message)),
        Refusal::Stop(stop) => Some(stop),
        Refusal::Foreign | Refusal::Unmodelled => None,
    }
}

/// Pillow checks no checksum from the first IDAT on, and needs no IEND.
fn load_failure(place: Place, flaw: Flaw, forgiving: bool) -> Option<Failure> {
    let cut = || Failure::Forgivable(raises("OSError", "image file is truncated"));
    let broken = |name: &[u8]| Failure::Forgivable(raises("SyntaxError", broken_file("chunk", name)));
    match (place, flaw) {
        (_, Flaw::NoImageData) => Some(no_image_data()),
        // It takes a bad name, or the stump of one, for an unknown chunk, and reads on.
        (Place::Rows | Place::Trailer, Flaw::LeadsPastEnd) if forgiving => {
            Some(Failure::Fatal(truncated_read()))
        }
        (Place::Rows, Flaw::CutBetweenChunks(4..)) => Some(broken(b"")),
        (Place::Rows, Flaw::CutBetweenChunks(_) | Flaw::CutInChunk(_) | Flaw::CutInChecksum(_)) => {
            Some(cut())
        }
        (Place::Rows, Flaw::BadName(name)) => Some(broken(&name)),
        (Place::Rows, Flaw::BadDeflate) => Some(broken_stream()),
        (Place::Rows, Flaw::BadRowFilter) => Some(decoder_error("unrecognized data stream contents")),
        (Place::Rows, Flaw::UnfinishedStream | Flaw::TooFewRows { ends_with_row: false }) => {
            Some(truncated(0))
        }
        (Place::Trailer, Flaw::CutInChunk(name)) if &name == b"IEND" || (forgiving && &name == b"IDAT") => {
            None
        }
        (Place::Trailer, _) => chunk_error(flaw, forgiving).map(Failure::Fatal),
        _ => None,
    }
}

/// What seeking through every frame of an animation raises.
pub fn later_frames_error(png: &Png) -> Option<Stop> {
    let mut later = png.flaws.iter().filter(|(place, _)| *place >= Place::Trailer);
    later.find_map(|(_, flaw)| match flaw {
        Flaw::CutInChunk([b'f', b'd', b'A', b'T']) => Some(raises("OSError", "image file is truncated")),
        _ => chunk_error(*flaw, false),
    })
}
