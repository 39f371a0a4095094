//! A description of a picture that survives resizing and re-encoding.

use super::Raster;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

const FREQUENCIES: usize = 16;
const COARSE: usize = 8;
const TEXTURE_BITS: usize = FREQUENCIES * FREQUENCIES - COARSE * COARSE;

/// Made from the lowest frequencies of the picture's cosine transform.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The coarsest 8 by 8, each weighted by its frequency so that all count about equally.
    outline: [[i8; COARSE]; COARSE],
    /// The signs of the finer ones.
    texture: [[u8; 8]; TEXTURE_BITS / 64],
    /// The length of the outline before it was scaled, in 64ths of a gray level.
    contrast: u16,
    /// A hash of the decoded pixels.
    digest: u32,
}

impl Fingerprint {
    /// The ways to mirror and turn a picture.
    pub const TURNS: u8 = 8;

    pub(super) fn new(raster: &Raster, sketch: &Raster) -> Self {
        let spectrum = cosine_transform(sketch);
        let weighted: [[f32; COARSE]; COARSE] = std::array::from_fn(|down| {
            std::array::from_fn(|across| {
                spectrum[down][across] * ((down * down + across * across) as f32).sqrt()
            })
        });
        let values = || weighted.as_flattened().iter();
        let peak = values().fold(f32::EPSILON, |peak, value| peak.max(value.abs()));
        let mut texture = [[0; 8]; TEXTURE_BITS / 64];
        let finer =
            (0..FREQUENCIES).flat_map(|down| &spectrum[down][if down < COARSE { COARSE } else { 0 }..]);
        for (bit, value) in finer.enumerate() {
            texture.as_flattened_mut()[bit / 8] |= u8::from(*value > 0.0) << (bit % 8);
        }
        Fingerprint {
            outline: weighted.map(|row| row.map(|value| (value / peak * 127.0).round() as i8)),
            texture,
            contrast: (values().map(|value| value * value).sum::<f32>().sqrt() * 64.0) as u16,
            digest: xxhash_rust::xxh3::xxh3_64(&raster.data) as u32,
        }
    }

    /// How strong the outline is: under 1 for a blank picture, and 20 to 100 for most photos.
    pub fn contrast(&self) -> f32 {
        f32::from(self.contrast) / 64.0
    }

    pub fn digest(&self) -> u32 {
        self.digest
    }

    /// About how many frequencies make up the outline: 1 for a gradient, and 10 or more for most photos.
    pub fn intricacy(&self) -> f32 {
        let energies = || self.outline.as_flattened().iter().map(|value| f32::from(*value).powi(2));
        energies().sum::<f32>().powi(2) / energies().map(|energy| energy * energy).sum::<f32>().max(1.0)
    }

    /// The correlation of two outlines: 1 for copies, around 0 for unrelated pictures.
    pub fn likeness(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| {
            let pairs = a.outline.as_flattened().iter().zip(b.outline.as_flattened());
            pairs.map(|(a, b)| i32::from(*a) * i32::from(*b)).sum::<i32>() as f32
        };
        dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(1.0)
    }

    /// The share of finer frequencies with the same sign: near 1 for copies, a half for unrelated pictures.
    pub fn texture_agreement(&self, other: &Self) -> f32 {
        let words = self.texture.iter().zip(&other.texture);
        let differing: u32 =
            words.map(|(a, b)| (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).count_ones()).sum();
        1.0 - differing as f32 / TEXTURE_BITS as f32
    }

    /// The fingerprint of the picture after one of its `TURNS`, of which 0 leaves it as it is.
    pub fn turned(&self, turn: u8) -> Self {
        let mut texture = [[0; 8]; TEXTURE_BITS / 64];
        for (down, across) in
            (0..FREQUENCIES * FREQUENCIES).map(|place| (place / FREQUENCIES, place % FREQUENCIES))
        {
            let (from_down, from_across, is_negated) = before_turn(turn, down, across);
            if let Some((bit, from)) = texture_bit(down, across).zip(texture_bit(from_down, from_across)) {
                let is_set = self.texture.as_flattened()[from / 8] >> (from % 8) & 1 == 1;
                texture.as_flattened_mut()[bit / 8] |= u8::from(is_set != is_negated) << (bit % 8);
            }
        }
        Fingerprint { outline: self.turned_outline(turn), texture, ..*self }
    }

    /// `likeness` after a turn of each, for less work than turning all of both.
    pub fn turned_likeness(&self, turn: u8, other: &Self, other_turn: u8) -> f32 {
        let with = |outline| Fingerprint { outline, ..Fingerprint::default() };
        with(self.turned_outline(turn)).likeness(&with(other.turned_outline(other_turn)))
    }

    fn turned_outline(&self, turn: u8) -> [[i8; COARSE]; COARSE] {
        std::array::from_fn(|down| {
            std::array::from_fn(|across| {
                let (down, across, is_negated) = before_turn(turn, down, across);
                if is_negated { -self.outline[down][across] } else { self.outline[down][across] }
            })
        })
    }

    /// The turn that brings the outline nearest to a fixed pattern, so that a picture and its turned copy come to
    /// stand alike. A close call can go either way, so there are several patterns to try.
    pub fn standard_turn(&self, pattern: u64) -> u8 {
        let signs = xxhash_rust::xxh3::xxh3_64(&pattern.to_le_bytes());
        // By whether it is transposed, and whether each frequency is odd.
        let mut sums = [[[0_i32; 2]; 2]; 2];
        for (down, across) in (0..COARSE * COARSE).map(|place| (place / COARSE, place % COARSE)) {
            let sign = if signs >> (down * COARSE + across) & 1 == 1 { -1 } else { 1 };
            sums[0][down % 2][across % 2] += sign * i32::from(self.outline[down][across]);
            sums[1][down % 2][across % 2] += sign * i32::from(self.outline[across][down]);
        }
        let nearness = |turn: &u8| {
            let [[even, odd_across], [odd_down, odd]] = sums[usize::from(turn >> 2)];
            let (across, down) = (1 - 2 * i32::from(turn & 1), 1 - i32::from(turn & 2));
            even + across * odd_across + down * odd_down + across * down * odd
        };
        (0..Self::TURNS).max_by_key(nearness).unwrap_or(0)
    }

    /// The sides of 128 fixed hyperplanes on which the turned outline lies. Like outlines differ in few bits.
    pub fn code(&self, turn: u8) -> u128 {
        const FLIPS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F];
        let outline = self.turned_outline(turn);
        let outline = outline.as_flattened();
        FLIPS.iter().fold(0, |code, flips| {
            let flipped =
                |index: usize| i16::from(outline[index]) * if flips >> index & 1 == 1 { -1 } else { 1 };
            let sides = hadamard_transform(std::array::from_fn(flipped));
            code << 64 | u128::from(sides.iter().fold(0_u64, |bits, side| bits << 1 | u64::from(*side > 0)))
        })
    }
}

/// The frequency that a turn brings here, and whether its sign changes. A mirror changes that of the odd
/// frequencies along its axis, and a quarter turn transposes them too.
fn before_turn(turn: u8, down: usize, across: usize) -> (usize, usize, bool) {
    let is_negated = (turn & 1 != 0 && across % 2 == 1) != (turn & 2 != 0 && down % 2 == 1);
    if turn & 4 == 0 { (down, across, is_negated) } else { (across, down, is_negated) }
}

/// Where a finer frequency's sign is kept.
fn texture_bit(down: usize, across: usize) -> Option<usize> {
    match down.checked_sub(COARSE) {
        Some(below) => Some(COARSE * (FREQUENCIES - COARSE) + below * FREQUENCIES + across),
        None => Some(down * (FREQUENCIES - COARSE) + across.checked_sub(COARSE)?),
    }
}

/// Mean products with cosines that span the picture, and so do not depend on its size.
fn cosine_transform(gray: &Raster) -> [[f32; FREQUENCIES]; FREQUENCIES] {
    let across: Vec<_> = cosines(gray.width).collect();
    let mut spectrum = [[0.0; FREQUENCIES]; FREQUENCIES];
    let first = f32::from(gray.data[0]);
    for (y, down) in (0..).zip(cosines(gray.height)) {
        let mut row = [0.0; FREQUENCIES];
        for (value, cosines) in gray.row(y).iter().zip(&across) {
            // Without an offset, a flat picture of a few pixels would alias into a pattern.
            add_scaled(&mut row, cosines, f32::from(*value) - first);
        }
        for (line, cosine) in spectrum.iter_mut().zip(down) {
            add_scaled(line, &row, cosine / gray.pixel_count() as f32);
        }
    }
    spectrum
}

fn add_scaled(sums: &mut [f32; FREQUENCIES], values: &[f32; FREQUENCIES], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

/// Every frequency's cosine at each pixel along an axis.
fn cosines(length: u32) -> impl Iterator<Item = [f32; FREQUENCIES]> {
    (0..length).map(move |position| {
        let mut cosines = [1.0; FREQUENCIES];
        cosines[1] = (PI * (position as f32 + 0.5) / length as f32).cos();
        for frequency in 2..FREQUENCIES {
            cosines[frequency] = 2.0 * cosines[1] * cosines[frequency - 1] - cosines[frequency - 2];
        }
        cosines
    })
}

fn hadamard_transform(mut values: [i16; 64]) -> [i16; 64] {
    for half in [1, 2, 4, 8, 16, 32] {
        for block in values.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    values
}
