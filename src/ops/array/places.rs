//! Operations that write, or work out, elements at given places.

use super::Operations;
use super::args::Args;
use super::compose::{key_along, without_numbers};
use super::convert::{as_numpy, cast};
use super::library::{broadcasts_to, value_error};
use super::numbers;
use super::reshape::{flat, move_axes, signed, with_leading_axes, with_shape};
use crate::value::{Array, DType, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("torch.index_fill torch.index_copy", |args| Ok(filled(args)?.into())),
    ("torch.index_add", |args| {
        args.ignore("alpha");
        Ok(without_numbers(filled(args)?).into())
    }),
    ("torch.index_put", |args| {
        let put = args.then(
            "setitem",
            &[&args.input()?, &tuple(args.value(1, "indices")?), &args.array(2, "values")?],
        )?;
        Ok(if args.flag(3, "accumulate")? { without_numbers(put) } else { put }.into())
    }),
    ("torch.scatter_add torch.scatter_reduce", |args| {
        args.ignore("reduce include_self");
        let (index, source) = (args.array(2, "index")?, args.array(3, "src")?);
        Ok(without_numbers(args.then("scatter", &[&args.input()?, &args.int(1, "dim")?, &index, &source])?)
            .into())
    }),
    ("torch.masked_scatter", |args| {
        let (mask, source) = (args.array(1, "mask")?, args.array(2, "source")?);
        let wanted = numbers::known(&mask).map_or(0, |mask| mask.iter().filter(|&set| set != 0.0).count());
        let filled = args.then("masked_fill", &[&args.input()?, &mask, &0])?;
        if wanted as u64 > source.numel() { Err(args.unknown()) } else { Ok(without_numbers(filled).into()) }
    }),
    ("torch.take_along_dim numpy.take_along_axis", take_along),
    ("numpy.insert", insert),
    ("numpy.resize", |args| {
        let (elements, shape) = (flat(&args.input()?), args.ints(1, "new_shape")?);
        let count = args.then("opaque", &[&shape])?.numel();
        let times =
            count.div_ceil(Some(elements.numel()).filter(|&len| len > 0).ok_or_else(|| args.unknown())?);
        let repeated = args.then("tile", &[&elements, &(times as i64)])?;
        let kept = args.then("getitem", &[&repeated, &Value::Slice(None, Some(count as i64), None)])?;
        args.run("reshape", &[&kept, &shape])
    }),
    ("numpy.unravel_index", |args| {
        let (mut rest, shape) = (as_numpy(args.value(0, "indices")?, None)?, args.ints(1, "shape")?);
        let count: f64 = shape.iter().map(|&len| len.max(0) as f64).product();
        if !rest.dtype.is_int() || numbers::any_outside(&rest, |at| (0.0..count).contains(&at)) == Ok(true) {
            return Err(args.unknown());
        }
        let mut coordinates = Vec::new();
        rest = cast(&rest, DType::I64);
        for len in shape.iter().rev() {
            coordinates.insert(0, args.run("remainder", &[&rest, len])?);
            rest = args.then("floor_divide", &[&rest, len])?;
        }
        Ok(Value::Tuple(coordinates))
    }),
    ("numpy.ravel_multi_index", |args| {
        let (key, shape) = (tuple(args.value(0, "multi_index")?), args.ints(1, "dims")?);
        if key.leaves().contains(&&Value::None) {
            return Err(args.unknown());
        }
        let count = args.then("opaque", &[&shape])?.numel() as i64;
        let numbered = args.then("reshape", &[&args.then("arange", &[&count])?, &shape])?;
        args.run("getitem", &[&numbered, &key]).map_err(|_| args.unknown())
    }),
    ("numpy.ix_", |args| {
        let vectors = args.positional().iter().map(|vector| match as_numpy(vector, None)? {
            vector if vector.ndim() != 1 => value_error("Cross index must be 1 dimensional"),
            mask if mask.dtype == DType::Bool => args.then("flatnonzero", &[&mask]),
            vector => Ok(vector),
        });
        let count = args.positional().len();
        let spread = vectors.enumerate().map(|(at, vector)| Ok(along_own_axis(&vector?, at, count).into()));
        Ok(Value::Tuple(spread.collect::<Evaluated<_>>()?))
    }),
    ("numpy.indices", |args| {
        let (shape, dtype) = (args.ints(0, "dimensions")?, args.dtype(1)?.unwrap_or(DType::I64));
        args.then("opaque", &[&shape])?;
        let grid = |(at, len): (usize, &i64)| {
            let steps = args.then("arange", &[&0, len, &1, &dtype])?;
            args.then("broadcast_to", &[&along_own_axis(&steps, at, shape.len()), &shape])
        };
        args.run("stack", &[&shape.iter().enumerate().map(grid).collect::<Evaluated<Vec<_>>>()?])
    }),
    ("numpy.triu_indices", |args| {
        let rows = args.int(0, "n")?;
        let ones = args.then("ones", &[&vec![rows, args.int_or(2, "m", rows)?]])?;
        args.run("nonzero", &[&args.then("triu", &[&ones, &args.int_or(1, "k", 0)?])?])
    }),
    ("torch.broadcast_tensors numpy.broadcast_arrays", |args| {
        let arrays = (0..args.positional().len())
            .map(|at| args.array(at, "tensors"))
            .collect::<Evaluated<Vec<_>>>()?;
        let shape =
            signed(&args.library.broadcast(&arrays.iter().map(|each| &each.shape[..]).collect::<Vec<_>>())?);
        let spread = arrays.iter().map(|each| args.run("broadcast_to", &[each, &shape]));
        Ok(Value::Tuple(spread.collect::<Evaluated<_>>()?))
    }),
    ("torch.cartesian_prod", |args| {
        let vectors = args.positional().to_vec();
        if !vectors.iter().all(|vector| matches!(vector, Value::Array(vector) if vector.ndim() == 1)) {
            return Err(args.unknown());
        }
        match (args.run("meshgrid", &[&vectors])?, &vectors[..]) {
            (_, [only]) => Ok(only.clone()),
            (Value::Tuple(grids), _) => {
                let columns = grids.iter().map(|grid| args.then("flatten", &[grid]));
                args.run("stack", &[&columns.collect::<Evaluated<Vec<_>>>()?, &1])
            }
            _ => Err(args.unknown()),
        }
    }),
    ("numpy.setdiff1d numpy.intersect1d", |args| {
        let keeps_order = args.flag(2, "assume_unique")? && args.name == "setdiff1d";
        let values = args.then(if keeps_order { "ravel" } else { "unique" }, &[&args.array(0, "ar1")?])?;
        let shared = args.then("isin", &[&values, &args.array(1, "ar2")?])?;
        let kept = if args.name == "setdiff1d" { args.then("logical_not", &[&shared])? } else { shared };
        args.run("getitem", &[&values, &kept])
    }),
    ("numpy.union1d", |args| {
        args.run("unique", &[&args.then("append", &[&args.array(0, "ar1")?, &args.array(1, "ar2")?])?])
    }),
    ("torch.equal numpy.array_equal", |args| {
        match (args.array(0, "input a1")?, args.array(1, "other a2")?) {
            (left, right) if left.shape != right.shape => Ok(Value::Bool(false)),
            (left, right) => all(args, args.then(args.library.pick("equal", "eq"), &[&left, &right])?),
        }
    }),
    ("allclose", |args| {
        let (relative, absolute) = (args.optional_number(2, "rtol")?, args.optional_number(3, "atol")?);
        args.ignore("equal_nan");
        all(args, args.then("isclose", &[&args.input()?, &args.array(1, "other b")?, &relative, &absolute])?)
    }),
];

fn tuple(value: &Value) -> Value {
    if let Value::List(items) = value { Value::Tuple(items.clone()) } else { value.clone() }
}

fn all(args: &Args, truths: Array) -> Evaluated {
    args.run("item", &[&args.then("all", &[&truths])?])
}

/// A vector as one of `count` axes, the others being of length one.
fn along_own_axis(vector: &Array, axis: usize, count: usize) -> Array {
    with_shape(vector, &(0..count).map(|at| if at == axis { vector.numel() } else { 1 }).collect::<Vec<_>>())
}

fn filled(args: &Args) -> Evaluated<Array> {
    let (input, index) = (args.input()?, args.array(2, "index")?);
    let key = key_along(args.library.axis(args.int(1, "dim")?, input.ndim())?, flat(&index).into());
    let source = args.value(3, "value source")?;
    let fits = match source {
        Value::Array(source) if args.name != "index_fill" => {
            source.shape == args.then("getitem", &[&input, &key])?.shape
        }
        _ => args.name == "index_fill",
    };
    if index.ndim() > 1 || !fits {
        Err(args.unknown())
    } else {
        args.then("setitem", &[&input, &key, source])
    }
}

fn take_along(args: &Args) -> Evaluated {
    let (input, indices) = (args.array(0, "input arr")?, args.array(1, "indices")?);
    let (input, indices, axis) = match args.given(2, "dim axis") {
        None if !args.is_torch() => (input, indices, -1),
        Some(Value::None) if !args.is_torch() && indices.ndim() != 1 => return Err(args.unknown()),
        None | Some(Value::None) => (flat(&input), flat(&indices), 0),
        Some(axis) => (input, indices, args.int_of(axis)?),
    };
    if input.ndim() != indices.ndim() {
        return Err(args.unknown());
    }
    let axis = args.library.axis(axis, input.ndim())?;
    let part = |(at, &len): (usize, &u64)| match at == axis {
        true => Ok(indices.clone()),
        false => Ok(along_own_axis(&args.then("arange", &[&(len as i64)])?, at, input.ndim())),
    };
    args.run("getitem", &[&input, &input.shape.iter().enumerate().map(part).collect::<Evaluated<Vec<_>>>()?])
}

fn insert(args: &Args) -> Evaluated {
    let (input, axis) = (args.array(0, "arr")?, args.axis(3)?);
    let Value::Int(place) = *args.value(1, "obj")? else { return Err(args.unknown()) };
    let rows = axis.map_or_else(|| Ok(flat(&input)), |axis| move_axes(&input, &[axis], &[0]))?;
    let added = with_leading_axes(&as_numpy(args.value(2, "values")?, Some(rows.dtype))?, rows.ndim());
    let shape = [&added.shape[..1], &rows.shape[1..]].concat();
    if place.unsigned_abs() > rows.shape[0] || !broadcasts_to(&added.shape, &shape) {
        return Err(args.unknown());
    }
    let part = |start, end| args.then("getitem", &[&rows, &Value::Slice(start, end, None)]);
    let parts = vec![
        part(None, Some(place))?,
        args.then("broadcast_to", &[&added, &signed(&shape)])?,
        part(Some(place), None)?,
    ];
    Ok(move_axes(&args.then("concatenate", &[&parts])?, &[0], &[axis.unwrap_or(0)])?.into())
}
