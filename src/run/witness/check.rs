//! One call of `check`: its loaders, the files that they read, and the record that they add up to.

use super::account::Accountant;
use super::assessment::Assessment;
use super::events::Events;
use super::files::{FileNumber, Files, Scan};
use super::rounds::Clock;
use super::survey::Survey;
use super::vouching::Standing;
use super::wire::Round;
use super::{SampleId, table, wording};
use crate::dataset::Inventory;
use crate::run::SampleCounts;
use crate::run::script::events::Event;
use crate::run::script::{ScriptRecord, Witnessed};
use crate::scan::{Colour, Pass};
use serde::de::DeserializeOwned;
use std::time::Instant;

/// So many pictures with alpha, a palette or wide samples are decoded for their silent faults.
const MOST_DECODED: usize = 256;

/// Its arguments are JSON. An error is a fault of ours, or else the scan's.
#[derive(Default)]
pub struct Check {
    budget: Option<f64>,
    files: Files,
    surveys: Vec<Survey>,
}

pub struct Conclusion {
    pub inventory: Inventory,
    pub record: ScriptRecord,
    /// By loader: each sample that raises or that the step rejects, whichever files it reads.
    pub at_fault: Vec<Vec<SampleId>>,
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| format!("a malformed message: {error}"))
}

impl Check {
    /// `budget` is in seconds, for each loader.
    pub fn new(budget: Option<f64>) -> Self {
        Check { budget, ..Check::default() }
    }

    /// Scans a file that a Dataset holds in memory, and gives the name that its cell must hold.
    pub fn embed(&mut self, bytes: &[u8], name: &str) -> String {
        self.files.embed(bytes, name)
    }

    /// Starts on a loader, whose budget has run since `started`.
    pub fn begin(&mut self, facts: &[u8], started: Instant) -> Result<(), String> {
        self.surveys.push(Survey::new(parse(facts)?, Clock::new(self.budget, started)));
        Ok(())
    }

    fn current(&mut self) -> Result<(&mut Survey, &mut Files), String> {
        Ok((self.surveys.last_mut().ok_or("no loader has been begun")?, &mut self.files))
    }

    /// The next `Round`, or null.
    pub fn next_round(&mut self, workers: usize, scan: Scan) -> Result<String, String> {
        let (survey, files) = self.current()?;
        let seconds = survey.next_round(workers, files, scan)?;
        let round =
            seconds.map(|seconds| Round { requests: &survey.pending, seconds: seconds.min(f64::MAX) });
        serde_json::to_string(&round).map_err(|error| error.to_string())
    }

    /// Takes the replies to the round's first requests.
    pub fn record(&mut self, replies: &[u8]) -> Result<(), String> {
        let (survey, files) = self.current()?;
        survey.record(parse(replies)?, files);
        Ok(())
    }

    pub fn stream_seconds(&mut self) -> Result<f64, String> {
        Ok(self.current()?.0.stream_seconds())
    }

    pub fn record_stream(&mut self, replies: &[u8], has_ended: bool) -> Result<(), String> {
        let (survey, files) = self.current()?;
        survey.record_stream(parse(replies)?, has_ended, files);
        Ok(())
    }

    /// The loader's workers would not start.
    pub fn fail(&mut self, raised: &[u8]) -> Result<(), String> {
        self.current()?.0.workers_failed = Some(parse(raised)?);
        Ok(())
    }

    pub fn note_in_process(&mut self) -> Result<(), String> {
        self.current()?.0.is_in_process = true;
        Ok(())
    }

    pub fn conclude(mut self, scan: Scan) -> Result<Conclusion, String> {
        for survey in &mut self.surveys {
            survey.learn(&mut self.files, scan)?;
        }
        let assessments: Vec<Assessment> =
            self.surveys.iter().map(|survey| survey.assess(&self.files)).collect();
        self.decode_for_silent_faults(scan)?;
        let tables =
            (0..self.surveys.len()).map(|loader| self.table(loader, scan)).collect::<Result<Vec<_>, _>>()?;
        let Check { files, surveys, .. } = self;

        let (mut counts, mut is_used) = (SampleCounts::default(), vec![false; files.len()]);
        let (mut results, mut culprits) = (Vec::new(), Vec::new());
        for ((survey, assessment), table) in surveys.iter().zip(&assessments).zip(tables) {
            for standing in &assessment.vouching.standings {
                counts.total += 1;
                *match standing {
                    Standing::Run => &mut counts.run,
                    Standing::Like(_) => &mut counts.vouched,
                    Standing::Unchecked => &mut counts.unchecked,
                } += 1;
            }
            let (account, gaps) = (
                Accountant::account(survey, assessment, &files, table),
                wording::gaps(survey, assessment, &files, surveys.len() > 1),
            );
            let sources = account.samples.iter().flat_map(|sample| &sample.sources).map(|source| source.1);
            let read = survey.evidence.all().flat_map(|(_, seen)| &seen.reads).map(|read| read.file);
            sources.chain(read).for_each(|file| is_used[file as usize] = true);
            culprits.extend(wording::culprit(survey, assessment, &account.at_fault));
            results.push((account, gaps));
        }
        let undecoded = undecoded(&surveys, &files, &is_used);
        let (inventory, names) = files.into_inventory(&is_used);

        let mut record = ScriptRecord::default();
        let lines = [wording::coverage(&surveys, counts, &inventory.location), culprits].concat();
        record.witnessed = Some(Witnessed { counts, lines });
        let mut at_fault = Vec::new();
        for (loader, (survey, (mut account, gaps))) in surveys.iter().zip(results).enumerate() {
            at_fault.push(std::mem::take(&mut account.at_fault));
            for event in (Events { loader, survey, names: &names }).all(account, gaps)? {
                record.add_event(event)?;
            }
        }
        for event in wording::assumptions(&surveys, counts, undecoded).into_iter().map(Event::Assumption) {
            record.add_event(event)?;
        }
        record.add_event(Event::Finished)?;
        Ok(Conclusion { inventory, record, at_fault })
    }

    /// All the files of a Dataset that was run whole. Of another, a few whose pixels may be harmed.
    fn decode_for_silent_faults(&mut self, scan: Scan) -> Result<(), String> {
        for survey in &self.surveys {
            let read = survey.evidence.all().flat_map(|(_, seen)| &seen.reads).map(|read| read.file);
            let may_be_harmed = |file: &FileNumber| {
                let picture = self.files.picture(*file);
                picture.is_some_and(|one| {
                    one.bits > 8 || one.colour.has_alpha() || one.colour == Colour::Palette
                })
            };
            let is_whole = survey.evidence.run.len() == survey.roles.len()
                && survey.stream.is_none_or(|(has_ended, _)| has_ended);
            let due: Vec<FileNumber> = match is_whole {
                true => read.collect(),
                false => survey
                    .roles
                    .iter()
                    .flatten()
                    .flatten()
                    .copied()
                    .filter(may_be_harmed)
                    .take(MOST_DECODED)
                    .collect(),
            };
            self.files.scan(due.into_iter(), Pass::Pixels, scan)?;
        }
        Ok(())
    }

    /// Looked for only when a batch has failed, and a cell may be to blame.
    fn table(&mut self, loader: usize, scan: Scan) -> Result<Option<FileNumber>, String> {
        let survey = &self.surveys[loader];
        let has_cells = !survey.facts.columns.iter().any(|column| column.is_only_opened);
        if !has_cells || survey.attempts.all().all(|(_, attempt)| attempt.end.error().is_none()) {
            return Ok(None);
        }
        let table = table::find(survey, &self.files).map(|path| self.files.add("", &path));
        self.files.scan(table.into_iter(), Pass::Pixels, scan)?;
        Ok(table)
    }
}

/// How many pictures neither we nor the Dataset decoded.
fn undecoded(surveys: &[Survey], files: &Files, is_used: &[bool]) -> usize {
    let mut is_open = is_used.to_vec();
    for (survey, (sample, seen)) in
        surveys.iter().flat_map(|survey| survey.evidence.all().map(move |one| (survey, one)))
    {
        let roles = survey.roles[sample as usize].iter().flatten().copied();
        seen.reads.iter().map(|read| read.file).chain(roles).for_each(|file| is_open[file as usize] = false);
    }
    let is_assumed = |file| files.facts(file).is_some_and(|facts| facts.checked == Pass::Structure);
    (0..).zip(is_open).filter(|(file, is_open)| *is_open && is_assumed(*file)).count()
}
