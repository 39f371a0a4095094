//! The kernels that move pixels.

use super::Version;
use super::image::{Image, check_has_channels};
use super::options::{Fill, Interpolation, Size};
use crate::ops::array;
use crate::ops::imaging::{Affine, Border, Filter, Padding, Rect, holds, joined, raise, round};
use crate::ops::pil::{self, geometry::Rotation};
use crate::value::{Array, Cause, Evaluated, Mode, PilImage, Stop, Value};

/// The size that a resize aims at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Exact { height: i64, width: i64, has_max_size: bool },
    ShortSide { side: i64, max_size: Option<i64> },
    LongSide(i64),
}

impl Target {
    pub fn exact(height: i64, width: i64) -> Self {
        Target::Exact { height, width, has_max_size: false }
    }

    pub fn check(self, version: Version) -> Evaluated<()> {
        if !matches!(self, Target::Exact { has_max_size: true, .. }) {
            return Ok(());
        }
        let or_none = if version == Version::V2 { "is None or " } else { "" };
        let message = format!(
            "max_size should only be passed if size {or_none}specifies the length of the smaller edge, \
             i.e. size should be an int or a sequence of length 1 in torchscript mode."
        );
        Err(raise("ValueError", Cause::BadArgument, message))
    }

    fn size_for(self, (height, width): (i64, i64)) -> Evaluated<(i64, i64)> {
        let scaled = |length: i64, by: i64, over: i64| (length as f64 * by as f64 / over as f64) as i64;
        let (short, long) = (height.min(width), height.max(width));
        let (short, long) = match self {
            Target::Exact { height, width, .. } => return Ok((height, width)),
            Target::LongSide(side) => (scaled(side, short, long), side),
            Target::ShortSide { side, max_size } => match (scaled(side, long, short), max_size) {
                (_, Some(most)) if most <= side => {
                    let message = format!(
                        "max_size = {most} must be strictly greater than the requested size \
                         for the smaller edge size = [{side}]"
                    );
                    return Err(raise("ValueError", Cause::BadArgument, message));
                }
                (long, Some(most)) if long > most => (scaled(most, side, long), most),
                (long, _) => (side, long),
            },
        };
        Ok(if width <= height { (long, short) } else { (short, long) })
    }
}

pub fn resize(image: Image, version: Version, target: Target, interpolation: Interpolation) -> Evaluated {
    image.check_unpacks(version)?;
    let (old_height, old_width) = image.size();
    let (height, width) = target.size_for(image.size())?;
    if (height, width) == image.size() {
        return Ok(image.unchanged());
    }
    let tensor = match image {
        Image::Pil(image) => {
            return pil::geometry::resize(image, width, height, interpolation.0).map(Value::Pil);
        }
        Image::Tensor(tensor) => tensor,
    };
    let filter = match interpolation.0 {
        filter if image.is_mask(version) && !filter.is_nearest() => Filter::NearestCorner,
        filter => filter,
    };
    if version == Version::V1 && !(3..=4).contains(&tensor.shape.len()) {
        let spatial = joined(&tensor.shape[if tensor.shape.len() == 2 { 1 } else { 2 }..]);
        let message = format!(
            "Input and output must have the same number of spatial dimensions, but got input with spatial \
             dimensions of [{spatial}] and output size of [{height}, {width}]. Please provide input tensor in \
             (N, C, d1, d2, ...,dK) format and output size in (o1, o2, ...,oK) format."
        );
        return Err(raise("ValueError", Cause::Channels, message));
    }
    if matches!(filter, Filter::Box | Filter::Hamming)
        || (filter == Filter::Lanczos && version == Version::V1)
    {
        return Err(Stop::Unknown(format!("resizing a tensor with {} interpolation", interpolation.name())));
    }
    if height < 1 || width < 1 {
        let message = format!(
            "Input and output sizes should be greater than 0, but got input (H: {old_height}, W: {old_width}) \
             output (H: {height}, W: {width})"
        );
        return Err(raise("RuntimeError", Cause::TooSmall, message));
    }
    Ok(image.edit(version, |canvas| canvas.resize(height, width, filter)))
}

pub fn crop(image: Image, version: Version, rect: Rect) -> Evaluated {
    let (height, width) = image.size();
    let inside = rect.top >= 0
        && rect.left >= 0
        && rect.top + rect.height <= height
        && rect.left + rect.width <= width;
    match image {
        Image::Pil(image) => pil::geometry::crop(image, rect).map(Value::Pil),
        Image::Tensor(_) if rect.height < 0 || rect.width < 0 => {
            Err(Stop::Unknown("a crop of negative size".into()))
        }
        Image::Tensor(_) => {
            if !inside {
                image.check_unpacks(version)?;
            }
            Ok(image.edit(version, |canvas| canvas.crop(rect)))
        }
    }
}

pub fn center_crop(image: Image, version: Version, size: Size) -> Evaluated {
    let start =
        |old: i64, new: i64| if new > old { -((new - old) / 2) } else { round((old - new) as f64 / 2.0) };
    let (height, width) = image.size();
    let rect = Rect {
        top: start(height, size.height),
        left: start(width, size.width),
        height: size.height,
        width: size.width,
    };
    Ok(image.edit(version, |canvas| canvas.crop(rect)))
}

pub fn five_crop(image: Image, version: Version, size: Size) -> Evaluated<Vec<Value>> {
    let (height, width) = image.size();
    let (down, across) = (height - size.height, width - size.width);
    if down < 0 || across < 0 {
        let message = format!("Requested crop size {size} is bigger than input size ({height}, {width})");
        return Err(raise("ValueError", Cause::TooSmall, message));
    }
    let corner =
        |(top, left)| crop(image, version, Rect { top, left, height: size.height, width: size.width });
    let corners = [(0, 0), (0, across), (down, 0), (down, across)].map(corner);
    corners.into_iter().chain([center_crop(image, version, size)]).collect()
}

fn check_pil_fill(image: &PilImage, fill: &Fill) -> Evaluated<()> {
    let (given, bands) = (fill.values.len(), usize::from(image.mode.bands()));
    if given != 1 && given != bands {
        let message = format!(
            "The number of elements in 'fill' does not match the number of channels of the image ({given} != {bands})"
        );
        return Err(raise("ValueError", Cause::Channels, message));
    }
    Ok(())
}

pub fn pad(image: Image, version: Version, padding: Padding, border: Border, fill: &Fill) -> Evaluated {
    let (height, width) = image.size();
    let Padding { left, top, right, bottom } = padding;
    let is_consumed = height + top.min(0) + bottom.min(0) < 1 || width + left.min(0) + right.min(0) < 1;
    match image {
        Image::Pil(image) if border == Border::Constant => {
            check_pil_fill(image, fill)?;
            pil::geometry::expand(image, padding, &fill.values).map(Value::Pil)
        }
        _ if is_consumed => Err(Stop::Unknown("negative padding that leaves nothing of the image".into())),
        Image::Pil(image) => {
            // It goes through NumPy, which forgets the mode; a palette is put back.
            let padded = pil::geometry::edit(image, |canvas| canvas.pad(padding, border, &[]));
            let mut rebuilt = pil::from_array(
                &array::as_numpy(&Value::Pil(padded.clone()), None)?,
                (image.mode == Mode::P).then_some(Mode::P),
            )?;
            (rebuilt.palette, rebuilt.marks) = (padded.palette, padded.marks);
            Ok(Value::Pil(rebuilt))
        }
        Image::Tensor(tensor) => {
            let fill = if image.is_mask(version) { fill.for_mask() } else { fill };
            check_tensor_fill(image, version, padding, border, fill)?;
            check_tensor_border(tensor, version, padding, border)?;
            if border == Border::Constant && !holds(tensor.dtype, &fill.values) {
                return Err(Stop::Unknown("padding with a fill that the dtype cannot hold".into()));
            }
            Ok(image.edit(version, |canvas| canvas.pad(padding, border, &fill.values)))
        }
    }
}

fn check_tensor_fill(
    image: Image,
    version: Version,
    padding: Padding,
    border: Border,
    fill: &Fill,
) -> Evaluated<()> {
    let given = fill.values.len() as i64;
    if fill.is_sequence && version == Version::V1 {
        return Err(raise("TypeError", Cause::BadArgument, "Got inappropriate fill arg"));
    }
    if fill.is_sequence && image.is_mask(version) {
        return Err(raise("ValueError", Cause::BadArgument, "Non-scalar fill value is not supported"));
    }
    if given > 1 && border != Border::Constant {
        let name =
            super::options::PADDING_MODES.iter().find(|entry| entry.1 == border).map_or("", |entry| entry.0);
        let message = format!("Padding mode '{name}' is not supported if fill is not scalar");
        return Err(raise("ValueError", Cause::BadArgument, message));
    }
    image.check_unpacks(version)?;
    let (Image::Tensor(tensor), true) = (image, given > 1 && given != image.channels()) else {
        return Ok(());
    };
    // The fill is assigned to each strip of the border in turn.
    let Padding { left, top, right, bottom } = padding;
    let (height, width) = (image.size().0 + top + bottom, image.size().1 + left + right);
    let strips = [[top, width], [height, left], [bottom, width], [height, right]];
    let Some(strip) = strips.into_iter().find(|strip| strip[0] > 0 && strip[1] > 0) else { return Ok(()) };
    let (axis, channels) = (tensor.shape.len() - 3, image.channels());
    let message = format!(
        "The expanded size of the tensor ({channels}) must match the existing size ({given}) at non-singleton \
         dimension {axis}.  Target sizes: [{}, {}].  Tensor sizes: [{given}, 1, 1]",
        joined(&tensor.shape[..=axis]),
        joined(&strip)
    );
    Err(raise("RuntimeError", Cause::Channels, message))
}

/// The limits of `torch.nn.functional.pad`, and of torchvision's own symmetric padding.
pub fn check_tensor_border(
    tensor: &Array,
    version: Version,
    padding: Padding,
    border: Border,
) -> Evaluated<()> {
    let dimensions = tensor.shape.len();
    let (leading, &[height, width]) = tensor.shape.split_last_chunk().unwrap_or((&[], &[0, 0]));
    let batched: Vec<u64> = match (version, leading.split_last()) {
        (Version::V2, Some((&channels, batch))) => vec![batch.iter().product(), channels, height, width],
        (Version::V2, None) => vec![1, 1, height, width],
        (Version::V1, _) if dimensions < 4 => [&[1], tensor.shape.as_slice()].concat(),
        (Version::V1, _) => tensor.shape.to_vec(),
    };
    let axes = [(4, padding.left, padding.right, width, 1), (6, padding.top, padding.bottom, height, 2)];
    match border {
        Border::Symmetric if version == Version::V1 && !(3..=4).contains(&dimensions) => Err(raise(
            "RuntimeError",
            Cause::Channels,
            "Symmetric padding of N-D tensors are not supported yet",
        )),
        Border::Symmetric if axes.iter().any(|axis| axis.1.max(axis.2) > axis.3 as i64) => {
            Err(Stop::Unknown("symmetric padding wider than the tensor".into()))
        }
        Border::Reflect | Border::Edge if batched.len() > 4 => {
            Err(Stop::Unknown("padding a tensor of more than four dimensions".into()))
        }
        Border::Reflect => match axes.into_iter().find(|axis| axis.1.max(axis.2) >= axis.3 as i64) {
            Some((argument, before, after, _, from_end)) => {
                let message = format!(
                    "Argument #{argument}: Padding size should be less than the corresponding input dimension, \
                     but got: padding ({before}, {after}) at dimension {} of input [{}]",
                    batched.len() - from_end,
                    joined(&batched)
                );
                Err(raise("RuntimeError", Cause::TooSmall, message))
            }
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

pub fn rotate(
    image: Image,
    version: Version,
    rotation: Rotation,
    interpolation: Interpolation,
    fill: &Fill,
) -> Evaluated {
    if let Image::Pil(image) = image {
        check_pil_fill(image, fill)?;
        return pil::geometry::rotate(image, rotation, interpolation.0, &fill.values).map(Value::Pil);
    }
    if let (Version::V2, Some(turned)) = (version, rotation.shortcut(image.canvas())) {
        return Ok(image.edit(version, |_| turned));
    }
    let size = if rotation.expand { expanded_size(image.size(), version, rotation) } else { image.size() };
    warp(image, version, size, rotation.affine(), interpolation, fill)
}

/// The size that holds a rotated tensor, in the single precision that torchvision works it out in.
fn expanded_size((height, width): (i64, i64), version: Version, rotation: Rotation) -> (i64, i64) {
    const TOLERANCE: f32 = 1e-4;
    let (half_width, half_height) = (width as f64 / 2.0, height as f64 / 2.0);
    let [x, y] = rotation.centre.map_or([0.0; 2], |[x, y]| [x - half_width, y - half_height]);
    let (sin, cos) = (-rotation.degrees).to_radians().sin_cos();
    let extent = |a: f64, b: f64, centre: f64, half: f64| {
        let shift = (centre - a * x - b * y) as f32;
        let corners =
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(across, down): (f64, f64)| {
                let corner =
                    (across * half_width) as f32 * a as f32 + (down * half_height) as f32 * b as f32 + shift;
                let corner = corner + half as f32;
                (if version == Version::V1 { corner / TOLERANCE } else { corner * 1e4 }).trunc() * TOLERANCE
            });
        let high = corners.into_iter().fold(f32::MIN, f32::max);
        (high.ceil() - corners.into_iter().fold(f32::MAX, f32::min).floor()) as i64
    };
    (extent(-sin, cos, y, half_height), extent(cos, sin, x, half_width))
}

pub fn warp(
    image: Image,
    version: Version,
    size: (i64, i64),
    affine: Option<Affine>,
    interpolation: Interpolation,
    fill: &Fill,
) -> Evaluated {
    let tensor = match image {
        Image::Pil(image) => {
            check_pil_fill(image, fill)?;
            return pil::geometry::warp(image, size, affine, interpolation.0, &fill.values).map(Value::Pil);
        }
        Image::Tensor(tensor) => tensor,
    };
    let is_mask = image.is_mask(version);
    let (filter, fill) =
        if is_mask { (Filter::NearestCorner, fill.for_mask()) } else { (interpolation.0, fill) };
    if version == Version::V2 && fill.is_sequence && !is_mask {
        check_has_channels(tensor)?;
    }
    let (given, channels) = (fill.values.len() as i64, image.channels());
    if given > 1 && given != channels {
        let message = format!(
            "The number of elements in 'fill' cannot broadcast to match the number of channels of the image \
             ({given} != {channels})"
        );
        return Err(raise("ValueError", Cause::Channels, message));
    }
    if !matches!(filter, Filter::NearestCorner | Filter::Bilinear) {
        let message =
            format!("Interpolation mode '{}' is unsupported with Tensor input", interpolation.name());
        return Err(raise("ValueError", Cause::BadArgument, message));
    }
    image.check_unpacks(version)?;
    if version == Version::V1 && !(3..=4).contains(&tensor.shape.len()) {
        let sampled = match tensor.shape.len() {
            2 if fill.is_given => {
                return Err(raise("IndexError", Cause::Channels, "tuple index out of range"));
            }
            2 => 1,
            5 if !fill.is_given => 3,
            count => return Err(Stop::Unknown(format!("warping a tensor of {count} dimensions"))),
        };
        let batch = if sampled == 1 { 1 } else { tensor.shape[0] };
        let message = format!(
            "grid_sampler(): expected grid to have size {sampled} in last dimension, but got grid with sizes [{batch}, {}, {}, 2]",
            size.0, size.1
        );
        return Err(raise("RuntimeError", Cause::Channels, message));
    }
    Ok(image.edit(version, |canvas| canvas.warp(size, affine, filter, Border::Constant, &fill.values)))
}
