//! The batches that were really made, and how each ended.

use super::SampleId;
use super::contrast::Difference;
use super::evidence::{Contrasts, ErrorId, Evidence, FormId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Attempts {
    /// By their samples. A batch may be made more than once.
    pub batches: IndexMap<Vec<SampleId>, Vec<Attempt>, FxBuildHasher>,
    /// How the step took a batch of nothing but this sample.
    pub trials: IndexMap<SampleId, End, FxBuildHasher>,
    /// The same for batches of a few samples, each of which is listed once.
    packs: Vec<(Vec<SampleId>, End)>,
}

pub struct Attempt {
    /// What each sample came out as this time. Empty if one of them raised.
    pub forms: Vec<FormId>,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    SampleRaised,
    CollateRaised(ErrorId),
    Collated,
    StepRaised(ErrorId),
    Stepped,
}

impl End {
    pub fn error(self) -> Option<ErrorId> {
        match self {
            End::CollateRaised(error) | End::StepRaised(error) => Some(error),
            _ => None,
        }
    }

    pub fn is_collated(self) -> bool {
        matches!(self, End::Collated | End::StepRaised(_) | End::Stepped)
    }
}

impl Attempts {
    pub fn all(&self) -> impl Iterator<Item = (&[SampleId], &Attempt)> {
        self.batches
            .iter()
            .flat_map(|(samples, attempts)| attempts.iter().map(move |one| (&samples[..], one)))
    }

    pub fn of(&self, samples: &[SampleId]) -> &[Attempt] {
        self.batches.get(samples).map_or(&[], Vec::as_slice)
    }

    pub fn add_pack(&mut self, samples: &[SampleId], end: End) {
        let members = Vec::from_iter(samples.iter().copied().collect::<IndexSet<_>>());
        if let [sample] = members[..] {
            self.trials.insert(sample, end);
        }
        self.packs.push((members, end));
    }

    /// Until a sample has passed by itself, it may be the packs that the step rejects.
    pub fn is_controlled(&self) -> bool {
        self.trials.values().any(|end| *end == End::Stepped)
    }

    pub fn has_packed(&self, members: &[SampleId]) -> bool {
        self.packs.iter().any(|(earlier, _)| earlier == members)
    }

    pub fn packs_with(&self, sample: SampleId) -> usize {
        self.packs.iter().filter(|(members, _)| members.contains(&sample)).count()
    }

    /// Those batches then count as only collated.
    pub fn forget_step_failures(&mut self, but_for: Option<ErrorId>) {
        for attempt in self.batches.values_mut().flatten() {
            if matches!(attempt.end, End::StepRaised(error) if Some(error) != but_for) {
                attempt.end = End::Collated;
            }
        }
        self.packs.retain(|(_, end)| *end == End::Stepped);
        self.trials.retain(|_, end| *end == End::Stepped);
    }

    /// The samples that the step has taken.
    pub fn stepped(&self) -> FxHashSet<SampleId> {
        let real = self.all().map(|(samples, attempt)| (samples, attempt.end));
        let all = real.chain(self.packs.iter().map(|(members, end)| (&members[..], *end)));
        all.filter(|(_, end)| *end == End::Stepped).flat_map(|(samples, _)| samples).copied().collect()
    }

    /// The real batches that the step raised on, and the packs that did not get through it.
    pub fn rejected_by_step(&self) -> impl Iterator<Item = &[SampleId]> {
        let real = self.all().filter(|(_, attempt)| matches!(attempt.end, End::StepRaised(_)));
        let packs = self.packs.iter().filter(|(_, end)| *end != End::Stepped);
        real.map(|(samples, _)| samples).chain(packs.map(|(members, _)| &members[..]))
    }

    /// The differences that have shared a batch with a sample that lacks them, and never been in one that
    /// failed to collate without some other cause.
    pub fn tolerated(&self, evidence: &Evidence, contrasts: &Contrasts) -> FxHashSet<Difference> {
        let mut tolerated = FxHashSet::default();
        let mut refused = Vec::new();
        for (samples, attempt) in self.all() {
            let mut counts = FxHashMap::<Difference, usize>::default();
            for (seen, form) in samples.iter().filter_map(|sample| evidence.of(*sample)).zip(&attempt.forms) {
                contrasts
                    .of_draw(seen, *form)
                    .for_each(|difference| *counts.entry(difference).or_default() += 1);
            }
            if attempt.end.is_collated() {
                tolerated.extend(
                    counts.into_iter().filter(|(_, count)| *count < samples.len()).map(|entry| entry.0),
                );
            } else {
                refused.push(counts.into_keys().collect::<Vec<_>>());
            }
        }
        // default_collate takes a NaN among strings, but not in front of them.
        for differences in refused.iter().filter(|differences| differences.len() == 1) {
            tolerated.remove(&differences[0]);
        }
        tolerated
    }
}
