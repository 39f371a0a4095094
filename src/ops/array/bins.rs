//! Places numbers among ascending edges: searches, histograms and interpolation.

use super::Operations;
use super::args::{Args, KEYWORD};
use super::convert::as_numpy;
use super::library::unwrap_scalar;
use super::numbers;
use crate::value::{Array, Contents, DType, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("searchsorted", |args| {
        let right = args.text_or(2, "side", "left")? == "right" || args.flag(KEYWORD, "right")?;
        locate(args, args.value(0, "sorted_sequence a")?, args.value(1, "input v")?, right)
    }),
    ("numpy.digitize", |args| {
        locate(args, args.value(1, "bins")?, args.value(0, "x")?, !args.flag(2, "right")?)
    }),
    ("torch.bucketize", |args| {
        locate(args, args.value(1, "boundaries")?, args.value(0, "input")?, args.flag(KEYWORD, "right")?)
    }),
    ("numpy.histogram", |args| {
        let range = args.optional_array(2, "range")?.map(|range| numbers::required(&range)).transpose()?;
        if range.as_ref().is_some_and(|range| range.len() != 2) {
            return Err(args.unknown());
        }
        let range = range.map(|range| (range.get(0), range.get(1)));
        let (counts, edges) =
            histogram(args, args.get(1, "bins").unwrap_or(&Value::Int(10)), range, DType::I64)?;
        Ok(Value::Tuple(vec![counts.into(), edges.into()]))
    }),
    ("torch.histc", |args| {
        let bound = |position, name| args.optional_number(position, name).map(Option::unwrap_or_default);
        let range = Some((bound(2, "min")?, bound(3, "max")?)).filter(|(least, most)| least != most);
        Ok(histogram(args, args.get(1, "bins").unwrap_or(&Value::Int(100)), range, args.input()?.dtype)?
            .0
            .into())
    }),
    ("numpy.interp", interpolate),
];

const MOST_BINS: i64 = 1 << 20;

/// Where each value would go in an ascending vector.
fn locate(args: &Args, edges: &Value, values: &Value, right: bool) -> Evaluated {
    let (edges, values) = (as_numpy(edges, None)?, as_numpy(values, None)?);
    let is_mixed = |edges: Vec<f64>| !edges.is_sorted() && !edges.iter().rev().is_sorted();
    let is_unordered =
        args.name == "digitize" && numbers::known(&edges).is_some_and(|all| is_mixed(all.to_vec()));
    if edges.ndim() != 1 || is_unordered || !edges.dtype.is_numeric() || !values.dtype.is_numeric() {
        return Err(args.unknown());
    }
    let contents = numbers::known(&edges).map_or(Contents::Opaque, |edges| {
        let edges = edges.to_vec();
        let place = |[x]: [f64; 1]| edges.partition_point(|&edge| edge < x || right && edge == x) as f64;
        numbers::combine([&values], DType::I64, &values.shape, place)
    });
    Ok(unwrap_scalar(Array { contents, ..args.library.array(DType::I64, &values.shape) }).into())
}

/// The counts and the edges. The last bin includes its upper edge.
fn histogram(
    args: &Args,
    bins: &Value,
    range: Option<(f64, f64)>,
    dtype: DType,
) -> Evaluated<(Array, Array)> {
    let input = args.input()?;
    let edges = match *bins {
        Value::Int(count @ 1..=MOST_BINS) => {
            let (least, most) = match range {
                Some(range) => range,
                None => {
                    numbers::required(&input)?.iter().map(|x| (x, x)).reduce(widest).unwrap_or((0.0, 1.0))
                }
            };
            let (least, most) = if least == most { (least - 0.5, most + 0.5) } else { (least, most) };
            let edge = |at: i64| least + (most - least) * (at as f64 / count as f64);
            numbers::vector(args.library, DType::F64, (0..=count).map(edge).collect())
        }
        _ => as_numpy(bins, None)?,
    };
    let limits = numbers::required(&edges)?.to_vec();
    let [least, .., most] = limits[..] else { return Err(args.unknown()) };
    if !limits.is_sorted() {
        return Err(args.unknown());
    }
    let mut counts = args.library.array(dtype, &[limits.len() as u64 - 1]);
    if let Some(data) = numbers::known(&input) {
        let mut tally = vec![0.0; limits.len() - 1];
        for x in data.iter().filter(|x| (least..=most).contains(x)) {
            tally[limits[1..limits.len() - 1].partition_point(|&edge| edge <= x)] += 1.0;
        }
        counts = numbers::filled(counts, tally);
    }
    Ok((counts, edges))
}

fn widest(one: (f64, f64), other: (f64, f64)) -> (f64, f64) {
    (one.0.min(other.0), one.1.max(other.1))
}

fn interpolate(args: &Args) -> Evaluated {
    let (input, knots, heights) = (args.array(0, "x")?, args.array(1, "xp")?, args.array(2, "fp")?);
    if [&input, &knots, &heights].iter().any(|each| !each.dtype.is_numeric())
        || knots.ndim() != 1
        || knots.shape != heights.shape
        || knots.numel() == 0
    {
        return Err(args.unknown());
    }
    let mut result = Array::numpy(DType::F64, &input.shape);
    if let (Some(knots), Some(heights)) = (numbers::known(&knots), numbers::known(&heights)) {
        let (knots, heights) = (knots.to_vec(), heights.to_vec());
        let height = |[x]: [f64; 1]| match knots.partition_point(|&knot| knot <= x) {
            0 => heights[0],
            next if next == knots.len() => heights[next - 1],
            next => {
                let share = (x - knots[next - 1]) / (knots[next] - knots[next - 1]);
                heights[next - 1] + share * (heights[next] - heights[next - 1])
            }
        };
        result.contents = numbers::combine([&input], DType::F64, &input.shape, height);
    }
    Ok(unwrap_scalar(result).into())
}
