//! Decoded samples, as the file stores them.

use super::Colour;
use crate::pixels::Raster;

/// The first frame of a picture, with no orientation applied and no palette looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub width: u32,
    pub height: u32,
    pub colour: Colour,
    /// Interleaved. Gray of under eight bits is stretched to eight, as every loader does.
    pub samples: Samples,
    /// RGBA entries.
    pub palette: Vec<[u8; 4]>,
    /// The gray or RGB value that stands for transparent.
    pub key: Option<Vec<u16>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    /// Floats, and integers that fit neither of the others.
    F32(Vec<f32>),
}

/// A picture with more distinct values than this is no mask.
const MOST_LEVELS: usize = 64;
/// Rounded corners and soft edges stay below one pixel in this many.
const TRANSPARENT_ONE_IN: usize = 100;
const HALF_OPAQUE: u8 = 128;
const NEARLY_WHITE: u16 = 245;

impl Stored {
    pub(super) fn new(width: u32, height: u32, colour: Colour, samples: Samples) -> Self {
        Stored { width, height, colour, samples, palette: Vec::new(), key: None }
    }

    /// The palette with all 256 entries; those that the file lacks are black.
    pub fn full_palette(&self) -> [[u8; 4]; 256] {
        std::array::from_fn(|index| self.palette.get(index).copied().unwrap_or([0, 0, 0, 255]))
    }

    pub(super) fn levels(&self) -> Option<Box<[u16]>> {
        match &self.samples {
            _ if self.colour.channels() != 1 => None,
            Samples::U8(samples) => distinct(samples, 1 << 8),
            Samples::U16(samples) => distinct(samples, 1 << 16),
            Samples::F32(_) => None,
        }
    }

    pub(super) fn has_wide_values(&self) -> bool {
        match &self.samples {
            Samples::U8(_) => false,
            Samples::U16(samples) => samples.iter().any(|sample| *sample > 255),
            Samples::F32(samples) => samples.iter().any(|sample| *sample > 255.0),
        }
    }

    pub(super) fn has_gray_ramp(&self) -> bool {
        let is_own_gray = |(index, entry): (usize, &[u8; 4])| entry[..3] == [index as u8; 3];
        self.colour == Colour::Palette && self.palette.iter().enumerate().all(is_own_gray)
    }

    /// Whether a real share of the pixels is transparent, and whether as many are that and not white.
    pub(super) fn transparency(&self) -> (bool, bool) {
        let (clear, hiding) = match &self.samples {
            Samples::U8(indices) if self.palette_has_alpha() => {
                let palette = self.full_palette();
                let entries = indices.iter().map(|index| &palette[usize::from(*index)]);
                tally(entries.filter(|entry| entry[3] < HALF_OPAQUE).map(|entry| is_white(&entry[..3], 0)))
            }
            Samples::U8(samples) => self.tally_clear(samples, 0),
            Samples::U16(samples) => self.tally_clear(samples, 8),
            Samples::F32(_) => (0, 0),
        };
        let few = self.width as usize * self.height as usize / TRANSPARENT_ONE_IN;
        (clear > few, hiding > few)
    }

    /// `shift` leaves the top eight bits of a sample.
    fn tally_clear<T: Copy + Into<u16>>(&self, samples: &[T], shift: u8) -> (usize, usize) {
        let pixels = samples.chunks_exact(self.colour.channels().into());
        if self.colour.has_alpha() {
            let clear = pixels
                .filter_map(<[T]>::split_last)
                .filter(|(alpha, _)| (**alpha).into() >> shift < HALF_OPAQUE.into());
            return tally(clear.map(|(_, colour)| is_white(colour, shift)));
        }
        let Some(key) = &self.key else { return (0, 0) };
        let clear =
            pixels.filter(|pixel| pixel.iter().map(|sample| (*sample).into()).eq(key.iter().copied()));
        tally(clear.map(|colour| is_white(colour, shift)))
    }

    fn palette_has_alpha(&self) -> bool {
        self.palette.iter().any(|entry| entry[3] < 255)
    }

    /// For display: gray, gray and alpha, RGB or RGBA, in eight bits.
    pub fn into_raster(self) -> Raster {
        let palette = self.full_palette();
        let palette_channels = if self.palette_has_alpha() { 4 } else { 3 };
        let bytes = match self.samples {
            Samples::U8(samples) => samples,
            Samples::U16(samples) => narrow(&samples, self.colour),
            Samples::F32(samples) => stretch(&samples),
        };
        let (channels, data) = match self.colour {
            Colour::Palette if palette_channels == 4 => (4, look_up::<4>(&bytes, &palette)),
            Colour::Palette => (3, look_up::<3>(&bytes, &palette)),
            Colour::Cmyk => (3, bytes.chunks_exact(4).flat_map(ink_to_rgb).collect()),
            Colour::Bands(count) => (1, bytes.into_iter().step_by(count.max(1).into()).collect()),
            colour => (colour.channels(), bytes),
        };
        Raster { width: self.width, height: self.height, channels, data }
    }
}

fn is_white<T: Copy + Into<u16>>(colour: &[T], shift: u8) -> bool {
    colour.iter().all(|sample| (*sample).into() >> shift >= NEARLY_WHITE)
}

/// How many there are, and how many of them are not white.
fn tally(whites: impl Iterator<Item = bool>) -> (usize, usize) {
    whites.fold((0, 0), |(all, others), is_white| (all + 1, others + usize::from(!is_white)))
}

fn distinct<T: Copy + Into<usize>>(samples: &[T], range: usize) -> Option<Box<[u16]>> {
    let mut seen = vec![false; range];
    let mut levels = Vec::new();
    for sample in samples {
        let level: usize = (*sample).into();
        if !seen[level] {
            if levels.len() == MOST_LEVELS {
                return None;
            }
            seen[level] = true;
            levels.push(level as u16);
        }
    }
    levels.sort_unstable();
    Some(levels.into())
}

fn look_up<const CHANNELS: usize>(indices: &[u8], palette: &[[u8; 4]; 256]) -> Vec<u8> {
    let mut data = vec![0; indices.len() * CHANNELS];
    for (pixel, index) in data.chunks_exact_mut(CHANNELS).zip(indices) {
        pixel.copy_from_slice(&palette[usize::from(*index)][..CHANNELS]);
    }
    data
}

/// Sensors fill 10, 12 or 14 of the 16 bits, so the top bits that no sample uses are left out.
fn narrow(samples: &[u16], colour: Colour) -> Vec<u8> {
    let used =
        if colour.has_alpha() { u16::MAX } else { samples.iter().fold(0, |bits, sample| bits | sample) };
    let shift = 8u32.saturating_sub(used.leading_zeros());
    samples.iter().map(|sample| (sample >> shift) as u8).collect()
}

/// Maps the range of the samples, widened to hold 0 and 1, onto eight bits.
fn stretch(samples: &[f32]) -> Vec<u8> {
    let finite = samples.iter().filter(|sample| sample.is_finite());
    let (low, high) =
        finite.fold((0.0f32, 1.0f32), |(low, high), sample| (low.min(*sample), high.max(*sample)));
    samples.iter().map(|sample| ((sample - low) / (high - low) * 255.0).round() as u8).collect()
}

fn ink_to_rgb(ink: &[u8]) -> [u8; 3] {
    let white = 255 - u32::from(ink[3]);
    [0, 1, 2].map(|channel| (white - (u32::from(ink[channel]) * white + 127) / 255) as u8)
}

/// Spreads samples of 1, 2, 4 or 8 bits over a byte each. Every row starts on a new byte.
pub(super) fn unpack(packed: &[u8], bits: u8, per_row: usize) -> Vec<u8> {
    let bits = usize::from(bits);
    let sample = |row: &[u8], index: usize| {
        (row[index * bits / 8] >> (8 - bits - index * bits % 8)) & (u8::MAX >> (8 - bits))
    };
    let rows = packed.chunks_exact((per_row * bits).div_ceil(8));
    rows.flat_map(|row| (0..per_row).map(move |index| sample(row, index))).collect()
}

/// What a gray sample of up to eight bits is multiplied by to fill a byte.
pub(super) fn gray_scale(bits: u8) -> u8 {
    (255 / ((1u16 << bits) - 1)) as u8
}
