//! Arithmetic, comparisons and logic on two operands.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::convert::cast;
use super::library::{
    Library, no_kernel, not_implemented, runtime_error, type_error, unwrap_scalar, value_error,
};
use super::nested::check_numpy_element;
use super::numbers;
use super::operand::{Operand, apply, common_dtype, unsupported};
use super::promote::{Weight, is_barely_supported, smallest_float};
use crate::value::{Array, ArrayClass, DType, Evaluated, Marks, Value};

/// Dividing by this much or more takes 8-bit pixels to about the range 0 to 1.
const SCALING_DIVISOR: f64 = 127.0;

pub const OPERATIONS: Operations = &[
    ("add", |args| with_alpha(args, "+", 1.0)),
    ("subtract torch.sub", |args| with_alpha(args, "-", -1.0)),
    ("multiply torch.mul", |args| binary(args, "*", Rule::Common, |a, b| a * b)),
    ("divide true_divide torch.div", |args| match args.text_or(KEYWORD, "rounding_mode", "")? {
        "floor" => binary(args, "//", Rule::Common, floor_divide),
        "trunc" => binary(args, "//", Rule::Common, |a, b| (a / b).trunc()),
        _ if args.get(KEYWORD, "rounding_mode").is_some() => Err(args.unknown()),
        _ => binary(args, "/", Rule::Quotient, |a, b| a / b),
    }),
    ("floor_divide", |args| binary(args, "//", Rule::Common, floor_divide)),
    ("remainder numpy.mod", |args| binary(args, "%", Rule::Common, remainder)),
    ("fmod", |args| binary(args, "%", Rule::Common, |a, b| a % b)),
    ("pow numpy.power", |args| binary(args, "** or pow()", Rule::Common, f64::powf)),
    ("maximum fmax", |args| extreme(args, true)),
    ("minimum fmin", |args| extreme(args, false)),
    ("arctan2 atan2", |args| binary(args, "", Rule::Float, f64::atan2)),
    ("torch.logaddexp", |args| binary(args, "", Rule::Float, |a, b| (a.exp() + b.exp()).ln())),
    ("torch.xlogy", |args| binary(args, "", Rule::Float, |a, b| if a == 0.0 { 0.0 } else { a * b.ln() })),
    ("numpy.divmod", |args| {
        let parts = ["floor_divide", "remainder"]
            .map(|name| args.run(name, &[args.value(0, "x1")?, args.value(1, "x2")?]));
        Ok(Value::Tuple(parts.into_iter().collect::<Evaluated<_>>()?))
    }),
    ("hypot", |args| binary(args, "", Rule::Float, f64::hypot)),
    ("torch._after_ndarray", after_ndarray),
    ("torch.eq numpy.equal", |args| compare(args, "==", |a, b| a == b)),
    ("torch.ne not_equal", |args| compare(args, "!=", |a, b| a != b)),
    ("torch.lt less", |args| compare(args, "<", |a, b| a < b)),
    ("torch.le less_equal", |args| compare(args, "<=", |a, b| a <= b)),
    ("torch.gt greater", |args| compare(args, ">", |a, b| a > b)),
    ("torch.ge greater_equal", |args| compare(args, ">=", |a, b| a >= b)),
    ("isclose", |args| {
        let relative = args.optional_number(2, "rtol")?.unwrap_or(1e-5);
        let absolute = args.optional_number(3, "atol")?.unwrap_or(1e-8);
        let nans_agree = args.flag(4, "equal_nan")?;
        compare(args, "", |a, b| {
            a == b || nans_agree && a.is_nan() && b.is_nan() || (a - b).abs() <= absolute + relative * b.abs()
        })
    }),
    ("logical_and", |args| compare(args, "", |a, b| a != 0.0 && b != 0.0)),
    ("logical_or", |args| compare(args, "", |a, b| a != 0.0 || b != 0.0)),
    ("logical_xor", |args| compare(args, "", |a, b| (a != 0.0) != (b != 0.0))),
    ("bitwise_and", |args| bitwise(args, "&", |a, b| a & b)),
    ("bitwise_or", |args| bitwise(args, "|", |a, b| a | b)),
    ("bitwise_xor", |args| bitwise(args, "^", |a, b| a ^ b)),
    ("bitwise_left_shift numpy.left_shift", |args| bitwise(args, "<<", |a, b| a << b.clamp(0, 63))),
    ("bitwise_right_shift numpy.right_shift", |args| bitwise(args, ">>", |a, b| a >> b.clamp(0, 63))),
];

/// How the result's dtype follows from the operands' common dtype.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Common,
    Bitwise,
    Quotient,
    Float,
    Bool,
}

fn floor_divide(left: f64, right: f64) -> f64 {
    if right == 0.0 { left / right } else { ((left - remainder(left, right)) / right).round() }
}

fn remainder(left: f64, right: f64) -> f64 {
    let rest = left % right;
    if rest != 0.0 && (rest < 0.0) != (right < 0.0) { rest + right } else { rest }
}

fn with_alpha(args: &Args, symbol: &str, sign: f64) -> Evaluated {
    let factor = sign * args.optional_number(KEYWORD, "alpha")?.unwrap_or(1.0);
    match binary(args, symbol, Rule::Common, |a, b| a + factor * b)? {
        Value::Array(sum)
            if !sum.dtype.is_float() && matches!(args.get(KEYWORD, "alpha"), Some(Value::Float(_))) =>
        {
            runtime_error("For integral input tensors, argument alpha must not be a floating point number.")
        }
        sum => Ok(sum),
    }
}

pub fn extreme(args: &Args, greatest: bool) -> Evaluated {
    let skips_nan = args.name.starts_with('f');
    binary(args, "", Rule::Common, |a, b| match greatest {
        _ if !skips_nan && (a.is_nan() || b.is_nan()) => f64::NAN,
        true => a.max(b),
        false => a.min(b),
    })
}

fn compare(args: &Args, symbol: &str, test: impl Fn(f64, f64) -> bool) -> Evaluated {
    binary(args, symbol, Rule::Bool, |a, b| f64::from(test(a, b)))
}

fn bitwise(args: &Args, symbol: &str, function: fn(i64, i64) -> i64) -> Evaluated {
    binary(args, symbol, Rule::Bitwise, |a, b| function(a as i64, b as i64) as f64)
}

fn is_ndarray(value: &Value) -> bool {
    matches!(value, Value::Array(Array { class: ArrayClass::Numpy, .. }))
}

fn binary(args: &Args, symbol: &str, rule: Rule, function: impl Fn(f64, f64) -> f64) -> Evaluated {
    let values = [args.value(0, "input x1")?, args.value(1, "other exponent x2")?];
    if args.is_torch() && rule == Rule::Bool && numbers::of_scalar(values[0]).is_some() {
        return Err(args.unknown());
    }
    // What is no operator takes no Python number.
    if args.is_torch() && symbol.is_empty() && args.name != "xlogy" {
        args.input().and_then(|_| args.array(1, "other"))?;
    }
    if args.is_torch() && is_ndarray(values[0]) {
        return type_error(format!("{}()…", args.name));
    }
    // A tensor hands an ndarray operand over to NumPy, and takes the result back.
    let library = if is_ndarray(values[1]) { Library::Numpy } else { args.library };
    let (Some(left), Some(right)) = (Operand::new(library, values[0])?, Operand::new(library, values[1])?)
    else {
        return foreign_operand(args, symbol, rule, values);
    };
    let common = common_dtype(library, &[&left, &right])?;
    library.broadcast(&[&left.array.shape, &right.array.shape])?;
    match library {
        Library::Numpy => check_numpy(args.name, symbol, rule, common, values)?,
        Library::Torch => check_torch(symbol, rule, common, &left, &right)?,
    }
    let dtype = match (rule, library) {
        (Rule::Bool, _) => DType::Bool,
        (Rule::Float, Library::Numpy) => smallest_float(common),
        (Rule::Quotient | Rule::Float, _) if !common.is_float() && !common.is_complex() => {
            library.default_float()
        }
        _ => common,
    };
    // A Python number is first rounded to the array's dtype; only NumPy compares integers exactly.
    let rounds = common.is_float() || library == Library::Torch && rule == Rule::Bool;
    let operand = |number: f64| if rounds { common.store(number) } else { number };
    let defined = |number: f64| if dtype.is_int() && !number.is_finite() { 0.0 } else { number };
    let mut result =
        apply(library, [&left, &right], dtype, |[a, b]| defined(function(operand(a), operand(b))))?;
    result.marks = marks_after(result.marks, symbol, rule, &left, &right);
    if args.is_torch() {
        result.class = ArrayClass::Tensor;
    }
    Ok(args.dtype(KEYWORD)?.map(|dtype| cast(&result, dtype)).unwrap_or(result).into())
}

fn marks_after(marks: Marks, symbol: &str, rule: Rule, left: &Operand, right: &Operand) -> Marks {
    let factor = match symbol {
        "/" => right.constant().map(f64::recip),
        "*" => right.constant().or(left.constant()),
        _ => None,
    };
    match (symbol, factor) {
        _ if rule == Rule::Bool => marks - (Marks::SCALED | Marks::INTERPOLATED | Marks::WIDE_VALUES),
        _ if left.array.ndim() < 2 && right.array.ndim() < 2 => marks,
        (_, Some(factor)) if factor > 0.0 && factor * SCALING_DIVISOR <= 1.0 => {
            (marks - Marks::WIDE_VALUES) | Marks::SCALED
        }
        (_, Some(factor)) if factor > 2.0 => marks - Marks::SCALED,
        (_, Some(factor)) if factor >= 1.0 => marks,
        ("*", None) => marks - (Marks::SCALED | Marks::WIDE_VALUES),
        ("/" | "*" | "//" | ">>" | "&" | "%" | "-", _) => marks - Marks::WIDE_VALUES,
        _ => marks,
    }
}

/// `ndarray + tensor`, `-` and `*`, which neither side takes on.
fn after_ndarray(args: &Args) -> Evaluated {
    match args.text_or(2, "operation", "")? {
        "add" => type_error(
            "Concatenation operation is not implemented for NumPy arrays, use np.concatenate() instead. Please do \
             not rely on this error; it may not be given on all Python implementations.",
        ),
        name => {
            unsupported(if name == "subtract" { "-" } else { "*" }, args.value(0, "")?, args.value(1, "")?)
        }
    }
}

/// One side is None, a string or the like.
fn foreign_operand(args: &Args, symbol: &str, rule: Rule, [left, right]: [&Value; 2]) -> Evaluated {
    let element = |value: &Value| match value {
        Value::Array(array) if !args.is_torch() => numbers::to_scalar(0.0, array.dtype),
        other => other.clone(),
    };
    let differs = symbol == "!=";
    match (symbol, left, right) {
        ("==" | "!=", _, Value::None | Value::Str(_) | Value::List(_) | Value::Tuple(_))
            if args.is_torch() =>
        {
            Ok(Value::Bool(differs))
        }
        ("==" | "!=", Value::Array(array), Value::None | Value::Str(_)) => {
            let result = numbers::constant(Array::numpy(DType::Bool, &array.shape), differs.into());
            Ok(unwrap_scalar(result).into())
        }
        _ if symbol.is_empty() || rule == Rule::Bool => Err(args.unknown()),
        (_, Value::None, _) | (_, _, Value::None) => unsupported(symbol, &element(left), &element(right)),
        ("+" | "-" | "/", Value::Array(_), _) if args.is_torch() => unsupported(symbol, left, right),
        _ => Err(args.unknown()),
    }
}

pub fn unsupported_types<T>(ufunc: &str) -> Evaluated<T> {
    type_error(format!(
        "ufunc '{ufunc}' not supported for the input types, and the inputs could not be safely coerced to any \
         supported types according to the casting rule ''safe''"
    ))
}

fn check_numpy(ufunc: &str, symbol: &str, rule: Rule, common: DType, values: [&Value; 2]) -> Evaluated<()> {
    match (symbol, rule, values[1]) {
        ("-", ..) if common == DType::Bool => type_error(
            "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or \
             the logical_xor function instead.",
        ),
        (_, Rule::Bitwise, _) if common.is_float() => unsupported_types(ufunc),
        ("** or pow()", _, Value::Int(..0)) if common.is_signed_int() => {
            value_error("Integers to negative integer powers are not allowed.")
        }
        (_, Rule::Common | Rule::Bitwise, _) => {
            values.iter().try_for_each(|value| check_numpy_element(value, common))
        }
        _ => Ok(()),
    }
}

fn check_torch(symbol: &str, rule: Rule, common: DType, left: &Operand, right: &Operand) -> Evaluated<()> {
    let bools = [left, right].iter().filter(|operand| operand.array.dtype == DType::Bool).count();
    let kernel = match symbol {
        "+" | "-" => "add_stub",
        ">" => "gt_cpu",
        ">=" => "ge_cpu",
        "<" => "lt_cpu",
        "<=" => "le_cpu",
        "&" if common.is_float() => "bitwise_and_cpu",
        "|" if common.is_float() => "bitwise_or_cpu",
        "^" if common.is_float() => "bitwise_xor_cpu",
        "<<" if common.is_float() => "lshift_cpu",
        ">>" if common.is_float() => "rshift_cpu",
        _ => "",
    };
    match symbol {
        "-" if bools == 2 => Err(not_implemented(
            "Subtraction, the `-` operator, with two bool tensors is not supported. Use the `^` or `logical_xor()` \
             operator instead.",
        )),
        "-" if bools == 1 => Err(not_implemented(
            "Subtraction, the `-` operator, with a bool tensor is not supported. If you are trying to invert a mask, \
             use the `~` or `logical_not()` operator instead.",
        )),
        "** or pow()"
            if common.is_int()
                && right.weight == Weight::PythonNumber
                && right.constant() < Some(0.0)
                && right.constant().is_some() =>
        {
            runtime_error("Integers to negative integer powers are not allowed.")
        }
        "//" | "%" if common.is_int() && right.weight < Weight::Full && right.constant() == Some(0.0) => {
            runtime_error("ZeroDivisionError")
        }
        _ if !kernel.is_empty() && (rule == Rule::Bitwise || is_barely_supported(common)) => {
            Err(no_kernel(kernel, common))
        }
        _ => Ok(()),
    }
}
