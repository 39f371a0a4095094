//! Functions of one element, and choices between elements.

use super::Operations;
use super::args::Args;
use super::assign::check_fits;
use super::binary::unsupported_types;
use super::library::{Library, cpp_type, not_implemented, runtime_error, type_error};
use super::numbers;
use super::operand::{Operand, apply, common_dtype};
use super::promote::{Weight, native, smallest_float};
use super::search::nonzero_tuple;
use crate::value::{Array, Contents, DType, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("abs absolute numpy.fabs", |args| keeping(args, f64::abs)),
    ("negative torch.neg", negate),
    ("positive real", |args| keeping(args, |x| x)),
    ("bitwise_not numpy.invert", invert),
    ("square", |args| keeping(args, |x| x * x)),
    ("sign torch.sgn", |args| keeping(args, |x| if x == 0.0 { 0.0 } else { x.signum() })),
    ("floor", |args| keeping(args, f64::floor)),
    ("ceil", |args| keeping(args, f64::ceil)),
    ("trunc fix", |args| keeping(args, f64::trunc)),
    ("round numpy.around", |args| {
        if args.is_torch() && args.get(1, "decimals").is_some() && !args.input()?.dtype.is_float() {
            return Err(args.unknown());
        }
        let scale = 10f64.powi(args.int_or(1, "decimals", 0)? as i32);
        keeping(args, |x| (x * scale).round_ties_even() / scale)
    }),
    ("nan_to_num", |args| {
        let nan = args.optional_number(args.library.pick(2, 1), "nan")?.unwrap_or(0.0);
        let largest = if args.input()?.dtype == DType::F64 { f64::MAX } else { f32::MAX.into() };
        keeping(args, |x| if x.is_nan() { nan } else { x.clamp(-largest, largest) })
    }),
    ("torch.relu", |args| keeping(args, |x| x.max(0.0))),
    ("numpy.rint", |args| floating(args, f64::round_ties_even)),
    ("sqrt", |args| floating(args, f64::sqrt)),
    ("torch.rsqrt", |args| floating(args, |x| x.sqrt().recip())),
    (
        "reciprocal",
        |args| if args.is_torch() { floating(args, f64::recip) } else { keeping(args, f64::recip) },
    ),
    ("exp", |args| floating(args, f64::exp)),
    ("exp2", |args| floating(args, f64::exp2)),
    ("expm1", |args| floating(args, f64::exp_m1)),
    ("log", |args| floating(args, f64::ln)),
    ("log2", |args| floating(args, f64::log2)),
    ("log10", |args| floating(args, f64::log10)),
    ("log1p", |args| floating(args, f64::ln_1p)),
    ("sin", |args| floating(args, f64::sin)),
    ("cos", |args| floating(args, f64::cos)),
    ("tan", |args| floating(args, f64::tan)),
    ("arcsin asin", |args| floating(args, f64::asin)),
    ("arccos acos", |args| floating(args, f64::acos)),
    ("arctan atan", |args| floating(args, f64::atan)),
    ("sinh", |args| floating(args, f64::sinh)),
    ("cosh", |args| floating(args, f64::cosh)),
    ("numpy.cbrt", |args| floating(args, f64::cbrt)),
    ("torch.logit", |args| floating(args, |x| (x / (1.0 - x)).ln())),
    ("torch.acosh", |args| floating(args, f64::acosh)),
    ("torch.asinh", |args| floating(args, f64::asinh)),
    ("torch.atanh", |args| floating(args, f64::atanh)),
    ("torch.erf torch.erfc torch.erfinv torch.lgamma torch.digamma torch.sinc", |args| {
        args.run("forget_numbers", &[&floating(args, |x| x)?])
    }),
    ("tanh", |args| floating(args, f64::tanh)),
    ("deg2rad numpy.radians", |args| floating(args, f64::to_radians)),
    ("rad2deg numpy.degrees", |args| floating(args, f64::to_degrees)),
    ("torch.sigmoid", |args| floating(args, |x| 1.0 / (1.0 + (-x).exp()))),
    ("isnan", |args| testing(args, f64::is_nan)),
    ("isinf", |args| testing(args, f64::is_infinite)),
    ("isfinite", |args| testing(args, f64::is_finite)),
    ("logical_not", |args| testing(args, |x| x == 0.0)),
    ("clip torch.clamp", |args| {
        let missing = match (args.given(1, "a_min"), args.given(2, "a_max")) {
            (Some(_), None) if !args.is_torch() => "a_max",
            (None, Some(_)) if !args.is_torch() => "a_min",
            _ => return clamp(args, args.get(1, "min a_min"), args.get(2, "max a_max")),
        };
        type_error(format!("clip() missing 1 required positional argument: '{missing}'"))
    }),
    ("torch.clamp_min", |args| clamp(args, args.get(1, "min"), None)),
    ("torch.clamp_max", |args| clamp(args, None, args.get(1, "max"))),
    ("where", choose),
    ("torch.masked_fill", masked_fill),
    ("torch.lerp", |args| {
        let operands = [
            Operand::read(args, 0, "input")?,
            Operand::read(args, 1, "end")?,
            Operand::read(args, 2, "weight")?,
        ];
        Ok(apply(args.library, operands.each_ref(), operands[0].array.dtype, |[a, b, t]| a + t * (b - a))?
            .into())
    }),
];

fn operand(args: &Args) -> Evaluated<Operand> {
    let array = args.input()?;
    if array.dtype.is_numeric() { Ok(Operand { array, weight: Weight::Full }) } else { Err(args.unknown()) }
}

fn map(args: &Args, dtype: impl Fn(DType) -> DType, function: impl Fn(f64) -> f64) -> Evaluated {
    let input = operand(args)?;
    Ok(apply(args.library, [&input], dtype(input.array.dtype), |[x]| function(x))?.into())
}

fn keeping(args: &Args, function: impl Fn(f64) -> f64) -> Evaluated {
    if args.input()?.dtype.is_complex() { Err(args.unknown()) } else { map(args, native, function) }
}

fn floating(args: &Args, function: fn(f64) -> f64) -> Evaluated {
    let in_torch = |dtype: DType| if dtype.is_float() { dtype } else { DType::F32 };
    map(args, |dtype| args.library.pick(smallest_float(dtype), in_torch(dtype)), function)
}

fn testing(args: &Args, test: fn(f64) -> bool) -> Evaluated {
    map(args, |_| DType::Bool, |x| test(x).into())
}

fn negate(args: &Args) -> Evaluated {
    if args.input()?.dtype != DType::Bool {
        return keeping(args, |x| -x);
    }
    args.library.pick(
        type_error(
            "The numpy boolean negative, the `-` operator, is not supported, use the `~` operator or the logical_not \
             function instead.",
        ),
        Err(not_implemented(
            "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to invert a mask, use \
             the `~` or `logical_not()` operator instead.",
        )),
    )
}

fn invert(args: &Args) -> Evaluated {
    match args.input()?.dtype {
        DType::Bool => keeping(args, |x| 1.0 - x),
        dtype if dtype.is_int() => keeping(args, |x| -x - 1.0),
        _ => args.library.pick(
            unsupported_types("invert"),
            type_error("~ (operator.invert) is only implemented on integer and Boolean-type tensors"),
        ),
    }
}

fn clamp(args: &Args, least: Option<&Value>, most: Option<&Value>) -> Evaluated {
    let input = operand(args)?;
    if args.is_torch() && least.or(most).is_none() {
        return runtime_error("torch.clamp: At least one of 'min' or 'max' must not be None");
    }
    let bound = |value: Option<&Value>| match value {
        Some(value) => Operand::new(args.library, value)?.ok_or_else(|| args.unknown()).map(Some),
        None => Ok(None),
    };
    let (least, most) = (bound(least)?, bound(most)?);
    // torch takes two numbers or two tensors, and reads a tensor without axes as either.
    let has = |weight| [&least, &most].into_iter().flatten().any(|bound| bound.weight == weight);
    if args.is_torch() && has(Weight::PythonNumber) && has(Weight::Full) {
        return Err(args.unknown());
    }
    let given: Vec<&Operand> = [Some(&input), least.as_ref(), most.as_ref()].into_iter().flatten().collect();
    let dtype = common_dtype(args.library, &given)?;
    // NumPy drops a bound that lies beyond the dtype's range only on its own side.
    if let (Library::Numpy, Some((lowest, highest))) = (args.library, dtype.int_range()) {
        let number = |bound: &Option<Operand>| bound.as_ref().and_then(Operand::constant);
        if number(&least).is_some_and(|least| least > highest)
            || number(&most).is_some_and(|most| most < lowest)
        {
            return Err(args.unknown());
        }
    }
    let open = |limit: f64| bound(Some(&Value::Float(limit.into())))?.ok_or_else(|| args.unknown());
    let least = least.map_or_else(|| open(f64::NEG_INFINITY), Ok)?;
    let most = most.map_or_else(|| open(f64::INFINITY), Ok)?;
    let clamped = |[x, least, most]: [f64; 3]| if x.is_nan() { x } else { x.max(least).min(most) };
    Ok(apply(args.library, [&input, &least, &most], dtype, clamped)?.into())
}

fn pick([condition, if_true, if_false]: [f64; 3]) -> f64 {
    if condition != 0.0 { if_true } else { if_false }
}

fn choose(args: &Args) -> Evaluated {
    if args.given(1, "input x").is_none() {
        return nonzero_tuple(&args.array(0, "condition")?);
    }
    let condition = Operand::read(args, 0, "condition")?;
    let (if_true, if_false) = (Operand::read(args, 1, "input x")?, Operand::read(args, 2, "other y")?);
    if args.is_torch() && !matches!(condition.array.dtype, DType::Bool | DType::U8) {
        return runtime_error(format!(
            "where expected condition to be a boolean tensor, but got a tensor with dtype {}",
            condition.array.dtype.aten_name()
        ));
    }
    let dtype = common_dtype(args.library, &[&if_true, &if_false])?;
    let mut chosen = apply(args.library, [&condition, &if_true, &if_false], dtype, pick)?;
    // `np.where(mask > 0, 1, 0)` holds no other value than those two, whatever the mask is.
    if chosen.contents == Contents::Opaque {
        chosen.contents = numbers::mixture(&[&if_true.array, &if_false.array], false);
    }
    Ok(Array { class: args.library.class(), ..chosen }.into())
}

fn masked_fill(args: &Args) -> Evaluated {
    let (input, mask, value) =
        (operand(args)?, Operand::read(args, 1, "mask")?, Operand::read(args, 2, "value")?);
    if mask.array.dtype != DType::Bool {
        return runtime_error(format!(
            "masked_fill_ only supports boolean masks, but got mask with dtype {}",
            cpp_type(mask.array.dtype)
        ));
    }
    check_fits(args.value(2, "value")?, input.array.dtype)?;
    Ok(apply(Library::Torch, [&mask, &value, &input], input.array.dtype, pick)?.into())
}
