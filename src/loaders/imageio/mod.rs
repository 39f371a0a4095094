//! `imageio.v3.imread` and `skimage.io.imread`, which try one plugin after another.
//!
//! The extension sets the order. We assume that OpenCV and tifffile are installed, and that
//! imagecodecs, pillow-heif and PyAV are not.

mod pillow;
mod tifffile;

use super::opencv::{self, Flag};
use super::{LoadOptions, raises, short_buffer, unknown};
use crate::scan::{Content, Details, Format, Other, OtherKind, Signature, Spe};
use crate::value::{Array, Evaluated, PyError, Stop, Value};

#[derive(Clone, Copy)]
enum Plugin {
    Pillow,
    /// The older Pillow plugin for one format, which lets that format's own exception out.
    Legacy(Format),
    OpenCv,
    Tifffile,
    Spe,
}

/// A plugin's result, or `None` when it declines the file.
type Attempt = Option<Evaluated<Array>>;

const FALLBACK: [Plugin; 4] = [Plugin::Pillow, Plugin::OpenCv, Plugin::Tifffile, Plugin::Spe];

/// The plugins that an extension puts first, and how often it lists PyAV, which is missing.
fn plugins_for(extension: &str) -> (&'static [Plugin], usize) {
    use Plugin::{Legacy, OpenCv, Pillow, Tifffile};
    match extension {
        "jpg" | "jpeg" => (&[Pillow, Legacy(Format::Jpeg)], 1),
        "jpe" | "jfif" => (&[Pillow, Legacy(Format::Jpeg)], 0),
        "png" => (&[Pillow, Legacy(Format::Png)], 1),
        "gif" => (&[Pillow, Legacy(Format::Gif)], 1),
        "bmp" => (&[Pillow, Legacy(Format::Bmp)], 1),
        "ppm" => (&[Pillow, Legacy(Format::Pnm)], 2),
        "jp2" => (&[Pillow, Legacy(Format::Jpeg2000)], 1),
        "j2k" => (&[Pillow, Legacy(Format::Jpeg2000)], 2),
        "tif" | "tiff" => (&[Tifffile, Pillow, Legacy(Format::Tiff)], 1),
        "btf" | "tf8" | "svs" | "ndpi" | "lsm" | "stk" | "ptif" | "qptiff" => (&[Tifffile], 0),
        "pbm" | "pfm" => (&[OpenCv], 1),
        "webp" | "pgm" | "pam" | "mpo" | "apng" => (&[], 1),
        _ => (&[], 0),
    }
}

pub fn imread(signature: &Signature, extension: &str, options: LoadOptions) -> Evaluated<Array> {
    use OtherKind::{Archive, Dicom, RareImage, Video};
    if matches!(&signature.content, Content::Other(other) if matches!(other.kind, Archive | Dicom | RareImage | Video))
    {
        return Err(unknown("imageio", signature));
    }
    // One of the older plugins looks for its magic number without minding the file's length.
    if let Content::Other(Other { is_short: true, head, .. }) = &signature.content
        && (1..4).contains(&head.len())
    {
        return Err(raises("struct.error", short_buffer(4, head.len())));
    }
    let (preferred, missing) = plugins_for(extension);
    let attempt = |plugin: &Plugin| match plugin {
        Plugin::Pillow => pillow::read(signature, options),
        Plugin::Legacy(format) => pillow::legacy_error(signature, *format, options).map(Err),
        Plugin::OpenCv => read_with_opencv(signature),
        Plugin::Tifffile => tifffile::read(signature).ok(),
        Plugin::Spe => spe_error(signature).map(Err),
    };
    preferred.iter().chain(&FALLBACK).find_map(attempt).unwrap_or_else(|| Err(no_backend(missing)))
}

pub fn skimage_imread(signature: &Signature, extension: &str, options: LoadOptions) -> Evaluated<Array> {
    let mut array = match extension {
        "tif" | "tiff" => tifffile::read(signature).map_err(|message| raises("TiffFileError", message))?,
        _ => imread(signature, extension, options),
    }?;
    // An axis of three or four before the last two is taken for channels, and moved last.
    if let [.., 3 | 4, _, ..=2 | 5..] = array.shape[..] {
        let mut strides: Vec<i64> = (1..=array.shape.len())
            .map(|after| {
                array.shape[after..].iter().fold(1u64, |size, length| size.saturating_mul(*length)) as i64
            })
            .collect();
        let channels = array.shape.len() - 3;
        array.shape[channels..].rotate_left(1);
        strides[channels..].rotate_left(1);
        array.strides = Some(strides);
    }
    Ok(array)
}

fn no_backend(missing_plugins: usize) -> Stop {
    let mut message = format!("Could not find a backend to open `{}`` with iomode `r`.", PyError::PATH);
    if missing_plugins > 0 {
        message += "\nBased on the extension, the following plugins might add capable backends:";
        message += &"\n  pyav:  pip install imageio[pyav]".repeat(missing_plugins);
    }
    raises("OSError", message)
}

fn read_with_opencv(signature: &Signature) -> Attempt {
    let picture = signature.picture().filter(|picture| opencv::has_reader(picture))?;
    // Gray floats stay gray here, where `cv2.imread` would give up.
    let is_gray_float = picture.format == Format::Pnm && picture.float && picture.colour.channels() == 1;
    Some(opencv::imread(signature, if is_gray_float { Flag::Gray } else { Flag::Colour }).and_then(|value| {
        match value {
            _ if picture.frames > 1 && picture.format != Format::Mpo => Err(unknown("imageio", signature)),
            Value::Array(array) => Ok(array),
            _ => {
                let index = if opencv::reads_header(picture) { "0" } else { "Ellipsis" };
                Err(raises("ValueError", format!("Could not read index `{index}` from `{}`.", PyError::PATH)))
            }
        }
    }))
}

fn spe_error(signature: &Signature) -> Option<Stop> {
    let Spe { height, width, negative_frames, numbers } = match &signature.content {
        Content::Other(other) => other.spe?,
        _ => match &signature.picture()?.details {
            Details::Heif(heif) => heif.spe?,
            _ => return None,
        },
    };
    Some(match numbers {
        _ if !negative_frames => unknown("imageio", signature),
        None => raises("ValueError", "negative dimensions are not allowed"),
        Some(size) => {
            raises("ValueError", format!("cannot reshape array of size {size} into shape ({height},{width})"))
        }
    })
}
