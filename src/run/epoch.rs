//! Walks the first epoch of a Pipeline's loader, batch by batch, as PyTorch would.

use super::{BatchAt, Fault, LoaderRun, ModelOptions, Stage, Variety};
use crate::dataset::Inventory;
use crate::ops::{array, nn};
use crate::value::{Array, DType, Evaluated, PyError, Stop, Value};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// Printed in batch norm's exception when the Pipeline gives no width: ResNet-18's.
pub(super) const USUAL_FEATURES: u32 = 512;

pub(super) struct Walker<'a> {
    inventory: &'a Inventory,
    model: ModelOptions,
    variety: &'a Variety,
    collated: FxHashMap<Vec<u32>, Option<PyError>>,
    /// What collation met that we do not model.
    pub unknown: IndexSet<String>,
}

impl<'a> Walker<'a> {
    pub fn new(inventory: &'a Inventory, model: ModelOptions, variety: &'a Variety) -> Self {
        Walker { inventory, model, variety, collated: FxHashMap::default(), unknown: IndexSet::new() }
    }

    /// For each batch, the exceptions that some draws raise, up to the first that all do.
    pub fn walk(&mut self, index: usize, loader: &LoaderRun) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut stepped = FxHashMap::default();
        for (step, batch) in loader.batches.iter().enumerate() {
            let at = Some(BatchAt { epoch: 0, step: step as u32 });
            let fault = |stage, samples: &[u32], (error, by_chance)| Fault {
                at,
                by_chance,
                ..Fault::tried(stage, error, index, samples)
            };
            let raises = |sample: &u32| {
                Some(fault(Stage::Sample, &[*sample], loader.sample_error(*sample, self.inventory)?))
            };
            if let Some(raised) = batch.iter().filter_map(raises).min_by_key(|fault| fault.by_chance) {
                let certain = !raised.by_chance;
                faults.push(raised);
                if certain {
                    continue;
                }
            }
            let collated = self.collate(loader, batch);
            faults.extend(collated.clone().map(|failure| fault(Stage::Collate, batch, failure)));
            if collated.is_none_or(|(_, by_chance)| by_chance) {
                let error = stepped
                    .entry(batch.len())
                    .or_insert_with(|| self.model_error(loader, batch.len() as u64));
                faults.extend(error.clone().map(|error| fault(Stage::Step, batch, (error, false))));
            }
        }
        faults
    }

    /// The exception, and whether other draws avoid it.
    fn collate(&mut self, loader: &LoaderRun, batch: &[u32]) -> Option<(PyError, bool)> {
        let variety = self.variety;
        let choices = batch.iter().map(|sample| variety.keys_of(loader.samples[*sample as usize].kind));
        let choices: Vec<&[(u32, f64)]> = choices.filter(|keys| !keys.is_empty()).collect();
        let likeliest: Vec<u32> = choices.iter().map(|keys| keys[0].0).collect();
        let Some(error) = self.error(loader, &likeliest) else {
            let mut others = choices
                .iter()
                .enumerate()
                .flat_map(|(entry, keys)| keys[1..].iter().map(move |key| (entry, key.0)));
            return others.find_map(|(entry, key)| {
                let mut keys = likeliest.clone();
                keys[entry] = key;
                Some((self.error(loader, &keys)?, true))
            });
        };
        let avoidable = choices[0].iter().any(|(first, _)| {
            let matching =
                choices.iter().map(|keys| keys.iter().find(|key| key.0 == *first).unwrap_or(&keys[0]).0);
            self.error(loader, &matching.collect::<Vec<_>>()).is_none()
        });
        Some((error, avoidable))
    }

    fn error(&mut self, loader: &LoaderRun, keys: &[u32]) -> Option<PyError> {
        if let Some(known) = self.collated.get(keys) {
            return known.clone();
        }
        let samples: Vec<Value> = keys.iter().map(|key| self.variety.key(*key).clone()).collect();
        let error =
            match loader.collate.filter(|_| !samples.is_empty())?.apply(&samples, loader.num_workers > 0) {
                Err(Stop::Raises(error)) => Some(error),
                Err(Stop::Unknown(why)) => {
                    self.unknown.insert(why);
                    None
                }
                Err(Stop::NeedsContents) => None,
                Ok(batch) => {
                    let unknown =
                        |leaf: &Value| if let Value::Unknown(why) = leaf { Some(why.clone()) } else { None };
                    self.unknown.extend(batch.leaves().into_iter().filter_map(unknown));
                    None
                }
            };
        self.collated.insert(keys.to_vec(), error.clone());
        error
    }

    fn model_error(&self, loader: &LoaderRun, length: u64) -> Option<PyError> {
        let tensor = Array::tensor;
        let step = || -> Evaluated<()> {
            if self.model.batch_norm {
                let features = self.model.batch_norm_features.unwrap_or(USUAL_FEATURES);
                nn::batch_norm(
                    &tensor(DType::F32, &[length, features.into()]),
                    features.into(),
                    loader.trains,
                )?;
            }
            if self.model.squeezes_targets {
                let classes = loader.classes.len().max(2) as u64;
                let targets = array::squeeze(&tensor(DType::I64, &[length, 1]), None)?;
                nn::cross_entropy(&tensor(DType::F32, &[length, classes]).into(), &targets.into())?;
            }
            Ok(())
        };
        if let Err(Stop::Raises(error)) = step() { Some(error) } else { None }
    }
}
