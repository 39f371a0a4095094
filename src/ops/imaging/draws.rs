//! Keeps the outcomes of random steps few: one for each shape, type and exception.

use crate::value::{Contents, Evaluated, Marks, Outcomes, Value};

/// How many points stand for a continuous range.
const SPREAD_POINTS: usize = 16;
/// The share of an extreme, which a continuous draw comes near but seldom.
const EXTREME_WEIGHT: f64 = 0.05;

/// Applies `step` with this chance, and else leaves the input as it is.
pub fn coin(chance: f64, input: &Value, step: impl FnOnce() -> Outcomes) -> Outcomes {
    let chance = chance.clamp(0.0, 1.0);
    let mut outcomes = Outcomes::default();
    if chance > 0.0 {
        outcomes.add_all(chance, step());
    }
    outcomes.add(1.0 - chance, Ok(input.clone()));
    merge_alike(outcomes)
}

/// Chances and points that stand for a uniform draw: evenly spaced ones, both ends, and those of
/// `extremes` that lie within.
pub fn spread([low, high]: [f64; 2], extremes: &[f64]) -> Vec<(f64, f64)> {
    if low >= high {
        return vec![(1.0, low)];
    }
    let even =
        (0..SPREAD_POINTS).map(|index| low + (high - low) * (index as f64 + 0.5) / SPREAD_POINTS as f64);
    let margin = (high - low) * 1e-4;
    let ends = [low + margin, high - margin];
    let rare = ends.into_iter().chain(extremes.iter().copied().filter(|point| (low..high).contains(point)));
    let points: Vec<(f64, f64)> =
        even.map(|point| (1.0, point)).chain(rare.map(|point| (EXTREME_WEIGHT, point))).collect();
    let total: f64 = points.iter().map(|point| point.0).sum();
    points.into_iter().map(|(weight, point)| (weight / total, point)).collect()
}

/// Joins values that differ only in their pixels. The result has the marks of all of them.
pub fn merge_alike(outcomes: Outcomes) -> Outcomes {
    if outcomes.len() < 2 {
        return outcomes;
    }
    let mut groups: Vec<(f64, Evaluated)> = Vec::new();
    for outcome in outcomes.iter() {
        let group = groups.iter_mut().find_map(|(chance, kept)| match (kept, &outcome.result) {
            (Ok(kept), Ok(value)) if alike(kept, value) => Some((chance, kept, value)),
            _ => None,
        });
        match group {
            Some((chance, kept, value)) => {
                *chance += outcome.chance.0;
                absorb(kept, value);
            }
            None => groups.push((outcome.chance.0, outcome.result.clone())),
        }
    }
    let mut merged = Outcomes::default();
    for (chance, result) in groups {
        merged.add(chance, result);
    }
    merged
}

fn alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Pil(a), Value::Pil(b)) => {
            (a.mode, a.width, a.height, &a.file_class) == (b.mode, b.width, b.height, &b.file_class)
        }
        (Value::Array(a), Value::Array(b)) => {
            let reversed = |strides: &Option<Vec<i64>>| strides.iter().flatten().any(|&stride| stride < 0);
            (a.class, a.dtype, &a.shape, reversed(&a.strides))
                == (b.class, b.dtype, &b.shape, reversed(&b.strides))
        }
        (Value::Tuple(a), Value::Tuple(b)) | (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b))
        }
        _ => a == b,
    }
}

fn absorb(kept: &mut Value, other: &Value) {
    match (kept, other) {
        (Value::Pil(kept), Value::Pil(other)) => {
            kept.marks |= other.marks | absorb_contents(&mut kept.contents, &other.contents);
        }
        (Value::Array(kept), Value::Array(other)) => {
            kept.marks |= other.marks | absorb_contents(&mut kept.contents, &other.contents);
        }
        (Value::Tuple(kept), Value::Tuple(other)) | (Value::List(kept), Value::List(other)) => {
            kept.iter_mut().zip(other).for_each(|(kept, other)| absorb(kept, other));
        }
        _ => {}
    }
}

/// Levels are pooled. Of whole pictures one is kept, which is `DRAWN` if the other holds other values.
fn absorb_contents(kept: &mut Contents, other: &Contents) -> Marks {
    match (&*kept, other) {
        (a, b) if a == b => {}
        (a @ Contents::Data(_), b @ Contents::Data(_)) if a.distinct() == b.distinct() => {}
        (Contents::Data(_), _) => return Marks::DRAWN,
        (_, Contents::Data(_)) => {
            *kept = other.clone();
            return Marks::DRAWN;
        }
        (Contents::Levels { values: a, .. }, Contents::Levels { values: b, .. }) => {
            *kept = Contents::levels(a.iter().chain(b.iter()).map(|value| value.0), false);
        }
        _ => *kept = Contents::Opaque,
    }
    Marks::empty()
}
