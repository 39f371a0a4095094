//! Compares the simulator with tests/recordings/transforms.jsonl, which oracle/record_transforms.py writes.

use batchlens::ops::torchvision::Transform;
use batchlens::value::{ArrayClass, Evaluated, Mode, Outcomes, PilImage, Stop, Value};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A predicted chance is wrong if the recorded count would be rarer than this.
const IMPLAUSIBLE: f64 = 1e-6;
/// The share of a continuous range that our spread of points may misjudge.
const SPREAD_ERROR: f64 = 0.15;

#[derive(Deserialize)]
struct Line {
    mode: String,
    size: [u32; 2],
    transforms: Vec<serde_json::Value>,
    #[serde(default)]
    outcomes: BTreeMap<String, u32>,
    /// A pattern, its count, and the least and the most of each number in it.
    #[serde(default)]
    ranges: Vec<(String, u32, Vec<i64>, Vec<i64>)>,
}

fn describe_value(value: &Value) -> String {
    match value {
        Value::Pil(image) => format!("PIL {} {} by {}", image.mode.name(), image.width, image.height),
        Value::Array(array) => {
            let class = if array.class == ArrayClass::NumpyScalar { "scalar" } else { value.type_name() };
            format!("{class} {} {:?}", array.dtype.name(), array.shape)
        }
        Value::Tuple(items) => {
            let texts: Vec<String> = items.iter().map(describe_value).collect();
            let runs = texts.chunk_by(|a, b| a == b).map(|run| format!("{} of {}", run.len(), run[0]));
            runs.collect::<Vec<_>>().join(" + ")
        }
        other => format!("{other:?}"),
    }
}

fn describe(result: &Evaluated) -> String {
    match result {
        Ok(value) => describe_value(value),
        Err(Stop::Raises(error)) => format!("{}: {}", error.kind, error.message),
        Err(other) => format!("{other:?}"),
    }
}

fn predict(line: &Line) -> Vec<(String, f64)> {
    let image = PilImage::new(Mode::from_name(&line.mode).unwrap(), line.size[0], line.size[1]);
    let mut outcomes = Outcomes::from(Ok(Value::Pil(image)));
    for step in &line.transforms {
        let transform = Transform::parse(step).unwrap_or_else(|error| panic!("{step}: {error}"));
        outcomes = outcomes.then(|value| transform.apply(value));
    }
    outcomes.iter().map(|outcome| (describe(&outcome.result), outcome.chance.0)).collect()
}

/// A text with `#` for each number that stands alone, and those numbers.
fn split_numbers(text: &str) -> (String, Vec<i64>) {
    let (mut pattern, mut numbers) = (String::new(), Vec::new());
    let characters: Vec<char> = text.chars().collect();
    let is_word = |character: &char| character.is_alphanumeric() || *character == '_';
    for word in characters.chunk_by(|a, b| is_word(a) && is_word(b)).map(String::from_iter) {
        match word.parse() {
            Ok(number) => {
                pattern.push('#');
                numbers.push(number);
            }
            Err(_) => pattern.push_str(&word),
        }
    }
    (pattern, numbers)
}

/// Chernoff's bound on the chance of a count this far from what is expected.
fn plausibility(count: u32, draws: u32, chance: f64) -> f64 {
    let share = f64::from(count) / f64::from(draws);
    let term =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected.max(1e-12)).ln() } else { 0.0 };
    (-f64::from(draws) * (term(share, chance) + term(1.0 - share, 1.0 - chance))).exp()
}

/// Every recorded outcome is predicted, and each prediction came up about as often as we say.
fn matches_exactly(line: &Line, predicted: &[(String, f64)]) -> bool {
    let draws = line.outcomes.values().sum();
    let chance_of =
        |text: &String| predicted.iter().filter(|entry| entry.0 == *text).map(|entry| entry.1).sum();
    let is_plausible =
        |text| plausibility(*line.outcomes.get(text).unwrap_or(&0), draws, chance_of(text)) > IMPLAUSIBLE;
    line.outcomes.keys().all(|text| chance_of(text) > 0.0 && is_plausible(text))
        && predicted.iter().all(|(text, _)| !text.starts_with("Unknown") && is_plausible(text))
}

/// The same for patterns. Recorded sizes lie within those predicted, give or take rounding.
fn matches_in_range(line: &Line, predicted: &[(String, f64)]) -> bool {
    let draws: u32 = line.ranges.iter().map(|range| range.1).sum();
    let mut groups: BTreeMap<String, (f64, Vec<Vec<i64>>)> = BTreeMap::new();
    for (text, chance) in predicted {
        let (pattern, numbers) = split_numbers(text);
        let group = groups.entry(pattern).or_default();
        group.0 += chance;
        group.1.push(numbers);
    }
    let is_covered = |(pattern, _, least, most): &(String, u32, Vec<i64>, Vec<i64>)| {
        let Some((_, rows)) = groups.get(pattern) else { return false };
        let slack = |number: i64| 2 + number / 8;
        let covers = |at: usize| {
            rows.iter().any(|row| row[at] <= least[at] + slack(least[at]))
                && rows.iter().any(|row| row[at] >= most[at] - slack(most[at]))
        };
        pattern.contains("Error: ") || (0..least.len()).all(covers)
    };
    let is_plausible = |(pattern, (chance, _)): (&String, &(f64, _))| {
        let count = line.ranges.iter().find(|range| range.0 == *pattern).map_or(0, |range| range.1);
        let nearest =
            (f64::from(count) / f64::from(draws)).clamp(chance - SPREAD_ERROR, chance + SPREAD_ERROR);
        !pattern.starts_with("Unknown") && plausibility(count, draws, nearest) > IMPLAUSIBLE
    };
    line.ranges.iter().all(is_covered) && groups.iter().all(is_plausible)
}

#[test]
fn every_recorded_combination_is_matched() {
    let recording = std::fs::read_to_string("tests/recordings/transforms.jsonl").unwrap();
    let mut misses = Vec::new();
    for text in recording.lines() {
        let line: Line = serde_json::from_str(text).unwrap();
        let predicted = predict(&line);
        let matches = if line.ranges.is_empty() { matches_exactly } else { matches_in_range };
        if !matches(&line, &predicted) {
            misses.push(format!("{text}\n  predicted {:?}", &predicted[..predicted.len().min(5)]));
        }
    }
    assert!(recording.lines().count() >= 2000);
    assert!(misses.is_empty(), "{}\n{} combinations differ", misses.join("\n"), misses.len());
}
