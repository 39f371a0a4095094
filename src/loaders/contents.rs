//! A loader's result together with its numbers.
//!
//! Contents stay `Opaque` wherever our samples would differ from the loader's by more than a
//! JPEG decoder's rounding.

use super::{LoadOptions, Loader, load};
use crate::scan::bmp::UNCOMPRESSED;
use crate::scan::tiff::photometric::MIN_IS_WHITE;
use crate::scan::tiff::sample_format::UNSIGNED;
use crate::scan::{self, Colour, Details, FileFacts, Format, Pass, Picture, Samples, Stored};
use crate::value::{Contents, DType, Data, Evaluated, Float, Marks, Mode, Value};

/// The kind of a TIFF's extra sample.
const PREMULTIPLIED: u16 = 1;
/// Wide integers are decoded into `f32`, which holds them exactly below this.
const LARGEST_EXACT: f32 = 16_777_216.0;

/// As `load`, with `Contents::Levels` where the loader hands on the stored values of a mask.
pub fn load_levels(loader: Loader, facts: &FileFacts, extension: &str, options: LoadOptions) -> Evaluated {
    let mut value = load(loader, &facts.signature, extension, options)?;
    let known = || {
        let (picture, levels) = (facts.signature.picture()?, facts.levels.as_deref()?);
        let wanted = Wanted::of(loader, &value, picture)?;
        let narrowed = picture.bits > 8 && wanted.dtype == DType::U8;
        if narrowed || wanted.has_alpha() || (picture.colour == Colour::Palette && !wanted.indices) {
            return None;
        }
        let most = if wanted.dtype == DType::Bool { 1 } else { u16::MAX };
        let values = levels.iter().map(|level| Float::from(f64::from(most.min(*level)))).collect();
        Some(Contents::Levels { values, exact: true })
    };
    if let Some(contents) = known() {
        set_contents(&mut value, contents);
    }
    Ok(value)
}

/// As `load`, with `Contents::Data`, and a palette, where we can decode the file as the loader does.
pub fn load_data(loader: Loader, bytes: &[u8], extension: &str, options: LoadOptions) -> Evaluated {
    let (facts, stored) = (scan::scan(bytes, "", Pass::Structure), scan::decode_stored(bytes));
    let mut signature = (*facts.signature).clone();
    if let (scan::Content::Picture(picture), Ok(stored)) = (&mut signature.content, &stored) {
        picture.learn_from(stored);
    }
    let mut value = load(loader, &signature, extension, options)?;
    let (Some(picture), Ok(stored)) = (signature.picture(), stored) else { return Ok(value) };
    if let Value::Pil(image) = &mut value {
        image.palette = (image.mode == Mode::P).then(|| stored.full_palette().into());
    }
    if let Some(data) = Wanted::of(loader, &value, picture).and_then(|wanted| wanted.data(&stored, picture)) {
        set_contents(&mut value, Contents::Data(data));
    }
    Ok(value)
}

fn set_contents(value: &mut Value, contents: Contents) {
    match value {
        Value::Pil(image) => image.contents = contents,
        Value::Array(array) => array.contents = contents,
        _ => {}
    }
}

/// How a loader lays out its result.
struct Wanted {
    channels: usize,
    dtype: DType,
    planar: bool,
    bgr: bool,
    indices: bool,
    /// Whether wide samples lose their top bits rather than their bottom ones.
    clips: bool,
    /// Whether gray is made from colour as libpng makes it.
    truncates_gray: bool,
    orientation: u8,
}

impl Wanted {
    /// `None` for a stack of frames, and for anything else that is not one plain picture.
    fn of(loader: Loader, value: &Value, picture: &Picture) -> Option<Self> {
        let is_torchvision = matches!(loader, Loader::Torchvision | Loader::TorchvisionRgb);
        let marks = value.marks();
        let orientation = if marks.contains(Marks::EXIF_IGNORED) { 1 } else { picture.orientation };
        let (width, height) = (u64::from(picture.width), u64::from(picture.height));
        let size = if orientation >= 5 { (width, height) } else { (height, width) };
        let (rows, columns, channels, dtype) = match value {
            Value::Pil(image) if matches!(image.mode, Mode::Cmyk | Mode::YCbCr | Mode::Lab | Mode::Pa) => {
                return None;
            }
            Value::Pil(image) => {
                // Pillow keeps a bilevel pixel as 0 or 255.
                let dtype = if image.mode == Mode::Bilevel { DType::U8 } else { image.mode.dtype() };
                (image.height.into(), image.width.into(), image.mode.bands().into(), dtype)
            }
            Value::Array(array) => match array.shape[..] {
                [rows, columns] => (rows, columns, 1, array.dtype),
                [channels, rows, columns] if is_torchvision => (rows, columns, channels, array.dtype),
                [rows, columns, channels] | [1, rows, columns, channels] => {
                    (rows, columns, channels, array.dtype)
                }
                _ => return None,
            },
            _ => return None,
        };
        let is_ink = picture.colour == Colour::Cmyk && channels == 4;
        let is_faithful = gives_our_samples(loader, picture, marks, dtype);
        ((rows, columns) == size && channels <= 4 && !is_ink && is_faithful).then_some(Wanted {
            channels: channels as usize,
            dtype,
            planar: is_torchvision,
            bgr: matches!(loader, Loader::Cv2 | Loader::Cv2Unchanged),
            indices: marks.contains(Marks::PALETTE_INDICES),
            clips: matches!(loader, Loader::PilRgb | Loader::PilHeif) && picture.colour == Colour::Gray,
            truncates_gray: loader == Loader::Cv2Gray && picture.format == Format::Png,
            orientation,
        })
    }

    fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    fn data(&self, stored: &Stored, picture: &Picture) -> Option<Data> {
        let same_size = (stored.width, stored.height) == (picture.width, picture.height);
        let is_rounded = matches!(&stored.samples, Samples::F32(samples)
            if !picture.float && samples.iter().any(|sample| sample.abs() >= LARGEST_EXACT));
        if !same_size || is_rounded || matches!(stored.colour, Colour::Cmyk | Colour::Bands(_)) {
            return None;
        }
        Some(match (&stored.samples, self.dtype) {
            (Samples::U8(samples), DType::U8) => {
                Data::Bytes(self.arrange(stored, samples, 255.0, |x| x as u8).into())
            }
            (Samples::U8(samples), DType::Bool) => {
                Data::Bytes(self.arrange(stored, samples, 255.0, |x| u8::from(x != 0.0)).into())
            }
            (Samples::U16(samples), DType::U8) => {
                let divisor = if self.clips { 1.0 } else { 256.0 };
                Data::Bytes(self.arrange(stored, samples, 65_535.0, |x| (x / divisor) as u8).into())
            }
            (Samples::F32(samples), DType::U8) if self.clips => {
                Data::Bytes(self.arrange(stored, samples, 1.0, |x| x as u8).into())
            }
            (Samples::U8(_), _) | (Samples::F32(_), DType::U8) => return None,
            (Samples::U16(samples), _) => {
                Data::Numbers(self.arrange(stored, samples, 65_535.0, Float::from).into())
            }
            (Samples::F32(samples), _) => {
                Data::Numbers(self.arrange(stored, samples, 1.0, Float::from).into())
            }
        })
    }

    fn arrange<In, Out>(
        &self,
        stored: &Stored,
        samples: &[In],
        opaque: f64,
        cast: impl Fn(f64) -> Out,
    ) -> Vec<Out>
    where
        In: Copy + Into<f64>,
        Out: Copy + Default,
    {
        let (width, height) = (stored.width as usize, stored.height as usize);
        let palette = stored.full_palette();
        let is_key = |pixel: &[In]| {
            let key = stored.key.as_deref().unwrap_or_default().iter().map(|value| f64::from(*value));
            key.eq(pixel.iter().map(|sample| (*sample).into()))
        };
        let mut arranged = vec![Out::default(); width * height * self.channels];
        for (index, pixel) in samples.chunks_exact(stored.colour.channels().into()).enumerate() {
            let alpha = if is_key(pixel) { 0.0 } else { opaque };
            let rgba = match *pixel {
                [entry] if stored.colour == Colour::Palette && !self.indices => {
                    palette[entry.into() as usize].map(f64::from)
                }
                [gray] => [gray.into(), gray.into(), gray.into(), alpha],
                [gray, alpha] => [gray, gray, gray, alpha].map(In::into),
                [red, green, blue] => [red.into(), green.into(), blue.into(), alpha],
                _ => [0, 1, 2, 3].map(|channel| pixel[channel].into()),
            };
            let target = turned(self.orientation, (index % width, index / width), (width, height));
            for (channel, value) in self.channels_of(rgba).into_iter().take(self.channels).enumerate() {
                let at = if self.planar {
                    channel * width * height + target
                } else {
                    target * self.channels + channel
                };
                arranged[at] = cast(value);
            }
        }
        arranged
    }

    fn channels_of(&self, [red, green, blue, alpha]: [f64; 4]) -> [f64; 4] {
        match self.channels {
            1 | 2 if red == green && green == blue => [red, alpha, 0.0, 0.0],
            1 if self.truncates_gray => {
                [((9797.0 * red + 19_234.0 * green + 3737.0 * blue) / 32_768.0).floor(), alpha, 0.0, 0.0]
            }
            1 | 2 => [((4899.0 * red + 9617.0 * green + 1868.0 * blue) / 16_384.0).round(), alpha, 0.0, 0.0],
            _ if self.bgr => [blue, green, red, alpha],
            _ => [red, green, blue, alpha],
        }
    }
}

/// Loaders rescale, invert, blend or round the less usual kinds of sample, each in its own way.
fn gives_our_samples(loader: Loader, picture: &Picture, marks: Marks, dtype: DType) -> bool {
    let is_opencv = matches!(loader, Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray);
    let is_pillow = matches!(loader, Loader::Pil | Loader::PilRgb | Loader::PilHeif);
    let narrows_colour = picture.bits > 8 && dtype == DType::U8 && picture.colour != Colour::Gray;
    let is_stack =
        picture.frames > 1 && picture.format != Format::Mpo && !marks.contains(Marks::FRAMES_DROPPED);
    let is_usual = match &picture.details {
        Details::Gif(gif) => is_pillow || !(picture.transparency_key || gif.lacks_palette),
        Details::Bmp(bmp) => matches!((bmp.bits, bmp.compression), (..=8, _) | (24 | 32, UNCOMPRESSED)),
        Details::Pnm(pnm) => {
            !narrows_colour
                && (matches!(pnm.maximum, 255 | 65_535) || picture.bits == 1 || picture.float || is_pillow)
        }
        Details::Tiff(tiff) => {
            let pixel = &tiff.pixel;
            let is_blended =
                pixel.extra.contains(&PREMULTIPLIED) || (is_opencv && picture.colour.has_alpha());
            let is_inverted = pixel.photometric == Some(MIN_IS_WHITE);
            let lacks_tag =
                pixel.photometric.is_none() || (picture.colour == Colour::Palette && !tiff.has_colour_map);
            let mixes_planes = is_opencv && pixel.planar && picture.bits > 8;
            let is_exact =
                picture.float || matches!((picture.bits, pixel.format), (..=8, UNSIGNED) | (16, _) | (32, _));
            is_exact
                && !(narrows_colour || is_blended || lacks_tag || mixes_planes)
                && (is_pillow || !is_inverted)
        }
        _ => true,
    };
    let is_misread = marks.contains(Marks::GARBAGE) && picture.damage.is_none();
    is_usual && !is_stack && !is_misread
}

/// Where a stored pixel lands, in row-major order, once an EXIF orientation is applied.
fn turned(orientation: u8, (x, y): (usize, usize), (width, height): (usize, usize)) -> usize {
    let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
    let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
    if orientation >= 5 { x * height + y } else { y * width + x }
}
