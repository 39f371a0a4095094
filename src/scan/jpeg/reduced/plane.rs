//! One component of a reduced picture, built from each block's coarsest coefficients.

use super::huffman::{Bits, Codes, Skips};
use crate::pixels::with_wide_vectors;
use std::f32::consts::{FRAC_1_SQRT_2, PI};
use wide::{i16x8, i32x4, u8x16};

const FRACTION_BITS: u32 = 12;
/// The frequencies, across and down, of the first coefficients in a block's order.
#[rustfmt::skip]
const ZIGZAG: [(u8, u8); 25] = [
    (0, 0), (1, 0), (0, 1), (0, 2), (1, 1), (2, 0), (3, 0), (2, 1), (1, 2), (0, 3), (0, 4), (1, 3), (2, 2),
    (3, 1), (4, 0), (5, 0), (4, 1), (3, 2), (2, 3), (1, 4), (0, 5), (0, 6), (1, 5), (2, 4), (3, 3),
];

/// A vector for each line, of which `SIDE` lanes count. That leaves the plain registers to the bits.
type Square<const SIDE: usize> = [i32x4; SIDE];

pub struct Plane<'a, const SIDE: usize> {
    dc: &'a Codes,
    ac: &'a Codes,
    skips: &'a Skips,
    /// What one unit of each wanted coefficient adds to a reduced block. The rest are zero.
    patterns: [Square<SIDE>; ZIGZAG.len() + 1],
    /// Blocks across and down a unit.
    sampling: (usize, usize),
    last_dc: i32,
    stride: usize,
    samples: Vec<u8>,
}

impl<'a, const SIDE: usize> Plane<'a, SIDE> {
    /// How many coefficients it takes to hold every frequency under `SIDE`.
    const WANTED: usize = 2 * SIDE * (SIDE - 1) + 1;

    /// `units` is the number of columns and rows of units.
    pub fn new(
        (dc, ac, skips): (&'a Codes, &'a Codes, &'a Skips),
        quantization: &[u16; 64],
        sampling: (usize, usize),
        units: (usize, usize),
    ) -> Self {
        let cosines: [[f32; SIDE]; 8] = std::array::from_fn(mean_cosines);
        let mut patterns = [[i32x4::ZERO; SIDE]; ZIGZAG.len() + 1];
        for ((pattern, (across, down)), step) in
            patterns.iter_mut().zip(&ZIGZAG[..Self::WANTED]).zip(quantization)
        {
            let scale = f32::from(*step) * (1 << FRACTION_BITS) as f32;
            let row = |vertical: f32| {
                let weight =
                    |x: usize| (cosines[usize::from(*across)][x % SIDE] * vertical * scale).round() as i32;
                i32x4::new(std::array::from_fn(weight))
            };
            *pattern = cosines[usize::from(*down)].map(row);
        }
        let stride = units.0 * sampling.0 * SIDE;
        let samples = vec![0; stride * units.1 * sampling.1 * SIDE];
        Plane { dc, ac, skips, patterns, sampling, last_dc: 0, stride, samples }
    }

    pub fn restart(&mut self) {
        self.last_dc = 0;
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.samples[y * self.stride..][..self.stride]
    }

    /// Takes and gives `bits` by value, which keeps them in registers.
    #[inline(never)]
    pub fn read_unit<'b>(&mut self, mut bits: Bits<'b>, column: usize, row: usize) -> Option<Bits<'b>> {
        with_wide_vectors(
            #[inline(always)]
            move || {
                let (across, down) = self.sampling;
                for y in row * down..(row + 1) * down {
                    for x in column * across..(column + 1) * across {
                        for (line, levels) in self.read_block(&mut bits)?.into_iter().enumerate() {
                            let levels =
                                i16x8::from_i32x8_saturate(bytemuck::cast([levels >> FRACTION_BITS; 2]));
                            self.samples[(y * SIDE + line) * self.stride + x * SIDE..][..SIDE]
                                .copy_from_slice(&u8x16::narrow_i16x8(levels, levels).to_array()[..SIDE]);
                        }
                    }
                }
                Some(bits)
            },
        )
    }

    #[inline(always)]
    fn read_block(&mut self, bits: &mut Bits) -> Option<Square<SIDE>> {
        // Mid gray, and a half for rounding.
        let mut block = [i32x4::splat(257 << (FRACTION_BITS - 1)); SIDE];
        let mut add = |pattern: &Square<SIDE>, value: i32| {
            for (levels, weights) in block.iter_mut().zip(pattern) {
                *levels += *weights * value;
            }
        };
        self.last_dc = self.last_dc.wrapping_add(bits.read(self.dc)?.1);
        add(&self.patterns[0], self.last_dc);
        let mut position = 1;
        while position < Self::WANTED {
            let (step, value) = bits.read(self.ac)?;
            position += step;
            add(&self.patterns[(position - 1).min(ZIGZAG.len())], value);
        }
        bits.finish_block(position, self.ac, self.skips)?;
        Some(block)
    }
}

/// One frequency's basis function, averaged over each of `SIDE` equal parts of a block.
fn mean_cosines<const SIDE: usize>(frequency: usize) -> [f32; SIDE] {
    let scale = if frequency == 0 { FRAC_1_SQRT_2 / 2.0 } else { 0.5 };
    let cosine = |x: usize| ((2 * x + 1) as f32 * frequency as f32 * PI / 16.0).cos();
    let width = 8 / SIDE;
    std::array::from_fn(|part| {
        (part * width..(part + 1) * width).map(cosine).sum::<f32>() * scale / width as f32
    })
}

/// Subsampled chroma is repeated, not interpolated.
pub fn to_rgb<const SIDE: usize>(
    [luma, blue, red]: [&Plane<SIDE>; 3],
    width: usize,
    height: usize,
) -> Vec<u8> {
    let (across, down) = luma.sampling;
    let mut rgb = vec![[0; 3]; width * height];
    let mut chroma = [vec![0; luma.stride], vec![0; luma.stride]];
    for (y, row) in rgb.chunks_exact_mut(width).enumerate() {
        for (wide, stored) in chroma.iter_mut().zip([blue, red].map(|plane| plane.row(y / down))) {
            match across {
                1 => wide.copy_from_slice(stored),
                _ => wide
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(pair, level)| *pair = [*level; 2]),
            }
        }
        for (((pixel, luma), blue), red) in row.iter_mut().zip(luma.row(y)).zip(&chroma[0]).zip(&chroma[1]) {
            let [blue, red] = [blue, red].map(|level| i32::from(*level) - 128);
            let level = |offset: i32| (i32::from(*luma) + ((offset + (1 << 13)) >> 14)).clamp(0, 255) as u8;
            *pixel = [level(22_970 * red), level(-5_638 * blue - 11_700 * red), level(29_032 * blue)];
        }
    }
    rgb.into_flattened()
}
