//! What a simulated sample looks like to the user.

use super::text;
use crate::dataset::{FileRef, Inventory};
use crate::run::SampleRun;
use crate::value::{Outcomes, Stop, Value};

/// The file that stands for a sample: its picture rather than its table.
pub fn picture<'a>(inventory: &Inventory, sample: &'a SampleRun) -> Option<&'a FileRef> {
    let files = || sample.sources.iter().map(|field| &field.file);
    let is_table = |file: &FileRef| file.id().is_some_and(|id| inventory.sidecar(id).is_some());
    files().find(|file| !is_table(file)).or_else(|| files().next())
}

/// The shape of a sample's picture, or why it has none.
pub fn shape(outcomes: &Outcomes) -> String {
    let mut shapes: Vec<String> = Vec::new();
    for outcome in outcomes.iter() {
        let shape = match &outcome.result {
            Ok(sample) => text::shape(picture_field(sample)),
            Err(Stop::Raises(error)) => error.kind.clone(),
            Err(Stop::Unknown(_) | Stop::NeedsContents) => "Unknown".into(),
        };
        if !shapes.contains(&shape) {
            shapes.push(shape);
        }
    }
    if shapes.len() > 2 { "Varies at random".into() } else { shapes.join(" or ") }
}

/// The first field in which a sample is unlike the usual one: "[3, 224, 298]", "caption: NaN".
pub fn difference(sample: &Outcomes, usual: &Outcomes) -> Option<String> {
    if shape(sample) != shape(usual) {
        return Some(shape(sample));
    }
    let (sample, usual) = (sample.values().next()?, usual.values().next()?);
    let differs = |field: &Value, usual: &Value| text::shape_and_dtype(field) != text::shape_and_dtype(usual);
    let mut pairs = named_fields(sample).into_iter().zip(named_fields(usual));
    let ((name, field), _) = pairs.find(|((_, field), (_, usual))| match (field, usual) {
        (Value::List(items), Value::List(usual)) => items.len() != usual.len(),
        _ => differs(field, usual),
    })?;
    let value = match field {
        Value::List(items) => format!("list of {}", items.len()),
        Value::Array(array) if array.shape.is_empty() => "a number".into(),
        other => text::shape_and_dtype(other),
    };
    Some(name.map_or_else(|| value.clone(), |name| format!("{name}: {value}")))
}

fn picture_field(sample: &Value) -> &Value {
    let is_picture = |leaf: &&Value| match leaf {
        Value::Array(array) => array.shape.len() >= 2,
        other => matches!(other, Value::Pil(_)),
    };
    let leaves = sample.leaves();
    leaves.iter().copied().find(is_picture).or(leaves.first().copied()).unwrap_or(sample)
}

fn named_fields(sample: &Value) -> Vec<(Option<String>, &Value)> {
    match sample {
        Value::Dict(entries) => entries.iter().map(|(key, value)| (Some(text::cell(key)), value)).collect(),
        Value::TensorDict(dict) => {
            dict.fields.iter().map(|(key, value)| (Some(key.clone()), value)).collect()
        }
        Value::Tuple(items) | Value::List(items) => items.iter().map(|item| (None, item)).collect(),
        single => vec![(None, single)],
    }
}
