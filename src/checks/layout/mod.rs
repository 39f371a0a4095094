//! Findings about the way files, tables and labels are laid out.

mod boxes;
mod classes;
mod masks;
mod problems;
mod refusals;
mod tables;
mod unused;

pub use refusals::{explain, explain_samples};

use super::{Change, Context, Finding, Fix, Severity};
use crate::dataset::{FileRef, Sample};
use crate::value::wording;
use rustc_hash::FxHashSet;

/// A script reads the files in its own way, so the detected layout's faults are not held against it.
pub fn check(context: &Context) -> Vec<Finding> {
    let mut findings = classes::check(context);
    if context.pipeline.is_none() {
        findings.extend(tables::check(context));
        return findings;
    }
    let excluded = excluded(context);
    let samples: Vec<&Sample> = context
        .dataset
        .samples()
        .filter(|sample| !sample.is_excluded(context.inventory, &excluded))
        .collect();
    findings.extend(problems::check(context, &excluded));
    findings.extend(masks::check(context, &samples));
    findings.extend(boxes::check(context, &samples));
    findings.extend(unused::check(context));
    findings
}

fn excluded<'a>(context: &Context<'a>) -> FxHashSet<&'a str> {
    context.pipeline.iter().flat_map(|pipeline| &pipeline.exclude).map(String::as_str).collect()
}

/// The wording of a finding that lists files, each with a note.
struct Wording {
    check: &'static str,
    severity: Severity,
    /// What follows the count: for one file, and for several.
    title: (&'static str, &'static str),
    message: &'static str,
    /// Something for the user to do, and its cost.
    cure: (&'static str, &'static str),
}

const NO_COST: &str = "Nothing.";

impl Wording {
    /// `None` when no file is at fault. A file may have several notes, or a blank one.
    fn finding(&self, mut notes: Vec<(FileRef, String)>) -> Option<Finding> {
        const MOST_NOTES: usize = 6;
        notes.sort_by(|(one, _), (other, _)| one.cmp(other));
        notes.dedup();
        let by_file: Vec<&[(FileRef, String)]> = notes.chunk_by(|(one, _), (next, _)| one == next).collect();
        let joined = |notes: &&[(FileRef, String)]| {
            let texts: Vec<&str> = notes.iter().map(|(_, note)| note.as_str()).take(MOST_NOTES).collect();
            let mut note = texts.join(if texts[0].ends_with('.') { " " } else { "; " });
            if notes.len() > MOST_NOTES {
                note += &format!("; and {} more", wording::number(notes.len() - MOST_NOTES));
            }
            (notes[0].0.clone(), note)
        };
        let title = wording::count(by_file.len(), self.title.0, self.title.1);
        let finding = Finding {
            files: by_file.iter().map(|notes| notes[0].0.clone()).collect(),
            notes: by_file.iter().map(joined).filter(|(_, note)| !note.is_empty()).collect(),
            ..Finding::new(self.check, self.severity, title, self.message)
        };
        (!notes.is_empty()).then(|| finding.with_fixes([Fix::new(self.cure.0, self.cure.1, Change::Manual)]))
    }

    /// The same, for files whose samples can also be left out.
    fn finding_on_samples(&self, notes: Vec<(FileRef, String)>) -> Option<Finding> {
        let finding = self.finding(notes)?;
        let leave_out = Fix::leave_out(finding.files.len());
        Some(finding.with_fixes([leave_out]))
    }
}

/// The stored width and height.
fn size(context: &Context, file: &FileRef) -> Option<(u32, u32)> {
    context.inventory.facts(file.id()?)?.signature.size()
}
