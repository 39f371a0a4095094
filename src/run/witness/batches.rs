//! Which batches to make: the first and the last, and the first in which each thing that could go wrong occurs.

use super::SampleId;
use super::attempts::{Attempt, Attempts, End};
use super::contrast::Difference;
use super::evidence::{Contrasts, Evidence, FormId, Seen};
use super::forms::Quantity;
use super::suspects::Suspects;
use super::vouching::Standing;
use super::wire::{LoaderFacts, Request};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

/// A batch that fails for no cause that we can see is made so often, to learn whether chance decides.
const TRIES: usize = 3;
/// A batch of nothing but odd samples is tried if an epoch has one with this chance.
const LEAST_CHANCE: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    Length(usize),
    Odd(Difference, Company),
    /// A sample raises, at this site.
    Raises(u64),
    /// The step rejects a sample, at this site.
    Guilty(u64),
    /// The step has yet to take a number as high, or as low, as this sample's.
    Extreme(SampleId),
}

/// The first sample of a batch decides how it is collated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Company {
    Leads,
    Follows,
    Fills,
}

pub struct Batches<'a> {
    pub facts: &'a LoaderFacts,
    pub evidence: &'a Evidence,
    pub attempts: &'a Attempts,
    pub contrasts: &'a Contrasts,
    pub suspects: &'a Suspects,
    /// Without the witnesses whose form is no guide to that of the samples they vouch for.
    pub standings: &'a [Standing],
}

impl Batches<'_> {
    pub fn wanted(&self) -> Vec<Request> {
        let (mut passed, mut failed) = (FxHashSet::default(), FxHashSet::default());
        for (samples, attempt) in self.attempts.all().filter(|(_, attempt)| !attempt.forms.is_empty()) {
            let features = self.features(samples, |position, _| attempt.forms.get(position).copied());
            match attempt.end {
                End::Collated if self.facts.has_step => {}
                End::Collated | End::Stepped => passed.extend(features),
                _ => failed.extend(features),
            }
        }
        let mut wanted = self.of_epochs(&passed, &failed);
        if wanted.is_empty() {
            wanted =
                self.made_up(&|feature| !passed.contains(&feature) && !failed.contains(&feature), &failed);
            // Trials are cheaper, and may explain the failure.
            if self.suspects.to_try.is_empty() {
                wanted.extend(self.repeated());
            }
        }
        // What the user's collate function makes of each member alone is part of what a batch has shown.
        let has_failed = |(_, attempt): &(_, &Attempt)| matches!(attempt.end, End::CollateRaised(_));
        let failures = self.attempts.all().filter(has_failed).map(|(samples, _)| samples);
        let members = wanted.iter().map(|request| &request.samples[..]).chain(failures).flatten().copied();
        let lacks_alone = |sample: &SampleId| {
            self.evidence
                .of(*sample)
                .is_none_or(|seen| seen.alone.is_none() && seen.errors().next().is_none())
        };
        let alone: IndexSet<SampleId> =
            members.filter(|_| self.facts.has_own_collate).filter(lacks_alone).collect();
        wanted.extend(alone.into_iter().map(Request::sample));
        wanted
    }

    /// The first real batch with each of these samples, until it fails or has been stepped so many `times`.
    pub fn holding(&self, samples: &[SampleId], times: &dyn Fn(SampleId) -> usize) -> Vec<Request> {
        let mut wanted = IndexSet::new();
        for &sample in samples {
            let listed = self.facts.epochs.iter().flatten().find(|batch| batch.contains(&sample));
            let Some(batch) = listed.cloned().or_else(|| Some(exchanged(&self.base()?, sample, 0))) else {
                continue;
            };
            let ends =
                || self.attempts.of(&batch).iter().map(|one| one.end).filter(|end| *end != End::Collated);
            let is_fatal = batch.iter().any(|member| self.evidence.is_fatal(*member));
            if ends().all(|end| end == End::Stepped) && ends().count() < times(sample) && !is_fatal {
                wanted.insert(batch);
            }
        }
        wanted.into_iter().map(|batch| Request::batch(batch, true)).collect()
    }

    /// The sample itself if it was run, else its witness.
    fn witness(&self, sample: SampleId) -> Option<(SampleId, &Seen)> {
        let witness =
            if let Standing::Like(witness) = self.standings[sample as usize] { witness } else { sample };
        Some((witness, self.evidence.of(witness)?))
    }

    fn features(
        &self,
        samples: &[SampleId],
        form_of: impl Fn(usize, &Seen) -> Option<FormId>,
    ) -> Vec<Feature> {
        // A bucketing sampler has batches of every length.
        let length = samples.len();
        let is_exact = length <= 4 || length == self.facts.batch_size as usize;
        let mut features = vec![Feature::Length(if is_exact {
            length
        } else {
            length.next_power_of_two() * 2 + length % 2
        })];
        let mut odd = IndexMap::<Difference, (usize, bool)>::new();
        for (position, sample) in samples.iter().enumerate() {
            let Some((witness, seen)) = self.witness(*sample) else { continue };
            let Some(form) = form_of(position, seen) else {
                return Vec::from_iter(
                    seen.errors().next().map(|error| Feature::Raises(self.evidence.error(error).site())),
                );
            };
            for difference in self.contrasts.of_draw(seen, form) {
                odd.entry(difference).or_insert((0, position == 0)).0 += 1;
            }
            let guilt = self.suspects.guilty.get(&witness);
            features.extend(guilt.map(|guilt| Feature::Guilty(self.evidence.error(guilt.error).site())));
            features.extend(self.suspects.extremes.contains(sample).then_some(Feature::Extreme(*sample)));
        }
        let company = |count, leads| match (count == length, leads) {
            (true, _) => Company::Fills,
            (_, true) => Company::Leads,
            _ => Company::Follows,
        };
        features.extend(
            odd.into_iter()
                .map(|(difference, (count, leads))| Feature::Odd(difference, company(count, leads))),
        );
        features
    }

    fn is_made(&self, samples: &[SampleId]) -> bool {
        self.attempts.of(samples).iter().any(|attempt| attempt.end != End::Collated || !self.facts.has_step)
    }

    fn of_epochs(&self, passed: &FxHashSet<Feature>, failed: &FxHashSet<Feature>) -> Vec<Request> {
        let mut met = FxHashMap::<Feature, usize>::default();
        let mut wanted = Vec::new();
        let first_epoch = self.facts.first_epoch().len();
        for (place, batch) in self.facts.epochs.iter().flatten().enumerate() {
            // A step may fail only when it is called again.
            let mut is_due = place == 0 || place + 1 == first_epoch || place == 1 && self.facts.has_step;
            for feature in self.features(batch, |_, seen| seen.form()) {
                let earlier = met.entry(feature).or_default();
                // A feature that was in a failing batch may have been a bystander there.
                let most = 1 + usize::from(failed.contains(&feature));
                is_due |=
                    *earlier < most && (!passed.contains(&feature) || matches!(feature, Feature::Guilty(_)));
                *earlier += 1;
            }
            if is_due && !self.is_made(batch) && !batch.iter().any(|sample| self.evidence.is_fatal(*sample)) {
                wanted.push(Request::batch(batch.clone(), self.facts.has_step));
            }
        }
        wanted
    }

    /// Batches that another order or another rank could make: a sound one, with one sample exchanged.
    fn made_up(&self, is_untried: &dyn Fn(Feature) -> bool, failed: &FxHashSet<Feature>) -> Vec<Request> {
        let Some(base) = self.base() else { return Vec::new() };
        let mut is_listed = vec![false; self.standings.len()];
        self.facts.epochs.iter().flatten().flatten().for_each(|sample| is_listed[*sample as usize] = true);
        let mut claimed = FxHashSet::default();
        let mut wanted = Vec::new();
        let mut want = |feature: Feature, request: Request| {
            if is_untried(feature)
                && self.attempts.of(&request.samples).len() < TRIES
                && claimed.insert(feature)
            {
                wanted.push(request);
            }
        };
        let with = |sample, position| Request::batch(exchanged(&base, sample, position), self.facts.has_step);
        let counts = self.counts();
        for (sample, seen) in self.evidence.all().filter(|(sample, _)| !self.evidence.is_fatal(*sample)) {
            let can_move = self.facts.mixes_freely || !is_listed[sample as usize];
            if can_move && self.suspects.extremes.contains(&sample) {
                want(Feature::Extreme(sample), with(sample, 0));
            }
            for (draw, form) in seen.draws.iter().filter_map(|draw| Some((draw, draw.result.ok()?))) {
                let is_drawn = Some(form) != seen.form();
                for difference in self.contrasts.of_draw(seen, form).filter(|_| can_move || is_drawn) {
                    let odd = |company| Feature::Odd(difference, company);
                    if [Company::Leads, Company::Follows]
                        .iter()
                        .any(|company| failed.contains(&odd(*company)))
                    {
                        continue;
                    }
                    let leads = if base.len() > 1 { Company::Leads } else { Company::Fills };
                    want(odd(leads), Request { draws: draw.edge, ..with(sample, 0) });
                    if base.len() > 1 && !is_drawn {
                        want(odd(Company::Follows), with(sample, base.len() - 1));
                    }
                    let count = counts.get(&difference).copied().unwrap_or(0);
                    if let Some(length) = self.length_filled_by(count).filter(|_| self.facts.mixes_freely) {
                        want(odd(Company::Fills), Request::batch(vec![sample; length], self.facts.has_step));
                    }
                }
            }
        }
        wanted
    }

    /// A full batch that passed, if possible with nothing odd in it. Without one, another failure would show nothing.
    fn base(&self) -> Option<Vec<SampleId>> {
        let length = self.facts.longest_batch().max(1);
        let passed = || {
            let is_sound = |end| matches!(end, End::Collated | End::Stepped);
            self.attempts
                .all()
                .filter(move |(samples, attempt)| samples.len() == length && is_sound(attempt.end))
        };
        let is_plain = |forms: &[FormId]| forms.iter().all(|form| Some(*form) == self.contrasts.usual);
        let found = passed().find(|(_, attempt)| is_plain(&attempt.forms)).or(passed().next());
        found.map(|(samples, _)| samples.to_vec())
    }

    /// How many samples have each difference.
    fn counts(&self) -> FxHashMap<Difference, usize> {
        let mut counts = FxHashMap::default();
        for (_, seen) in (0..self.standings.len() as u32).filter_map(|sample| self.witness(sample)) {
            let differences = seen.form().into_iter().flat_map(|form| self.contrasts.of_draw(seen, form));
            differences.for_each(|difference| *counts.entry(difference).or_default() += 1);
        }
        counts
    }

    /// The length of a batch that so many samples could fill by themselves.
    fn length_filled_by(&self, count: usize) -> Option<usize> {
        let (batches, share) = (self.facts.first_epoch(), count as f64 / self.standings.len() as f64);
        let lengths = [(batches.first()?.len(), batches.len()), (batches.last()?.len(), 1)];
        let is_likely = |(length, times): &(usize, usize)| {
            count >= *length && share.powi(*length as i32) * *times as f64 >= LEAST_CHANCE
        };
        lengths.into_iter().find(is_likely).map(|(length, _)| length)
    }

    fn repeated(&self) -> Vec<Request> {
        let Some((samples, attempt)) = self.attempts.all().find(|(_, attempt)| attempt.end.error().is_some())
        else {
            return Vec::new();
        };
        let is_explained = attempt.forms.iter().any(|form| *form != attempt.forms[0])
            && matches!(attempt.end, End::CollateRaised(_))
            || samples.iter().any(|sample| self.has_guilty_label(*sample))
            || attempt.end.error().is_some_and(|error| self.evidence.error(error).ending.is_some());
        let more = if is_explained { 0 } else { TRIES.saturating_sub(self.attempts.of(samples).len()) };
        vec![Request::batch(samples.to_vec(), self.facts.has_step); more]
    }

    /// Whether the step rejects it for a single integer, which no crop takes away as it may a value in a mask.
    fn has_guilty_label(&self, sample: SampleId) -> bool {
        let Some((guilt, seen)) = self.suspects.guilty.get(&sample).zip(self.evidence.of(sample)) else {
            return false;
        };
        let is_single = |key| seen.figures.iter().filter(|figure| figure.key == key).count() == 1;
        guilt.figures.iter().any(|figure| figure.of == Quantity::Integer && is_single(figure.key))
    }
}

/// The batch with this sample in that position.
fn exchanged(batch: &[SampleId], sample: SampleId, position: usize) -> Vec<SampleId> {
    let mut samples = batch.to_vec();
    let own = samples.iter().position(|other| *other == sample).unwrap_or(position);
    samples.swap(own, position);
    samples[position] = sample;
    samples
}
