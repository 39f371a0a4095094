//! `Image.convert` between the eight-bit modes.

use super::Raster;
use crate::value::Mode;

impl Raster {
    /// `None` where Pillow quantises (to a palette), uses a colour profile (LAB) or leaves eight bits.
    ///
    /// A bilevel pixel is white unless zero, and 255 in a result. A palette is RGBA.
    pub fn convert(&self, from: Mode, to: Mode, palette: Option<&[[u8; 4]]>) -> Option<Raster> {
        use Mode::*;
        if self.channels != from.bands() {
            return None;
        }
        let opaque = |gray: u8| [gray, gray, gray, 255];
        Some(match (from, to) {
            _ if from == to => self.clone(),
            (Bilevel, _) => self.map(|pixel| [if pixel[0] == 0 { 0 } else { 255 }]).convert(L, to, None)?,
            (P | Pa, _) => self.convert_indexed(to, palette?)?,
            (L | La, Bilevel) => self.map(|pixel| [pixel[0]]).dither(),
            (La | YCbCr, L) => self.map(|pixel| [pixel[0]]),
            (L | YCbCr, La) => self.map(|pixel| [pixel[0], 255]),
            (L | La, Rgb) => self.map(|pixel| [pixel[0]; 3]),
            (L, Rgba | Rgbx) => self.map(|pixel| opaque(pixel[0])),
            (La, Rgba | Rgbx) => self.map(|pixel| [pixel[0], pixel[0], pixel[0], pixel[1]]),
            (L | La, Cmyk) => self.map(|pixel| [0, 0, 0, !pixel[0]]),
            (L | La, YCbCr) => self.map(|pixel| [pixel[0], 128, 128]),
            (L | La, Hsv) => self.map(|pixel| [0, 0, pixel[0]]),
            (Rgba, La) => self.map(|pixel| [luma(pixel), pixel[3]]),
            (Rgb | Rgba | Rgbx, _) => self.convert_colours(to)?,
            (Cmyk, _) => self.map(cmyk_to_rgb).convert_colours(to)?,
            (YCbCr, _) => self.map(ycbcr_to_rgb).convert_colours(to)?,
            (Hsv, _) => self.map(hsv_to_rgb).convert_colours(to)?,
            _ => return None,
        })
    }

    /// From the first three channels, as red, green and blue.
    fn convert_colours(&self, to: Mode) -> Option<Raster> {
        Some(match to {
            Mode::Bilevel => self.map(|pixel| [(luma_thousandths(pixel) / 1000) as u8]).dither(),
            Mode::L => self.map(|pixel| [luma(pixel)]),
            Mode::La => self.map(|pixel| [luma(pixel), 255]),
            Mode::Rgb => self.map(|pixel| [pixel[0], pixel[1], pixel[2]]),
            Mode::Rgba | Mode::Rgbx => self.map(|pixel| [pixel[0], pixel[1], pixel[2], 255]),
            Mode::Cmyk => self.map(|pixel| [!pixel[0], !pixel[1], !pixel[2], 0]),
            Mode::YCbCr => self.map(rgb_to_ycbcr),
            Mode::Hsv => self.map(rgb_to_hsv),
            _ => return None,
        })
    }

    fn convert_indexed(&self, to: Mode, palette: &[[u8; 4]]) -> Option<Raster> {
        let colours = self.map(|pixel| {
            let [red, green, blue, alpha] =
                palette.get(usize::from(pixel[0])).copied().unwrap_or([0, 0, 0, 255]);
            [red, green, blue, pixel.get(1).copied().unwrap_or(alpha)]
        });
        match to {
            Mode::P => Some(self.map(|pixel| [pixel[0]])),
            Mode::Pa => {
                let alpha = |index: u8| palette.get(usize::from(index)).map_or(255, |entry| entry[3]);
                Some(self.map(|pixel| [pixel[0], alpha(pixel[0])]))
            }
            Mode::Bilevel => {
                Some(colours.map(|pixel| [if luma_thousandths(pixel) < 128_000 { 0 } else { 255 }]))
            }
            Mode::Rgbx if self.channels == 2 => Some(colours),
            _ => colours.convert(Mode::Rgba, to, None),
        }
    }

    /// Floyd-Steinberg error diffusion of a gray raster. Errors are kept in sixteenths.
    fn dither(mut self) -> Raster {
        let width = self.width as usize;
        let mut below = vec![0_i32; width + 2];
        for row in self.data.chunks_exact_mut(width.max(1)) {
            let above = std::mem::replace(&mut below, vec![0; width + 2]);
            let mut carried = 0;
            for (x, gray) in row.iter_mut().enumerate() {
                let wanted = (i32::from(*gray) + (carried + above[x + 1]) / 16).clamp(0, 255);
                *gray = if wanted > 128 { 255 } else { 0 };
                let error = wanted - i32::from(*gray);
                carried = 7 * error;
                below[x] += 3 * error;
                below[x + 1] += 5 * error;
                below[x + 2] += error;
            }
        }
        self
    }
}

/// ITU-R 601 luma of red, green and blue.
#[inline(always)]
pub(super) fn luma(pixel: &[u8]) -> u8 {
    let [red, green, blue] = [pixel[0], pixel[1], pixel[2]].map(u32::from);
    ((red * 19595 + green * 38470 + blue * 7471 + 0x8000) >> 16) as u8
}

fn luma_thousandths(pixel: &[u8]) -> u32 {
    u32::from(pixel[0]) * 299 + u32::from(pixel[1]) * 587 + u32::from(pixel[2]) * 114
}

fn cmyk_to_rgb(pixel: &[u8]) -> [u8; 3] {
    let paper = u32::from(!pixel[3]);
    [pixel[0], pixel[1], pixel[2]].map(|ink| (paper - (u32::from(ink) * paper + 127) / 255) as u8)
}

/// Pillow's tables hold each product in sixty-fourths, and the sum is rounded down.
fn table_sum(terms: &[(f64, i32)]) -> i32 {
    terms.iter().map(|(factor, value)| (factor * f64::from(*value) * 64.0 + 0.5) as i32).sum::<i32>() >> 6
}

fn rgb_to_ycbcr(pixel: &[u8]) -> [u8; 3] {
    let [red, green, blue] = [pixel[0], pixel[1], pixel[2]].map(i32::from);
    [
        table_sum(&[(0.299, red), (0.587, green), (0.114, blue)]),
        table_sum(&[(-0.16874, red), (-0.33126, green), (0.5, blue)]) + 128,
        table_sum(&[(0.5, red), (-0.41869, green), (-0.08131, blue)]) + 128,
    ]
    .map(|value| value.clamp(0, 255) as u8)
}

fn ycbcr_to_rgb(pixel: &[u8]) -> [u8; 3] {
    let (blue, red) = (i32::from(pixel[1]) - 128, i32::from(pixel[2]) - 128);
    [table_sum(&[(1.402, red)]), table_sum(&[(-0.34414, blue), (-0.71414, red)]), table_sum(&[(1.772, blue)])]
        .map(|difference| (i32::from(pixel[0]) + difference).clamp(0, 255) as u8)
}

fn rgb_to_hsv(pixel: &[u8]) -> [u8; 3] {
    let [red, green, blue] = [pixel[0], pixel[1], pixel[2]].map(f32::from);
    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
    let range = most - least;
    if range == 0.0 {
        return [0, 0, most as u8];
    }
    let sixths = if red == most {
        (green - blue) / range
    } else if green == most {
        2.0 + (blue - red) / range
    } else {
        4.0 + (red - green) / range
    };
    [((sixths / 6.0).rem_euclid(1.0) * 255.0) as u8, (range / most * 255.0) as u8, most as u8]
}

fn hsv_to_rgb(pixel: &[u8]) -> [u8; 3] {
    let (sixths, saturation) = (f32::from(pixel[0]) * 6.0 / 255.0, f32::from(pixel[1]) / 255.0);
    let dimmed = |by: f32| (f32::from(pixel[2]) * (1.0 - saturation * by)).round() as u8;
    let (most, least) = (pixel[2], dimmed(1.0));
    let (falling, rising) = (dimmed(sixths.fract()), dimmed(1.0 - sixths.fract()));
    match sixths as u8 % 6 {
        0 => [most, rising, least],
        1 => [falling, most, least],
        2 => [least, most, rising],
        3 => [least, falling, most],
        4 => [rising, least, most],
        _ => [most, least, falling],
    }
}
