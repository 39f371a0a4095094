//! Arrays made from a shape or a range.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::assign::{assign, check_fits};
use super::convert::{as_numpy, cast};
use super::library::{Library, runtime_error, type_error, value_error};
use super::nested::scalar_dtype;
use super::numbers;
use super::reshape::{expand, signed, with_shape};
use super::view::laid_out_like;
use crate::value::{Array, Contents, DType, Data, Evaluated, Value};

/// A range longer than this keeps no numbers.
const LONGEST_RANGE: u64 = 1 << 24;

pub const OPERATIONS: Operations = &[
    ("zeros", |args| Ok(numbers::constant(blank(args)?, 0.0).into())),
    ("ones", |args| Ok(numbers::constant(blank(args)?, 1.0).into())),
    ("empty", |args| Ok(uninitialised(blank(args)?).into())),
    ("torch.opaque numpy.opaque", |args| Ok(blank(args)?.into())),
    ("torch.rand torch.randn", |args| match blank(args)? {
        noise if noise.dtype.is_float() => Ok(noise.into()),
        _ => Err(args.unknown()),
    }),
    ("zeros_like", |args| Ok(numbers::constant(blank_like(args, 1)?, 0.0).into())),
    ("ones_like", |args| Ok(numbers::constant(blank_like(args, 1)?, 1.0).into())),
    ("empty_like", |args| Ok(uninitialised(blank_like(args, 1)?).into())),
    ("torch.rand_like torch.randn_like", |args| Ok(blank_like(args, 1)?.into())),
    ("numpy.with_levels", |args| {
        let levels = numbers::required(&args.array(2, "levels")?)?;
        Ok(Array { contents: Contents::levels(levels.iter(), true), ..blank(args)? }.into())
    }),
    ("forget_numbers", |args| Ok(Array { contents: Contents::Opaque, ..args.input()? }.into())),
    ("full", full),
    ("full_like", |args| fill(&blank_like(args, 2)?, args.value(1, "fill_value")?)),
    ("randint", randint),
    ("arange", arange),
    ("linspace", linspace),
    ("logspace", |args| {
        let (start, end, len) =
            (args.number(0, "start")?, args.number(1, "stop end")?, args.int_or(2, "num steps", 50)?);
        let has_end = args.is_torch() || args.flag_or(3, "endpoint", true)?;
        let base = args.optional_number(args.library.pick(4, 3), "base")?.unwrap_or(10.0);
        args.run("pow", &[&base, &args.then("linspace", &[&start, &end, &len, &has_end])?])
    }),
    ("eye numpy.identity", eye),
    ("meshgrid", meshgrid),
    ("tril triu", triangle),
    ("diag", diag),
];

/// A small array that is filled in piece by piece ends up known, which it could not if it began opaque.
fn uninitialised(array: Array) -> Array {
    if numbers::is_small(&array.shape) { numbers::constant(array, 0.0) } else { array }
}

fn checked_shape(args: &Args, sizes: &[i64]) -> Evaluated<Vec<u64>> {
    sizes.iter().map(|&len| u64::try_from(len)).collect::<Result<_, _>>().or_else(|_| {
        match (args.library, args.name) {
            (Library::Numpy, _) => value_error("negative dimensions are not allowed"),
            (Library::Torch, "zeros") => runtime_error("zeros: Dimension size must be non-negative."),
            (Library::Torch, _) => {
                let negative = sizes.iter().find(|&&len| len < 0).unwrap_or(&0);
                runtime_error(format!(
                    "Trying to create tensor with negative dimension {negative}: {sizes:?}"
                ))
            }
        }
    })
}

fn blank(args: &Args) -> Evaluated<Array> {
    let (sizes, dtype) = match (args.library, args.positional()) {
        (Library::Numpy, [Value::Float(size), ..]) => {
            return type_error(format!(
                "expected a sequence of integers or a single integer, got '{:?}'",
                size.0
            ));
        }
        (Library::Torch, [Value::Float(_)]) if args.name == "zeros" => {
            return type_error("zeros(): argument 'size' (position 1) must be tuple of ints, not float");
        }
        (Library::Numpy, _) => (args.ints(0, "shape")?, args.dtype(1)?),
        (Library::Torch, _) => (args.spread_ints(0, "size")?, args.dtype(KEYWORD)?),
    };
    Ok(args.library.array(dtype.unwrap_or(args.library.default_float()), &checked_shape(args, &sizes)?))
}

fn blank_like(args: &Args, dtype_at: usize) -> Evaluated<Array> {
    let model = args.input()?;
    Ok(laid_out_like(args.library.array(args.dtype(dtype_at)?.unwrap_or(model.dtype), &model.shape), &model))
}

fn fill(array: &Array, value: &Value) -> Evaluated {
    let value = cast(&as_numpy(value, None)?, array.dtype);
    let value = Array { class: array.class, ..value };
    Ok(assign(&numbers::constant(array.clone(), 0.0), &[Value::Ellipsis], &value.into())?.into())
}

fn full(args: &Args) -> Evaluated {
    let value = args.value(1, "fill_value")?;
    if args.is_torch() && matches!(value, Value::None | Value::Tuple(_) | Value::List(_) | Value::Str(_)) {
        return Err(args.unknown());
    }
    let own = scalar_dtype(args.library, value)
        .map_or_else(|| as_numpy(value, None).map(|array| array.dtype), Ok)?;
    let shape = checked_shape(args, &args.ints(0, "size shape")?)?;
    if args.is_torch() {
        check_fits(value, args.dtype(2)?.unwrap_or(own))?;
    }
    fill(&args.library.array(args.dtype(2)?.unwrap_or(own), &shape), value)
}

/// `randint(low, high, size)`, where the draws themselves are not known.
fn randint(args: &Args) -> Evaluated {
    let (low, high) = (args.int(0, "low")?, args.int(1, "high")?);
    if low >= high {
        return args.library.pick(
            value_error(if low == 0 { "high <= 0" } else { "low >= high" }),
            runtime_error(format!(
                "random_ expects 'from' to be less than 'to', but got from={low} >= to={high}"
            )),
        );
    }
    if args.is_torch() && matches!(args.value(2, "size")?, Value::Int(_)) {
        return type_error("randint(): argument 'size' (position …) must be tuple of ints, not int");
    }
    let shape = checked_shape(args, &args.ints(2, "size")?)?;
    let array = args.library.array(args.dtype(3)?.unwrap_or(DType::I64), &shape);
    let range = if array.dtype == DType::Bool { Some((0.0, 1.0)) } else { array.dtype.int_range() };
    if range.is_some_and(|(least, most)| (low as f64) < least || (high - 1) as f64 > most) {
        return Err(args.unknown());
    }
    Ok(Array { contents: numbers::some_of_range(low, high), ..array }.into())
}

fn sequence(args: &Args, dtype: DType, len: u64, number: impl Fn(f64) -> f64) -> Value {
    let array = args.library.array(dtype, &[len]);
    if len > LONGEST_RANGE { array } else { numbers::filled(array, (0..len).map(|at| number(at as f64))) }
        .into()
}

fn arange(args: &Args) -> Evaluated {
    let bounds = [args.get(0, "start"), args.get(1, "stop end"), args.get(2, "step")];
    let is_float = |value: &Value| as_numpy(value, None).is_ok_and(|array| array.dtype.is_float());
    let own =
        if bounds.into_iter().flatten().any(is_float) { args.library.default_float() } else { DType::I64 };
    let (start, end) = match (args.optional_number(0, "start")?, args.optional_number(1, "stop end")?) {
        (Some(start), Some(end)) => (start, end),
        (Some(end), None) | (None, Some(end)) => (0.0, end),
        (None, None) => return Err(args.unknown()),
    };
    let step = args.optional_number(2, "step")?.unwrap_or(1.0);
    let len = ((end - start) / step).ceil();
    if !len.is_finite() || args.is_torch() && (end - start) * step < 0.0 {
        return Err(args.unknown());
    }
    Ok(sequence(args, args.dtype(3)?.unwrap_or(own), len as u64, |at| start + at * step))
}

fn linspace(args: &Args) -> Evaluated {
    args.require_in_torch(2, "steps")?;
    let (start, end) = (args.number(0, "start")?, args.number(1, "stop end")?);
    let len = u64::try_from(args.int_or(2, "num steps", 50)?).map_err(|_| args.unknown())?;
    let steps = if args.flag_or(3, "endpoint", true)? { len.max(2) - 1 } else { len } as f64;
    let dtype = args.dtype(KEYWORD)?.unwrap_or(args.library.default_float());
    Ok(sequence(args, dtype, len, |at| if at == steps { end } else { start + at * ((end - start) / steps) }))
}

fn eye(args: &Args) -> Evaluated {
    let rows = args.count(0, "n N")?;
    let columns = if args.get(1, "m M").is_some() { args.count(1, "m M")? } else { rows };
    let array = args.library.array(args.dtype(3)?.unwrap_or(args.library.default_float()), &[rows, columns]);
    let diagonal = args.int_or(2, "k", 0)?;
    if array.numel() > LONGEST_RANGE >> 4 {
        return Ok(Array { contents: Contents::levels([0.0, 1.0], false), ..array }.into());
    }
    Ok(numbers::filled(
        array,
        (0..rows * columns).map(|at| f64::from(column_offset(at, rows, columns) == diagonal)),
    )
    .into())
}

/// How far right of the diagonal an element of a stack of matrices lies.
fn column_offset(position: u64, rows: u64, columns: u64) -> i64 {
    (position % columns) as i64 - (position / columns % rows) as i64
}

fn triangle(args: &Args) -> Evaluated {
    let (mut array, diagonal) = (args.array(0, "input m")?, args.int_or(1, "diagonal k", 0)?);
    let [.., rows, columns] = array.shape[..] else { return Err(args.unknown()) };
    let is_kept = |offset: i64| if args.name == "tril" { offset <= diagonal } else { offset >= diagonal };
    array.contents = numbers::all_known(&[&array], &array.shape).map_or(Contents::Opaque, |data| {
        let kept = data[0]
            .iter()
            .zip(0..)
            .map(|(number, at)| if is_kept(column_offset(at, rows, columns)) { number } else { 0.0 });
        numbers::stored(array.dtype, kept)
    });
    Ok(Array { strides: None, ..array }.into())
}

fn diag(args: &Args) -> Evaluated {
    let array = args.array(0, "input v")?;
    let (shape, contents) = match (&array.shape[..], args.int_or(1, "diagonal k", 0)?) {
        (&[_, _], offset) if offset != 0 => return args.run("diagonal", &[&array, &offset]),
        (&[len], 0) => {
            let spread = |data: Vec<Data>| {
                let number =
                    |at: u64| if at.is_multiple_of(len + 1) { data[0].get((at / len) as usize) } else { 0.0 };
                numbers::stored(array.dtype, (0..len * len).map(number))
            };
            (vec![len, len], numbers::all_known(&[&array], &[len, len]).map(spread).unwrap_or_default())
        }
        (&[rows, columns], 0) => {
            let len = rows.min(columns);
            let positions = || (0..len).map(|at| (at * (columns + 1)) as usize).collect();
            (vec![len], numbers::rearranged(&array, &[len], false, positions))
        }
        _ => return Err(args.unknown()),
    };
    Ok(Array { contents, ..args.library.array(array.dtype, &shape) }.into())
}

fn meshgrid(args: &Args) -> Evaluated {
    let vectors = match args.positional() {
        [Value::List(items) | Value::Tuple(items)] if args.is_torch() => items,
        items => items,
    };
    let vectors: Vec<Array> =
        vectors.iter().map(|vector| as_numpy(vector, None)).collect::<Evaluated<_>>()?;
    if args.is_torch() && vectors.iter().any(|vector| vector.ndim() > 1) {
        return Err(args.unknown());
    }
    let swaps = match args.text_or(KEYWORD, "indexing", args.library.pick("xy", "ij"))? {
        "xy" => vectors.len() > 1,
        "ij" => false,
        _ => return Err(args.unknown()),
    };
    let axis_of = |at: usize| if swaps && at < 2 { 1 - at } else { at };
    let shape: Vec<u64> = (0..vectors.len()).map(|axis| vectors[axis_of(axis)].numel()).collect();
    let grids = vectors.iter().enumerate().map(|(at, vector)| {
        let mut alone = vec![1; shape.len()];
        alone[axis_of(at)] = vector.numel();
        let grid = expand(&with_shape(vector, &alone), &signed(&shape))?;
        Ok(Array {
            class: args.library.class(),
            strides: grid.strides.clone().filter(|_| args.is_torch()),
            ..grid
        }
        .into())
    });
    Ok(Value::Tuple(grids.collect::<Evaluated<_>>()?))
}
