//! What a transform may draw for one input.

use super::Version;
use super::geometry::Target;
use super::image::check_has_channels;
use super::kernel::Kernel;
use super::options::{Fill, Interpolation, Size};
use super::sample::{class_of, first_size};
use super::step::Step;
use crate::ops::imaging::{Border, Padding, Rect, no_attribute, raise, round, spread};
use crate::ops::pil::geometry::Rotation;
use crate::value::{Array, ArrayClass, Cause, DType, Evaluated, Stop, Value};

/// One way that a call can go.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub chance: f64,
    pub kernels: Vec<Kernel>,
}

impl Plan {
    pub fn certain(kernels: Vec<Kernel>) -> Vec<Plan> {
        vec![Plan { chance: 1.0, kernels }]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    /// Plans that do not depend on the input.
    Among(Vec<Plan>),
    /// The orders of ColorJitter's adjustments.
    Jitter(Vec<Plan>),
    /// Plans from a class that measures its input first.
    Measured(Vec<Plan>),
    /// The same, from a class that counts its input's channels first.
    Counted(Vec<Plan>),
    Augment {
        plans: Vec<Plan>,
        rounds: i64,
    },
    AugMix {
        plans: Vec<Plan>,
        chains: i64,
        depths: Vec<i64>,
    },
    Crop {
        size: Size,
        padding: Option<Padding>,
        pad_if_needed: bool,
        border: Border,
        fill: Fill,
    },
    ResizedCrop {
        size: Size,
        scale: [f64; 2],
        interpolation: Interpolation,
    },
    Rotation {
        degrees: [f64; 2],
        expand: bool,
        centre: Option<[f64; 2]>,
        interpolation: Interpolation,
        fill: Fill,
    },
    Elastic {
        sigmas: Vec<f64>,
        kernel: Kernel,
    },
    Grayscale,
    /// `values` counts the numbers that it paints with, unless they are random.
    Erase {
        values: Option<i64>,
    },
    ZoomOut {
        sides: [f64; 2],
        fill: Fill,
    },
    ScaleJitter {
        target: [f64; 2],
        scales: [f64; 2],
        interpolation: Interpolation,
    },
    ShortestSize {
        sides: Vec<i64>,
        max_size: Option<i64>,
        interpolation: Interpolation,
    },
}

impl Step {
    pub fn plans(&self, input: &Value) -> Evaluated<Vec<Plan>> {
        let each = |points: Vec<(f64, f64)>, kernel: &dyn Fn(f64) -> Kernel| {
            points.into_iter().map(|(chance, point)| Plan { chance, kernels: vec![kernel(point)] }).collect()
        };
        let scaled = |(height, width): (i64, i64), by: f64, interpolation: Interpolation| {
            Kernel::Resize(
                Target::exact((height as f64 * by) as i64, (width as f64 * by) as i64),
                interpolation,
            )
        };
        Ok(match &self.draw {
            Draw::Among(plans)
            | Draw::Jitter(plans)
            | Draw::Augment { plans, .. }
            | Draw::AugMix { plans, .. } => plans.clone(),
            Draw::Measured(plans) => match self.size_of(input)? {
                // Its corners lie on one line.
                (1, _) | (_, 1) if self.class == "RandomPerspective" => {
                    return Err(Stop::Unknown("RandomPerspective of a single row or column".into()));
                }
                _ => plans.clone(),
            },
            Draw::Counted(plans) => self.channels_of(input).map(|_| plans.clone())?,
            Draw::Grayscale => Plan::certain(vec![Kernel::Grayscale(self.channels_of(input)?)]),
            Draw::Elastic { sigmas, kernel } => {
                // The displacements are a field of noise that is blurred, whatever the image.
                let (height, width) = self.size_of(input)?;
                let noise = Value::Array(Array::tensor(DType::F32, &[1, 1, height as u64, width as u64]));
                for sigma in sigmas.iter().filter(|&&sigma| sigma > 0.0) {
                    Kernel::Blur([(8.0 * sigma + 1.0) as i64 | 1; 2]).apply(self.version, &noise)?;
                }
                Plan::certain(vec![kernel.clone(), Kernel::Drawn])
            }
            Draw::Erase { values } => self.erase(input, *values)?,
            Draw::Crop { size, padding, pad_if_needed, border, fill } => {
                let pad = |padding| Kernel::Pad(padding, *border, fill.clone());
                Plan::certain(self.crop(input, *size, *padding, *pad_if_needed, pad)?)
            }
            Draw::ResizedCrop { size, scale, interpolation } => {
                let rect = typical_crop(self.size_of(input)?, (scale[0] + scale[1]) / 2.0, Some(*size));
                let resize = Kernel::Resize(Target::exact(size.height, size.width), *interpolation);
                Plan::certain(vec![Kernel::Crop(rect), resize, Kernel::Drawn])
            }
            Draw::Rotation { degrees, expand, centre, interpolation, fill } => {
                let rotate = |degrees| {
                    Kernel::Rotate(
                        Rotation { degrees, expand: *expand, centre: *centre },
                        *interpolation,
                        fill.clone(),
                    )
                };
                let size = if self.version == Version::V1 { self.size_of(input)? } else { first_size(input) };
                let mut plans: Vec<Plan> = each(rotation_angles(*degrees, *expand, size), &rotate);
                if degrees[0] < degrees[1] {
                    plans.iter_mut().for_each(|plan| plan.kernels.push(Kernel::Drawn));
                }
                plans
            }
            Draw::ZoomOut { sides, fill } => {
                let (height, width) = self.size_of(input)?;
                each(spread(*sides, &[]), &|by| {
                    let (down, across) =
                        ((height as f64 * by) as i64 - height, (width as f64 * by) as i64 - width);
                    let (top, left) = (down / 2, across / 2);
                    let padding = Padding { left, top, right: across - left, bottom: down - top };
                    Kernel::Pad(padding, Border::Constant, fill.clone())
                })
            }
            Draw::ScaleJitter { target, scales, interpolation } => {
                let size = self.size_of(input)?;
                let fit = (target[1] / size.0 as f64).min(target[0] / size.1 as f64);
                each(spread(*scales, &[]), &|scale| scaled(size, fit * scale, *interpolation))
            }
            Draw::ShortestSize { sides, max_size, interpolation } => {
                let size = self.size_of(input)?;
                let most = max_size.map_or(f64::MAX, |most| most as f64 / size.0.max(size.1) as f64);
                let sides = sides.iter().map(|&side| (1.0 / sides.len() as f64, side as f64)).collect();
                each(sides, &|side| {
                    scaled(size, (side / size.0.min(size.1) as f64).min(most), *interpolation)
                })
            }
        })
    }

    fn crop(
        &self,
        input: &Value,
        size: Size,
        padding: Option<Padding>,
        pad_if_needed: bool,
        pad: impl Fn(Padding) -> Kernel,
    ) -> Evaluated<Vec<Kernel>> {
        let is_v1 = self.version == Version::V1;
        if let (true, Some(padding)) = (is_v1, padding) {
            pad(padding).apply(Version::V1, input)?;
        }
        let Padding { left, top, right, bottom } = padding.unwrap_or_default();
        let (height, width) = self.size_of(input)?;
        let (height, width) = (height + top + bottom, width + left + right);
        let lacking = |has: i64, needs: i64| if pad_if_needed { (needs - has).max(0) } else { 0 };
        let (down, across) = (lacking(height, size.height), lacking(width, size.width));
        let (spare_rows, spare_columns) = (height + 2 * down - size.height, width + 2 * across - size.width);
        if spare_rows < 0 || spare_columns < 0 {
            let padded = if !is_v1 && padding.is_some() { "padded " } else { "" };
            let (size, stop) = (Size { is_list: false, ..size }, if is_v1 { "" } else { "." });
            let message = format!(
                "Required crop size {size} is larger than {padded}input image size ({height}, {width}){stop}"
            );
            return Err(raise("ValueError", Cause::TooSmall, message));
        }
        let around = |x: i64, y: i64| Padding { left: x, top: y, right: x, bottom: y };
        let is_some = |padding: &Padding| *padding != Padding::default();
        let paddings: Vec<Padding> = if is_v1 {
            padding
                .into_iter()
                .chain([around(across, 0), around(0, down)].into_iter().filter(is_some))
                .collect()
        } else {
            let all = Padding {
                left: left + across,
                top: top + down,
                right: right + across,
                bottom: bottom + down,
            };
            Some(all).into_iter().filter(is_some).collect()
        };
        let mut kernels: Vec<Kernel> = paddings.into_iter().map(pad).collect();
        let has_choice = spare_rows > 0 || spare_columns > 0;
        let rect =
            Rect { top: spare_rows / 2, left: spare_columns / 2, height: size.height, width: size.width };
        kernels.extend((is_v1 || has_choice).then_some(Kernel::Crop(rect)));
        kernels.extend(has_choice.then_some(Kernel::Drawn));
        Ok(kernels)
    }

    fn erase(&self, input: &Value, values: Option<i64>) -> Evaluated<Vec<Plan>> {
        if self.version == Version::V1 {
            let Value::Array(array) = input else { return Err(no_attribute(input, "shape")) };
            check_has_channels(array)?;
        }
        let channels = match input {
            Value::Array(array) if self.version == Version::V1 => array.shape[array.shape.len() - 3] as i64,
            _ => self.channels_of(input)?,
        };
        if values.is_some_and(|count| count != 1 && count != channels) {
            let input = if self.version == Version::V1 { "input" } else { "inpt" };
            let message = format!(
                "If value is a sequence, it should have either a single value or {channels} (number of {input} channels)"
            );
            return Err(raise("ValueError", Cause::Channels, message));
        }
        if self.version == Version::V1 && class_of(input) == Some(ArrayClass::Numpy) {
            return Err(super::image::wrong_type("img should be Tensor Image. Got", input, ""));
        }
        Ok(Plan::certain(vec![Kernel::Erase]))
    }
}

/// A central crop of this share of the area. It avoids a size that would make a resize do nothing.
pub fn typical_crop((height, width): (i64, i64), share: f64, avoided: Option<Size>) -> Rect {
    let share = share.clamp(0.0, 1.0).sqrt();
    let side = |length: i64| round(length as f64 * share).max(1);
    let (rows, mut columns) = (side(height), side(width));
    if avoided.is_some_and(|size| (rows, columns) == (size.height, size.width)) && share < 1.0 && columns > 1
    {
        columns -= 1;
    }
    Rect { top: (height - rows) / 2, left: (width - columns) / 2, height: rows, width: columns }
}

/// The angles that stand for a range. Only an expanding rotation needs more than one.
fn rotation_angles([low, high]: [f64; 2], expand: bool, (height, width): (i64, i64)) -> Vec<(f64, f64)> {
    /// Exact quarter turns take a shortcut that no continuous draw does.
    const NUDGE: f64 = 0.001;
    if !expand && low < high {
        return vec![(1.0, low + (high - low) * 0.75 + NUDGE)];
    }
    // A side is shortest at a quarter turn, and longest when a diagonal lies along it.
    let diagonal = (height as f64).atan2(width as f64).to_degrees();
    let within_quarter = [NUDGE, diagonal, 90.0 - diagonal];
    let first = (low / 90.0).floor();
    let quarters = (0..3).map(|quarter| (first + f64::from(quarter)) * 90.0);
    let extremes: Vec<f64> = quarters.flat_map(|start| within_quarter.map(|angle| start + angle)).collect();
    let nudge = if low < high { NUDGE } else { 0.0 };
    spread([low, high], &extremes).into_iter().map(|(chance, angle)| (chance, angle + nudge)).collect()
}
