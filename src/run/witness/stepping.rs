//! Which witnesses have yet to reach the step. One that only loaded says nothing of what the step makes of it.
//!
//! They are stepped in packs, which are batches that no epoch need hold. So a pack that fails proves nothing: it is
//! halved down to one sample, and then a real batch with that sample is made.

use super::SampleId;
use super::assessment::Assessment;
use super::attempts::End;
use super::evidence::{DRAWS, FormId, MOST_DRAWS, Seen};
use super::survey::Survey;
use super::vouching::{Conduct, Cover};
use super::wire::{Purpose, Request};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Stepping {
    pub requests: Vec<Request>,
    /// The samples that only a real batch can settle.
    pub accused: Vec<SampleId>,
}

impl Survey {
    pub fn stepping(&self, assessment: &Assessment) -> Stepping {
        let (attempts, guilty) = (&self.attempts, &assessment.suspects.guilty);
        let stepped = attempts.stepped();
        let Some(control) = stepped.iter().copied().min().filter(|_| self.facts.has_step) else {
            return Stepping::default();
        };
        let is_open = |sample: &SampleId| !stepped.contains(sample) || self.has_unstepped_class(*sample);
        let is_rejected =
            |sample: &SampleId| attempts.trials.get(sample).is_some_and(|end| *end != End::Stepped);
        let is_settled = |sample: &SampleId| is_rejected(sample) || guilty.contains_key(sample);
        let mut unstepped = self.unstepped(assessment, &stepped);
        unstepped.retain(|sample| !is_settled(sample));
        let failed: Vec<&[SampleId]> = attempts.rejected_by_step().collect();
        let rejected =
            attempts.trials.keys().copied().filter(|sample| is_rejected(sample) && is_open(sample));
        let mut accused: Vec<SampleId> = rejected.filter(|sample| !guilty.contains_key(sample)).collect();

        let has_failure = !failed.is_empty() || !accused.is_empty();
        if has_failure && !attempts.is_controlled() {
            return match attempts.trials.contains_key(&control) {
                true => Stepping { requests: Vec::new(), accused: [accused, unstepped].concat() },
                false => Stepping { requests: vec![self.trial(control)], accused: Vec::new() },
            };
        }
        let mut packs = IndexSet::<Vec<SampleId>>::new();
        let mut in_doubt = FxHashSet::default();
        for members in failed.iter().filter(|members| !members.iter().any(is_settled)) {
            let open = Vec::from_iter(members.iter().copied().filter(is_open).collect::<IndexSet<_>>());
            let holds =
                |other: &&[SampleId]| other.len() < open.len() && other.iter().all(|one| open.contains(one));
            in_doubt.extend(open.iter().copied());
            if !failed.iter().any(holds) {
                packs.extend(open.chunks(open.len().div_ceil(2).max(1)).map(<[_]>::to_vec));
            }
        }
        packs.retain(|pack| !attempts.has_packed(pack));
        if packs.is_empty() {
            // Where halving led nowhere, a sample's company may matter.
            accused.extend(unstepped.iter().filter(|sample| in_doubt.contains(sample)));
            unstepped.retain(|sample| !in_doubt.contains(sample));
            let draws = |sample: &SampleId| {
                if self.has_unstepped_class(*sample) && self.varies(*sample) { DRAWS } else { 1 }
            };
            let mut slots = IndexMap::<Option<FormId>, Vec<SampleId>>::new();
            for sample in &unstepped {
                let form = self
                    .evidence
                    .of(*sample)
                    .and_then(Seen::form)
                    .filter(|_| !self.mixes(assessment, *sample));
                slots.entry(form).or_default().extend(std::iter::repeat_n(*sample, draws(sample)));
            }
            let length = self.facts.longest_batch().max(1);
            packs.extend(slots.values().flat_map(|alike| alike.chunks(length)).map(<[_]>::to_vec));
        }
        Stepping { requests: packs.iter().map(|pack| self.pack(pack)).collect(), accused }
    }

    /// Few samples that load and have, between them, every trait and class which the stepped ones lack.
    fn unstepped(&self, assessment: &Assessment, stepped: &FxHashSet<SampleId>) -> Vec<SampleId> {
        let mut cover = Cover::new(&self.traits, stepped.iter().copied());
        let has_clash = self.attempts.all().any(|(_, attempt)| matches!(attempt.end, End::CollateRaised(_)));
        let mut classes = FxHashSet::default();
        let mut unstepped = Vec::new();
        for (sample, seen) in self.evidence.all() {
            let can_step = self.mixes(assessment, sample) || !has_clash;
            if seen.errors().next().is_some() || !can_step || assessment.suspects.guilty.contains_key(&sample)
            {
                continue;
            }
            let known = classes.len();
            if self.attempts.packs_with(sample) < MOST_DRAWS / DRAWS {
                classes.extend(self.evidence.unstepped_classes(seen).map(|figure| figure.key));
            }
            if classes.len() > known || !cover.covers(sample) {
                cover.add(sample);
                unstepped.push(sample);
            }
        }
        unstepped
    }

    /// Whether it may share a batch with any other. A sampler may keep the rest apart by their shapes.
    fn mixes(&self, assessment: &Assessment, sample: SampleId) -> bool {
        matches!(assessment.conducts[sample as usize], Conduct::Sound | Conduct::Silent)
    }

    fn has_unstepped_class(&self, sample: SampleId) -> bool {
        self.evidence.of(sample).is_some_and(|seen| self.evidence.unstepped_classes(seen).next().is_some())
    }

    /// Whether it has other classes from draw to draw, as after a random crop.
    pub fn varies(&self, sample: SampleId) -> bool {
        self.evidence.of(sample).is_some_and(|seen| seen.has_varying_classes)
    }

    /// A batch of nothing but this sample.
    pub fn trial(&self, sample: SampleId) -> Request {
        self.pack(&[sample])
    }

    fn pack(&self, members: &[SampleId]) -> Request {
        let samples = members.iter().copied().cycle().take(self.facts.longest_batch().max(1)).collect();
        let redraws = members.iter().any(|sample| self.varies(*sample));
        Request { purpose: Purpose::Pack, redraws, ..Request::batch(samples, true) }
    }
}
