//! One batch as a row of samples, with the odd ones marked.

use super::epoch::faults_by_step;
use super::{samples, text};
use crate::checks::Context;
use crate::run::{LoaderRun, Stage};
use crate::sorting::OrderBy;
use crate::value::wording::number;
use crate::value::{Outcomes, Stop};
use serde::Serialize;
use tsify::Tsify;

const MOST_ENTRIES: usize = 64;

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct BatchView {
    pub exception: Option<String>,
    /// In a large batch, the odd entries and the first of the others.
    pub entries: Vec<BatchEntry>,
    /// How many samples the batch holds.
    pub samples: u32,
    /// How many a full batch holds.
    pub batch_size: u32,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct BatchEntry {
    /// Its place in the batch, as in "at entry 2".
    pub entry: u32,
    pub path: Option<String>,
    /// Its shape, or what is odd about it.
    pub caption: String,
    pub odd: bool,
}

pub fn describe(context: &Context, index: usize, step: usize) -> Result<BatchView, String> {
    let run = context.run;
    let loader = run.loaders.get(index).ok_or_else(|| format!("There is no loader {index}."))?;
    let batch = (loader.batches.get(step))
        .ok_or_else(|| format!("The loader {} has no step {}.", loader.name, number(step)))?;
    let fault = faults_by_step(run, index)[step];
    let usual = usual_kind(loader).filter(|_| fault.is_some_and(|fault| fault.stage == Stage::Collate));

    let describe_entry = |(&position, entry): (&u32, u32)| {
        let sample = loader.samples.get(position as usize)?;
        let kind = loader.kinds.get(sample.kind as usize)?;
        let file = samples::picture(context.inventory, sample);
        let raised = kind.iter().find_map(|outcome| match &outcome.result {
            Err(Stop::Raises(error)) => Some(error.kind.clone()),
            _ => None,
        });
        let oddity = raised.or_else(|| samples::difference(kind, usual?));
        let blamed = fault.zip(file).is_some_and(|(fault, file)| fault.files.contains(file));
        Some(BatchEntry {
            entry,
            path: file.map(|file| context.inventory.path_of(file).to_owned()),
            odd: oddity.is_some() || blamed,
            caption: oddity.unwrap_or_else(|| samples::shape(kind)),
        })
    };
    let mut entries: Vec<BatchEntry> = batch.iter().zip(0..).filter_map(describe_entry).collect();
    entries.order_by(|entry| !entry.odd);
    entries.truncate(MOST_ENTRIES);
    entries.order_by(|entry| entry.entry);

    Ok(BatchView {
        exception: fault.map(|fault| text::exception(&fault.error)),
        entries,
        samples: batch.len() as u32,
        batch_size: loader.batch_size,
    })
}

/// What most of the loader's samples become.
fn usual_kind(loader: &LoaderRun) -> Option<&Outcomes> {
    let mut counts = vec![0_usize; loader.kinds.len()];
    for sample in loader.samples.iter() {
        *counts.get_mut(sample.kind as usize)? += 1;
    }
    let loading = loader.kinds.iter().zip(counts).filter(|(kind, _)| kind.values().next().is_some());
    loading.min_by_key(|&(_, count)| std::cmp::Reverse(count)).map(|(kind, _)| kind)
}
