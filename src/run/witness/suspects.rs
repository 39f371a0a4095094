//! Which samples the step rejects. A suspect has a shape or a number that no batch which passed had, and
//! is tried in a batch of nothing but itself.

use super::attempts::{Attempts, End};
use super::blame::step_cause;
use super::contrast::Difference;
use super::evidence::{Contrasts, ErrorId, Evidence, Seen};
use super::forms::{Figure, Quantity};
use super::wire::Raised;
use super::{SampleId, hash, spread};
use crate::value::Cause;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// If the step rejects so many unlike samples and takes none, the code is at fault.
const MOST_FRUITLESS_TRIALS: usize = 12;
const TRIALS_A_ROUND: usize = 4;

#[derive(Default)]
pub struct Suspects {
    pub guilty: FxHashMap<SampleId, Guilt>,
    pub to_try: Vec<SampleId>,
    /// For each end of each figure that the step has yet to take, the sample that holds it.
    pub extremes: FxHashSet<SampleId>,
}

pub struct Guilt {
    pub error: ErrorId,
    /// Those that lie outside what the step took.
    pub figures: Vec<Figure>,
}

/// What the samples that the step took have between them.
#[derive(Default)]
struct Accepted {
    samples: FxHashSet<SampleId>,
    differences: FxHashSet<Difference>,
    spans: FxHashMap<u64, (f64, f64)>,
}

impl Accepted {
    fn of(evidence: &Evidence, attempts: &Attempts, contrasts: &Contrasts) -> Self {
        let mut accepted = Accepted::default();
        for (sample, seen) in
            attempts.stepped().into_iter().filter_map(|sample| Some((sample, evidence.of(sample)?)))
        {
            accepted.add(sample, seen, contrasts);
        }
        accepted
    }

    fn add(&mut self, sample: SampleId, seen: &Seen, contrasts: &Contrasts) {
        if !self.samples.insert(sample) {
            return;
        }
        self.differences.extend(seen.form().into_iter().flat_map(|form| contrasts.of_draw(seen, form)));
        for Figure { key, value, .. } in seen.step_figures() {
            let (low, high) = self.spans.entry(*key).or_insert((*value, *value));
            (*low, *high) = (low.min(*value), high.max(*value));
        }
    }

    fn outside(&self, seen: &Seen) -> Vec<Figure> {
        let is_within = |figure: &Figure| {
            self.spans.get(&figure.key).is_some_and(|(low, high)| (*low..=*high).contains(&figure.value))
        };
        seen.step_figures().copied().filter(|figure| !is_within(figure)).collect()
    }
}

impl Suspects {
    /// For a step that is of no use after its first exception.
    pub fn without_trials(evidence: &Evidence, attempts: &Attempts, contrasts: &Contrasts) -> Self {
        let accepted = Accepted::of(evidence, attempts, contrasts);
        let is_of_target = |error: &Raised| error.is_of_device || is_of_target(error);
        let guilty = out_of_range(evidence, attempts, &accepted, is_of_target).into_iter().collect();
        Suspects { guilty, ..Suspects::default() }
    }

    pub fn of(evidence: &Evidence, attempts: &Attempts, contrasts: &Contrasts) -> Self {
        let accepted = Accepted::of(evidence, attempts, contrasts);
        let mut groups = IndexMap::<u64, Vec<(SampleId, Vec<Figure>)>>::new();
        for (sample, seen) in evidence.all().filter(|(sample, _)| !accepted.samples.contains(sample)) {
            let Some(form) = seen.form() else { continue };
            let is_new = |difference: &Difference| !accepted.differences.contains(difference);
            let differences: Vec<Difference> = contrasts.of_draw(seen, form).filter(is_new).collect();
            let figures = accepted.outside(seen);
            if !differences.is_empty() || !figures.is_empty() {
                let values: Vec<(u64, u64)> =
                    figures.iter().map(|one| (one.key, one.value.to_bits())).collect();
                groups.entry(hash((differences, values))).or_default().push((sample, figures));
            }
        }
        let mut suspects = Suspects { extremes: extremes(groups.values().flatten()), ..Suspects::default() };
        let site = |end: End| {
            if let End::StepRaised(error) = end { Some(evidence.error(error).site()) } else { None }
        };
        let sites: FxHashSet<u64> = attempts.all().filter_map(|(_, attempt)| site(attempt.end)).collect();
        if sites.is_empty() {
            return suspects;
        }
        let is_controlled = attempts.is_controlled();
        for members in groups.into_values() {
            match members.iter().find_map(|(sample, _)| attempts.trials.get(sample)) {
                None => suspects.to_try.push(members[0].0),
                Some(&End::StepRaised(error))
                    if is_controlled && sites.contains(&evidence.error(error).site()) =>
                {
                    suspects.guilty.extend(
                        members.into_iter().map(|(sample, figures)| (sample, Guilt { error, figures })),
                    );
                }
                Some(_) => {}
            }
        }
        // The step may reject a sample for what no figure shows, such as a letter in its text.
        for (sample, end) in attempts.trials.iter().filter(|_| is_controlled) {
            let (End::StepRaised(error), Some(seen)) = (*end, evidence.of(*sample)) else { continue };
            let classes: Vec<Figure> = evidence.unstepped_classes(seen).copied().collect();
            if sites.contains(&evidence.error(error).site())
                && (!accepted.samples.contains(sample) || !classes.is_empty())
            {
                suspects.guilty.entry(*sample).or_insert(Guilt { error, figures: classes });
            }
        }
        suspects.to_try = spread(&suspects.to_try, TRIALS_A_ROUND.max(attempts.trials.len()));
        if !is_controlled {
            suspects.guilty.extend(out_of_range(evidence, attempts, &accepted, is_of_target));
            let is_tried = attempts.trials.keys().any(|sample| accepted.samples.contains(sample));
            suspects.to_try.splice(..0, accepted.samples.iter().copied().min().filter(|_| !is_tried));
            suspects.to_try.truncate(if is_tried {
                0
            } else {
                MOST_FRUITLESS_TRIALS.saturating_sub(attempts.trials.len())
            });
        }
        suspects
    }
}

fn is_of_target(error: &Raised) -> bool {
    step_cause(error, None) == Cause::TargetOutOfRange
}

/// The samples of a batch that the loss rejects for a target, whose integers lie beyond any that it took.
fn out_of_range(
    evidence: &Evidence,
    attempts: &Attempts,
    accepted: &Accepted,
    is_of_target: fn(&Raised) -> bool,
) -> Vec<(SampleId, Guilt)> {
    let mut guilty = Vec::new();
    for (samples, attempt) in attempts.all() {
        let End::StepRaised(error) = attempt.end else { continue };
        let mut beyond = samples.iter().filter_map(|sample| {
            let mut figures = accepted.outside(evidence.of(*sample)?);
            figures.retain(|figure| figure.of == Quantity::Integer);
            (!figures.is_empty()).then_some((*sample, Guilt { error, figures }))
        });
        let is_of_target = is_of_target(evidence.error(error));
        guilty.extend(
            beyond.next().filter(|(first, _)| is_of_target && beyond.all(|(other, _)| other == *first)),
        );
    }
    guilty
}

fn extremes<'a>(samples: impl Iterator<Item = &'a (SampleId, Vec<Figure>)>) -> FxHashSet<SampleId> {
    let mut holders = FxHashMap::<(u64, bool), (f64, SampleId)>::default();
    for (sample, figures) in samples {
        for (figure, is_high) in figures.iter().flat_map(|figure| [(figure, false), (figure, true)]) {
            let reach = if is_high { figure.value } else { -figure.value };
            let holder = holders.entry((figure.key, is_high)).or_insert((reach, *sample));
            *holder = if reach > holder.0 { (reach, *sample) } else { *holder };
        }
    }
    holders.into_values().map(|(_, sample)| sample).collect()
}
