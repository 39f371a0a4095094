//! `cv2.imread`, which picks a decoder by content and returns None when it fails.

mod formats;
mod tiff;

use super::{marks, raises, unknown};
use crate::scan::heif::Header;
use crate::scan::{Content, Details, Format, OtherKind, Picture, Signature};
use crate::value::{Array, DType, Evaluated, Marks, Stop, Value};

const LONGEST_SIDE: u32 = 1 << 20;
const MOST_PIXELS: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    Colour,
    Unchanged,
    Gray,
}

/// The type of a matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    dtype: DType,
    channels: u8,
}

impl Kind {
    /// Unsigned, and wide enough for this many bits.
    fn of(bits: u8, channels: u8) -> Self {
        Kind { dtype: if bits > 8 { DType::U16 } else { DType::U8 }, channels }
    }
}

/// How a decoder's step ends, when it does not succeed.
enum Failure {
    Fails,
    Unmodelled,
}

type Step<T = ()> = Result<T, Failure>;

fn require(holds: bool) -> Step {
    if holds { Ok(()) } else { Err(Failure::Fails) }
}

/// Whether some decoder knows the file's first bytes, as `cv2.haveImageReader` says.
pub fn has_reader(picture: &Picture) -> bool {
    match &picture.details {
        Details::WebP(webp) => webp.has_frame_header,
        Details::Heif(heif) => picture.format == Format::Avif && heif.header != Header::BeyondSignature,
        _ => true,
    }
}

/// Whether the decoder gets through the header.
pub fn reads_header(picture: &Picture) -> bool {
    formats::read_header(picture).is_ok()
}

pub fn imread(signature: &Signature, flag: Flag) -> Evaluated {
    let picture = match &signature.content {
        Content::Picture(picture) => picture,
        Content::Other(other) if other.kind != OtherKind::RareImage => return Ok(Value::None),
        _ => return Err(unknown("OpenCV", signature)),
    };
    let failed = |failure| match failure {
        Failure::Fails => Ok(Value::None),
        Failure::Unmodelled => Err(unknown("OpenCV", signature)),
    };
    let stored = match formats::read_header(picture) {
        Ok(stored) => stored,
        Err(failure) => return failed(failure),
    };
    check_size(picture)?;
    let wanted = match flag {
        Flag::Colour => Kind::of(8, 3),
        Flag::Gray => Kind::of(8, 1),
        Flag::Unchanged => stored,
    };
    formats::read_data(picture, stored, wanted)
        .map_or_else(failed, |()| Ok(Value::Array(matrix(picture, wanted, flag))))
}

fn check_size(picture: &Picture) -> Result<(), Stop> {
    let (line, assertion) = if picture.width > LONGEST_SIDE {
        (76, "static_cast<size_t>(size.width) <= CV_IO_MAX_IMAGE_WIDTH")
    } else if picture.height > LONGEST_SIDE {
        (78, "static_cast<size_t>(size.height) <= CV_IO_MAX_IMAGE_HEIGHT")
    } else if picture.pixels() > MOST_PIXELS {
        (80, "pixels <= CV_IO_MAX_IMAGE_PIXELS")
    } else {
        return Ok(());
    };
    let message = format!(
        "OpenCV(5.1.0) loadsave.cpp:{line}: error: (-215:Assertion failed) {assertion} in function 'validateInputImageSize'"
    );
    Err(raises("cv2.error", message))
}

fn matrix(picture: &Picture, kind: Kind, flag: Flag) -> Array {
    let applied = match &picture.details {
        Details::Tiff(_) => picture.orientation,
        _ if flag == Flag::Unchanged => 1,
        Details::Heif(heif) => heif.exif_orientation,
        _ => picture.orientation,
    };
    let (width, height) = (picture.width.into(), picture.height.into());
    let mut array = Array::numpy(kind.dtype, &if applied >= 5 { [width, height] } else { [height, width] });
    array.shape.extend((kind.channels > 1).then_some(kind.channels.into()));
    array.marks = marks::of_array(picture, kind.channels.into(), kind.dtype != DType::U8);
    array.marks.set(Marks::EXIF_IGNORED, applied == 1 && picture.orientation != 1);
    array
}
