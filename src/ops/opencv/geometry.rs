//! The functions that move pixels.

use super::error::{Site, bad_argument};
use super::mat::{Mat, scalar, unmodelled};
use super::{Function, GIVES_EMPTY, GIVES_NONE, ImageFunction, OnEmpty};
use crate::ops::imaging::{Amounts, Arguments, Border, Filter, Padding, Turn, round};
use crate::value::{Array, Cause, Contents, DType, Data, Evaluated, Stop, Value};
use OnEmpty::{Asserts, Unmodelled};

pub const NEAREST: i64 = 0;
pub const LINEAR: i64 = 1;
pub const AREA: i64 = 3;
const LINEAR_EXACT: i64 = 5;
const NEAREST_EXACT: i64 = 6;
const INTERPOLATION_BITS: i64 = 7;
const INVERSE_MAP: i64 = 16;

const WARP: &str = "src, M, dsize, dst=None, flags=1, borderMode=0, borderValue=0";

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[ImageFunction] = &[
    ("resize", "src, dsize, dst=None, fx=0, fy=0, interpolation=1",
        Asserts(Site("imgproc/src/resize.cpp:3587", "resize"), "!ssize.empty()"), resize_to),
    ("flip", "src, flipCode, dst=None", GIVES_EMPTY, flip),
    ("rotate", "src, rotateCode, dst=None", GIVES_NONE, rotate),
    ("transpose", "src, dst=None", GIVES_NONE, |image, _| turn(&image, Turn::Transpose)),
    ("copyMakeBorder", "src, top, bottom, left, right, borderType, dst=None, value=0",
        Asserts(Site("core/src/copy.cpp:1247", "copyMakeBorder"), "!_src.empty()"), make_border),
    ("warpAffine", WARP,
        Asserts(Site("imgproc/src/imgwarp.cpp:2513", "warpAffine"), "src.cols > 0 && src.rows > 0"), warp_affine),
    ("warpPerspective", WARP,
        Asserts(Site("imgproc/src/imgwarp.cpp:3060", "warpPerspective"), "_src.total() > 0"), warp_perspective),
    ("remap", "src, map1, map2, interpolation, dst=None, borderMode=0, borderValue=0",
        Asserts(Site("imgproc/src/imgwarp.cpp:1439", "remap"), "!_src.empty()"), remap),
    ("pyrDown", "src", Unmodelled, |image, _| pyramid(&image, |side| (side + 1) / 2)),
    ("pyrUp", "src", Unmodelled, |image, _| pyramid(&image, |side| side * 2)),
];

pub(super) const MATRICES: &[Function] = &[
    ("getRotationMatrix2D", "center, angle, scale", rotation_matrix),
    ("getAffineTransform", "src, dst", |arguments| matrix_between(arguments, 3)),
    ("getPerspectiveTransform", "src, dst", |arguments| matrix_between(arguments, 4)),
    ("invertAffineTransform", "M", |arguments| match arguments.value("M") {
        Value::Array(matrix) if matrix.shape[..] == [2, 3] && matrix.dtype.is_float() => {
            Ok(Array::numpy(matrix.dtype, &[2, 3]).into())
        }
        _ => Err(unmodelled("invertAffineTransform", "anything but two by three floats")),
    }),
];

/// The matrix that takes so many points to as many others.
fn matrix_between(arguments: &Arguments, count: u64) -> Evaluated {
    let are_points = |name| {
        matches!(arguments.value(name), Value::Array(points) if points.dtype == DType::F32 && !points.is_tensor()
            && points.numel() == 2 * count && points.shape.last() == Some(&2))
    };
    if !(are_points("src") && are_points("dst")) {
        return Err(unmodelled(
            "getAffineTransform and its kin",
            &format!("anything but {count} points of float32"),
        ));
    }
    Ok(Array::numpy(DType::F64, &[count - 1, 3]).into())
}

/// The rows and columns of `dsize`, or `None` when it asks for no size.
fn target_size(function: &str, arguments: &Arguments) -> Evaluated<Option<(i64, i64)>> {
    let refuse = |problem: &str| Err(bad_argument(function, &format!("Can't parse 'dsize'. {problem}")));
    match arguments.value("dsize") {
        Value::None => return Ok(None),
        Value::Int(_) | Value::Float(_) => return refuse("Input argument doesn't provide sequence protocol"),
        Value::Tuple(sides) | Value::List(sides) if sides.len() != 2 => {
            return refuse(&format!("Expected sequence length 2, got {}", sides.len()));
        }
        Value::Tuple(sides) | Value::List(sides) => {
            if let Some(index) = sides.iter().position(is_fractional) {
                return refuse(&format!("Sequence item with index {index} has a wrong type"));
            }
        }
        _ => {}
    }
    let [columns, rows] = arguments.get("dsize")?;
    Ok((rows > 0 && columns > 0).then_some((rows, columns)))
}

fn is_fractional(value: &Value) -> bool {
    matches!(value, Value::Float(_)) || matches!(value, Value::Array(array) if array.dtype.is_float())
}

fn resize_to(image: Mat, arguments: &Arguments) -> Evaluated {
    let size = match target_size("resize", arguments)? {
        Some(size) => size,
        None => {
            let (across, down): (f64, f64) = (arguments.get("fx")?, arguments.get("fy")?);
            let require =
                |site, holds, condition| Site(site, "resize").require(holds, Cause::TooSmall, condition);
            require("imgproc/src/resize.cpp:3590", across > 0.0, "inv_scale_x > 0")?;
            require("imgproc/src/resize.cpp:3591", down > 0.0, "inv_scale_y > 0")?;
            let scaled = |side: i64, by: f64| round((side as f64 * by).min(i32::MAX.into()));
            let size = (scaled(image.size().0, down), scaled(image.size().1, across));
            require("imgproc/src/resize.cpp:3593", size.0 > 0 && size.1 > 0, "!dsize.empty()")?;
            size
        }
    };
    resize(&image, size, arguments.get("interpolation")?).map(Value::from)
}

pub fn resize(image: &Mat, size: (i64, i64), interpolation: i64) -> Evaluated<Mat> {
    let ((old_rows, old_columns), (rows, columns)) = (image.size(), size);
    let plain = |filter| Ok(image.edit(|canvas| canvas.resize(rows, columns, filter)));
    match interpolation {
        _ if size == image.size() => return Ok(image.clone()),
        NEAREST => return plain(Filter::NearestCorner),
        NEAREST_EXACT => return plain(Filter::Nearest),
        LINEAR..=LINEAR_EXACT => check_interpolable(image, size, interpolation)?,
        _ => return Err(Stop::Unknown(format!("cv2.resize with the interpolation {interpolation}"))),
    }
    if interpolation == AREA && rows <= old_rows && columns <= old_columns {
        return plain(Filter::Box);
    }
    // Unlike Pillow's, these filters do not widen when they shrink an image.
    let source = |index: i64, old: i64, new: i64| (index as f64 + 0.5) * old as f64 / new as f64;
    Ok(image.edit(|canvas| {
        let canvas = if matches!(interpolation, LINEAR | LINEAR_EXACT) { canvas } else { canvas.repainted() };
        canvas.project(size, Filter::Bilinear, Border::Edge, &[], |y, x| {
            (source(y, old_rows, rows), source(x, old_columns, columns))
        })
    }))
}

fn check_interpolable(image: &Mat, (rows, columns): (i64, i64), interpolation: i64) -> Evaluated<()> {
    let (old_rows, old_columns) = image.size();
    let averages = match interpolation {
        LINEAR => (old_rows, old_columns) == (2 * rows, 2 * columns),
        _ => interpolation == AREA && rows <= old_rows && columns <= old_columns,
    };
    let is_whole = old_rows % rows == 0 && old_columns % columns == 0;
    let has_kernel = image.is_filterable();
    let (site, holds, condition) = match (interpolation, averages, is_whole) {
        (LINEAR_EXACT, ..) => {
            let has_kernel = has_kernel || matches!(image.dtype(), DType::I8 | DType::I32);
            ("imgproc/src/resize.cpp:3364", has_kernel, "func != 0")
        }
        (_, true, true) => ("imgproc/src/resize.cpp:3405", has_kernel, "func != 0"),
        (_, true, false) => {
            ("imgproc/src/resize.cpp:3424", has_kernel && image.channels() <= 4, "func != 0 && cn <= 4")
        }
        _ => ("imgproc/src/resize.cpp:3465", has_kernel, "func != 0"),
    };
    Site(site, "resize").require(
        holds,
        if has_kernel { Cause::Channels } else { Cause::WrongDType },
        condition,
    )
}

fn flip(image: Mat, arguments: &Arguments) -> Evaluated {
    let turn = match arguments.get::<i64>("flipCode")? {
        0 => Turn::TopBottom,
        1.. => Turn::LeftRight,
        _ => Turn::Half,
    };
    Ok(image.edit(|canvas| canvas.turn(turn)).into())
}

fn rotate(image: Mat, arguments: &Arguments) -> Evaluated {
    match arguments.get::<i64>("rotateCode")? {
        0 => turn(&image, Turn::ThreeQuarters),
        1 => Ok(image.edit(|canvas| canvas.turn(Turn::Half)).into()),
        2 => turn(&image, Turn::Quarter),
        code => Err(Stop::Unknown(format!("cv2.rotate with the code {code}"))),
    }
}

/// A turn that swaps rows and columns, which has a kernel for some sizes of pixel only.
fn turn(image: &Mat, turn: Turn) -> Evaluated {
    let has_kernel = match image.channels() * u64::from(image.dtype().bits() / 8) {
        33.. => return Err(unmodelled("transpose", "pixels of more than 32 bytes")),
        bytes => matches!(bytes, 1..=4 | 6 | 8 | 12 | 16 | 24 | 32),
    };
    Site("core/src/matrix_transform.cpp:522", "transpose").require(
        has_kernel,
        Cause::Channels,
        "func != 0",
    )?;
    Ok(image.edit(|canvas| canvas.turn(turn)).into())
}

pub fn border(code: i64) -> Evaluated<Border> {
    let borders = [Border::Constant, Border::Edge, Border::Symmetric, Border::Wrap, Border::Reflect];
    let found = usize::try_from(code).ok().and_then(|code| borders.get(code));
    found.copied().ok_or_else(|| Stop::Unknown(format!("OpenCV's border type {code}")))
}

fn fill(image: &Mat, arguments: &Arguments, name: &'static str) -> Evaluated<Vec<f64>> {
    Ok(scalar(&arguments.get::<Option<Vec<f64>>>(name)?.unwrap_or_default(), image))
}

fn make_border(image: Mat, arguments: &Arguments) -> Evaluated {
    let side = |name: &'static str| -> Evaluated<i64> {
        if is_fractional(arguments.value(name)) {
            return Err(bad_argument(
                "copyMakeBorder",
                &format!("Argument '{name}' is required to be an integer"),
            ));
        }
        Ok(arguments.get(name)?)
    };
    let padding =
        Padding { top: side("top")?, bottom: side("bottom")?, left: side("left")?, right: side("right")? };
    pad(&image, padding, border(arguments.get("borderType")?)?, &fill(&image, arguments, "value")?)
        .map(Value::from)
}

pub fn pad(image: &Mat, padding: Padding, border: Border, fill: &[f64]) -> Evaluated<Mat> {
    let Padding { left, top, right, bottom } = padding;
    Site("core/src/copy.cpp:1246", "copyMakeBorder").require(
        left.min(top).min(right).min(bottom) >= 0,
        Cause::Other,
        "top >= 0 && bottom >= 0 && left >= 0 && right >= 0 && _src.dims() <= 2",
    )?;
    Ok(image.edit(|canvas| canvas.pad(padding, border, fill)))
}

/// The filter of a warp, if the image's depth has a kernel for it.
pub fn warp_filter(image: &Mat, flags: i64) -> Evaluated<Filter> {
    if flags & INTERPOLATION_BITS != NEAREST {
        let site = Site("imgproc/src/imgwarp.cpp:1671", "remap");
        return site
            .require(image.is_filterable(), Cause::WrongDType, "ifunc != 0")
            .map(|()| Filter::Bilinear);
    }
    let has_kernel = image.is_filterable() || matches!(image.dtype(), DType::I8 | DType::I32);
    Site("imgproc/src/imgwarp.cpp:1659", "remap").require(has_kernel, Cause::WrongDType, "nnfunc != 0")?;
    Ok(Filter::Nearest)
}

/// `inverse` takes a new pixel to an old one. Without it, we do not follow where pixels go.
fn warp(
    image: &Mat,
    size: (i64, i64),
    flags: i64,
    inverse: Option<[f64; 6]>,
    arguments: &Arguments,
) -> Evaluated {
    let (filter, border) = (warp_filter(image, flags)?, border(arguments.get("borderMode")?)?);
    if flags & INTERPOLATION_BITS >= LINEAR_EXACT {
        return Err(Stop::Unknown(format!("a warp of OpenCV's with the flags {flags}")));
    }
    let fill = fill(image, arguments, "borderValue")?;
    let warped = image.edit(|canvas| match inverse.filter(|_| flags & INTERPOLATION_BITS <= LINEAR) {
        Some([a, b, c, d, e, f]) => canvas.project(size, filter, border, &fill, |y, x| {
            let (y, x) = (y as f64, x as f64);
            (d * x + e * y + f + 0.5, a * x + b * y + c + 0.5)
        }),
        None => canvas.warp(size, None, filter, border, &fill),
    });
    Ok(warped.into())
}

fn warp_affine(image: Mat, arguments: &Arguments) -> Evaluated {
    let size = target_size("warpAffine", arguments)?.unwrap_or(image.size());
    let matrix = Mat::present("warpAffine", "M", arguments.value("M"))?;
    Site("imgproc/src/imgwarp.cpp:2522", "warpAffine").require(
        matches!(matrix.dtype(), DType::F32 | DType::F64) && matrix.size() == (2, 3),
        Cause::BadArgument,
        "(M0.type() == CV_32F || M0.type() == CV_64F) && M0.rows == 2 && M0.cols == 3",
    )?;
    let flags: i64 = arguments.get("flags")?;
    let given = arguments.get::<[f64; 6]>("M").ok();
    warp(
        &image,
        size,
        flags,
        if flags & INVERSE_MAP == 0 { given.and_then(inverted) } else { given },
        arguments,
    )
}

fn inverted([a, b, c, d, e, f]: [f64; 6]) -> Option<[f64; 6]> {
    let determinant = a * e - b * d;
    determinant
        .is_normal()
        .then(|| [e, -b, b * f - c * e, -d, a, c * d - a * f].map(|term| term / determinant))
}

fn warp_perspective(image: Mat, arguments: &Arguments) -> Evaluated {
    let size = target_size("warpPerspective", arguments)?.unwrap_or(image.size());
    let matrix = Mat::present("warpPerspective", "M", arguments.value("M"))?;
    if !matrix.dtype().is_float() || matrix.size() != (3, 3) {
        return Err(unmodelled("warpPerspective", "anything but a matrix of three by three floats"));
    }
    warp(&image, size, arguments.get("flags")?, None, arguments)
}

fn remap(image: Mat, arguments: &Arguments) -> Evaluated {
    let map = Mat::present("remap", "map1", arguments.value("map1"))?;
    if !matches!(map.dtype(), DType::F32 | DType::I16) {
        return Err(unmodelled("remap", &format!("a map of {}", map.dtype().name())));
    }
    let second = Mat::read("remap", "map2", arguments.value("map2"))?;
    Site("imgproc/src/imgwarp.cpp:1441", "remap").require(
        second.as_ref().is_none_or(|second| second.size() == map.size()),
        Cause::Ragged,
        "_map2.empty() || (_map2.size() == _map1.size())",
    )?;
    let is_planar = |map: &Mat| (map.dtype(), map.channels()) == (DType::F32, 1);
    if !second.map_or(map.channels() == 2, |second| {
        map.dtype() == DType::I16 || is_planar(&map) && is_planar(&second)
    }) {
        return Err(unmodelled("remap", "these maps"));
    }
    warp(&image, map.size(), arguments.get("interpolation")?, None, arguments)
}

fn pyramid(image: &Mat, side: fn(i64) -> i64) -> Evaluated {
    let (rows, columns) = image.size();
    resize(&image.repainted(image.dtype(), image.channels()), (side(rows), side(columns)), LINEAR)
        .map(Value::from)
}

fn rotation_matrix(arguments: &Arguments) -> Evaluated {
    let number = |name| arguments.get::<Amounts>(name).map(|amounts| amounts.0);
    let &[x, y] = number("center")?.as_slice() else {
        return Err(unmodelled("getRotationMatrix2D", "this centre"));
    };
    let ((sin, cos), scale) = (number("angle")?[0].to_radians().sin_cos(), number("scale")?[0]);
    let (a, b) = (scale * cos, scale * sin);
    let terms = [a, b, (1.0 - a) * x - b * y, -b, a, b * x + (1.0 - a) * y];
    let is_known = terms.iter().all(|term| term.is_finite());
    let contents = if is_known { Contents::Data(Data::from_numbers(&terms)) } else { Contents::Opaque };
    Ok(Array { contents, ..Array::numpy(DType::F64, &[2, 3]) }.into())
}
