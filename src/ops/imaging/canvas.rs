//! An image's size and contents, whichever library holds it.

use crate::value::{Array, Contents, DType, Data, Float, Marks, PilImage};
use std::sync::Arc;

/// Contents beyond this many elements are dropped, not computed.
const MOST_ELEMENTS: u64 = 1 << 27;

/// Elements are ordered by plane, row, column and band: a tensor's channels are planes, and those
/// of a PIL image or NumPy array are bands.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub height: i64,
    pub width: i64,
    pub(super) planes: usize,
    pub(super) bands: usize,
    pub marks: Marks,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub top: i64,
    pub left: i64,
    pub height: i64,
    pub width: i64,
}

/// Negative amounts crop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Padding {
    /// One amount for all sides, two for left-right and top-bottom, or left, top, right and bottom.
    pub fn from_amounts(amounts: &[i64]) -> Option<Self> {
        match *amounts {
            [all] => Some(Padding { left: all, top: all, right: all, bottom: all }),
            [x, y] => Some(Padding { left: x, top: y, right: x, bottom: y }),
            [left, top, right, bottom] => Some(Padding { left, top, right, bottom }),
            _ => None,
        }
    }
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    Constant,
    Edge,
    /// Mirrored without repeating the edge.
    Reflect,
    Symmetric,
    Wrap,
}

impl Border {
    pub(super) fn source(self, index: i64, length: i64) -> Option<i64> {
        let mirrored = |period: i64, turn: i64| {
            let phase = index.rem_euclid(period.max(1));
            if phase < length { phase } else { turn - phase }
        };
        match self {
            _ if (0..length).contains(&index) => Some(index),
            _ if length == 0 => None,
            Border::Constant => None,
            Border::Edge => Some(index.clamp(0, length - 1)),
            Border::Reflect => Some(mirrored(2 * length - 2, 2 * length - 2)),
            Border::Symmetric => Some(mirrored(2 * length, 2 * length - 1)),
            Border::Wrap => Some(index.rem_euclid(length)),
        }
    }
}

/// A flip or quarter turn, in the order of Pillow's `Transpose`. Turns are anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    LeftRight,
    TopBottom,
    Quarter,
    Half,
    ThreeQuarters,
    Transpose,
    Transverse,
}

impl Turn {
    /// The turn that an EXIF orientation asks for.
    pub fn upright(orientation: i64) -> Option<Self> {
        use Turn::{Half, LeftRight, Quarter, ThreeQuarters, TopBottom, Transpose, Transverse};
        let turns = [LeftRight, Half, TopBottom, Transpose, ThreeQuarters, Transverse, Quarter];
        turns.get(usize::try_from(orientation - 2).ok()?).copied()
    }
}

impl Canvas {
    pub fn of_pil(image: &PilImage) -> Self {
        Canvas {
            height: image.height.into(),
            width: image.width.into(),
            planes: 1,
            bands: image.mode.bands().into(),
            marks: image.marks,
            contents: image.contents.clone(),
        }
    }

    /// Of an array whose rows are its dimension `row_axis`, and its columns the next.
    pub fn of_array(array: &Array, row_axis: usize) -> Self {
        let count = |sides: &[u64]| sides.iter().fold(1, |count: u64, side| count.saturating_mul(*side));
        // Bytes that stand for a wider dtype must be free to leave a byte's range.
        let contents = match &array.contents {
            Contents::Data(data @ Data::Bytes(_)) if !matches!(array.dtype, DType::U8 | DType::Bool) => {
                Contents::Data(Data::Numbers(data.iter().map(Float::from).collect()))
            }
            other => other.clone(),
        };
        Canvas {
            height: array.shape[row_axis] as i64,
            width: array.shape[row_axis + 1] as i64,
            planes: count(&array.shape[..row_axis]) as usize,
            bands: count(&array.shape[row_axis + 2..]) as usize,
            marks: array.marks,
            contents,
        }
    }

    /// A new image that is otherwise like `like`.
    pub fn into_pil(self, like: &PilImage) -> PilImage {
        let side = |length: i64| u32::try_from(length.max(0)).unwrap_or(u32::MAX);
        PilImage {
            width: side(self.width),
            height: side(self.height),
            file_class: None,
            marks: self.marks,
            contents: self.contents,
            ..like.clone()
        }
    }

    /// A new, contiguous array that is otherwise like `like`.
    pub fn into_array(self, like: &Array, row_axis: usize) -> Array {
        let mut array = Array::new(like.class, like.dtype, &like.shape);
        array.shape[row_axis] = self.height.max(0) as u64;
        array.shape[row_axis + 1] = self.width.max(0) as u64;
        Array { marks: self.marks, contents: self.contents, ..array }
    }

    pub fn marked(self, marks: Marks) -> Self {
        Canvas { marks: self.marks | marks, ..self }
    }

    /// After an operation whose numbers we do not compute.
    pub fn repainted(self) -> Self {
        Canvas { contents: Contents::Opaque, ..self }
    }

    /// After drawing somewhere, or nowhere, with these values.
    pub fn drawn_on(self, values: &[f64]) -> Self {
        let contents = match self.contents.distinct() {
            Some((old, _)) => Contents::levels(old.into_iter().chain(values.iter().copied()), false),
            None => Contents::Opaque,
        };
        Canvas { contents, ..self }
    }

    /// Whatever lies outside the image is zero.
    pub fn crop(self, rect: Rect) -> Self {
        let padding = Padding {
            left: -rect.left,
            top: -rect.top,
            right: rect.left + rect.width - self.width,
            bottom: rect.top + rect.height - self.height,
        };
        self.pad(padding, Border::Constant, &[0.0])
    }

    /// `fill` holds one number, or one for each channel.
    pub fn pad(self, padding: Padding, border: Border, fill: &[f64]) -> Self {
        let Padding { left, top, right, bottom } = padding;
        let sides = [left, top, right, bottom];
        let (height, width) = (self.height, self.width);
        let filled = border == Border::Constant && sides.iter().any(|&side| side > 0);
        let keeps_all = sides.iter().all(|&side| side >= 0);
        let size = (height + top + bottom, width + left + right);
        self.rearranged(size, if filled { fill } else { &[] }, keeps_all, |y, x| {
            border.source(y - top, height).zip(border.source(x - left, width))
        })
    }

    pub fn turn(self, turn: Turn) -> Self {
        let (last_row, last_column) = (self.height - 1, self.width - 1);
        let size = match turn {
            Turn::LeftRight | Turn::TopBottom | Turn::Half => (self.height, self.width),
            _ => (self.width, self.height),
        };
        self.rearranged(size, &[], true, |y, x| {
            Some(match turn {
                Turn::LeftRight => (y, last_column - x),
                Turn::TopBottom => (last_row - y, x),
                Turn::Quarter => (x, last_column - y),
                Turn::Half => (last_row - y, last_column - x),
                Turn::ThreeQuarters => (last_row - x, y),
                Turn::Transpose => (x, y),
                Turn::Transverse => (last_row - x, last_column - y),
            })
        })
    }

    /// Moves every band to a plane of its own, or back, as between a PIL image and a tensor.
    pub fn swap_layout(self) -> Self {
        let pixels = (self.height * self.width) as usize;
        let (rows, columns) = if self.planes == 1 { (pixels, self.bands) } else { (self.planes, pixels) };
        let contents = match &self.contents {
            Contents::Data(Data::Bytes(old)) => Contents::Data(Data::Bytes(transposed(old, rows, columns))),
            Contents::Data(Data::Numbers(old)) => {
                Contents::Data(Data::Numbers(transposed(old, rows, columns)))
            }
            other => other.clone(),
        };
        Canvas { planes: self.bands, bands: self.planes, contents, ..self }
    }

    pub(super) fn fits_in_memory(&self, (height, width): (i64, i64)) -> bool {
        let sides = [height.max(0) as u64, width.max(0) as u64, self.planes as u64, self.bands as u64];
        sides.into_iter().fold(1, u64::saturating_mul) <= MOST_ELEMENTS
    }

    /// Takes each new pixel from the old one that `source` names, or from `fill`.
    /// `keeps_all` says that every old pixel is used, and that `fill` is if it is not empty.
    pub(super) fn rearranged(
        self,
        size: (i64, i64),
        fill: &[f64],
        keeps_all: bool,
        source: impl Fn(i64, i64) -> Option<(i64, i64)>,
    ) -> Self {
        let contents = match &self.contents {
            Contents::Levels { values, exact } => Contents::levels(
                values.iter().map(|value| value.0).chain(fill.iter().copied()),
                *exact && keeps_all,
            ),
            Contents::Data(Data::Bytes(old)) if self.fits_in_memory(size) => {
                let fill: Vec<u8> = fill.iter().map(|&x| x as u8).collect();
                Contents::Data(Data::Bytes(self.gather(old, size, &fill, source)))
            }
            Contents::Data(Data::Numbers(old)) if self.fits_in_memory(size) => {
                let fill: Vec<Float> = fill.iter().map(|&x| x.into()).collect();
                Contents::Data(Data::Numbers(self.gather(old, size, &fill, source)))
            }
            _ => Contents::Opaque,
        };
        Canvas { height: size.0, width: size.1, contents, ..self }
    }

    /// The index of a pixel's first band.
    pub(super) fn offset(&self, plane: usize, y: i64, x: i64) -> usize {
        ((plane * self.height as usize + y as usize) * self.width as usize + x as usize) * self.bands
    }

    fn gather<T: Copy + Default>(
        &self,
        old: &[T],
        (height, width): (i64, i64),
        fill: &[T],
        source: impl Fn(i64, i64) -> Option<(i64, i64)>,
    ) -> Arc<[T]> {
        let fill_of = |channel: usize| fill.get(channel % fill.len().max(1)).copied().unwrap_or_default();
        let mut new = Vec::new();
        for plane in 0..self.planes {
            for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
                let pixel =
                    source(y, x).and_then(|(y, x)| old.get(self.offset(plane, y, x)..)?.get(..self.bands));
                match pixel {
                    Some(pixel) => new.extend_from_slice(pixel),
                    None => new.extend((0..self.bands).map(|band| fill_of(plane + band))),
                }
            }
        }
        new.into()
    }
}

fn transposed<T: Copy>(old: &[T], rows: usize, columns: usize) -> Arc<[T]> {
    (0..columns).flat_map(|column| old.iter().skip(column).step_by(columns).take(rows).copied()).collect()
}
