//! Sorting, counting and finding elements. Most of these need numbers to know their own shape.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::convert::as_numpy;
use super::index::index;
use super::lanes::Lanes;
use super::library::{Library, derived, runtime_error, type_error, value_error};
use super::numbers;
use super::promote::native;
use super::reshape::{at_least, flat, move_axes};
use super::view::row_major;
use crate::value::{Array, Contents, DType, Evaluated, Float, Value};

pub const OPERATIONS: Operations = &[
    ("unique", unique),
    ("numpy.nonzero", |args| nonzero_tuple(&args.input()?)),
    ("torch.nonzero argwhere", |args| match args.flag(KEYWORD, "as_tuple")? {
        true => nonzero_tuple(&args.input()?),
        false => nonzero_table(&args.input()?),
    }),
    ("numpy.flatnonzero", |args| {
        Ok(numbers::vector(args.library, DType::I64, coordinates(&flat(&args.input()?))?.concat()).into())
    }),
    ("sort argsort", sort),
    ("torch.topk", top),
    ("bincount", bincount),
    ("isin", is_in),
];

/// For each axis, the coordinates of the elements that are not zero.
fn coordinates(array: &Array) -> Evaluated<Vec<Vec<f64>>> {
    let data = numbers::required(array)?;
    let found: Vec<i64> =
        data.iter().zip(0..).filter(|(number, _)| *number != 0.0).map(|(_, at)| at).collect();
    let along =
        |(stride, &len): (i64, &u64)| found.iter().map(|at| (at / stride % len as i64) as f64).collect();
    Ok(row_major(&array.shape).into_iter().zip(&array.shape).map(along).collect())
}

pub fn nonzero_tuple(array: &Array) -> Evaluated {
    let vector = |axis| numbers::vector(Library::of(array), DType::I64, axis).into();
    Ok(Value::Tuple(coordinates(&at_least(array, 1))?.into_iter().map(vector).collect()))
}

fn nonzero_table(array: &Array) -> Evaluated {
    let axes = coordinates(&at_least(array, 1))?;
    let (count, axes) = (axes[0].len(), &axes[..array.ndim()]);
    let table = Library::of(array).array(DType::I64, &[count as u64, axes.len() as u64]);
    Ok(numbers::filled(table, (0..count).flat_map(|at| axes.iter().map(move |axis| axis[at]))).into())
}

fn unique(args: &Args) -> Evaluated {
    let array = args.array(0, "input ar")?;
    let wants_first = !args.is_torch() && args.flag(1, "return_index")?;
    let (wants_inverse, wants_counts) = (args.flag(2, "return_inverse")?, args.flag(3, "return_counts")?);
    let axis = args.axis(4)?;
    if let (None, false, Some((levels, true))) =
        (axis, wants_first || wants_inverse || wants_counts, array.contents.distinct())
    {
        return Ok(numbers::vector(args.library, native(array.dtype), levels).into());
    }
    let rows = axis.map_or_else(|| Ok(flat(&array)), |axis| move_axes(&array, &[axis], &[0]))?;
    let elements: Vec<Float> = numbers::required(&rows)?.iter().map(Float::from).collect();
    let width = numbers::count(&rows.shape[1..]).max(1) as usize;
    let mut groups = std::collections::BTreeMap::<&[Float], Vec<usize>>::new();
    elements.chunks(width).enumerate().for_each(|(at, row)| groups.entry(row).or_default().push(at));
    let ints = |numbers: Vec<f64>| numbers::vector(args.library, DType::I64, numbers);
    let firsts = ints(groups.values().map(|members| members[0] as f64).collect());
    let mut values = index(&Array { marks: Default::default(), ..rows }, &[firsts.clone().into()])?;
    if let Some(axis) = axis {
        values = move_axes(&values, &[0], &[axis])?;
    }
    let mut results = vec![values.into()];
    if wants_first {
        results.push(firsts.into());
    }
    if wants_inverse {
        let mut inverse = vec![0.0; elements.len() / width];
        for (group, members) in groups.values().enumerate() {
            members.iter().for_each(|&at| inverse[at] = group as f64);
        }
        let inverse = ints(inverse);
        results.push(if axis.is_some() { inverse } else { Array { shape: array.shape, ..inverse } }.into());
    }
    if wants_counts {
        results.push(ints(groups.values().map(|members| members.len() as f64).collect()).into());
    }
    Ok(if results.len() == 1 { results.remove(0) } else { Value::Tuple(results) })
}

/// The first `len` elements of each lane in sorted order, and the positions that they came from.
fn ranked(lanes: &Lanes, len: u64, descending: bool) -> [Array; 2] {
    let order = |lane: &[f64]| {
        let mut order: Vec<usize> = (0..lane.len()).collect();
        order.sort_by(|&a, &b| {
            if descending {
                Float::from(lane[b]).cmp(&lane[a].into())
            } else {
                Float::from(lane[a]).cmp(&lane[b].into())
            }
        });
        order.into_iter().take(len as usize)
    };
    let mut values = lanes.map(lanes.source.dtype, len, |lane| order(lane).map(|at| lane[at]).collect());
    let mut positions = lanes.map(DType::I64, len, |lane| order(lane).map(|at| at as f64).collect());
    if positions.contents == Contents::Opaque {
        values.contents = lanes.source.contents.inexact();
        positions.contents = numbers::some_of_range(0, lanes.len() as i64);
    }
    [values, positions]
}

fn sort(args: &Args) -> Evaluated {
    let lanes = match args.given(1, "dim axis") {
        Some(Value::None) => Lanes::along(&flat(&args.input()?), 0)?,
        _ => Lanes::along(&args.input()?, args.axis(1)?.unwrap_or(-1))?,
    };
    let [values, positions] = ranked(&lanes, lanes.len(), args.is_torch() && args.flag(2, "descending")?);
    Ok(match args.name {
        "argsort" => positions.into(),
        _ if args.is_torch() => Value::Tuple(vec![values.into(), positions.into()]),
        _ => values.into(),
    })
}

fn top(args: &Args) -> Evaluated {
    let lanes = Lanes::along(&args.input()?, args.axis(2)?.unwrap_or(-1))?;
    let Some(len) = u64::try_from(args.int(1, "k")?).ok().filter(|&len| len <= lanes.len()) else {
        return runtime_error("selected index k out of range");
    };
    Ok(Value::Tuple(ranked(&lanes, len, args.flag_or(3, "largest", true)?).map(Value::from).into()))
}

fn bincount(args: &Args) -> Evaluated {
    const MOST_BINS: f64 = 16_777_216.0;
    let array = args.input()?;
    let refuse = |in_numpy| {
        args.library.pick(in_numpy, runtime_error("bincount only supports 1-d non-negative integral inputs."))
    };
    if array.ndim() > 1 {
        return refuse(value_error("object too deep for desired array"));
    }
    if array.ndim() == 0 {
        return Err(args.unknown());
    }
    if array.dtype.is_float() && (array.numel() > 0 || matches!(args.value(0, "input x")?, Value::Array(_))) {
        let message = format!(
            "Cannot cast array data from dtype('{}') to dtype('int64') according to the rule 'safe'",
            array.dtype.name()
        );
        let is_ndarray = !args.is_torch() && matches!(args.value(0, "x")?, Value::Array(_));
        return if is_ndarray { type_error(message) } else { Err(args.unknown()) };
    }
    let data = numbers::required(&array)?;
    if data.iter().any(|bin| bin < 0.0) {
        return refuse(value_error("'list' argument must have no negative elements"));
    }
    let weights = args.optional_array(1, "weights")?;
    let bins = data.iter().map(|bin| bin + 1.0).fold(args.int_or(2, "minlength", 0)? as f64, f64::max);
    if bins > MOST_BINS || weights.as_ref().is_some_and(|weights| weights.shape != array.shape) {
        return Err(args.unknown());
    }
    let dtype = weights.as_ref().map_or(DType::I64, |weights| {
        if weights.is_tensor() && weights.dtype == DType::F32 { DType::F32 } else { DType::F64 }
    });
    let weights = weights.as_ref().map(numbers::required).transpose()?;
    let mut counts = vec![0.0; bins as usize];
    for (at, bin) in data.iter().enumerate() {
        counts[bin as usize] += weights.as_ref().map_or(1.0, |weights| weights.get(at));
    }
    Ok(numbers::vector(args.library, dtype, counts).into())
}

fn is_in(args: &Args) -> Evaluated {
    let array = args.array(0, "elements element")?;
    let members = numbers::required(&as_numpy(args.value(1, "test_elements")?, None)?)?;
    let members: rustc_hash::FxHashSet<Float> = members.iter().map(Float::from).collect();
    let invert = args.flag(KEYWORD, "invert")?;
    let contents = numbers::combine([&array], DType::Bool, &array.shape, |[x]| {
        f64::from(members.contains(&x.into()) != invert)
    });
    Ok(Array { contents, ..derived(&array, DType::Bool, &array.shape) }.into())
}
