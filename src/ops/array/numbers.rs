//! Reads and computes the contents of arrays, and decides when that is worth the memory.

use super::library::Library;
use super::view::broadcast_positions;
use crate::value::{Array, Contents, DType, Data, Evaluated, Marks, Stop, Value};

/// Arrays of up to this many elements always keep their numbers.
const SMALL: u64 = 4096;
/// So do vectors and narrow matrices, such as the labels of a whole dataset, up to this many.
const LONGEST_TABLE: u64 = 1 << 22;
const WIDEST_TABLE: u64 = 64;
/// No array keeps more numbers than this.
const LARGEST: u64 = 1 << 26;
/// The most levels that are worked out from other levels.
const MOST_LEVELS: usize = 1 << 16;

pub fn count(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |count, &len| count.saturating_mul(len))
}

/// Whether an array of this shape is more likely labels or boxes than a picture.
pub fn is_small(shape: &[u64]) -> bool {
    match shape {
        [_] | [_, 0..=WIDEST_TABLE] => count(shape) <= LONGEST_TABLE,
        _ => count(shape) <= SMALL,
    }
}

/// Whether to compute every number of a result: it is small, or a picture's numbers were asked for.
pub fn worth_computing(inputs: &[&Array], shape: &[u64]) -> bool {
    let is_picture = |array: &&Array| {
        matches!(array.contents, Contents::Data(_))
            && (array.numel() > SMALL || array.ndim() > 1 && array.numel() > WIDEST_TABLE)
    };
    is_small(shape) || count(shape) <= LARGEST && inputs.iter().any(is_picture)
}

/// Every element, if they are known. An array with one level is spelt out.
pub fn known(array: &Array) -> Option<Data> {
    match &array.contents {
        Contents::Data(data) if data.len() as u64 == array.numel() => Some(data.clone()),
        _ if array.numel() == 0 => Some(Data::from_numbers(&[])),
        Contents::Levels { values, .. } if values.len() == 1 && array.numel() <= LARGEST => {
            Some(Data::from_numbers(&[values[0].0]).take(&vec![0; array.numel() as usize]))
        }
        _ => None,
    }
}

fn is_known(array: &Array) -> bool {
    match &array.contents {
        Contents::Data(_) => true,
        Contents::Levels { values, .. } => values.len() == 1,
        Contents::Opaque => array.numel() == 0,
    }
}

/// The elements of all inputs, if they are known and a result of this shape is worth computing.
pub fn all_known(inputs: &[&Array], shape: &[u64]) -> Option<Vec<Data>> {
    let wanted = inputs.iter().all(|array| is_known(array)) && worth_computing(inputs, shape);
    wanted.then(|| inputs.iter().map(|array| known(array)).collect())?
}

pub fn required(array: &Array) -> Evaluated<Data> {
    known(array).ok_or(Stop::NeedsContents)
}

pub fn of_scalar(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::Int(int) => Some(*int as f64),
        Value::Float(float) => Some(float.0),
        _ => None,
    }
}

pub fn to_scalar(number: f64, dtype: DType) -> Value {
    match dtype {
        DType::Bool => Value::Bool(number != 0.0),
        _ if dtype.is_float() => Value::Float(number.into()),
        _ => Value::Int(number as i64),
    }
}

pub fn stored(dtype: DType, numbers: impl IntoIterator<Item = f64>) -> Contents {
    if dtype.is_complex() {
        return Contents::Opaque;
    }
    let numbers: Vec<f64> = numbers.into_iter().map(|number| dtype.store(number)).collect();
    Contents::Data(Data::from_numbers(&numbers))
}

pub fn filled(array: Array, numbers: impl IntoIterator<Item = f64>) -> Array {
    Array { contents: stored(array.dtype, numbers), ..array }
}

pub fn constant(array: Array, number: f64) -> Array {
    if is_small(&array.shape) {
        let count = array.numel() as usize;
        return filled(array, std::iter::repeat_n(number, count));
    }
    Array { contents: Contents::levels([array.dtype.store(number)], true), ..array }
}

pub fn vector(library: Library, dtype: DType, numbers: Vec<f64>) -> Array {
    filled(library.array(dtype, &[numbers.len() as u64]), numbers)
}

/// Some of the integers from `start` up to `end`, as an argmax or a random draw gives.
pub fn some_of_range(start: i64, end: i64) -> Contents {
    if start >= end || end.saturating_sub(start) > SMALL as i64 {
        return Contents::Opaque;
    }
    Contents::levels((start..end).map(|int| int as f64), false)
}

/// The contents of an array that is made of the elements of these, in an unknown arrangement.
pub fn mixture(parts: &[&Array], keeps_all: bool) -> Contents {
    let mut levels = Vec::new();
    let mut exact = keeps_all;
    if parts.iter().any(|part| part.numel() > 0 && part.contents == Contents::Opaque) {
        return Contents::Opaque;
    }
    for (values, all_occur) in
        parts.iter().filter(|part| part.numel() > 0).flat_map(|part| part.contents.distinct())
    {
        levels.extend(values);
        exact &= all_occur;
    }
    Contents::levels(levels, exact)
}

/// Notes that inexact levels are no more than a bound.
pub fn loosely(mut array: Array) -> Array {
    if matches!(array.contents, Contents::Levels { exact: false, .. }) {
        array.marks |= Marks::LOOSE_LEVELS;
    }
    array
}

/// The elements of `source` at the positions, which are only worked out if they are needed.
pub fn rearranged(
    source: &Array,
    shape: &[u64],
    keeps_all: bool,
    positions: impl FnOnce() -> Vec<usize>,
) -> Contents {
    match all_known(&[source], shape) {
        Some(data) => Contents::Data(data[0].take(&positions())),
        None => mixture(&[source], keeps_all),
    }
}

/// Applies a function of one element from each input, to their elements or else to their levels.
pub fn combine<const N: usize>(
    inputs: [&Array; N],
    dtype: DType,
    shape: &[u64],
    function: impl Fn([f64; N]) -> f64,
) -> Contents {
    if dtype.is_complex() || inputs.iter().any(|input| input.dtype.is_complex()) {
        return Contents::Opaque;
    }
    if let Some(data) = all_known(&inputs, shape) {
        let spread = |(data, input): (Data, &Array)| {
            let fits = data.len() == 1 || input.shape[..] == *shape;
            if fits { data } else { data.take(&broadcast_positions(&input.shape, shape)) }
        };
        let data: Vec<Data> = data.into_iter().zip(inputs).map(spread).collect();
        let element = |at: usize| std::array::from_fn(|input| data[input].get(at.min(data[input].len() - 1)));
        return stored(dtype, (0..count(shape) as usize).map(|at| function(element(at))));
    }
    combine_levels(inputs, |levels| dtype.store(function(levels))).unwrap_or_default()
}

fn combine_levels<const N: usize>(
    inputs: [&Array; N],
    function: impl Fn([f64; N]) -> f64,
) -> Option<Contents> {
    if inputs.iter().any(|input| input.contents == Contents::Opaque && input.dtype != DType::Bool) {
        return None;
    }
    let levels = inputs.map(|input| input.contents.distinct().unwrap_or((vec![0.0, 1.0], false)));
    let combinations =
        levels.iter().try_fold(1usize, |count, (values, _)| count.checked_mul(values.len()))?;
    let varying = levels.iter().filter(|(values, _)| values.len() > 1).count();
    if combinations > if varying > 1 { SMALL as usize } else { MOST_LEVELS } {
        return None;
    }
    let results = (0..combinations).map(|mut rest| {
        function(std::array::from_fn(|input| {
            let values = &levels[input].0;
            let value = values[rest % values.len()];
            rest /= values.len();
            value
        }))
    });
    Some(Contents::levels(results, varying <= 1 && levels.iter().all(|(_, exact)| *exact)))
}

/// The first element that fails a test. Needs contents unless the dtype's range or the levels settle it.
pub fn first_outside(array: &Array, allowed: impl Fn(f64) -> bool) -> Evaluated<Option<f64>> {
    if let Contents::Data(data) = &array.contents {
        return Ok(data.iter().find(|&number| !allowed(number)));
    }
    let (levels, exact) = match (array.contents.distinct(), array.dtype) {
        _ if array.numel() == 0 => return Ok(None),
        (Some(distinct), _) => distinct,
        (None, DType::Bool) => (vec![0.0, 1.0], false),
        (None, DType::U8) => ((0..=255).map(f64::from).collect(), false),
        (None, _) => return Err(Stop::NeedsContents),
    };
    let outside: Vec<f64> = levels.into_iter().filter(|&level| !allowed(level)).collect();
    match outside[..] {
        [] => Ok(None),
        [only] if exact => Ok(Some(only)),
        _ => Err(Stop::NeedsContents),
    }
}

/// As `first_outside`, for an exception that does not name the element, so that several levels settle it too.
pub fn any_outside(array: &Array, allowed: impl Fn(f64) -> bool) -> Evaluated<bool> {
    match array.contents.distinct() {
        Some((levels, true)) if array.numel() > 0 => Ok(!levels.into_iter().all(allowed)),
        _ => Ok(first_outside(array, allowed)?.is_some()),
    }
}
