//! The exceptions of one loader, each at the step where training would meet it.

use super::account::Accountant;
use super::assessment::Assessment;
use super::attempts::End;
use super::blame::{guilty_files, step_cause};
use super::evidence::FormId;
use super::files::FileNumber;
use super::vouching::Conduct;
use super::wire::Raised;
use super::{SampleId, wording};
use crate::batch::collate_key;
use crate::run::script::SamplerKind;
use crate::run::{BatchAt, CodeLine, Order, Stage};
use crate::value::{Cause, PyError, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Fault {
    pub stage: Stage,
    pub error: PyError,
    pub line: Option<CodeLine>,
    pub at: Option<BatchAt>,
    pub samples: Vec<SampleId>,
    pub files: Vec<FileNumber>,
    pub by_chance: bool,
}

impl Fault {
    pub fn new(stage: Stage, raised: &Raised, cause: Cause, samples: &[SampleId]) -> Self {
        let (error, line) = (wording::exception(raised).because(cause), raised.line.clone());
        Fault { stage, error, line, at: None, samples: samples.to_vec(), files: Vec::new(), by_chance: false }
    }
}

impl<'a> Accountant<'a> {
    pub fn add_faults(&mut self) {
        self.add_sample_faults();
        self.add_batch_faults();
        self.add_drawn_shape();
    }

    /// The batches whose place in training is known, and then those that only could be made.
    fn listed_batches(&self) -> impl Iterator<Item = (Option<BatchAt>, &'a Vec<SampleId>)> + use<'a> {
        let facts = &self.survey.facts;
        // Training draws from the global generator too, and may or may not call `set_epoch`.
        let are_later_known =
            facts.order == Order::Seeded && !facts.draws_globally && facts.sampler == SamplerKind::Standard;
        (0..).zip(&facts.epochs).flat_map(move |(epoch, batches)| {
            let at = move |step| (epoch == 0 || are_later_known).then_some(BatchAt { epoch, step });
            (0..).zip(batches).map(move |(step, batch)| (at(step), batch))
        })
    }

    fn is_erratic(&self, sample: SampleId) -> bool {
        self.account.kinds[self.account.samples[sample as usize].kind as usize].len() > 1
    }

    fn add_sample_faults(&mut self) {
        let mut met = FxHashSet::default();
        let in_batches =
            self.listed_batches().flat_map(|(at, batch)| batch.iter().map(move |sample| (at, *sample)));
        let all = (0..self.survey.facts.samples).map(|sample| (None, sample));
        for (at, sample) in in_batches.chain(all).filter(|_| !self.raising.is_empty()) {
            let Some((error, cause)) = self.raising.get(&sample) else { continue };
            if met.insert(self.account.samples[sample as usize].kind) {
                let fault = Fault::new(Stage::Sample, self.survey.evidence.error(*error), *cause, &[sample]);
                self.account.faults.push(Fault { at, by_chance: self.is_erratic(sample), ..fault });
            }
        }
    }

    fn add_batch_faults(&mut self) {
        let (survey, guilty) = (self.survey, &self.assessment.suspects.guilty);
        let mut places = FxHashMap::default();
        for (at, batch) in self.listed_batches() {
            places.entry(batch).or_insert(at);
        }
        let guilt_of = |sample: SampleId| guilty.get(&self.witness(sample)?.0);
        let files_of = |sample: SampleId| {
            let guilt = guilt_of(sample)?;
            let mut sources = self.account.samples[sample as usize].sources.clone();
            // It is rejected whichever partners it draws, so their pictures are innocent.
            let is_own = |file| survey.roles[sample as usize].contains(&Some(file));
            if !self.is_erratic(sample) && sources.iter().any(|(_, file)| is_own(*file)) {
                sources.retain(|(_, file)| is_own(*file) || self.table == Some(*file));
            }
            Some(guilty_files(guilt, &sources))
        };
        let mut faults = Vec::new();
        for (samples, attempts) in &survey.attempts.batches {
            let Some((end, error)) = attempts.iter().find_map(|one| Some((one.end, one.end.error()?))) else {
                continue;
            };
            if samples.iter().any(|sample| self.refused.contains_key(sample)) {
                continue;
            }
            let raised = survey.evidence.error(error);
            let has_passed = attempts
                .iter()
                .any(|one| one.end == End::Stepped || one.end.is_collated() && !end.is_collated());
            let mut fault = if end.is_collated() {
                let cause = step_cause(raised, samples.iter().find_map(|sample| guilt_of(*sample)));
                let files = samples.iter().filter_map(|sample| files_of(*sample)).flatten().collect();
                Fault { files, ..Fault::new(Stage::Step, raised, cause, samples) }
            } else {
                let files = samples.iter().flat_map(|sample| self.odd_when_alone(*sample)).collect();
                let is_drawn = |sample: &SampleId| {
                    matches!(self.assessment.conducts[*sample as usize], Conduct::Erratic(_))
                };
                Fault {
                    files,
                    by_chance: samples.iter().any(is_drawn),
                    ..Fault::new(Stage::Collate, raised, Cause::Other, samples)
                }
            };
            fault.at = places.get(samples).copied().flatten();
            fault.by_chance |= has_passed;
            faults.push(fault);
        }
        // The other samples of the kinds at fault.
        let named: FxHashSet<SampleId> = faults.iter().flat_map(|fault| &fault.samples).copied().collect();
        let others = || (0..survey.facts.samples).filter(|sample| !named.contains(sample));
        if let Some(fault) =
            faults.iter_mut().find(|fault| fault.stage == Stage::Collate && !fault.files.is_empty())
        {
            fault.files.extend(others().flat_map(|sample| self.odd_when_alone(sample)));
        }
        for (sample, guilt) in others().filter_map(|sample| Some((sample, guilt_of(sample)?))) {
            let raised = survey.evidence.error(guilt.error);
            let fault = Fault::new(Stage::Step, raised, step_cause(raised, Some(guilt)), &[sample]);
            faults.push(Fault { files: files_of(sample).unwrap_or_default(), ..fault });
        }
        self.account.faults.extend(faults);
    }

    /// The files of a sample that looks like the rest, and that the user's collate function takes otherwise.
    fn odd_when_alone(&self, sample: SampleId) -> Option<FileNumber> {
        let Assessment { contrasts, tolerated, .. } = self.assessment;
        let is_odd = contrasts.of_alone(self.witness(sample)?.1).iter().any(|one| !tolerated.contains(one));
        self.account.samples[sample as usize].sources.first().filter(|_| is_odd).map(|source| source.1)
    }

    /// A shape that a rare draw gave, and that no batch which was made happened to hold.
    fn add_drawn_shape(&mut self) {
        let (facts, evidence) = (&self.survey.facts, &self.survey.evidence);
        let Some((collate, usual)) = facts.collate.zip(self.assessment.contrasts.usual) else { return };
        if facts.longest_batch() < 2 || self.account.faults.iter().any(|fault| fault.stage == Stage::Collate)
        {
            return;
        }
        let erratic = evidence
            .all()
            .filter(|(sample, _)| matches!(self.assessment.conducts[*sample as usize], Conduct::Erratic(_)));
        let clash = |(sample, form): (SampleId, FormId)| {
            let pair = [usual, form].map(|form| collate_key(&evidence.forms[form as usize]));
            let Err(Stop::Raises(error)) = collate.apply(&pair, facts.num_workers > 0) else { return None };
            Some(Fault {
                error,
                by_chance: true,
                ..Fault::new(Stage::Collate, &Raised::default(), Cause::Other, &[sample])
            })
        };
        let fault =
            erratic.flat_map(|(sample, seen)| seen.forms().map(move |form| (sample, form))).find_map(clash);
        self.account.faults.extend(fault);
    }
}
