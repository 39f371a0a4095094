//! How likely an epoch is to fail, when the order or the random draws are not known.

use super::Mt19937;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// Shuffles are tried until this many samples have been placed, within `SHUFFLES`.
const WORK: usize = 1_000_000;
const SHUFFLES: std::ops::RangeInclusive<usize> = 9..=4000;
/// An epoch this unlikely to get further adds nothing to the odds.
const NEGLIGIBLE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, tsify::Tsify)]
#[tsify(missing_as_null)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Odds {
    /// The chance that one epoch fails.
    pub epoch: f64,
    /// The median first failing step of the epochs that fail.
    pub typical_step: Option<u32>,
}

/// The classes that a sample may become, with their chances. What is missing to one is its chance to fail any batch.
pub type Profile = Vec<(u32, f64)>;

pub struct Epoch<'a> {
    pub profiles: Vec<Profile>,
    /// Each sample's index into `profiles`.
    pub samples: Vec<u32>,
    /// The batches of all ranks, in the order of their steps.
    pub batches: Vec<(u32, &'a [u32])>,
    /// A batch of this length fails whatever it holds.
    pub failing_length: Option<usize>,
    /// Whether a batch that starts with the first class can hold the second.
    pub accepts: &'a dyn Fn(u32, u32) -> bool,
}

impl Epoch<'_> {
    /// Exact for the given batches; with `shuffled`, a mean over seeded shuffles, each exact in its draws.
    pub fn odds(&self, shuffled: bool) -> Odds {
        let mut first_failure = vec![0.0; self.batches.len()];
        let (mut generator, mut pool) = (Mt19937::new(0), self.samples.clone());
        let (mut epochs, mut work, mut members) = (0, 0, Vec::new());
        let mut uniform = FxHashMap::default();
        while epochs == 0
            || shuffled && (epochs < *SHUFFLES.start() || epochs < *SHUFFLES.end() && work < WORK)
        {
            let (mut alive, mut placed) = (1.0, 0);
            for (index, (_, batch)) in self.batches.iter().enumerate() {
                members.clear();
                for sample in *batch {
                    // Past the pool's end come the repeats that pad a DistributedSampler.
                    if shuffled && placed < pool.len() {
                        generator.settle(&mut pool, placed);
                    }
                    members.push(if shuffled {
                        pool[placed % pool.len()]
                    } else {
                        self.samples[*sample as usize]
                    });
                    placed += 1;
                }
                let passes = if members.iter().all(|member| *member == members[0]) {
                    *uniform
                        .entry((members[0], members.len()))
                        .or_insert_with(|| self.chance_to_pass(&members))
                } else {
                    self.chance_to_pass(&members)
                };
                first_failure[index] += alive * (1.0 - passes).max(0.0);
                alive *= passes;
                if alive < NEGLIGIBLE {
                    break;
                }
            }
            epochs += 1;
            work += placed;
        }
        let total: f64 = first_failure.iter().sum();
        let mut so_far = 0.0;
        let median = first_failure.iter().position(|chance| {
            so_far += chance;
            total > 0.0 && so_far >= total / 2.0
        });
        Odds {
            epoch: (total / epochs as f64).min(1.0),
            typical_step: median.map(|index| self.batches[index].0),
        }
    }

    fn chance_to_pass(&self, members: &[u32]) -> f64 {
        if self.failing_length == Some(members.len()) {
            return 0.0;
        }
        let joins = |first: u32, member: u32| -> f64 {
            let fitting =
                self.profiles[member as usize].iter().filter(|(class, _)| (self.accepts)(first, *class));
            fitting.map(|(_, chance)| chance).sum()
        };
        let led_by = |&(first, chance): &(u32, f64)| {
            let alone = if (self.accepts)(first, first) { chance } else { 0.0 };
            members[1..].iter().try_fold(alone, |chance, member| {
                Some(chance * joins(first, *member)).filter(|left| *left > 0.0)
            })
        };
        self.profiles[members[0] as usize].iter().filter_map(led_by).sum()
    }

    /// Whether it is proved that no order and no draws get through. `family` gives classes that can
    /// ever share a batch the same number.
    pub fn always_fails(&self, family: &dyn Fn(u32) -> u32) -> bool {
        let lengths = || self.batches.iter().map(|(_, batch)| batch.len());
        let Some(full) = lengths().max() else { return false };
        if lengths().any(|length| Some(length) == self.failing_length) {
            return true;
        }
        let sizes = self.family_sizes(family);
        let (places, usable) = (lengths().sum::<usize>(), sizes.iter().sum::<usize>());
        let repeats = places.saturating_sub(self.samples.len());
        let short_batches = lengths().filter(|length| *length < full).count();
        let can_fill: usize = sizes.iter().map(|size| (size + repeats) / full).sum();
        let with_leftovers = sizes.iter().filter(|size| *size % full != 0).count();
        usable + repeats < places
            || can_fill < self.batches.len() - short_batches
            || places == usable && repeats == 0 && with_leftovers > short_batches
    }

    /// How many samples each family has, once the families that one sample can choose between are merged.
    fn family_sizes(&self, family: &dyn Fn(u32) -> u32) -> Vec<usize> {
        let mut merged: FxHashMap<u32, u32> = FxHashMap::default();
        let root = |merged: &FxHashMap<u32, u32>, class: u32| {
            std::iter::successors(Some(family(class)), |id| merged.get(id).copied()).last().unwrap_or(class)
        };
        for pair in self.profiles.iter().flat_map(|profile| profile.windows(2)) {
            let (one, other) = (root(&merged, pair[0].0), root(&merged, pair[1].0));
            if one != other {
                merged.insert(one.max(other), one.min(other));
            }
        }
        let roots: Vec<Option<u32>> = self
            .profiles
            .iter()
            .map(|profile| profile.first().map(|(class, _)| root(&merged, *class)))
            .collect();
        let mut sizes: FxHashMap<u32, usize> = FxHashMap::default();
        for root in self.samples.iter().filter_map(|profile| roots[*profile as usize]) {
            *sizes.entry(root).or_default() += 1;
        }
        sizes.into_values().collect()
    }
}
