//! Exposure, information, sharpness and colour, defined as CleanVision defines the first three.

use super::{Raster, colour, sampled_rows};
use serde::{Deserialize, Serialize};

/// Each runs from 0 (worst) to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    highlights: Fraction,
    shadows: Fraction,
    information: Fraction,
    edges: Fraction,
    plainness: Fraction,
    colour: Fraction,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Fraction(u16);

impl Fraction {
    fn new(value: f32) -> Self {
        Fraction((value * f32::from(u16::MAX)).round() as u16)
    }

    fn get(self) -> f32 {
        f32::from(self.0) / f32::from(u16::MAX)
    }
}

/// Above this, a picture's few edges are put down to a plain background and not to blur.
const PLAIN: f32 = 0.18;

impl Scores {
    pub const DARK: f32 = 0.32;
    pub const LIGHT: f32 = 0.05;
    pub const LOW_INFORMATION: f32 = 0.3;
    pub const BLURRY: f32 = 0.29;

    /// The 99th percentile of brightness.
    pub fn brightness(&self) -> f32 {
        self.highlights.get()
    }

    /// One less the 5th percentile of brightness.
    pub fn darkness(&self) -> f32 {
        1.0 - self.shadows.get()
    }

    /// A tenth of the histogram's entropy in bits.
    pub fn information(&self) -> f32 {
        self.information.get()
    }

    pub fn sharpness(&self) -> f32 {
        let plainness = self.plainness.get();
        (self.edges.get() + if plainness > PLAIN { plainness } else { 0.0 }).min(1.0)
    }

    /// The widest gap between the channels of one pixel.
    pub fn colourfulness(&self) -> f32 {
        self.colour.get()
    }

    pub(super) fn measure(raster: &Raster, sketch: &Raster, pixels: usize) -> Self {
        let tally = match raster.channels {
            1 => Tally::new::<1>(raster, pixels),
            2 => Tally::new::<2>(raster, pixels),
            3 => Tally::new::<3>(raster, pixels),
            _ => Tally::new::<4>(raster, pixels),
        };
        let saturate = |spread: f32| Fraction::new(1.0 - (-spread / 100.0).exp());
        Scores {
            highlights: Fraction::new(tally.brightness_at(0.99)),
            shadows: Fraction::new(tally.brightness_at(0.05)),
            information: Fraction::new(entropy(tally.channels.as_flattened()) / 10.0),
            edges: saturate(edge_spread(sketch)),
            plainness: saturate(histogram_spread(sketch)),
            colour: Fraction::new(f32::from(tally.widest_gap) / 255.0),
        }
    }

    /// Whether reduction and sampling could have put a score on the wrong side of its default
    /// threshold. Reduction evens out small highlights and thin lines, hence the wide margins.
    pub(super) fn too_close_to_call(&self) -> bool {
        let (edges, plainness) = (self.edges.get(), self.plainness.get());
        let plainness_decides = edges < Self::BLURRY && edges + plainness > Self::BLURRY;
        (0.15..Self::DARK + 0.01).contains(&self.brightness())
            || (0.02..0.2).contains(&self.darkness())
            || (0.25..0.36).contains(&self.information())
            || (-0.014..0.002).contains(&(self.sharpness() - Self::BLURRY))
            || (plainness_decides && (plainness - PLAIN).abs() < 0.002)
    }
}

/// Brightness is counted in quarters of a gray level.
const BRIGHTNESS_STEPS: usize = 4 * 255;

struct Tally {
    channels: [[u32; 256]; 4],
    brightness: [u32; 1024],
    widest_gap: u8,
}

impl Tally {
    fn new<const N: usize>(raster: &Raster, pixels: usize) -> Self {
        let mut tally = Tally { channels: [[0; 256]; 4], brightness: [0; 1024], widest_gap: 0 };
        for y in sampled_rows(0..raster.height, raster.width, pixels) {
            for pixel in raster.row(y).as_chunks::<N>().0 {
                for (counts, value) in tally.channels.iter_mut().zip(pixel) {
                    counts[usize::from(*value)] += 1;
                }
                let [red, green, blue] = colour(pixel).map(i32::from);
                let thousandths = 241 * red * red + 691 * green * green + 68 * blue * blue;
                let quarters = (thousandths as f32 * (16.0 / 1000.0)).sqrt() + 0.5;
                tally.brightness[quarters as usize % 1024] += 1;
                let gap = red.max(green).max(blue) - red.min(green).min(blue);
                tally.widest_gap = tally.widest_gap.max(gap as u8);
            }
        }
        tally
    }

    fn brightness_at(&self, quantile: f32) -> f32 {
        let rank = (self.brightness.iter().sum::<u32>().saturating_sub(1) as f32 * quantile).round() as u32;
        let mut seen = 0;
        let step = self.brightness.iter().position(|count| {
            seen += count;
            seen > rank
        });
        step.unwrap_or_default() as f32 / BRIGHTNESS_STEPS as f32
    }
}

fn entropy(counts: &[u32]) -> f32 {
    let total = counts.iter().sum::<u32>() as f32;
    let shares = counts.iter().filter(|count| **count > 0).map(|count| *count as f32 / total);
    -shares.map(|share| share * share.log2()).sum::<f32>()
}

/// The standard deviation of Pillow's FIND_EDGES, which clips to a byte and copies the border.
fn edge_spread(gray: &Raster) -> f32 {
    let mut edges = gray.data.clone();
    let width = gray.width as usize;
    for y in 1..gray.height.saturating_sub(1) {
        let (above, row, below) = (gray.row(y - 1), gray.row(y), gray.row(y + 1));
        let column = |x: usize| i16::from(above[x]) + i16::from(row[x]) + i16::from(below[x]);
        let edges = &mut edges[y as usize * width..][..width];
        for x in 1..width.saturating_sub(1) {
            edges[x] =
                (9 * i16::from(row[x]) - column(x - 1) - column(x) - column(x + 1)).clamp(0, 255) as u8;
        }
    }
    spread(edges.iter().map(|edge| u32::from(*edge)))
}

fn histogram_spread(gray: &Raster) -> f32 {
    let mut counts = [0; 256];
    for value in &gray.data {
        counts[usize::from(*value)] += 1;
    }
    spread(counts.into_iter())
}

/// The standard deviation. A sketch is small enough for the sums to fit.
fn spread(values: impl ExactSizeIterator<Item = u32>) -> f32 {
    let count = values.len() as f64;
    let (sum, squares) = values.fold((0, 0), |(sum, squares), value| (sum + value, squares + value * value));
    (f64::from(squares) / count - (f64::from(sum) / count).powi(2)).max(0.0).sqrt() as f32
}
