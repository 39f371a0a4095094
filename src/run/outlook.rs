//! From the faults of one loader to whether it always fails, and how likely it is to.

use super::disagreement::collate_error;
use super::place::outline;
use super::{BatchAt, Disagreement, Fault, LoaderRun, Order, Run, Stage, Variety};
use crate::batch::{Epoch, Odds, Profile};
use crate::dataset::FileRef;
use crate::sorting::OrderBy;
use crate::value::{Outcomes, Stop, Value};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// The class of a sample that we cannot tell about, which is taken to fit any batch.
const UNKNOWN: u32 = u32::MAX;

/// One loader that has faults, with all its ranks.
pub struct Outlook<'a> {
    /// The first is the one whose `samples` and `kinds` the others share.
    pub ranks: Vec<&'a LoaderRun>,
    pub faults: Vec<&'a Fault>,
    pub variety: Variety,
    pub disagreements: Vec<Disagreement>,
}

impl<'a> Outlook<'a> {
    pub fn all(run: &'a Run) -> Vec<Self> {
        let outlook = |indices: Vec<usize>| {
            let faults: Vec<&Fault> = run
                .faults
                .iter()
                .filter(|fault| fault.stage != Stage::Setup)
                .filter(|fault| fault.loader.is_some_and(|loader| indices.contains(&loader)))
                .collect();
            faults.first()?;
            let ranks: Vec<&LoaderRun> = indices.iter().map(|index| &run.loaders[*index]).collect();
            let variety = Variety::of(ranks[0]);
            let collate_fails = faults.iter().any(|fault| fault.stage == Stage::Collate);
            let disagreements =
                if collate_fails { variety.disagreements(ranks[0], &faults) } else { Vec::new() };
            Some(Outlook { ranks, faults, variety, disagreements })
        };
        run.rank_groups().into_iter().filter_map(outlook).collect()
    }

    pub fn loader(&self) -> &'a LoaderRun {
        self.ranks[0]
    }

    /// Whether it fails whatever the order and the draws.
    pub fn always_fails(&self) -> bool {
        if self.loader().order != Order::Unknown {
            return self.faults.iter().any(|fault| fault.at.is_some() && !fault.by_chance);
        }
        let families = self.families();
        let lenient = self
            .loader()
            .kinds
            .iter()
            .flat_map(|outcomes| outcomes.iter())
            .any(|outcome| matches!(outcome.result, Err(Stop::Unknown(_))));
        self.with_epoch(|epoch| {
            epoch.always_fails(&|class| {
                if lenient { 0 } else { families.get(class as usize).copied().unwrap_or(0) }
            })
        })
    }

    /// `None` where we know of a fault but cannot put a figure on it.
    pub fn odds(&self) -> Option<Odds> {
        let odds = self.with_epoch(|epoch| epoch.odds(self.loader().order != Order::Fixed));
        if self.always_fails() {
            Some(Odds { epoch: 1.0, ..odds })
        } else {
            Some(odds).filter(|odds| odds.epoch > 0.0)
        }
    }

    /// Whether the run first fails at this fault's step in any order of the samples.
    pub fn step_is_fixed(&self, fault: &Fault) -> bool {
        let loader = self.loader();
        let raises =
            |kind: &Outcomes| kind.iter().all(|outcome| matches!(outcome.result, Err(Stop::Raises(_))));
        let are_alike = loader.kinds.len() == 1 && loader.kinds[0].len() == 1;
        let fails_at = |step: usize| {
            let is_there = |other: &&Fault| other.at.is_some_and(|at| at.step as usize == step);
            self.faults.iter().any(|other| is_there(other) && other.error == fault.error)
        };
        match fault.stage {
            Stage::Sample => loader.kinds.iter().all(raises),
            _ if self.is_last_batch_fault(fault) => {
                self.faults.iter().all(|other| self.is_last_batch_fault(other))
            }
            _ => are_alike && fault.files.is_empty() && (0..loader.batches.len()).all(fails_at),
        }
    }

    /// A fault of the model that only the short last batch meets.
    pub fn is_last_batch_fault(&self, fault: &Fault) -> bool {
        let short = |fault: &Fault| fault.samples.len() < self.loader().batch_size as usize;
        let alike = |other: &&&Fault| {
            other.stage == Stage::Step && other.error.cause == fault.error.cause && other.line == fault.line
        };
        // Each worker of a stream has a last batch of its own.
        let is_at_end = |at: BatchAt| {
            let is_last =
                |rank: &&LoaderRun| (at.step + rank.num_workers.max(1)) as usize >= rank.batches.len();
            at.epoch > 0 || self.ranks.iter().any(is_last)
        };
        let has_full_batch = self.loader().batches.len() > 1 || fault.samples.len() == 1;
        fault.stage == Stage::Step
            && fault.files.is_empty()
            && fault.at.is_some_and(is_at_end)
            && short(fault)
            && has_full_batch
            && self.faults.iter().filter(alike).all(|fault| short(fault))
    }

    fn with_epoch<T>(&self, read: impl FnOnce(&Epoch) -> T) -> T {
        let (loader, families) = (self.loader(), self.families());
        let asked = RefCell::new(FxHashMap::default());
        let accepts = |first: u32, other: u32| {
            let collates =
                || collate_error(loader, &[first, other].map(|key| self.variety.key(key))).is_none();
            [first, other].contains(&UNKNOWN)
                || families[first as usize] == families[other as usize]
                    && *asked.borrow_mut().entry((first, other)).or_insert_with(collates)
        };
        let hopeless = self.hopeless_keys();
        let profile = |kind: usize| -> Profile {
            let unknown = loader.kinds[kind]
                .iter()
                .filter(|outcome| matches!(outcome.result, Err(Stop::Unknown(_) | Stop::NeedsContents)));
            let keys =
                self.variety.keys_of(kind as u32).iter().copied().filter(|(key, _)| !hopeless.contains(key));
            keys.chain(unknown.map(|outcome| (UNKNOWN, outcome.chance.0))).collect()
        };
        let mut profiles: Vec<Profile> = (0..loader.kinds.len()).map(profile).collect();
        let mut samples: Vec<u32> = loader.samples.iter().map(|sample| sample.kind).collect();
        profiles.push(Profile::new());
        for sample in self.doomed_samples() {
            samples[sample as usize] = profiles.len() as u32 - 1;
        }
        let mut batches: Vec<(u32, &[u32])> =
            self.ranks.iter().flat_map(|rank| (0..).zip(rank.batches.iter().map(Vec::as_slice))).collect();
        batches.order_by(|(step, _)| *step);
        let last = self.faults.iter().find(|fault| !fault.by_chance && self.is_last_batch_fault(fault));
        read(&Epoch {
            profiles,
            samples,
            batches,
            failing_length: last.map(|fault| fault.samples.len()),
            accepts: &accepts,
        })
    }

    /// Keys that fail alone and beside the usual sample, as None does.
    fn hopeless_keys(&self) -> FxHashSet<u32> {
        let usual = self.variety.usual().map(|key| self.variety.key(key));
        let fails = |pair: [&Value; 2]| collate_error(self.loader(), &pair).is_some();
        let hopeless = |key: &u32| {
            let key = self.variety.key(*key);
            fails([key, key]) && usual.is_some_and(|usual| fails([usual, key]))
        };
        self.variety.key_ids().filter(hopeless).collect()
    }

    /// Samples that the model, or the user's own collate function, rejects in any company.
    fn doomed_samples(&self) -> Vec<u32> {
        let loader = self.loader();
        let unexplained = |fault: &&Fault| match fault.stage {
            Stage::Collate => loader.collate.is_none() && self.disagreements.is_empty(),
            Stage::Step => !self.is_last_batch_fault(fault),
            Stage::Sample | Stage::Setup => false,
        };
        let mut doomed = Vec::new();
        for fault in self.faults.iter().copied().filter(|fault| !fault.by_chance).filter(unexplained) {
            let named = |file: &FileRef| fault.files.contains(file);
            let guilty: Vec<u32> = fault
                .samples
                .iter()
                .copied()
                .filter(|sample| {
                    loader.samples[*sample as usize].sources.iter().any(|source| named(&source.file))
                })
                .collect();
            // Unless files single some out, all that is known is that one sample of the batch is at fault.
            if guilty.is_empty() || guilty.len() == fault.samples.len() {
                doomed.extend(fault.samples.first())
            } else {
                doomed.extend(guilty)
            }
        }
        doomed
    }

    /// For each key, a number that it shares with every key that it could ever be batched with.
    fn families(&self) -> Vec<u32> {
        let mut families = IndexSet::new();
        let family = |key: u32| {
            let form = |disagreement: &Disagreement| {
                let part = disagreement
                    .place
                    .get(self.variety.key(key))
                    .filter(|_| disagreement.odd.get(&key) == Some(&true))?;
                Some(match part {
                    Value::Array(array) => {
                        Value::List(array.shape.iter().map(|side| Value::Int(*side as i64)).collect())
                    }
                    Value::List(_) | Value::Tuple(_) => outline(part),
                    _ => Value::None,
                })
            };
            families.insert_full(self.disagreements.iter().map(form).collect::<Vec<_>>()).0 as u32
        };
        self.variety.key_ids().map(family).collect()
    }
}
