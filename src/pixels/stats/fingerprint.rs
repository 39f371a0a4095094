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

    /// The sides of 128 fixed hyperplanes on which the outline lies. Like outlines differ in few bits.
    pub fn code(&self) -> u128 {
        const FLIPS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F];
        let outline = self.outline.as_flattened();
        FLIPS.iter().fold(0, |code, flips| {
            let flipped =
                |index: usize| i16::from(outline[index]) * if flips >> index & 1 == 1 { -1 } else { 1 };
            let sides = hadamard_transform(std::array::from_fn(flipped));
            code << 64 | u128::from(sides.iter().fold(0_u64, |bits, side| bits << 1 | u64::from(*side > 0)))
        })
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
