//! Whether a report fails a build, and that answer in the forms that CI systems read.

mod config;
mod formats;

pub use config::Config;
pub use formats::GateFormat;

use super::saved::{SavedFinding, SavedGap, SavedReport};
use super::{Verdict, name_of, news};
use crate::checks::{Cure, Severity, registry};
use crate::dataset::paths;
use crate::dataset::table::Table;
use crate::value::wording::{count, list};
use std::collections::BTreeSet;

/// A crash always fails.
#[derive(Clone, Debug)]
pub struct FailOn {
    least: Severity,
    checks: Vec<&'static str>,
}

impl FailOn {
    /// Each word is a severity or a check.
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut fail_on = FailOn { least: Severity::Crash, checks: Vec::new() };
        for word in words {
            match [Severity::Crash, Severity::Silent, Severity::Advice]
                .into_iter()
                .find(|one| one.word() == word)
            {
                Some(severity) => fail_on.least = fail_on.least.max(severity),
                None => {
                    let refuse =
                        |why| format!("--fail-on must be one of crash, silent, advice, or a check. {why}");
                    fail_on.checks.push(registry::find(word).map_err(refuse)?.name);
                }
            }
        }
        Ok(fail_on)
    }

    fn holds(&self, finding: &SavedFinding) -> bool {
        finding.severity <= self.least || self.checks.contains(&finding.check.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passes,
    Fails,
    Unknown,
}

pub struct Gate {
    report: SavedReport,
    failing: Vec<SavedFinding>,
    /// New too, but not of a kind that fails.
    tolerated: Vec<SavedFinding>,
    gaps: Vec<SavedGap>,
    /// It crashes, no finding says why, and the baseline did not.
    has_bare_crash: bool,
    /// Sentences on the baseline, if there is one.
    on_baseline: Vec<String>,
    /// The dataset's folder, as CI knows it from its working directory.
    root: String,
}

impl Gate {
    pub fn new(report: SavedReport, fail_on: &FailOn, baseline: Option<&SavedReport>, root: &str) -> Self {
        let new =
            baseline.map_or_else(|| report.findings.clone(), |baseline| news::findings(&report, baseline));
        let (failing, tolerated) = new.into_iter().partition(|finding| fail_on.holds(finding));
        let crashes = |report: &SavedReport| matches!(report.verdict, Verdict::Crashes | Verdict::MayCrash);
        let is_explained = report.findings.iter().any(|finding| finding.severity == Severity::Crash);
        Gate {
            failing,
            tolerated,
            gaps: news::gaps(&report, baseline),
            has_bare_crash: crashes(&report) && !is_explained && !baseline.is_some_and(crashes),
            on_baseline: baseline.map(|baseline| on_baseline(&report, baseline)).unwrap_or_default(),
            root: root.to_owned(),
            report,
        }
    }

    pub fn outcome(&self) -> Outcome {
        if !self.failing.is_empty() || self.has_bare_crash {
            Outcome::Fails
        } else if self.gaps.is_empty() {
            Outcome::Passes
        } else {
            Outcome::Unknown
        }
    }

    /// The outcome and its cause, in a sentence.
    pub fn headline(&self) -> String {
        let new = if self.on_baseline.is_empty() { "" } else { "new " };
        let checks: Vec<&str> = self.failing.iter().map(|finding| finding.check.as_str()).collect();
        match self.outcome() {
            Outcome::Fails if checks.is_empty() => format!("The gate fails. {}", self.report.summary),
            Outcome::Fails => format!(
                "The gate fails on {}: {}.",
                count(checks.len(), &format!("{new}finding"), &format!("{new}findings")),
                list(&checks, 8)
            ),
            Outcome::Unknown => {
                format!(
                    "The gate cannot tell, since not everything could be checked: {}.",
                    self.gaps[0].what.trim_end_matches('.')
                )
            }
            Outcome::Passes => format!("The gate passes: there is no {new}finding of a kind that fails it."),
        }
    }

    /// The pictures that the failing findings would have left out, from the working directory.
    pub fn paths_at_fault(&self) -> Vec<String> {
        let mut at_fault = BTreeSet::new();
        for finding in &self.failing {
            let Some(fix) = finding.fixes.iter().find(|fix| fix.name == Some(name_of(&Cure::LeaveOut)))
            else {
                continue;
            };
            let chosen: Option<BTreeSet<&String>> = fix.files.as_ref().map(|files| files.iter().collect());
            let named = finding.files.iter().chain(finding.notes.keys());
            at_fault.extend(named.filter(|path| chosen.as_ref().is_none_or(|chosen| chosen.contains(path))));
        }
        // "./" keeps a name from being taken for an option.
        let root = if self.root.is_empty() || self.root.starts_with('-') {
            format!("./{}", self.root)
        } else {
            self.root.clone()
        };
        let at_fault = at_fault.into_iter().filter(|path| !paths::has_extension(path, Table::EXTENSIONS));
        at_fault.map(|path| paths::join(&root, path)).collect()
    }

    /// What the outcome is an outcome of. A passing gate may stand on a dataset that is known to crash.
    fn grounds(&self) -> Vec<String> {
        let verdict = format!("The verdict is \"{}\".", self.report.verdict.word());
        [&[verdict], &self.report.subject.lines[..], &self.on_baseline].concat()
    }
}

fn on_baseline(report: &SavedReport, baseline: &SavedReport) -> Vec<String> {
    let known = count(baseline.findings.len(), "finding", "findings");
    let mut lines = vec![format!("The baseline holds {known}; only what is new counts.")];
    let pipeline = &baseline.subject.pipeline;
    if !pipeline.is_empty() && *pipeline != report.subject.pipeline {
        lines.push(format!("The baseline was made with another pipeline: {pipeline}."));
    }
    lines
}
