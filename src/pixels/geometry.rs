//! Operations that move pixels and change none.

use super::Raster;

/// Pillow's `Image.Transpose`, in its order. Rotations are anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transpose {
    FlipLeftRight,
    FlipTopBottom,
    Rotate90,
    Rotate180,
    Rotate270,
    MainDiagonal,
    AntiDiagonal,
}

impl Transpose {
    pub fn from_pillow(code: i64) -> Option<Self> {
        use Transpose::*;
        let all = [FlipLeftRight, FlipTopBottom, Rotate90, Rotate180, Rotate270, MainDiagonal, AntiDiagonal];
        all.get(usize::try_from(code).ok()?).copied()
    }

    /// What turns a picture with this EXIF orientation upright.
    pub fn for_orientation(orientation: u8) -> Option<Self> {
        use Transpose::*;
        let from_two =
            [FlipLeftRight, Rotate180, FlipTopBottom, MainDiagonal, Rotate270, AntiDiagonal, Rotate90];
        from_two.get(usize::from(orientation.checked_sub(2)?)).copied()
    }
}

/// Pixels to add on each side. A negative number crops, before any side is padded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// The modes of `numpy.pad`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadMode<'a> {
    /// One value for each channel; fewer are repeated.
    Constant(&'a [u8]),
    Edge,
    Reflect,
    Symmetric,
    Wrap,
}

impl PadMode<'_> {
    /// Where in an axis of `length` the pixel at `position` comes from; `None` for the fill.
    fn source(self, position: i64, length: u32) -> Option<u32> {
        let length = i64::from(length);
        let folded = match self {
            _ if (0..length).contains(&position) => position,
            _ if length == 0 => return None,
            PadMode::Constant(_) => return None,
            PadMode::Edge => position.clamp(0, length - 1),
            PadMode::Wrap => position.rem_euclid(length),
            PadMode::Reflect => {
                let period = (2 * length - 2).max(1);
                position.rem_euclid(period).min(period - position.rem_euclid(period))
            }
            PadMode::Symmetric => {
                let phase = position.rem_euclid(2 * length);
                phase.min(2 * length - 1 - phase)
            }
        };
        Some(folded as u32)
    }
}

impl Raster {
    /// What lies outside the picture is zero, as in `Image.crop`.
    pub fn crop(&self, left: i64, top: i64, width: u32, height: u32) -> Raster {
        self.window(left, top, width, height, PadMode::Constant(&[]))
    }

    pub fn pad(&self, padding: Padding, mode: PadMode) -> Raster {
        let Padding { left, top, right, bottom } = padding;
        let grown = |length: u32, by: i64| (i64::from(length) + by).max(0) as u32;
        let kept = self.crop(
            -left.min(0),
            -top.min(0),
            grown(self.width, left.min(0) + right.min(0)),
            grown(self.height, top.min(0) + bottom.min(0)),
        );
        let (width, height) = (grown(self.width, left + right), grown(self.height, top + bottom));
        kept.window(-left.max(0), -top.max(0), width, height, mode)
    }

    pub fn transpose(&self, method: Transpose) -> Raster {
        let (width, height) = (self.width, self.height);
        let (right, bottom) = (width.saturating_sub(1), height.saturating_sub(1));
        match method {
            Transpose::FlipLeftRight => self.gather(width, height, |x, y| self.pixel(right - x, y)),
            Transpose::FlipTopBottom => self.gather(width, height, |x, y| self.pixel(x, bottom - y)),
            Transpose::Rotate180 => self.gather(width, height, |x, y| self.pixel(right - x, bottom - y)),
            Transpose::Rotate90 => self.gather(height, width, |x, y| self.pixel(right - y, x)),
            Transpose::Rotate270 => self.gather(height, width, |x, y| self.pixel(y, bottom - x)),
            Transpose::MainDiagonal => self.gather(height, width, |x, y| self.pixel(y, x)),
            Transpose::AntiDiagonal => self.gather(height, width, |x, y| self.pixel(right - y, bottom - x)),
        }
    }

    fn window(&self, left: i64, top: i64, width: u32, height: u32, outside: PadMode) -> Raster {
        let fill = match outside {
            PadMode::Constant(fill @ [_, ..]) => {
                fill.iter().copied().cycle().take(self.channels.into()).collect()
            }
            _ => self.black(),
        };
        let axis = |start: i64, count: u32, length: u32| -> Vec<Option<u32>> {
            (0..count).map(|step| outside.source(start.saturating_add(step.into()), length)).collect()
        };
        let (columns, rows) = (axis(left, width, self.width), axis(top, height, self.height));
        self.gather(width, height, |x, y| match (columns[x as usize], rows[y as usize]) {
            (Some(x), Some(y)) => self.pixel(x, y),
            _ => &fill,
        })
    }
}
