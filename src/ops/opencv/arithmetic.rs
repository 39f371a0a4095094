//! Arithmetic between an image and another, or a colour. It saturates where NumPy's would wrap around.

use super::error::Site;
use super::mat::{Mat, unmodelled};
use super::{GIVES_NONE, ImageFunction, OnEmpty};
use crate::ops::array::numbers;
use crate::ops::imaging::Arguments;
use crate::value::{Cause, Contents, DType, Evaluated, NumberKind, Stop, Value};
use OnEmpty::Unmodelled;

const MASKED: &str = "src1, src2, dst=None, mask=None, dtype=-1";
const SCALED: &str = "src1, src2, dst=None, scale=1, dtype=-1";

pub(super) const FUNCTIONS: &[ImageFunction] = &[
    ("add", MASKED, Unmodelled, combine),
    ("subtract", MASKED, Unmodelled, combine),
    ("absdiff", MASKED, Unmodelled, combine),
    ("min", MASKED, Unmodelled, combine),
    ("max", MASKED, Unmodelled, combine),
    ("multiply", SCALED, Unmodelled, combine),
    ("divide", SCALED, Unmodelled, combine),
    ("bitwise_and", MASKED, Unmodelled, combine),
    ("bitwise_or", MASKED, Unmodelled, combine),
    ("bitwise_xor", MASKED, Unmodelled, combine),
    ("addWeighted", "src1, alpha, src2, beta, gamma, dst=None, dtype=-1", Unmodelled, combine),
    ("bitwise_not", "src", GIVES_NONE, |image, _| {
        let bytes = (image.dtype() == DType::U8).then(|| image.map(DType::U8, |level| 255.0 - level));
        Ok(bytes.unwrap_or_else(|| image.with_contents(Contents::Opaque)).into())
    }),
    ("magnitude", "x, y", Unmodelled, |across, arguments| {
        let down = Mat::present("magnitude", "y", arguments.value("y"))?;
        let form = |image: &Mat| (image.dtype(), image.array().shape.clone());
        if form(&across) != form(&down) || !matches!(across.dtype(), DType::F32 | DType::F64) {
            return Err(unmodelled("magnitude", "anything but floats of one size and type"));
        }
        Ok(across.with_contents(Contents::Opaque).into())
    }),
    ("boundingRect", "array", Unmodelled, bounds),
    ("mean", "src, mask=None", Unmodelled, |image, _| {
        if image.dtype() == DType::Bool || image.channels() > 4 {
            return Err(unmodelled("mean", "booleans or more than four channels"));
        }
        Ok(Value::Tuple(vec![Value::Number(NumberKind::Float); 4]))
    }),
    ("countNonZero", "src", Unmodelled, count_non_zero),
];

fn combine(first: Mat, arguments: &Arguments) -> Evaluated {
    let dtype = first.dtype_for(arguments.get::<Option<i64>>("dtype")?.unwrap_or(-1));
    let mut result = first.repainted(dtype, first.channels());
    let second = arguments.value("src2");
    if matches!(second, Value::None | Value::Pil(_))
        || matches!(second, Value::Array(array) if array.ndim() > 1)
    {
        let second = Mat::present("add", "src2", second)?;
        let channels = first.channels().max(second.channels());
        require_alike(&first, &second)?;
        if first.dtype() == DType::Bool && second.dtype() != DType::Bool {
            return Err(unmodelled("add and its kin", "booleans and numbers"));
        }
        result = first.repainted(dtype, channels).with_marks(|marks| marks | second.array().marks);
    }
    if let Some(mask) = Mat::read("add", "mask", arguments.value("mask"))? {
        Site("core/src/arithm.cpp:779", "arithm_op").require(
            mask.channels() == 1 && mask.dtype().bits() == 8,
            Cause::Channels,
            "mask.type() == CV_8U || mask.type() == CV_8S || mask.type() == CV_Bool",
        )?;
        require_alike(&first, &mask)?;
    }
    Ok(result.into())
}

fn require_alike(first: &Mat, second: &Mat) -> Evaluated<()> {
    let sides = || first.array().shape.iter().zip(&second.array().shape);
    let broadcasts = sides().all(|(a, b)| a == b || *a == 1 || *b == 1);
    if broadcasts && first.size() != second.size() {
        return Err(unmodelled("add and its kin", "a single row or column"));
    }
    Site("core/src/arithm_expr.cpp:1214", "outputShape").require(
        broadcasts,
        Cause::Ragged,
        "broadcastShape(bshapes.data(), ninputs, full) && \"ew: inputs not broadcast-compatible\"",
    )
}

/// The box around a mask's pixels that are not zero.
fn bounds(mask: Mat, _: &Arguments) -> Evaluated {
    if (mask.dtype(), mask.channels()) != (DType::U8, 1) {
        return Err(unmodelled("boundingRect", "anything but one channel of bytes"));
    }
    let (levels, width) = (numbers::required(mask.array())?, mask.size().1);
    let places = || levels.iter().zip(0..).filter(|(level, _)| *level != 0.0).map(|(_, at)| at);
    let span = |along: &dyn Fn(i64) -> i64| {
        let ends = places().map(along).min().zip(places().map(along).max());
        ends.map_or((0, 0), |(first, last)| (first, last + 1 - first))
    };
    let ((left, columns), (top, rows)) = (span(&|at| at % width), span(&|at| at / width));
    Ok(Value::Tuple([left, top, columns, rows].map(Value::Int).into()))
}

fn count_non_zero(image: Mat, _: &Arguments) -> Evaluated {
    match &image.array().contents {
        _ if image.channels() > 1 => Err(unmodelled("countNonZero", "several channels")),
        Contents::Data(data) => Ok(Value::Int(data.iter().filter(|&level| level != 0.0).count() as i64)),
        _ => Err(Stop::NeedsContents),
    }
}
