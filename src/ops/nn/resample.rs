//! Changes of resolution. Data code interpolates too, so that keeps contents and marks.

use crate::ops::array::Operations;
use crate::ops::array::args::Args;
use crate::ops::array::gather::resampled;
use crate::ops::array::lanes::Lanes;
use crate::ops::array::library::{Because, derived, no_kernel, runtime_error, tuple, value_error};
use crate::ops::array::numbers;
use crate::value::{Array, Cause, DType, Evaluated, Marks, PyError, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("interpolate", interpolate),
    ("pixel_shuffle pixel_unshuffle", shuffle),
    ("grid_sample", |args| {
        args.ignore("mode padding_mode align_corners");
        let (input, grid) = (args.input()?, args.array(1, "grid")?);
        match (&input.shape[..], &grid.shape[..]) {
            (&[batch, channels, _, _], &[grids, height, width, 2]) if batch == grids => {
                Ok(Array::tensor(input.dtype, &[batch, channels, height, width]).into())
            }
            _ => Err(args.unknown()),
        }
    }),
    ("affine_grid", |args| {
        args.ignore("align_corners");
        match args.ints(1, "size")?[..] {
            [batch @ (1..), channels, height @ (1..), width @ (1..)]
                if channels > 0 && args.array(0, "theta")?.shape[..] == [batch as u64, 2, 3] =>
            {
                let shape = [batch, height, width, 2].map(|side| side as u64);
                Ok(Array::tensor(args.array(0, "theta")?.dtype, &shape).into())
            }
            _ => Err(args.unknown()),
        }
    }),
];

/// One spatial axis: its lengths before and after, and the step between output positions in the input.
struct Stretch {
    from: u64,
    to: u64,
    step: f64,
}

fn stretches(args: &Args, sides: &[u64]) -> Evaluated<Vec<Stretch>> {
    let (size, factor) = (args.get(1, "size"), args.get(2, "scale_factor"));
    let given = match (size, factor) {
        (Some(_), Some(_)) => return value_error("only one of size or scale_factor should be defined"),
        (None, None) => return value_error("either size or scale_factor should be defined"),
        (Some(given), None) | (None, Some(given)) => given,
    };
    let each = match given {
        Value::List(items) | Value::Tuple(items) if items.len() == sides.len() => items.clone(),
        Value::List(_) | Value::Tuple(_) if size.is_some() => {
            let wanted = args.ints_of(given)?;
            let shown = if matches!(given, Value::List(_)) { format!("{wanted:?}") } else { tuple(&wanted) };
            return value_error(format!(
                "Input and output must have the same number of spatial dimensions, but got input with spatial \
                 dimensions of {sides:?} and output size of {shown}. Please provide input tensor in (N, C, d1, d2, \
                 ...,dK) format and output size in (o1, o2, ...,oK) format."
            ));
        }
        one => vec![one.clone(); sides.len()],
    };
    let recomputes = args.flag(5, "recompute_scale_factor")?;
    let stretch = |(&from, given): (&u64, &Value)| {
        let factor = factor.map(|_| args.number_of(given)).transpose()?;
        let to = match factor {
            Some(factor) => (from as f64 * factor) as u64,
            None => u64::try_from(args.int_of(given)?).map_err(|_| args.unknown())?,
        };
        Ok(Stretch {
            from,
            to,
            step: factor.filter(|_| !recomputes).map_or(from as f64 / to as f64, f64::recip),
        })
    };
    sides.iter().zip(&each).map(stretch).collect()
}

fn check_rank(mode: &str, ndim: usize) -> Evaluated<()> {
    let needed = match mode {
        "linear" => 3,
        "bilinear" | "bicubic" => 4,
        "trilinear" => 5,
        "nearest" | "nearest-exact" | "area" => ndim,
        _ => return Err(Stop::Unknown(format!("interpolation in {mode} mode"))),
    };
    let message = match ndim {
        3..=5 if ndim == needed => return Ok(()),
        3..=5 => format!("Got {ndim}D input, but {mode} mode needs {needed}D input"),
        _ => format!(
            "Input Error: Only 3D, 4D and 5D input Tensors supported (got {ndim}D) for the modes: nearest | linear \
             | bilinear | bicubic | trilinear | lanczos | area | nearest-exact | inter-area (4D only) (got {mode})"
        ),
    };
    Err(PyError::new("NotImplementedError", message).into())
}

fn interpolate(args: &Args) -> Evaluated {
    let (input, mode) = (args.input().map_err(|_| args.unknown())?, args.text_or(3, "mode", "nearest")?);
    let is_nearest = mode.starts_with("nearest");
    if (is_nearest || mode == "area") && args.get(4, "align_corners").is_some() {
        return value_error(
            "align_corners option can only be set with the interpolating modes: linear | bilinear | bicubic | \
             trilinear",
        );
    }
    let axes = stretches(args, input.shape.get(2..).unwrap_or_default())?;
    if args.get(1, "size").is_some() && args.flag(5, "recompute_scale_factor")? {
        return value_error("recompute_scale_factor is not meaningful with an explicit size.");
    }
    if args.flag(6, "antialias")?
        && !(matches!(mode, "bilinear" | "bicubic" | "lanczos") && input.ndim() == 4)
    {
        return value_error(
            "Anti-alias option is restricted to bilinear, bicubic, and lanczos modes and requires a 4-D tensor as input",
        );
    }
    check_rank(mode, input.ndim())?;
    match &axes[..] {
        _ if input.shape[1] == 0 => return Err(args.unknown()),
        _ if axes.iter().all(|axis| axis.from > 0 && axis.to > 0) => {}
        [rows, columns] => {
            return runtime_error(format!(
                "Input and output sizes should be greater than 0, but got input (H: {}, W: {}) output (H: {}, W: {})",
                rows.from, columns.from, rows.to, columns.to
            ))
            .because(Cause::TooSmall);
        }
        _ => return Err(args.unknown()),
    }
    let takes_bytes = is_nearest || matches!(mode, "bilinear" | "bicubic");
    if !(input.dtype.is_float() || input.dtype == DType::U8 && takes_bytes) {
        return match (mode, &axes[..]) {
            ("nearest" | "bilinear", [rows, columns]) if rows.to + columns.to <= 128 => {
                Err(no_kernel(&format!("upsample_{mode}2d_channels_last"), input.dtype))
            }
            ("nearest", [_, _]) => Err(no_kernel("compute_indices_weights_nearest", input.dtype)),
            ("bilinear", _) => Err(no_kernel("compute_indices_weights_linear", input.dtype)),
            _ => Err(args.unknown()),
        };
    }
    let shape: Vec<u64> = input.shape[..2].iter().copied().chain(axes.iter().map(|axis| axis.to)).collect();
    if is_nearest {
        let centre = if mode == "nearest" { 0.0 } else { 0.5 };
        let pick = |axis: usize, at: u64| match axis.checked_sub(2).map(|axis| &axes[axis]) {
            Some(axis) => (((at as f32 + centre) * axis.step as f32) as u64).min(axis.from - 1),
            None => at,
        };
        return Ok(resampled(&input, &shape, axes.iter().all(|axis| axis.to >= axis.from), pick).into());
    }
    let mut output = derived(&input, input.dtype, &shape);
    let aligns_corners = args.flag(4, "align_corners")?;
    if shape[..] == input.shape[..] {
        output.contents = input.contents;
        return Ok(output.into());
    }
    output.marks |= Marks::INTERPOLATED;
    let is_plainly_linear = mode.ends_with("linear") && !args.flag(6, "antialias")? && input.dtype.is_float();
    if is_plainly_linear && numbers::worth_computing(&[&input], &shape) {
        output.contents = blended(input, &axes, aligns_corners)?.contents;
    }
    Ok(output.into())
}

/// Linear interpolation, one axis after another.
fn blended(input: Array, axes: &[Stretch], aligns_corners: bool) -> Evaluated<Array> {
    axes.iter().zip(2..).try_fold(input, |array, (&Stretch { from, to, step }, axis)| {
        let place = |at: f64| match aligns_corners {
            true => at * (from - 1) as f64 / (to.max(2) - 1) as f64,
            false => ((at + 0.5) * step - 0.5).clamp(0.0, (from - 1) as f64),
        };
        let blend = |lane: &[f64], place: f64| {
            let (below, above) = (lane[place as usize], lane[(place as usize + 1).min(lane.len() - 1)]);
            below + (above - below) * place.fract()
        };
        let stretch = |lane: &[f64]| (0..to).map(|at| blend(lane, place(at as f64))).collect();
        Ok(Lanes::along(&array, axis)?.map(array.dtype, to, stretch))
    })
}

fn shuffle(args: &Args) -> Evaluated {
    let (input, factor) = (args.input()?, args.count(1, "upscale_factor downscale_factor")?);
    if factor == 0 {
        return Err(args.unknown());
    }
    let [ref batch @ .., channels, height, width] = input.shape[..] else { return Err(args.unknown()) };
    let square = factor.saturating_mul(factor);
    let image = if args.name == "pixel_shuffle" {
        if channels % square != 0 {
            return runtime_error(format!(
                "pixel_shuffle expects its input's 'channel' dimension to be divisible by the square of \
                 upscale_factor, but input.size(-3)={channels} is not divisible by {square}"
            ));
        }
        [channels / square, height * factor, width * factor]
    } else {
        for (name, axis, side) in [("height", -2, height), ("width", -1, width)] {
            if side % factor != 0 {
                return runtime_error(format!(
                    "pixel_unshuffle expects {name} to be divisible by downscale_factor, but \
                     input.size({axis})={side} is not divisible by {factor}"
                ));
            }
        }
        [channels * square, height / factor, width / factor]
    };
    Ok(Array::tensor(input.dtype, &[batch, &image].concat()).into())
}
