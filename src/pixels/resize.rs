//! Resampling with Pillow's filters, weights and rounding.

use super::Raster;
use crate::pixels::with_wide_vectors;
use crate::value::Mode;
use std::f64::consts::PI;

/// Pillow's `Image.Resampling`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Lanczos,
    Bilinear,
    Bicubic,
    Box,
    Hamming,
}

impl Filter {
    fn support(self) -> f64 {
        match self {
            Filter::Nearest | Filter::Box => 0.5,
            Filter::Bilinear | Filter::Hamming => 1.0,
            Filter::Bicubic => 2.0,
            Filter::Lanczos => 3.0,
        }
    }

    fn weight(self, offset: f64) -> f64 {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let x = offset.abs();
        match self {
            Filter::Nearest | Filter::Box => f64::from(offset > -0.5 && offset <= 0.5),
            _ if x >= self.support() => 0.0,
            Filter::Bilinear => 1.0 - x,
            Filter::Hamming => sinc(x) * (0.54 + 0.46 * (PI * x).cos()),
            Filter::Bicubic if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
            Filter::Bicubic => (((x - 5.0) * x + 8.0) * x - 4.0) * -0.5,
            Filter::Lanczos => sinc(x) * sinc(x / 3.0),
        }
    }
}

const WEIGHT_BITS: u32 = 22;
const HALF: i32 = 1 << (WEIGHT_BITS - 1);

/// For each output position along one axis, the first input position and the weights from there on.
struct Taps {
    spans: Vec<(usize, std::ops::Range<usize>)>,
    weights: Vec<i32>,
}

impl Taps {
    /// The outputs span the first `extent` of `length` inputs.
    fn new(filter: Filter, length: u32, extent: f64, outputs: u32) -> Self {
        let scale = extent / f64::from(outputs);
        let stretch = scale.max(1.0);
        let (support, shrink) = (filter.support() * stretch, 1.0 / stretch);
        let mut taps = Taps { spans: Vec::with_capacity(outputs as usize), weights: Vec::new() };
        let mut exact = Vec::new();
        for output in 0..outputs {
            let centre = (f64::from(output) + 0.5) * scale;
            let last = ((centre + support + 0.5) as usize).min(length as usize);
            let first = ((centre - support + 0.5) as usize).min(last);
            exact.clear();
            exact.extend((first..last).map(|input| filter.weight((input as f64 - centre + 0.5) * shrink)));
            let total: f64 = exact.iter().sum();
            let fixed =
                |weight: &f64| weight / total * f64::from(1 << WEIGHT_BITS) + 0.5_f64.copysign(*weight);
            taps.spans.push((first, taps.weights.len()..taps.weights.len() + exact.len()));
            taps.weights.extend(exact.iter().map(|weight| fixed(weight) as i32));
        }
        taps
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &[i32])> {
        self.spans.iter().map(|(first, range)| (*first, &self.weights[range.clone()]))
    }
}

fn to_byte(sum: i32) -> u8 {
    (sum >> WEIGHT_BITS).clamp(0, 255) as u8
}

impl Raster {
    /// Resamples each channel on its own.
    pub fn resize(&self, width: u32, height: u32, filter: Filter) -> Raster {
        if self.data.is_empty() || width == 0 || height == 0 {
            let data = vec![0; width as usize * height as usize * usize::from(self.channels)];
            return Raster { width, height, channels: self.channels, data };
        }
        if filter == Filter::Nearest {
            return self.pick_nearest(width, height);
        }
        let across = Taps::new(filter, self.width, self.width.into(), width);
        let down = Taps::new(filter, self.height, self.height.into(), height);
        // The order shows in the rounding. Pillow goes down first where that sheds far more rows than columns.
        if u64::from(self.height.saturating_sub(height)) > 2 * u64::from(self.width.saturating_sub(width)) {
            self.resample_down(&down).resample_across(&across)
        } else {
            self.resample_across(&across).resample_down(&down)
        }
    }

    /// `Image.resize` of an image in `mode`: palette and bilevel images take the nearest pixel, and
    /// colours are weighted by their alpha.
    pub fn resize_as(&self, mode: Mode, width: u32, height: u32, filter: Filter) -> Raster {
        match mode {
            _ if (width, height) == (self.width, self.height) => self.clone(),
            Mode::P | Mode::Bilevel => self.resize(width, height, Filter::Nearest),
            Mode::La | Mode::Rgba if filter != Filter::Nearest => {
                let weighted = self.clone().change_colours(|colour, alpha| (colour * alpha + 127) / 255);
                let resized = weighted.resize(width, height, filter);
                resized.change_colours(|colour, alpha| (255 * colour).checked_div(alpha).unwrap_or(colour))
            }
            _ => self.resize(width, height, filter),
        }
    }

    /// A bicubic reduction of a gray picture's part up to `extent`. Both passes go down, which vectorises.
    pub(super) fn shrink(&self, width: u32, height: u32, extent: (f64, f64)) -> Raster {
        let down = Taps::new(Filter::Bicubic, self.height, extent.1, height);
        let across = Taps::new(Filter::Bicubic, self.width, extent.0, width);
        self.resample_down(&down).transposed_gray().resample_down(&across).transposed_gray()
    }

    fn transposed_gray(&self) -> Raster {
        let mut data = vec![0; self.data.len()];
        for (x, line) in data.chunks_exact_mut(self.height as usize).enumerate() {
            let column = self.data.chunks_exact(self.width as usize).map(|row| row[x]);
            line.iter_mut().zip(column).for_each(|(to, from)| *to = from);
        }
        Raster { width: self.height, height: self.width, channels: 1, data }
    }

    fn pick_nearest(&self, width: u32, height: u32) -> Raster {
        let channels = usize::from(self.channels);
        let columns: Vec<u32> = nearest(self.width, width).collect();
        let mut data = Vec::with_capacity(columns.len() * height as usize * channels);
        for row in nearest(self.height, height).map(|y| self.row(y)) {
            data.extend(columns.iter().flat_map(|x| &row[*x as usize * channels..][..channels]));
        }
        Raster { width, height, channels: self.channels, data }
    }

    /// `change(colour, alpha)` replaces every channel but the last.
    fn change_colours(mut self, change: impl Fn(u32, u32) -> u32) -> Raster {
        for pixel in self.data.chunks_exact_mut(self.channels.into()) {
            let Some((alpha, colours)) = pixel.split_last_mut() else { continue };
            for colour in colours {
                *colour = change((*colour).into(), (*alpha).into()).min(255) as u8;
            }
        }
        self
    }

    fn resample_across(&self, taps: &Taps) -> Raster {
        let channels = usize::from(self.channels);
        let mut data = Vec::with_capacity(taps.spans.len() * channels * self.height as usize);
        for row in self.data.chunks_exact(self.row_bytes()) {
            for (first, weights) in taps.iter() {
                let inputs = &row[first * channels..][..weights.len() * channels];
                match channels {
                    1 => data.extend(blend::<1>(inputs, 1, weights)),
                    3 => data.extend(blend::<3>(inputs, 3, weights)),
                    4 => data.extend(blend::<4>(inputs, 4, weights)),
                    _ => data.extend((0..channels).flat_map(|channel| {
                        blend::<1>(inputs.get(channel..).unwrap_or_default(), channels, weights)
                    })),
                }
            }
        }
        Raster { width: taps.spans.len() as u32, height: self.height, channels: self.channels, data }
    }

    fn resample_down(&self, taps: &Taps) -> Raster {
        with_wide_vectors(
            #[inline(always)]
            || {
                let mut data = Vec::with_capacity(taps.spans.len() * self.row_bytes());
                let mut sums = vec![0; self.row_bytes()];
                for (first, weights) in taps.iter() {
                    sums.fill(HALF);
                    // Four rows at a time, which spares most of the trips to `sums`.
                    for (y, weights) in (first as u32..).step_by(4).zip(weights.chunks(4)) {
                        let [w0, w1, w2, w3] = std::array::from_fn(|at| weights.get(at).map_or(0, |w| *w));
                        let row = |at: u32| self.row((y + at).min(self.height - 1));
                        let columns = row(0).iter().zip(row(1)).zip(row(2).iter().zip(row(3)));
                        for (sum, ((a, b), (c, d))) in sums.iter_mut().zip(columns) {
                            let [a, b, c, d] = [*a, *b, *c, *d].map(i32::from);
                            *sum += a * w0 + b * w1 + c * w2 + d * w3;
                        }
                    }
                    data.extend(sums.iter().map(|sum| to_byte(*sum)));
                }
                Raster { width: self.width, height: taps.spans.len() as u32, channels: self.channels, data }
            },
        )
    }
}

/// The weighted sum of the first `N` channels of pixels that lie `stride` bytes apart.
#[inline(always)]
fn blend<const N: usize>(inputs: &[u8], stride: usize, weights: &[i32]) -> [u8; N] {
    let mut sums = [HALF; N];
    for (pixel, weight) in inputs.chunks(stride).zip(weights) {
        for (sum, input) in sums.iter_mut().zip(&pixel[..N]) {
            *sum += i32::from(*input) * weight;
        }
    }
    sums.map(to_byte)
}

/// Pillow adds the step up rather than multiplying, which decides ties.
fn nearest(length: u32, outputs: u32) -> impl Iterator<Item = u32> {
    let step = f64::from(length) / f64::from(outputs);
    let positions = std::iter::successors(Some(step * 0.5), move |position| Some(position + step));
    positions.take(outputs as usize).map(move |position| (position as u32).min(length - 1))
}
