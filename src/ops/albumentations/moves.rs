//! What a spatial transform does once its draws are made, to pixels and to places.

use crate::ops::imaging::{Affine, Arguments, Canvas, Padding, Rect, Turn, holds, raise, round};
use crate::ops::opencv::geometry::{self as opencv, AREA, LINEAR, NEAREST};
use crate::ops::opencv::mat::Mat;
use crate::value::{Array, Cause, Evaluated, Marks, Stop};

/// Height and width.
pub type Size = (i64, i64);

/// What a transform may look at when it draws.
pub struct Scene {
    pub height: i64,
    pub width: i64,
    pub has_mask: bool,
    pub has_points: bool,
    /// Left, top, right and bottom, as shares of the image.
    pub boxes: Option<Vec<[f64; 4]>>,
}

impl Scene {
    pub fn size(&self) -> Size {
        (self.height, self.width)
    }

    /// Whether a draw can change a shape by moving boxes or points out of sight.
    pub fn has_places(&self) -> bool {
        self.has_points || self.boxes.as_ref().is_some_and(|boxes| !boxes.is_empty())
    }
}

/// One way that a call can go.
pub struct Plan {
    pub chance: f64,
    pub moves: Vec<Move>,
}

impl Plan {
    pub fn equally_likely(choices: impl IntoIterator<Item = Vec<Move>>) -> Evaluated<Vec<Plan>> {
        let choices: Vec<Vec<Move>> = choices.into_iter().collect();
        let chance = 1.0 / choices.len() as f64;
        Ok(choices.into_iter().map(|moves| Plan { chance, moves }).collect())
    }

    pub fn certain(moves: Vec<Move>) -> Evaluated<Vec<Plan>> {
        Self::equally_likely([moves])
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Crop(Rect),
    Pad(Padding),
    Resize(Size),
    /// Each target from its own size, which is rounded or else cut down to whole pixels.
    Scale {
        by: f64,
        rounds: bool,
    },
    Turn(Turn),
    /// A turn that goes through OpenCV, which narrows 64-bit masks.
    Flip(Turn),
    /// `shift` is a share of each side.
    Warp {
        affine: Affine,
        shift: f64,
    },
    /// A slight warp. Places are taken to stay where they are.
    Distort,
    Rearrange,
    DropOut,
    /// Notes that the moves before it followed one of many draws.
    Drawn,
}

/// How new pixels are made, which differs between an image and its mask.
pub struct Style {
    interpolation: i64,
    border: i64,
    fill: Option<Vec<f64>>,
    is_mask: bool,
}

impl Style {
    pub fn read(arguments: &Arguments, is_mask: bool) -> Evaluated<Self> {
        let (interpolation, usual, fill) = if is_mask {
            ("mask_interpolation", NEAREST, "fill_mask")
        } else {
            ("interpolation", LINEAR, "fill")
        };
        Ok(Style {
            interpolation: arguments.get::<Option<i64>>(interpolation)?.unwrap_or(usual),
            border: arguments.get::<Option<i64>>("border_mode")?.unwrap_or(0),
            // Dropout also takes names such as "random".
            fill: arguments.get(fill).ok().flatten(),
            is_mask,
        })
    }

    fn fits(&self, array: &Array) -> bool {
        let channels = array.shape.get(2).map_or(1, |&count| count as usize);
        !self.is_mask || holds(array.dtype, self.fill()) && [1, channels].contains(&self.fill().len())
    }

    fn fill(&self) -> &[f64] {
        self.fill.as_deref().unwrap_or(&[0.0])
    }
}

fn edit(array: &Array, change: impl FnOnce(Canvas) -> Canvas) -> Array {
    change(Canvas::of_array(array, 0)).into_array(array, 0)
}

/// Albumentations gives back the axis of a single channel, which OpenCV drops.
fn through_opencv(array: &Array, change: impl FnOnce(&Mat) -> Evaluated<Mat>) -> Evaluated<Array> {
    let image = Mat::present("resize", "src", &array.clone().into());
    let changed =
        change(&image.map_err(|_| Stop::Unknown("albumentations with an array of this kind".into()))?)?;
    Ok(if array.ndim() == 3 { changed.array().clone() } else { changed.into_array() })
}

impl Move {
    pub fn apply(self, array: &Array, style: &Style) -> Evaluated<Array> {
        let size = (array.shape[0] as i64, array.shape[1] as i64);
        let warp = |affine| {
            through_opencv(array, |image| {
                let (filter, border) =
                    (opencv::warp_filter(image, style.interpolation)?, opencv::border(style.border)?);
                Ok(image.edit(|canvas| canvas.warp(size, affine, filter, border, style.fill())))
            })
        };
        match self {
            Move::Crop(rect) => check_crop(rect, size).map(|()| edit(array, |canvas| canvas.crop(rect))),
            Move::Pad(padding) => through_opencv(array, |image| {
                opencv::pad(image, padding, opencv::border(style.border)?, style.fill())
            }),
            Move::Resize(_) | Move::Scale { .. } => resize(array, self.size_after(size), style),
            Move::Turn(turn) => Ok(edit(array, |canvas| canvas.turn(turn))),
            Move::Flip(turn) => through_opencv(array, |image| Ok(image.edit(|canvas| canvas.turn(turn)))),
            Move::Warp { affine, .. } => warp(Some(affine)),
            Move::Distort => warp(None),
            Move::Rearrange => Ok(Array { contents: array.contents.inexact(), ..array.clone() }),
            Move::DropOut if !style.fits(array) => {
                Err(Stop::Unknown("dropout with a fill that does not fit".into()))
            }
            Move::DropOut => Ok(match (&style.fill, style.is_mask) {
                (None, true) => array.clone(),
                (Some(fill), true) => edit(array, |canvas| canvas.drawn_on(fill)),
                (_, false) => edit(array, Canvas::repainted),
            }),
            Move::Drawn => Ok(Array { marks: array.marks | Marks::DRAWN, ..array.clone() }),
        }
    }

    pub fn size_after(self, (height, width): Size) -> Size {
        match self {
            Move::Crop(rect) => (rect.height, rect.width),
            Move::Pad(Padding { left, top, right, bottom }) => (height + top + bottom, width + left + right),
            Move::Resize(size) => size,
            Move::Scale { by, rounds } => {
                let side = |length: i64| (length as f64 * by).min(i32::MAX.into());
                let whole =
                    |length: i64| if rounds { round(side(length)).max(1) } else { side(length) as i64 };
                (whole(height), whole(width))
            }
            Move::Turn(Turn::LeftRight | Turn::TopBottom | Turn::Half) => (height, width),
            Move::Turn(_) => (width, height),
            _ => (height, width),
        }
    }

    /// Where a place goes. `inset` is 1 for a pixel's index, and 0 for a distance from the edge.
    pub fn carry(self, [x, y]: [f64; 2], size: Size, inset: f64) -> [f64; 2] {
        let (right, bottom) = (size.1 as f64 - inset, size.0 as f64 - inset);
        match self {
            Move::Crop(rect) => [x - rect.left as f64, y - rect.top as f64],
            Move::Pad(padding) => [x + padding.left as f64, y + padding.top as f64],
            Move::Resize(_) | Move::Scale { .. } => {
                let (height, width) = self.size_after(size);
                [x * width as f64 / size.1 as f64, y * height as f64 / size.0 as f64]
            }
            Move::Turn(turn) | Move::Flip(turn) => match turn {
                Turn::LeftRight => [right - x, y],
                Turn::TopBottom => [x, bottom - y],
                Turn::Half => [right - x, bottom - y],
                Turn::Quarter => [y, right - x],
                Turn::ThreeQuarters => [bottom - y, x],
                Turn::Transpose => [y, x],
                Turn::Transverse => [bottom - y, right - x],
            },
            Move::Warp { affine: Affine { degrees, scale }, shift } => {
                let ((sin, cos), x, y) = (degrees.to_radians().sin_cos(), x - right / 2.0, y - bottom / 2.0);
                let middle = 0.5 + shift;
                [scale * (cos * x + sin * y) + right * middle, scale * (cos * y - sin * x) + bottom * middle]
            }
            _ => [x, y],
        }
    }
}

fn resize(array: &Array, size: Size, style: &Style) -> Evaluated<Array> {
    if (size.0 as u64, size.1 as u64) == (array.shape[0], array.shape[1]) {
        return Ok(array.clone());
    }
    if size.0 < 1 || size.1 < 1 {
        return Err(Stop::Unknown("albumentations' resizing to nothing".into()));
    }
    // Channels go to OpenCV four at a time, which is within the limit of its averaging.
    through_opencv(array, |image| {
        let is_chunked = style.interpolation == AREA && image.channels() > 4;
        opencv::resize(image, size, if is_chunked { LINEAR } else { style.interpolation })
    })
}

fn check_crop(rect: Rect, (height, width): Size) -> Evaluated<()> {
    let (right, bottom) = (rect.left + rect.width, rect.top + rect.height);
    let corners = format!("x_min = {}, y_min = {}, x_max = {right}, y_max = {bottom}", rect.left, rect.top);
    let message = if rect.width <= 0 || rect.height <= 0 {
        format!("We should have x_min < x_max and y_min < y_max. But we got ({corners})")
    } else if rect.left < 0 || rect.top < 0 || right > width || bottom > height {
        format!(
            "Values for crop should be non negative and equal or smaller than image sizes({corners}, \
             height = {height}, width = {width})"
        )
    } else {
        return Ok(());
    };
    Err(raise("ValueError", Cause::TooSmall, message))
}
