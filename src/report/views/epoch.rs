//! A loader's first epoch as a strip, showing where failures fall.

use crate::run::{Fault, LoaderRun, Order, Run, Stage};
use crate::value::wording::{count, number};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

const MOST_STRETCHES: usize = 80;

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct EpochStrip {
    /// The loader, with its rank when there are several.
    pub title: String,
    pub summary: String,
    pub steps: u32,
    pub first_failure: Option<u32>,
    pub stretches: Vec<Stretch>,
}

/// Steps in a row, drawn as one mark.
#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Stretch {
    pub first: u32,
    pub last: u32,
    pub first_failure: Option<u32>,
}

pub fn strips(run: &Run) -> Vec<EpochStrip> {
    run.loaders.iter().enumerate().map(|(index, loader)| strip(loader, &faults_by_step(run, index))).collect()
}

/// The exception that each batch of a loader's first epoch raises, if any.
pub fn faults_by_step(run: &Run, index: usize) -> Vec<Option<&Fault>> {
    let loader = &run.loaders[index];
    let mut by_step = vec![None; loader.batches.len()];
    for fault in run.faults.iter().filter(|fault| fault.loader == Some(index)) {
        let step = fault.at.filter(|at| at.epoch == 0).and_then(|at| by_step.get_mut(at.step as usize));
        if let Some(step) = step {
            step.get_or_insert(fault);
        }
    }
    // A sample is loaded before its batch is collated, so its exception comes first.
    let raising = raising_samples(run, loader);
    for (step, batch) in by_step.iter_mut().zip(&loader.batches) {
        *step = batch.iter().find_map(|sample| raising.get(sample).copied()).or(*step);
    }
    by_step
}

/// The samples that raise, whichever rank met them.
fn raising_samples<'a>(run: &'a Run, loader: &LoaderRun) -> FxHashMap<u32, &'a Fault> {
    let shares_samples = |other: usize| std::rc::Rc::ptr_eq(&run.loaders[other].samples, &loader.samples);
    let faults = run.faults.iter().rev().filter(|fault| fault.stage == Stage::Sample);
    faults
        .filter(|fault| fault.loader.is_some_and(shares_samples))
        .flat_map(|fault| fault.samples.iter().map(move |&sample| (sample, fault)))
        .collect()
}

fn strip(loader: &LoaderRun, faults: &[Option<&Fault>]) -> EpochStrip {
    let length = faults.len().div_ceil(MOST_STRETCHES).max(1);
    let stretches: Vec<Stretch> = (faults.chunks(length).zip((0..).step_by(length)))
        .map(|(stretch, first)| Stretch {
            first,
            last: first + stretch.len() as u32 - 1,
            first_failure: stretch.iter().position(Option::is_some).map(|offset| first + offset as u32),
        })
        .collect();
    let title = match loader.world_size {
        0 | 1 => loader.name.clone(),
        _ => format!("{}, rank {}", loader.name, loader.rank),
    };
    EpochStrip {
        title,
        summary: summary(loader.order, faults),
        steps: faults.len() as u32,
        first_failure: stretches.iter().find_map(|stretch| stretch.first_failure),
        stretches,
    }
}

fn summary(order: Order, faults: &[Option<&Fault>]) -> String {
    let batches = count(faults.len(), "batch", "batches");
    let outcome = match faults.iter().flatten().count() {
        0 => batches,
        failing if faults.iter().flatten().any(|fault| fault.by_chance) => {
            format!("{} of {batches} can fail by chance", number(failing))
        }
        1 => format!("1 of {batches} fails"),
        failing => format!("{} of {batches} fail", number(failing)),
    };
    match order {
        Order::Fixed => outcome,
        Order::Seeded => format!("{outcome} in the first epoch"),
        Order::Unknown => format!("{outcome} in one possible order"),
    }
}
