//! Finds the fields in which a loader's samples differ so that they cannot share a batch.

use super::place::outline;
use super::{Fault, LoaderRun, Place, Stage};
use crate::batch::collate_key;
use crate::value::{PyError, Stop, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;

/// The distinct ways in which a loader's samples reach collation. See `collate_key`.
pub struct Variety {
    keys: IndexSet<Value, FxBuildHasher>,
    /// How many samples have each key, on average over the draws.
    weights: Vec<f64>,
    /// A sample that can have each key.
    examples: Vec<u32>,
    /// Each kind's keys with their chances, likeliest first.
    by_kind: Vec<Vec<(u32, f64)>>,
}

pub struct Disagreement {
    pub place: Place,
    /// The most common sample that has the place, and what most samples hold there.
    pub usual_sample: Value,
    pub usual: Value,
    /// For each key that clashes here, whether it does so at any position in a batch.
    pub odd: IndexMap<u32, bool>,
}

impl Variety {
    pub fn of(loader: &LoaderRun) -> Self {
        let mut keys = IndexSet::default();
        let mut by_kind = Vec::with_capacity(loader.kinds.len());
        for outcomes in &loader.kinds {
            let mut chances = IndexMap::<u32, f64>::new();
            for outcome in outcomes.iter() {
                if let Ok(value) = &outcome.result {
                    *chances.entry(keys.insert_full(collate_key(value)).0 as u32).or_default() +=
                        outcome.chance.0;
                }
            }
            by_kind.push(chances.sorted_by(|_, one, _, other| other.total_cmp(one)).collect::<Vec<_>>());
        }
        let (mut weights, mut examples) = (vec![0.0; keys.len()], vec![0; keys.len()]);
        for (index, sample) in loader.samples.iter().enumerate().rev() {
            for (key, chance) in &by_kind[sample.kind as usize] {
                weights[*key as usize] += chance;
                examples[*key as usize] = index as u32;
            }
        }
        Variety { keys, weights, examples, by_kind }
    }

    pub fn key(&self, key: u32) -> &Value {
        &self.keys[key as usize]
    }

    pub fn keys_of(&self, kind: u32) -> &[(u32, f64)] {
        &self.by_kind[kind as usize]
    }

    pub fn key_ids(&self) -> std::ops::Range<u32> {
        0..self.keys.len() as u32
    }

    fn used(&self) -> impl DoubleEndedIterator<Item = (u32, &Value)> {
        self.key_ids().filter(|key| self.weights[*key as usize] > 0.0).map(|key| (key, self.key(key)))
    }

    /// What the most samples become. A sample that is None never counts as the usual one.
    pub fn usual(&self) -> Option<u32> {
        let rank = |(key, value): &(u32, &Value)| {
            (**value != Value::None, crate::value::Float::from(self.weights[*key as usize]))
        };
        self.used().rev().max_by_key(rank).map(|(key, _)| key)
    }

    /// A collate function that we know is asked about every field. For the user's own, `faults` show which fields it stacks.
    pub fn disagreements(&self, loader: &LoaderRun, faults: &[&Fault]) -> Vec<Disagreement> {
        let Some(usual) = self.usual().map(|key| self.key(key)) else { return Vec::new() };
        if loader.batch_size < 2 || collate_error(loader, &[usual, usual]).is_some() {
            return Vec::new();
        }
        let places: BTreeSet<Place> = match loader.collate {
            Some(_) => self.used().flat_map(|(_, key)| Place::differences(usual, key)).collect(),
            None => faults
                .iter()
                .filter(|fault| fault.stage == Stage::Collate)
                .filter_map(|fault| self.place_of(loader, fault))
                .collect(),
        };
        places.into_iter().filter_map(|place| self.disagreement(loader, usual, place)).collect()
    }

    /// Of the places where a failing batch differs, one whose shapes the exception prints, else the first.
    fn place_of(&self, loader: &LoaderRun, fault: &Fault) -> Option<Place> {
        let keys =
            fault.samples.iter().flat_map(|sample| self.keys_of(loader.samples[*sample as usize].kind));
        let keys: IndexSet<&Value> = keys.map(|(key, _)| self.key(*key)).collect();
        let first = keys.first()?;
        let places: BTreeSet<Place> = keys.iter().flat_map(|key| Place::differences(first, key)).collect();
        let printed = |place: &&Place| matches!(place.get(first), Some(Value::Array(array)) if fault.error.message.contains(&format!("{:?}", array.shape)));
        places.iter().find(printed).or(places.first()).cloned()
    }

    fn disagreement(&self, loader: &LoaderRun, usual_sample: &Value, place: Place) -> Option<Disagreement> {
        let mut forms = IndexMap::<Value, (&Value, f64, Vec<u32>), FxBuildHasher>::default();
        for (key, part) in self.used().filter_map(|(key, value)| Some((key, place.get(value)?))) {
            let form = forms.entry(outline(part)).or_insert((part, 0.0, Vec::new()));
            form.1 += self.weights[key as usize];
            form.2.push(key);
        }
        // However many cells are blank, it is they that are odd. Between equals, RGB is the usual one.
        let rank = |(part, weight, _): &&(&Value, f64, Vec<u32>)| {
            let blank = matches!(part, Value::None | Value::Float(_));
            (
                !blank,
                crate::value::Float::from(*weight),
                matches!(part, Value::Array(array) if array.shape.contains(&3)),
            )
        };
        let usual = forms.values().rev().max_by_key(rank)?.0;
        let usual_sample = place.replaced(usual_sample, usual);
        let mut odd = IndexMap::new();
        for (part, _, keys) in forms.values().filter(|form| form.0 != usual) {
            let other = place.replaced(&usual_sample, part);
            let fails =
                |pair: [&Value; 2]| loader.collate.is_none() || collate_error(loader, &pair).is_some();
            let (second, first) = (fails([&usual_sample, &other]), fails([&other, &usual_sample]));
            if first || second {
                odd.extend(keys.iter().map(|key| (*key, first && second)));
            }
        }
        (!odd.is_empty()).then(|| Disagreement { place, usual: usual.clone(), usual_sample, odd })
    }

    /// A failing pair of samples for each disagreement, which one epoch's order may have kept apart.
    pub(super) fn tried_batches(&self, loader: &LoaderRun, index: usize) -> Vec<Fault> {
        let Some(usual) = self.usual().filter(|_| loader.samples.len() > 1) else { return Vec::new() };
        let tried = |pair: [u32; 2]| {
            let error = collate_error(loader, &pair.map(|key| self.key(key)))?;
            let samples = pair.map(|key| self.examples[key as usize]);
            let by_chance = samples.iter().any(|sample| loader.outcomes(*sample).len() > 1);
            Some(Fault { by_chance, ..Fault::tried(Stage::Collate, error, index, &samples) })
        };
        let pairs = |disagreement: &Disagreement| {
            let sound = self.used().map(|(key, _)| key).find(|key| !disagreement.odd.contains_key(key));
            let sound = sound.filter(|_| disagreement.odd.contains_key(&usual)).unwrap_or(usual);
            disagreement.odd.keys().flat_map(|odd| [[sound, *odd], [*odd, sound]]).find_map(tried)
        };
        let mut faults: Vec<Fault> = self.disagreements(loader, &[]).iter().filter_map(pairs).collect();
        // Samples that cannot be collated even alone, which the first epoch may have dropped.
        faults.extend(self.used().find_map(|(key, _)| tried([key, key])).map(|mut fault| {
            fault.samples.truncate(1);
            fault
        }));
        faults
    }
}

/// What the loader's collate function raises on these samples, if it is one that we know.
pub(super) fn collate_error(loader: &LoaderRun, samples: &[&Value]) -> Option<PyError> {
    let samples: Vec<Value> = samples.iter().copied().cloned().collect();
    if let Err(Stop::Raises(error)) = loader.collate?.apply(&samples, loader.num_workers > 0) {
        Some(error)
    } else {
        None
    }
}
