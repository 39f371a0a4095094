//! Pillow. `Image.open` reads only the header; the pixels, and their errors, come with `load`.

mod bitmaps;
mod containers;
mod gif;
mod jpeg;
mod png;
mod tiff;

pub(super) use gif::later_frames_error as later_gif_frames_error;
pub(super) use png::later_frames_error as later_png_frames_error;

use super::{LoadOptions, marks, raises, require_checked, short_buffer, system, unknown};
use crate::scan::{Content, Damage, Details, Format, OtherKind, Picture, Signature};
use crate::value::{Cause, Evaluated, Marks, Mode, PilImage, PyError, Stop};

/// Twice `Image.MAX_IMAGE_PIXELS`, past which the warning becomes an error.
const PIXEL_LIMIT: u64 = 178_956_970;

/// Why a plugin does not open a file.
pub(super) enum Refusal {
    /// No plugin knows the file's first bytes.
    Foreign,
    /// The plugin raised a SyntaxError with this text, which `Image.open` takes for "not mine".
    Syntax(String),
    /// A rule that we do not model decides.
    Unmodelled,
    Stop(Stop),
}

impl Refusal {
    /// What `Image.open` makes of it.
    fn into_stop(self, signature: &Signature) -> Stop {
        match self {
            Refusal::Foreign | Refusal::Syntax(_) => {
                raises("UnidentifiedImageError", format!("cannot identify image file '{}'", PyError::PATH))
            }
            Refusal::Unmodelled => unknown("Pillow", signature),
            Refusal::Stop(stop) => stop,
        }
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Refusal::Stop(stop)
    }
}

/// A file whose header a plugin has accepted.
pub(super) struct Opened {
    pub image: PilImage,
    /// What reading the pixels comes to.
    pub pixels: Result<(), Failure>,
}

pub(super) enum Failure {
    /// An error that `LOAD_TRUNCATED_IMAGES` turns into a partly blank picture.
    Forgivable(Stop),
    Fatal(Stop),
    Unmodelled,
}

type Opening = Result<Opened, Refusal>;

/// `Image.open(path)`, before any pixel is read.
pub fn open(signature: &Signature, options: LoadOptions) -> Evaluated<PilImage> {
    identified(signature, options).map(|opened| opened.image)
}

/// `Image.open(path)`, and then anything that needs its pixels.
pub fn load(signature: &Signature, options: LoadOptions) -> Evaluated<PilImage> {
    identified(signature, options)?.load(signature, options)
}

pub(super) fn load_rgb(signature: &Signature, options: LoadOptions) -> Evaluated<PilImage> {
    to_rgb(load(signature, options)?)
}

/// As `load_rgb`, once pillow-heif has registered its opener.
pub(super) fn load_rgb_with_heif(signature: &Signature, options: LoadOptions) -> Evaluated<PilImage> {
    let Some(picture @ Picture { format: Format::Heif, details: Details::Heif(heif), .. }) =
        signature.picture()
    else {
        return load_rgb(signature, options);
    };
    let opened = containers::open_heic(picture, heif).map_err(|refusal| refusal.into_stop(signature))?;
    check_pixel_limit(picture.pixels())?;
    to_rgb(opened.load(signature, options)?)
}

fn to_rgb(image: PilImage) -> Evaluated<PilImage> {
    if image.mode.name() == "La" {
        return Err(PyError::value("conversion from La to L not supported").because(Cause::Channels).into());
    }
    let mut marks = image.marks - Marks::PALETTE_INDICES - Marks::WIDE_VALUES - Marks::TRANSPARENT;
    marks.set(Marks::CLIPPED, image.marks.contains(Marks::WIDE_VALUES));
    if image.marks.contains(Marks::TRANSPARENT) {
        marks |= Marks::HIDDEN_COLOUR;
    }
    Ok(PilImage { mode: Mode::Rgb, file_class: None, marks, ..image })
}

fn identified(signature: &Signature, options: LoadOptions) -> Evaluated<Opened> {
    open_with_plugin(signature, options).map_err(|refusal| refusal.into_stop(signature))
}

pub(super) fn open_with_plugin(signature: &Signature, options: LoadOptions) -> Opening {
    let picture = match &signature.content {
        Content::Picture(picture) => picture,
        Content::Other(other) if other.kind != OtherKind::RareImage => return Err(Refusal::Foreign),
        Content::Other(_) | Content::NotChecked(_) => return Err(Refusal::Unmodelled),
        Content::Unreadable(code) => return Err(system::open_error(code).into()),
    };
    let opened = match &picture.details {
        Details::Jpeg(details) => jpeg::open(picture, details),
        Details::Png(details) => png::open(picture, details, options),
        Details::Gif(details) => gif::open(picture, details),
        Details::Bmp(details) => bitmaps::open_bmp(picture, details),
        Details::Pnm(details) => bitmaps::open_pnm(picture, details),
        Details::Tiff(details) => tiff::open(picture, details),
        Details::WebP(details) => containers::open_webp(picture, details),
        Details::Heif(details) => containers::open_heif(picture, details),
        Details::Jpeg2000(details) => containers::open_jpeg2000(picture, details),
    }?;
    match u64::from(opened.image.width) * u64::from(opened.image.height) {
        0 => Err(not_identified()),
        pixels => check_pixel_limit(pixels).map(|()| opened).map_err(Refusal::Stop),
    }
}

fn check_pixel_limit(pixels: u64) -> Evaluated<()> {
    if pixels <= PIXEL_LIMIT {
        return Ok(());
    }
    let message = format!(
        "Image size ({pixels} pixels) exceeds limit of {PIXEL_LIMIT} pixels, could be decompression bomb DOS attack."
    );
    Err(raises("DecompressionBombError", message))
}

impl Opened {
    /// `plugin` is the stem that the plugin's module and class share, such as "Png".
    fn new(picture: &Picture, plugin: &str, mode: Mode, pixels: Result<(), Failure>) -> Self {
        let mut marks = marks::of_first_frame(picture);
        let has_alpha = matches!(mode, Mode::La | Mode::Pa | Mode::Rgba);
        // A transparent colour waits in `info` for a conversion to RGBA.
        if has_alpha || (picture.transparency_key && mode != Mode::Rgb) {
            marks = marks::keeping_alpha(marks);
        }
        marks.set(Marks::PALETTE_INDICES, matches!(mode, Mode::P | Mode::Pa));
        let is_wide = matches!(mode, Mode::I | Mode::I16 | Mode::I16B | Mode::F);
        marks.set(Marks::WIDE_VALUES, is_wide && picture.wide_values);
        let image = PilImage {
            file_class: Some(format!("PIL.{plugin}ImagePlugin.{plugin}ImageFile").into()),
            orientation: picture.orientation,
            has_transparency_key: picture.transparency_key,
            marks,
            ..PilImage::new(mode, picture.width, picture.height)
        };
        Opened { image, pixels }
    }

    pub fn load(mut self, signature: &Signature, options: LoadOptions) -> Evaluated<PilImage> {
        match self.pixels {
            Ok(()) => {}
            Err(Failure::Forgivable(_)) if options.load_truncated_images => {
                let is_whole =
                    signature.picture().is_some_and(|picture| picture.damage == Some(Damage::Ending));
                self.image.marks.set(Marks::GARBAGE, !is_whole);
            }
            Err(Failure::Forgivable(stop) | Failure::Fatal(stop)) => return Err(stop),
            Err(Failure::Unmodelled) => return Err(unknown("Pillow", signature)),
        }
        require_checked("Pillow", signature).map(|()| self.image)
    }
}

fn syntax(message: impl Into<String>) -> Refusal {
    Refusal::Syntax(message.into())
}

fn not_identified() -> Refusal {
    syntax("not identified by this driver")
}

fn short_read(size: u8, present: u8) -> Refusal {
    syntax(short_buffer(size.into(), present.into()))
}

fn truncated_read() -> Stop {
    raises("OSError", "Truncated File Read")
}

fn truncated(unread: impl std::fmt::Display) -> Failure {
    Failure::Forgivable(raises("OSError", format!("image file is truncated ({unread} bytes not processed)")))
}

fn decoder_error(what: &str) -> Failure {
    Failure::Forgivable(raises("OSError", format!("{what} when reading image file")))
}

fn broken_stream() -> Failure {
    decoder_error("broken data stream")
}

fn value_error(message: impl Into<String>) -> Failure {
    Failure::Fatal(raises("ValueError", message))
}

fn no_image_data() -> Failure {
    Failure::Fatal(raises("OSError", "cannot load this image"))
}
