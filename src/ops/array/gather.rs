//! Operations that copy elements by position: take, gather, scatter, repeat, tile, roll and pad.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::assign::assign;
use super::convert::{as_numpy, cast};
use super::index::index;
use super::join::along;
use super::library::{
    Because, Library, derived, index_error, runtime_error, tight_tuple, type_error, value_error,
};
use super::numbers;
use super::reshape::{at_least, expand, flat, move_axes, signed, with_leading_axes, with_shape};
use super::view::{positions, row_major};
use crate::value::{Array, Cause, Contents, DType, Evaluated, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("take", |args| {
        let (array, axis) = array_and_axis(args, 2)?;
        Ok(along(&array, axis, as_numpy(args.value(1, "index indices")?, Some(DType::I64))?.into())?.into())
    }),
    ("torch.index_select", |args| {
        let (array, axis) = array_and_axis(args, 1)?;
        let indices = at_least(&args.array(2, "index")?, 1);
        if !matches!(indices.dtype, DType::I32 | DType::I64) {
            return runtime_error("index_select(): Expected dtype int32 or int64 for index")
                .because(Cause::WrongDType);
        }
        if indices.ndim() > 1 || numbers::any_outside(&indices, |at| at >= 0.0) == Ok(true) {
            return Err(args.unknown());
        }
        Ok(along(&array, axis, indices.into())?.into())
    }),
    ("torch.select", |args| {
        let (array, axis) = array_and_axis(args, 1)?;
        Ok(along(&array, axis, Value::Int(args.int(2, "index")?))?.into())
    }),
    ("torch.narrow", |args| {
        let (array, axis) = array_and_axis(args, 1)?;
        let (start, len) = (args.count(2, "start")?, args.count(3, "length")?);
        if start + len > array.shape[axis] {
            return runtime_error(format!(
                "start ({start}) + length ({len}) exceeds dimension size ({}).",
                array.shape[axis]
            ));
        }
        Ok(along(&array, axis, Value::Slice(Some(start as i64), Some((start + len) as i64), None))?.into())
    }),
    ("torch.masked_select", |args| {
        let (array, mask) = (args.input()?, args.array(1, "mask")?);
        let shape = signed(&args.library.broadcast(&[&mask.shape, &array.shape])?);
        Ok(index(&expand(&array, &shape)?, &[expand(&mask, &shape)?.into()])?.into())
    }),
    ("torch.unfold", unfold),
    ("torch.gather", gather),
    ("torch.scatter", scatter),
    ("numpy.delete", delete),
    ("numpy.repeat torch.repeat_interleave", repeat_each),
    ("tile torch.repeat", tile),
    ("roll", roll),
    ("numpy.pad", pad),
];

/// Without an axis, these work on the flattened array.
fn array_and_axis(args: &Args, axis_at: usize) -> Evaluated<(Array, usize)> {
    let array = at_least(&args.array(0, "input a arr")?, 1);
    Ok(match args.axis(axis_at)? {
        Some(axis) => (array.clone(), args.library.axis(axis, array.ndim())?),
        None => (flat(&array), 0),
    })
}

/// A copy in which `pick(axis, at)` is the source's index for each index along each axis.
pub fn resampled(array: &Array, shape: &[u64], keeps_all: bool, pick: impl Fn(usize, u64) -> u64) -> Array {
    let strides = row_major(&array.shape);
    let offsets = |axis: usize| (0..shape[axis]).map(|at| pick(axis, at) as i64 * strides[axis]).collect();
    let contents = numbers::rearranged(array, shape, keeps_all, || {
        positions(0, &(0..shape.len()).map(offsets).collect::<Vec<_>>())
    });
    Array { contents, ..derived(array, array.dtype, shape) }
}

fn with_indices(array: &Array, axis: usize, indices: &[u64], keeps_all: bool) -> Value {
    let mut shape = array.shape.clone();
    shape[axis] = indices.len() as u64;
    resampled(array, &shape, keeps_all, |moving, at| if moving == axis { indices[at as usize] } else { at })
        .into()
}

/// The key that `gather` and `scatter` amount to: `indices` on one axis, and a range on each other.
fn scatter_key(args: &Args) -> Evaluated<(Array, Array, Vec<Value>)> {
    let (array, axis) = array_and_axis(args, 1)?;
    let indices = at_least(&args.array(2, "index")?, 1);
    if !matches!(indices.dtype, DType::I32 | DType::I64) {
        return runtime_error(format!("{}(): Expected dtype int32/int64 for index", args.name))
            .because(Cause::WrongDType);
    }
    if indices.numel() == 0 && indices.ndim() != array.ndim() {
        return Err(args.unknown());
    }
    if indices.ndim() != array.ndim() {
        let role = if args.name == "gather" { "input" } else { "self" };
        return runtime_error(format!(
            "Index tensor must have the same number of dimensions as {role} tensor"
        ));
    }
    if let Some(wide) =
        (0..array.ndim()).find(|&other| other != axis && indices.shape[other] > array.shape[other])
    {
        let place = if args.name == "gather" {
            format!("Size does not match at dimension {wide} expected")
        } else {
            "Expected".into()
        };
        return runtime_error(format!(
            "{place} index {:?} to be no larger than self {:?} apart from dimension {axis}",
            indices.shape, array.shape
        ));
    }
    let len = array.shape[axis];
    if let Some(outside) = numbers::first_outside(&indices, |at| (0.0..len as f64).contains(&at))? {
        return runtime_error(format!(
            "index {outside} is out of bounds for dimension {axis} with size {len}"
        ))
        .because(Cause::TargetOutOfRange);
    }
    let range = |other: usize| {
        let mut shape = vec![1; array.ndim()];
        shape[other] = indices.shape[other];
        numbers::filled(Array::tensor(DType::I64, &shape), (0..shape[other]).map(|at| at as f64))
    };
    let key = (0..array.ndim())
        .map(|other| if other == axis { indices.clone() } else { range(other) }.into())
        .collect();
    Ok((array, indices, key))
}

/// Windows along an axis, as a new last axis.
fn unfold(args: &Args) -> Evaluated {
    let array = at_least(&args.input()?, 1);
    let axis = args.library.axis(args.int(1, "dimension")?, array.ndim())?;
    let (len, size, step) = (array.shape[axis], args.count(2, "size")?, args.count(3, "step")?);
    if size > len {
        return runtime_error(format!(
            "maximum size for tensor at dimension {axis} is {len} but size is {size}"
        ))
        .because(Cause::TooSmall);
    }
    let windows = (len - size).checked_div(step).ok_or_else(|| args.unknown())? + 1;
    let members = (0..windows * size).map(|at| (at / size * step + at % size) as f64);
    let picked =
        along(&array, axis, numbers::filled(Array::tensor(DType::I64, &[windows, size]), members).into())?;
    Ok(Array { strides: None, ..move_axes(&picked, &[axis as i64 + 1], &[-1])? }.into())
}

fn gather(args: &Args) -> Evaluated {
    let (array, _, key) = scatter_key(args)?;
    Ok(index(&array, &key)?.into())
}

fn scatter(args: &Args) -> Evaluated {
    let (array, indices, key) = scatter_key(args)?;
    let source = match args.value(3, "src value")? {
        Value::Array(source) if source.ndim() > 0 && source.dtype != array.dtype => {
            return runtime_error("scatter(): Expected self.dtype to be equal to src.dtype")
                .because(Cause::WrongDType);
        }
        Value::Array(source) if source.ndim() == indices.ndim() => {
            let corner: Vec<Value> =
                indices.shape.iter().map(|&len| Value::Slice(None, Some(len as i64), None)).collect();
            let used = index(source, &corner)?;
            if used.shape != indices.shape && indices.numel() > 0 {
                return Err(args.unknown());
            }
            used.into()
        }
        Value::Array(source) if source.ndim() > 0 => return Err(args.unknown()),
        // A number goes by the name of `value`.
        Value::Int(_) | Value::Float(_) | Value::Bool(_) if args.get(KEYWORD, "src").is_some() => {
            return Err(args.unknown());
        }
        number => number.clone(),
    };
    Ok(assign(&array, &key, &source)?.into())
}

fn delete(args: &Args) -> Evaluated {
    let (array, axis) = array_and_axis(args, 2)?;
    let len = array.shape[axis];
    let all = numbers::vector(Library::Numpy, DType::I64, (0..len).map(|at| at as f64).collect());
    let key = match args.value(1, "obj")? {
        Value::Int(at) if !(-(len as i64)..len as i64).contains(at) => {
            return index_error(format!("index {at} is out of bounds for axis {axis} with size {len}"));
        }
        key => key.clone(),
    };
    let mut kept = vec![true; len as usize];
    numbers::required(&index(&all, &[key])?)?.iter().for_each(|at| kept[at as usize] = false);
    Ok(with_indices(&array, axis, &(0..len).filter(|&at| kept[at as usize]).collect::<Vec<_>>(), false))
}

fn counts(args: &Args, numbers: Vec<i64>) -> Evaluated<Vec<u64>> {
    numbers.into_iter().map(|count| u64::try_from(count).map_err(|_| args.unknown())).collect()
}

fn repeat_each(args: &Args) -> Evaluated {
    let (array, axis) = array_and_axis(args, 2)?;
    let (len, repeats) = (
        array.shape[axis],
        counts(
            args,
            args.ints(1, "repeats")
                .map_err(|stop| if stop == Stop::NeedsContents { stop } else { args.unknown() })?,
        )?,
    );
    if let [times] = repeats[..] {
        let mut shape = array.shape.clone();
        shape[axis] = len.saturating_mul(times);
        return Ok(resampled(
            &array,
            &shape,
            times > 0,
            |moving, at| if moving == axis { at / times } else { at },
        )
        .into());
    }
    if repeats.len() as u64 != len {
        let message =
            format!("operands could not be broadcast together with shape ({len},) ({},)", repeats.len());
        return args.library.pick(value_error(message), Err(args.unknown()));
    }
    let indices = (0..len).zip(&repeats).flat_map(|(at, &times)| std::iter::repeat_n(at, times as usize));
    Ok(with_indices(&array, axis, &indices.collect::<Vec<_>>(), !repeats.contains(&0)))
}

fn tile(args: &Args) -> Evaluated {
    let (array, repeats) =
        (args.array(0, "input A")?, counts(args, args.spread_ints(1, "repeats reps dims")?)?);
    if args.name == "repeat" && repeats.len() < array.ndim() {
        return runtime_error(
            "Number of dimensions of repeat dims can not be smaller than number of dimensions of tensor",
        );
    }
    let array = with_leading_axes(&array, repeats.len());
    let mut shape = array.shape.clone();
    shape
        .iter_mut()
        .rev()
        .zip(repeats.iter().rev())
        .for_each(|(len, &times)| *len = len.saturating_mul(times));
    Ok(resampled(&array, &shape, !repeats.contains(&0), |axis, at| at % array.shape[axis]).into())
}

fn roll(args: &Args) -> Evaluated {
    let (array, shifts) = (args.input()?, args.ints(1, "shifts shift").map_err(|_| args.unknown())?);
    let (source, axes) = match args.optional_ints(2, "dims axis")? {
        Some(axes) => (array.clone(), args.library.axes(&axes, array.ndim())?),
        None => (flat(&array), vec![0]),
    };
    if shifts.len() != axes.len() && (args.is_torch() || shifts.len() != 1) {
        return Err(args.unknown());
    }
    let rolled = resampled(&source, &source.shape, true, |axis, at| {
        let shift: i64 = axes
            .iter()
            .zip(shifts.iter().cycle())
            .filter(|(moved, _)| **moved == axis)
            .map(|(_, shift)| shift)
            .sum();
        (at as i64 - shift).rem_euclid(source.shape[axis] as i64) as u64
    });
    Ok(with_shape(&rolled, &array.shape).into())
}

fn pad(args: &Args) -> Evaluated {
    let (array, widths) = (args.array(0, "array")?, as_numpy(args.value(1, "pad_width")?, None)?);
    if !widths.dtype.is_int() {
        return type_error("`pad_width` must be of integral type.");
    }
    if numbers::required(&widths)?.iter().any(|width| width < 0.0) {
        return value_error("index can't contain negative values");
    }
    let pairs = [array.ndim() as i64, 2];
    let widths = expand(&widths, &pairs).or_else(|_| {
        value_error(format!(
            "operands could not be broadcast together with remapped shapes [original->remapped]: {}  and requested shape {}",
            tight_tuple(&widths.shape),
            tight_tuple(&pairs)
        ))
        .because(Cause::Channels)
    })?;
    let widths = numbers::required(&widths)?.to_vec();
    let widths: Vec<[u64; 2]> = widths.chunks(2).map(|pair| [pair[0] as u64, pair[1] as u64]).collect();
    let (fill, mode) = (args.get(KEYWORD, "constant_values"), args.text_or(2, "mode", "constant")?);
    if mode != "constant" && (fill.is_some() || array.numel() == 0) {
        return Err(args.unknown());
    }
    if args.given(KEYWORD, "constant_values") == Some(&Value::None) {
        return Err(args.unknown());
    }
    let fill = fill.unwrap_or(&Value::Int(0));
    Ok(padded(&array, &widths, mode, &as_numpy(fill, None)?)?.into())
}

/// Pads each axis before and after, in one of `np.pad`'s modes.
pub fn padded(array: &Array, widths: &[[u64; 2]], mode: &str, fill: &Array) -> Evaluated<Array> {
    let shape: Vec<u64> =
        array.shape.iter().zip(widths).map(|(len, [before, after])| len + before + after).collect();
    let blank = derived(array, array.dtype, &shape);
    let fold: fn(i64, i64) -> i64 = match mode {
        "constant" if fill.numel() == 1 => {
            let background = expand(
                &with_shape(&Array { class: blank.class, ..cast(fill, array.dtype) }, &[]),
                &signed(&shape),
            )?;
            let inside = |(&len, &[before, _]): (&u64, &[u64; 2])| {
                Value::Slice(Some(before as i64), Some((before + len) as i64), None)
            };
            let key: Vec<Value> = array.shape.iter().zip(widths).map(inside).collect();
            let contents = match assign(&background, &key, &array.clone().into())?.contents {
                Contents::Levels { .. } if shape[..] != array.shape[..] => {
                    numbers::mixture(&[array, &background], true)
                }
                contents => contents,
            };
            return Ok(Array { contents, ..blank });
        }
        _ if array.numel() == 0 => return Ok(blank),
        "edge" => |at, len| at.clamp(0, len - 1),
        "wrap" => i64::rem_euclid,
        "reflect" => |at, len| (len - 1) - (at.rem_euclid((2 * len - 2).max(1)) - (len - 1)).abs(),
        "symmetric" => |at, len| at.rem_euclid(2 * len).min(2 * len - 1 - at.rem_euclid(2 * len)),
        "constant" | "empty" | "linear_ramp" | "maximum" | "mean" | "median" | "minimum" => return Ok(blank),
        _ => return value_error(format!("mode '{mode}' is not supported")),
    };
    Ok(resampled(array, &shape, true, |axis, at| {
        fold(at as i64 - widths[axis][0] as i64, array.shape[axis] as i64) as u64
    }))
}
