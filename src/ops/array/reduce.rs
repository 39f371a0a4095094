//! Sums, means, extremes and the other reductions.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::binary;
use super::convert::{as_numpy, cast};
use super::join::stack_equal;
use super::lanes::Lanes;
use super::library::{
    Library, index_error, no_kernel, not_implemented, runtime_error, type_error, value_error,
};
use super::numbers;
use super::promote::{is_barely_supported, native};
use super::reshape::{flat, with_shape};
use crate::value::{Array, Contents, DType, Evaluated, Marks, PyError, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("sum nansum", |args| total(args, |lane| lane.iter().sum())),
    ("prod", |args| total(args, |lane| lane.iter().product())),
    ("count_nonzero", |args| {
        let count = |lane: &[f64]| lane.iter().filter(|&&x| x != 0.0).count() as f64;
        Ok(lanes(args, 1)?.reduce(DType::I64, keeps_axes(args, KEYWORD)?, count).into())
    }),
    ("mean nanmean", average),
    ("numpy.average", weighted_average),
    ("std numpy.nanstd", |args| spread(args, f64::sqrt)),
    ("var", |args| spread(args, |variance| variance)),
    ("max amax numpy.nanmax", |args| extreme(args, true)),
    ("min amin numpy.nanmin", |args| extreme(args, false)),
    ("argmax", |args| Ok(extreme_positions(args, &nonempty_lanes(args)?, true)?.into())),
    ("argmin", |args| Ok(extreme_positions(args, &nonempty_lanes(args)?, false)?.into())),
    ("any", |args| truth(args, true)),
    ("all", |args| truth(args, false)),
    ("numpy.ptp", |args| {
        let lanes = nonempty_lanes(args)?;
        let range = |lane: &[f64]| lane[best(lane, true)] - lane[best(lane, false)];
        Ok(lanes.reduce(lanes.source.dtype, keeps_axes(args, 3)?, range).into())
    }),
    ("median numpy.nanmedian", median),
    ("quantile numpy.percentile numpy.nanquantile numpy.nanpercentile", quantiles),
    ("norm", norm),
    ("torch.logsumexp", |args| {
        let lanes = lanes(args, 1)?;
        let log_sum = |lane: &[f64]| lane.iter().map(|x| x.exp()).sum::<f64>().ln();
        Ok(lanes.reduce(float_dtype(&lanes.source), keeps_axes(args, 2)?, log_sum).into())
    }),
    ("cumsum", |args| accumulate(args, 0.0, |so_far, x| so_far + x)),
    ("cumprod", |args| accumulate(args, 1.0, |so_far, x| so_far * x)),
    ("diff", |args| {
        let lanes = Lanes::along(&args.input()?, args.axis(2)?.unwrap_or(-1))?;
        if args.int_or(1, "n", 1)? != 1 {
            return Err(args.unknown());
        }
        let steps = |lane: &[f64]| lane.windows(2).map(|pair| pair[1] - pair[0]).collect();
        Ok(lanes.map(lanes.source.dtype, lanes.len().saturating_sub(1), steps).into())
    }),
    ("torch.softmax torch.log_softmax", softmax),
];

/// NumPy hands a reduction of a tensor on to the tensor's own method, with keywords that torch may not know.
pub fn check_not_handed_on(args: &Args) -> Evaluated<()> {
    if args.is_torch() || !matches!(args.positional().first(), Some(Value::Array(input)) if input.is_tensor())
    {
        return Ok(());
    }
    match args.name {
        name @ ("sum" | "mean") => type_error(format!("{name}() got an unexpected keyword argument 'axis'")),
        name @ ("max" | "min") if args.get(1, "axis").is_none() => {
            type_error(format!("{name}(): argument 'dim' must be int, not NoneType"))
        }
        name @ ("max" | "min" | "amax" | "amin" | "any" | "all" | "std" | "var" | "prod") => {
            Err(Stop::Unknown(format!("numpy.{name} of a tensor, which calls the tensor's own method")))
        }
        _ => Ok(()),
    }
}

fn lanes(args: &Args, axis_at: usize) -> Evaluated<Lanes> {
    let array = args.input()?;
    if !array.dtype.is_numeric() || array.dtype.is_complex() {
        return Err(args.unknown());
    }
    Lanes::new(array, args.optional_ints(axis_at, "dim axis")?.as_deref())
}

fn keeps_axes(args: &Args, position: usize) -> Evaluated<bool> {
    args.flag(position, "keepdim keepdims")
}

fn requested_dtype(args: &Args) -> Evaluated<Option<DType>> {
    args.dtype(args.library.pick(2, KEYWORD))
}

/// The `nan` variants leave out NaN.
fn counted(args: &Args, lane: &[f64]) -> Vec<f64> {
    let skips_nan = args.name.starts_with("nan");
    lane.iter().copied().filter(|x| !(skips_nan && x.is_nan())).collect()
}

fn float_dtype(array: &Array) -> DType {
    if array.dtype.is_float() { array.dtype } else { Library::of(array).default_float() }
}

fn accumulator(array: &Array) -> DType {
    match array.dtype {
        dtype if dtype.is_float() => dtype,
        dtype if dtype.is_unsigned_int() && !array.is_tensor() => DType::U64,
        _ => DType::I64,
    }
}

fn total(args: &Args, function: fn(&[f64]) -> f64) -> Evaluated {
    let lanes = lanes(args, 1)?;
    let dtype = requested_dtype(args)?.unwrap_or(accumulator(&lanes.source));
    Ok(lanes
        .reduce(dtype, keeps_axes(args, args.library.pick(4, 2))?, |lane| function(&counted(args, lane)))
        .into())
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn average(args: &Args) -> Evaluated {
    let lanes = lanes(args, 1)?;
    let requested = requested_dtype(args)?;
    if args.is_torch() && !requested.unwrap_or(lanes.source.dtype).is_float() {
        return Err(not_implemented(format!(
            "mean(): could not infer output dtype. Input dtype must be either a floating point or complex dtype. Got: {}",
            lanes.source.dtype.aten_name()
        )));
    }
    let dtype = requested.unwrap_or(float_dtype(&lanes.source));
    Ok(lanes
        .reduce(dtype, keeps_axes(args, args.library.pick(4, 2))?, |lane| mean(&counted(args, lane)))
        .into())
}

fn weighted_average(args: &Args) -> Evaluated {
    let (input, axis, keeps) = (args.input()?, args.get(1, "axis").cloned(), args.flag(KEYWORD, "keepdims")?);
    let total = |name, array: &Array| args.then(name, &[array, &axis, &Value::None, &Value::None, &keeps]);
    let weights = match (args.optional_array(2, "weights")?, &axis) {
        _ if input.numel() == 0 => return Err(args.unknown()),
        (None, _) => return Ok(total("mean", &input)?.into()),
        (Some(weights), _) if weights.shape == input.shape => weights,
        (Some(weights), Some(Value::Int(axis))) => {
            let (mut shape, axis) = (vec![1; input.ndim()], args.library.axis(*axis, input.ndim())?);
            shape[axis] = input.shape[axis];
            Some(with_shape(&weights, &shape))
                .filter(|_| weights.shape[..] == [shape[axis]])
                .ok_or_else(|| args.unknown())?
        }
        _ => return Err(args.unknown()),
    };
    let (sum, weight) =
        (total("sum", &args.then("multiply", &[&input, &weights])?)?, total("sum", &weights)?);
    if numbers::any_outside(&weight, |weight| weight != 0.0) == Ok(true) {
        return Err(PyError::new("ZeroDivisionError", "Weights sum to zero, can't be normalized").into());
    }
    args.run("divide", &[&sum, &weight])
}

pub fn spread(args: &Args, finish: fn(f64) -> f64) -> Evaluated {
    let only_unbiased = args.is_torch() && matches!(args.positional(), [_, Value::Bool(_)]);
    if matches!(args.get(KEYWORD, "dim"), Some(Value::Bool(_))) {
        return Err(args.unknown());
    }
    let lanes = lanes(args, if only_unbiased { KEYWORD } else { 1 })?;
    if args.is_torch() && !lanes.source.dtype.is_float() {
        return Err(not_implemented("std and var only support floating point and complex dtypes"));
    }
    let correction_at = args.library.pick(4, if only_unbiased { 1 } else { 2 });
    let correction = args
        .optional_number(correction_at, "ddof correction unbiased")?
        .unwrap_or(args.library.pick(0.0, 1.0));
    let variance = |lane: &[f64]| {
        let lane = counted(args, lane);
        let centre = mean(&lane);
        finish(
            lane.iter().map(|x| (x - centre).powi(2)).sum::<f64>()
                / (lane.len() as f64 - correction).max(0.0),
        )
    };
    let dtype = requested_dtype(args)?.unwrap_or(float_dtype(&lanes.source));
    Ok(lanes.reduce(dtype, keeps_axes(args, args.library.pick(5, 3))?, variance).into())
}

/// The position of the first greatest or least number. NaN wins either way.
fn best(lane: &[f64], greatest: bool) -> usize {
    let beats =
        |x: f64, other: f64| !other.is_nan() && (x.is_nan() || if greatest { x > other } else { x < other });
    (1..lane.len()).fold(0, |best, at| if beats(lane[at], lane[best]) { at } else { best })
}

fn nonempty_lanes(args: &Args) -> Evaluated<Lanes> {
    let lanes = lanes(args, 1)?;
    let name = args.name;
    match (args.library, args.get(1, "dim axis")) {
        _ if lanes.len() > 0 => Ok(lanes),
        (Library::Numpy, _) if name.starts_with("arg") => {
            value_error(format!("attempt to get {name} of an empty sequence"))
        }
        (Library::Numpy, _) => {
            let ufunc = if name.ends_with("min") { "minimum" } else { "maximum" };
            value_error(format!("zero-size array to reduction operation {ufunc} which has no identity"))
        }
        (Library::Torch, Some(_)) => {
            index_error(format!("{name}(): Expected reduction dim {} to have non-zero size.", lanes.axes[0]))
        }
        (Library::Torch, None) => {
            let message = format!("{name}(): Expected reduction dim to be specified for input.numel() == 0.");
            if name.starts_with("arg") {
                return index_error(message);
            }
            runtime_error(message + " Specify the reduction dim with the 'dim' argument.")
        }
    }
}

fn extreme(args: &Args, greatest: bool) -> Evaluated {
    if args.is_torch() && matches!(args.get(1, "other"), Some(Value::Array(other)) if other.is_tensor()) {
        return binary::extreme(args, greatest);
    }
    if args.is_torch()
        && !args.name.starts_with('a')
        && matches!(args.get(1, "dim axis"), Some(Value::Tuple(_) | Value::List(_) | Value::Bool(_)))
    {
        return type_error(format!("{}() received an invalid combination of arguments …", args.name));
    }
    let lanes = nonempty_lanes(args)?;
    let has_axis = args.get(1, "dim axis").is_some();
    if args.is_torch() && !has_axis && is_barely_supported(lanes.source.dtype) {
        return Err(no_kernel(if greatest { "max_all" } else { "min_all" }, lanes.source.dtype));
    }
    let pick = |lane: &[f64]| {
        let lane = counted(args, lane);
        lane.get(best(&lane, greatest)).copied().unwrap_or(f64::NAN)
    };
    let mut values =
        lanes.reduce(native(lanes.source.dtype), keeps_axes(args, args.library.pick(3, 2))?, pick);
    if values.contents == Contents::Opaque {
        values.contents = match lanes.source.contents.distinct() {
            Some((levels, true)) if lanes.is_single() => numbers::stored(values.dtype, [pick(&levels)]),
            _ => lanes.source.contents.inexact(),
        };
    }
    if args.is_torch() && has_axis && !args.name.starts_with('a') {
        return Ok(Value::Tuple(vec![values.into(), extreme_positions(args, &lanes, greatest)?.into()]));
    }
    Ok(values.into())
}

fn extreme_positions(args: &Args, lanes: &Lanes, greatest: bool) -> Evaluated<Array> {
    if args.is_torch() && args.name.starts_with("arg") && lanes.source.dtype == DType::Bool {
        return Err(not_implemented(format!("{}(): does not support bool input", args.name)));
    }
    let keep_axes = keeps_axes(args, args.library.pick(KEYWORD, 2))?;
    let mut positions = lanes.reduce(DType::I64, keep_axes, |lane| best(lane, greatest) as f64);
    positions.marks -= Marks::SCALED | Marks::INTERPOLATED;
    if positions.contents == Contents::Opaque {
        positions.contents = numbers::some_of_range(0, lanes.len() as i64);
    }
    Ok(positions)
}

/// `any` looks for a true element, and `all` for a false one.
fn truth(args: &Args, sought: bool) -> Evaluated {
    let lanes = lanes(args, 1)?;
    let dtype = if args.is_torch() && lanes.source.dtype == DType::U8 { DType::U8 } else { DType::Bool };
    let finds = |lane: &[f64]| lane.iter().any(|&x| (x != 0.0) == sought);
    let answer = |lane: &[f64]| f64::from(finds(lane) == sought);
    let result = lanes.reduce(dtype, keeps_axes(args, args.library.pick(3, 2))?, answer);
    Ok(match (&result.contents, lanes.source.contents.distinct()) {
        (Contents::Opaque, Some((levels, exact))) if exact && lanes.is_single() || !finds(&levels) => {
            numbers::constant(result, answer(&levels))
        }
        _ => result,
    }
    .into())
}

fn quantile(lane: &[f64], fraction: f64) -> f64 {
    let mut sorted = lane.to_vec();
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1).filter(|_| !lane.iter().any(|x| x.is_nan())) else {
        return f64::NAN;
    };
    let rank = fraction.clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

fn median(args: &Args) -> Evaluated {
    let lanes = lanes(args, 1)?;
    if !args.is_torch() {
        return Ok(lanes
            .reduce(float_dtype(&lanes.source), keeps_axes(args, 4)?, |lane| {
                quantile(&counted(args, lane), 0.5)
            })
            .into());
    }
    if args.get(1, "dim axis").is_some() {
        return super::ranks::median(args, lanes.len());
    }
    if lanes.len() == 0 {
        return args.run("multiply", &[&args.then("sum", &[&lanes.source])?, &f64::NAN]);
    }
    let lower_middle = |lane: &[f64]| {
        let mut sorted = lane.to_vec();
        *sorted.select_nth_unstable_by((lane.len() - 1) / 2, f64::total_cmp).1
    };
    Ok(lanes.reduce(lanes.source.dtype, false, lower_middle).into())
}

fn quantiles(args: &Args) -> Evaluated {
    let lanes = lanes(args, 2)?;
    let wanted = as_numpy(args.value(1, "q")?, Some(DType::F64))?;
    let whole = if args.name.ends_with("percentile") { 100.0 } else { 1.0 };
    let dtype = if args.is_torch() || wanted.ndim() == 0 { float_dtype(&lanes.source) } else { DType::F64 };
    let keep_axes = keeps_axes(args, args.library.pick(KEYWORD, 3))?;
    let fractions = numbers::required(&wanted)?;
    if lanes.source.numel() == 0
        || lanes.source.dtype == DType::Bool
        || fractions.iter().any(|q| !(0.0..=whole).contains(&q))
    {
        return Err(args.unknown());
    }
    let each: Vec<Array> = fractions
        .iter()
        .map(|q| lanes.reduce(dtype, keep_axes, |lane| quantile(&counted(args, lane), q / whole)))
        .collect();
    match (&each[..], wanted.ndim()) {
        ([only], 0) => Ok(only.clone().into()),
        ([_, ..], 1) => Ok(stack_equal(&each, 0)?.into()),
        _ => Err(args.unknown()),
    }
}

fn norm(args: &Args) -> Evaluated {
    if matches!(args.get(2, "axis"), Some(Value::Float(_))) {
        return Err(args.unknown());
    }
    let lanes = lanes(args, 2)?;
    if args.is_torch() && !lanes.source.dtype.is_float() {
        return Err(not_implemented(format!(
            "linalg.vector_norm: Expected a floating point or complex tensor as input. Got {}",
            lanes.source.dtype.aten_name()
        )));
    }
    let power = match args.get(1, "p ord") {
        Some(Value::Str(name)) if name == "fro" => 2.0,
        // NumPy reads an order on two axes as a matrix norm.
        Some(_) if !args.is_torch() && lanes.axes.len() > 1 => return Err(args.unknown()),
        _ => args.optional_number(1, "p ord")?.unwrap_or(2.0),
    };
    let length = |lane: &[f64]| match power {
        0.0 => lane.iter().filter(|&&x| x != 0.0).count() as f64,
        f64::INFINITY => lane.iter().fold(0.0, |most, x| x.abs().max(most)),
        _ => lane.iter().map(|x| x.abs().powf(power)).sum::<f64>().powf(power.recip()),
    };
    Ok(lanes.reduce(float_dtype(&lanes.source), keeps_axes(args, 3)?, length).into())
}

fn accumulate(args: &Args, start: f64, step: fn(f64, f64) -> f64) -> Evaluated {
    args.require_in_torch(1, "dim axis")?;
    let array = args.input()?;
    let lanes =
        args.axis(1)?.map_or_else(|| Lanes::along(&flat(&array), 0), |axis| Lanes::along(&array, axis))?;
    let running = |lane: &[f64]| {
        let totals = lane.iter().scan(start, |so_far, &x| {
            *so_far = step(*so_far, x);
            Some(*so_far)
        });
        totals.collect()
    };
    Ok(lanes.map(requested_dtype(args)?.unwrap_or(accumulator(&array)), lanes.len(), running).into())
}

fn softmax(args: &Args) -> Evaluated {
    args.require_in_torch(1, "dim axis")?;
    let array = args.input()?;
    let array = cast(&array, args.dtype(KEYWORD)?.unwrap_or(array.dtype));
    let implicit_axis = i64::from(!matches!(array.ndim(), 0 | 1 | 3));
    let lanes = Lanes::along(&array, args.axis(1)?.unwrap_or(implicit_axis))?;
    if !array.dtype.is_float() {
        let last = if lanes.axes[0] + 1 == lanes.source.ndim() { "_lastdim" } else { "" };
        return Err(no_kernel(&format!("{}{last}_kernel_impl", args.name), array.dtype));
    }
    let shares = |lane: &[f64]| {
        let most = lane.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let log_sum = most + lane.iter().map(|x| (x - most).exp()).sum::<f64>().ln();
        lane.iter().map(|x| if args.name == "softmax" { (x - log_sum).exp() } else { x - log_sum }).collect()
    };
    Ok(Array { shape: array.shape, ..lanes.map(array.dtype, lanes.len(), shares) }.into())
}
