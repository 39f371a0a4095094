//! Resizing and warping a canvas.

use super::{Border, Canvas};
use crate::pixels::{self, Raster};
use crate::value::{Contents, Data, Marks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Samples at pixel centres, as Pillow does.
    Nearest,
    /// Samples at top-left corners, as PyTorch and OpenCV do.
    NearestCorner,
    Box,
    Bilinear,
    Hamming,
    Bicubic,
    Lanczos,
}

impl Filter {
    /// From one of Pillow's `Resampling` constants.
    pub fn from_pillow(code: i64) -> Option<Self> {
        use Filter::{Bicubic, Bilinear, Box, Hamming, Lanczos, Nearest};
        [Nearest, Lanczos, Bilinear, Bicubic, Box, Hamming].get(usize::try_from(code).ok()?).copied()
    }

    pub fn for_rasters(self) -> pixels::Filter {
        match self {
            Filter::Nearest | Filter::NearestCorner => pixels::Filter::Nearest,
            Filter::Box => pixels::Filter::Box,
            Filter::Bilinear => pixels::Filter::Bilinear,
            Filter::Hamming => pixels::Filter::Hamming,
            Filter::Bicubic => pixels::Filter::Bicubic,
            Filter::Lanczos => pixels::Filter::Lanczos,
        }
    }

    pub fn is_nearest(self) -> bool {
        matches!(self, Filter::Nearest | Filter::NearestCorner)
    }
}

/// Maps a point of the result to the source, both measured from their centres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub degrees: f64,
    pub scale: f64,
}

impl Affine {
    pub fn rotation(degrees: f64) -> Self {
        Affine { degrees, scale: 1.0 }
    }
}

impl Canvas {
    pub fn resize(self, height: i64, width: i64, filter: Filter) -> Self {
        if (height, width) == (self.height, self.width) {
            return self;
        }
        if !filter.is_nearest() {
            let contents = self.filtered(height, width, filter);
            return Canvas { height, width, contents, ..self.marked(Marks::INTERPOLATED) };
        }
        let offset = if filter == Filter::Nearest { 0.5 } else { 0.0 };
        let pick = |index: i64, old: i64, new: i64| {
            (((index as f64 + offset) * (old as f64 / new as f64)) as i64).min(old - 1)
        };
        let (old_height, old_width) = (self.height, self.width);
        self.rearranged((height, width), &[], height >= old_height && width >= old_width, |y, x| {
            Some((pick(y, old_height, height), pick(x, old_width, width)))
        })
    }

    fn filtered(&self, height: i64, width: i64, filter: Filter) -> Contents {
        let (old_height, old_width) = (self.height as usize, self.width as usize);
        let plane = old_height * old_width * self.bands;
        match &self.contents {
            Contents::Levels { values, .. } if values.len() == 1 => self.contents.clone(),
            _ if plane == 0 || !self.fits_in_memory((height.max(self.height), width.max(self.width))) => {
                Contents::Opaque
            }
            Contents::Data(Data::Bytes(bytes)) if self.bands <= 4 => {
                let resized = bytes.chunks_exact(plane).flat_map(|data| {
                    let (channels, data) = (self.bands as u8, data.to_vec());
                    let raster =
                        Raster { width: old_width as u32, height: old_height as u32, channels, data };
                    raster.resize(width as u32, height as u32, filter.for_rasters()).data
                });
                Contents::Data(Data::Bytes(resized.collect()))
            }
            Contents::Data(data) if filter == Filter::Bilinear => {
                let across = stretched(&data.to_vec(), old_width, width as usize, self.bands);
                let down = stretched(&across, old_height, height as usize, width as usize * self.bands);
                Contents::Data(Data::Numbers(down.into_iter().map(Into::into).collect()))
            }
            _ => Contents::Opaque,
        }
    }

    /// Turns and scales about the centre, onto a canvas of `size`. Without `affine`, pixels move in
    /// a way that we do not follow, and only their levels are kept.
    pub fn warp(
        self,
        size: (i64, i64),
        affine: Option<Affine>,
        filter: Filter,
        border: Border,
        fill: &[f64],
    ) -> Self {
        let Some(Affine { degrees, scale }) = affine else { return self.distort(size, filter, border, fill) };
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (middle_row, middle_column) = (self.height as f64 / 2.0, self.width as f64 / 2.0);
        self.project(size, filter, border, fill, |y, x| {
            let (y, x) = (y as f64 + 0.5 - size.0 as f64 / 2.0, x as f64 + 0.5 - size.1 as f64 / 2.0);
            ((sin * x + cos * y) / scale + middle_row, (cos * x - sin * y) / scale + middle_column)
        })
    }

    fn distort(self, size: (i64, i64), filter: Filter, border: Border, fill: &[f64]) -> Self {
        let contents = self.contents.inexact();
        Canvas { contents, ..self }.project(size, filter, border, fill, |_, _| (0.0, 0.0))
    }

    /// Samples each new pixel at the point that `source` gives, where a pixel's centre is at a half.
    /// Any filter but the nearest is followed as a bilinear one.
    pub fn project(
        self,
        size: (i64, i64),
        filter: Filter,
        border: Border,
        fill: &[f64],
        source: impl Fn(i64, i64) -> (f64, f64),
    ) -> Self {
        let fill = if border == Border::Constant { fill } else { &[] };
        let (height, width) = (self.height, self.width);
        let shifted = |canvas: Canvas, down: f64, across: f64| {
            canvas.rearranged(size, fill, false, |y, x| {
                let (y, x) = source(y, x);
                let (y, x) = ((y + down).floor() as i64, (x + across).floor() as i64);
                border.source(y, height).zip(border.source(x, width))
            })
        };
        if filter.is_nearest() {
            return shifted(self, 0.0, 0.0);
        }
        let canvas = self.marked(Marks::INTERPOLATED);
        if !matches!(canvas.contents, Contents::Data(_)) {
            return shifted(canvas.repainted(), 0.0, 0.0);
        }
        let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)];
        blended(corners.map(|(down, across)| shifted(canvas.clone(), down, across)), &source)
    }
}

/// Bilinear interpolation between the four pixels around each point of `source`.
fn blended(corners: [Canvas; 4], source: impl Fn(i64, i64) -> (f64, f64)) -> Canvas {
    let first = &corners[0];
    let Contents::Data(data) = &first.contents else { return first.clone() };
    let element = |corner: usize, index: usize| match &corners[corner].contents {
        Contents::Data(data) => data.get(index),
        _ => 0.0,
    };
    let blend = |index: usize| {
        let pixel = (index / first.bands) as i64;
        let (y, x) = source(pixel / first.width % first.height, pixel % first.width);
        let (down, across) = ((y - 0.5).rem_euclid(1.0), (x - 0.5).rem_euclid(1.0));
        let row = |left: usize| element(left, index) * (1.0 - across) + element(left + 1, index) * across;
        row(0) * (1.0 - down) + row(2) * down
    };
    let data = match data {
        Data::Bytes(old) => Data::Bytes((0..old.len()).map(|index| blend(index).round() as u8).collect()),
        Data::Numbers(old) => Data::Numbers((0..old.len()).map(|index| blend(index).into()).collect()),
    };
    Canvas { contents: Contents::Data(data), ..first.clone() }
}

/// A triangle filter along one axis of numbers laid out as `[outer][old][inner]`, widened to antialias.
fn stretched(numbers: &[f64], old: usize, new: usize, inner: usize) -> Vec<f64> {
    let scale = old as f64 / new as f64;
    let reach = scale.max(1.0);
    let taps = |index: usize| {
        let centre = (index as f64 + 0.5) * scale;
        let sources = (centre - reach + 0.5).max(0.0) as usize..((centre + reach + 0.5) as usize).min(old);
        sources.map(|at| (at, (1.0 - (at as f64 + 0.5 - centre).abs() / reach).max(0.0))).collect()
    };
    let taps: Vec<Vec<(usize, f64)>> = (0..new).map(taps).collect();
    let mut result = Vec::new();
    for block in numbers.chunks_exact(old * inner) {
        for taps in &taps {
            let total: f64 = taps.iter().map(|tap| tap.1).sum();
            let sum = |offset: usize| {
                taps.iter().map(|(at, weight)| block[at * inner + offset] * weight).sum::<f64>()
            };
            result.extend((0..inner).map(|offset| sum(offset) / total));
        }
    }
    result
}
