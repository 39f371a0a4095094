//! Runs a value's lineage again from its files' contents, when numbers decide an outcome.

use super::calls::{self, WireCall};
use super::files::{Detail, Files, ScriptLoader};
use super::wire::{Handle, Handles};
use crate::dataset::FileId;
use crate::value::{Contents, Outcome, Outcomes, Stop, Value};
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// A result with more elements than this drops them, since its lineage can bring them back.
const MOST_ELEMENTS_KEPT: u64 = 4096;

#[derive(Debug, Deserialize)]
pub struct Replay {
    steps: Vec<Step>,
    call: WireCall,
    /// For each image or array of the call, the step that makes it.
    inputs: Vec<usize>,
}

#[derive(Debug, Deserialize)]
struct Step {
    /// What the step gave when it ran without contents.
    handle: Handle,
    from: Making,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Making {
    Itself,
    File { file: FileId, loader: ScriptLoader },
    Call { call: WireCall, inputs: Vec<usize>, position: usize },
}

impl Replay {
    pub fn evaluate(&self, handles: &Handles, files: &Files) -> Result<Outcomes, String> {
        let mut outcomes = self.evaluate_with(Detail::Levels, handles, files)?;
        if outcomes.iter().any(|outcome| outcome.result == Err(Stop::NeedsContents)) {
            outcomes = self.evaluate_with(Detail::Data, handles, files)?;
        }
        let mut lightened = Outcomes::default();
        for Outcome { chance, result } in outcomes.iter().cloned() {
            lightened.add(chance.0, result.map(without_large_contents));
        }
        Ok(lightened)
    }

    fn evaluate_with(&self, detail: Detail, handles: &Handles, files: &Files) -> Result<Outcomes, String> {
        let mut values = Vec::with_capacity(self.steps.len());
        let last_uses = self.last_uses();
        for (index, step) in self.steps.iter().enumerate() {
            let before = handles.get(step.handle)?;
            let again = match &step.from {
                Making::Itself => None,
                Making::File { file, loader } => {
                    files.with_contents(*file, *loader, detail).filter(|loaded| same_form(loaded, before))
                }
                Making::Call { call, inputs, position } => {
                    let outcomes = run(call, inputs, &values)?;
                    let mut results = outcomes.values().filter_map(|value| pictures(value).nth(*position));
                    results.find(|result| same_form(result, before)).cloned()
                }
            };
            values.push(again.unwrap_or_else(|| before.clone()));
            // The photographs of a whole batch, at every stage, would not fit in memory.
            for &input in step.inputs().iter().filter(|input| last_uses.get(input) == Some(&index)) {
                values[input] = Value::None;
            }
        }
        run(&self.call, &self.inputs, &values)
    }

    /// For each step, the last one that reads its value.
    fn last_uses(&self) -> FxHashMap<usize, usize> {
        let readers = self.steps.iter().map(Step::inputs).chain([&self.inputs[..]]).enumerate();
        readers.flat_map(|(reader, inputs)| inputs.iter().map(move |input| (*input, reader))).collect()
    }
}

impl Step {
    fn inputs(&self) -> &[usize] {
        if let Making::Call { inputs, .. } = &self.from { inputs } else { &[] }
    }
}

fn run(call: &WireCall, inputs: &[usize], values: &[Value]) -> Result<Outcomes, String> {
    let mut inputs = inputs.iter().map(|&step| values.get(step));
    let mut next = |_| inputs.next().flatten().cloned().ok_or("a replayed call lacks an input".to_owned());
    Ok(calls::evaluate(&call.read(&mut next)?))
}

fn pictures(value: &Value) -> impl Iterator<Item = &Value> {
    value.leaves().into_iter().filter(|leaf| matches!(leaf, Value::Pil(_) | Value::Array(_)))
}

/// Tells which of a random step's outcomes was drawn the first time.
fn same_form(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Pil(a), Value::Pil(b)) => (a.mode, a.width, a.height) == (b.mode, b.width, b.height),
        (Value::Array(a), Value::Array(b)) => a.dtype == b.dtype && a.shape == b.shape,
        _ => false,
    }
}

fn without_large_contents(mut value: Value) -> Value {
    let (elements, contents) = match &mut value {
        Value::Pil(image) => (u64::from(image.width) * u64::from(image.height), &mut image.contents),
        Value::Array(array) => (array.shape.iter().product(), &mut array.contents),
        _ => return value,
    };
    if elements > MOST_ELEMENTS_KEPT && matches!(contents, Contents::Data(_)) {
        *contents = Contents::Opaque;
    }
    value
}
