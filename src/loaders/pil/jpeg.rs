use super::{
    Failure, Opened, Opening, broken_stream, no_image_data, short_read, syntax, truncated, truncated_read,
};
use crate::scan::jpeg::{ColourSpace, HeaderFault, Jpeg, Process, Stage};
use crate::scan::{Colour, Format, Picture};
use crate::value::Mode;

pub fn open(picture: &Picture, jpeg: &Jpeg) -> Opening {
    let pixels = match jpeg.header_fault {
        None => read_pixels(jpeg),
        Some(HeaderFault::NoScan) => Err(no_image_data()),
        Some(HeaderFault::CutInSegment) => return Err(truncated_read().into()),
        Some(HeaderFault::CutInLength(present)) => return Err(short_read(2, present)),
        Some(HeaderFault::NoMarker) => return Err(syntax("no marker found")),
        Some(HeaderFault::ShortSegment) => return Err(syntax("index out of range")),
        Some(HeaderFault::ShortQuantizationTable) => return Err(syntax("bad quantization table marker")),
        Some(HeaderFault::Precision(bits)) => return Err(syntax(format!("cannot handle {bits}-bit layers"))),
        Some(HeaderFault::Components(count)) => {
            return Err(syntax(format!("cannot handle {count}-layer images")));
        }
    };
    let mode = match picture.colour {
        Colour::Gray => Mode::L,
        Colour::Cmyk => Mode::Cmyk,
        _ => Mode::Rgb,
    };
    Ok(Opened::new(picture, if picture.format == Format::Mpo { "Mpo" } else { "Jpeg" }, mode, pixels))
}

/// Pillow ignores libjpeg's warnings, and a missing end marker once it has every row.
fn read_pixels(jpeg: &Jpeg) -> Result<(), Failure> {
    let needs_conversion = matches!(jpeg.colour_space, ColourSpace::YCbCr | ColourSpace::Ycck);
    match (jpeg.cut, &jpeg.error) {
        (Some(Stage::Header), _) => Err(truncated(0)),
        // The arithmetic decoder cannot wait for more input, and lossless data is never converted.
        _ if jpeg.straddles_read || (jpeg.process == Process::Lossless && needs_conversion) => {
            Err(broken_stream())
        }
        (Some(Stage::Start | Stage::Rows), _) if jpeg.arithmetic => Err(broken_stream()),
        (Some(Stage::Start | Stage::Rows), _) => Err(truncated(jpeg.unread)),
        (None, Some((stage, _))) if *stage != Stage::LateTrailer => Err(broken_stream()),
        _ => Ok(()),
    }
}
