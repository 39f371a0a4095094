//! A finding for each cause of an exception: which files, why, and what cures it.

mod cures;
mod fields;
mod last_batch;
mod model;
mod samples;
mod shapes;

use super::{Change, Context, Finding, Fix, Severity};
use crate::dataset::{FileRef, Inventory};
use crate::run::{Fault, Field, LoaderRun, Outlook, Stage};
use crate::scan::{Signature, Status};
use crate::sorting::OrderBy;
use crate::value::{Cause, wording};
use indexmap::IndexMap;
use std::hash::Hash;

pub(super) use cures::{convert_to_rgb, fill_blank, keep_as_list};
pub use samples::files_at_fault;

pub fn check(context: &Context, outlooks: &[Outlook]) -> Vec<Finding> {
    let mut findings = setup(context);
    findings.extend(samples::check(context, outlooks));
    findings.extend(shapes::check(context, outlooks));
    findings.extend(fields::check(context, outlooks));
    findings.extend(last_batch::check(context, outlooks));
    findings.extend(model::check(context, outlooks));
    // The cause of the first exception comes first.
    let position = |finding: &Finding| {
        context.run.faults.iter().position(|fault| Some(&fault.error) == finding.error.as_ref())
    };
    findings.order_by(|finding| position(finding).unwrap_or(usize::MAX));
    findings
}

fn setup(context: &Context) -> Vec<Finding> {
    let finding = |fault: &Fault| {
        if let Some(finding) = super::layout::explain(context, fault) {
            return finding;
        }
        let files = wording::list(&paths(context.inventory, &fault.files), 3);
        let message = match fault.files.len() {
            0 if fault.at.is_some() => "The sampler raises it, before any file is read.".to_owned(),
            0 => "It is raised outside the loop over the batches, so no choice of batch size or order avoids it.".to_owned(),
            _ => format!("It is raised outside the loop over the batches, because of {files}."),
        };
        let finding = crash("setup-error", "", message, Some(fault)).with_files(fault.files.iter().cloned());
        let kind = &fault.error.kind;
        if finding.files.is_empty() {
            return Finding { title: format!("The code raises {kind}"), ..finding };
        }
        let title = format!("{} to {kind}", wording::count(finding.files.len(), "file leads", "files lead"));
        let mend =
            Fix::new("Mend or remove what is named here", "A removed file's sample is lost.", Change::Manual);
        Finding { title, ..finding }.with_fixes([mend])
    };
    // A removed name has a check of its own.
    let is_own = |fault: &&Fault| fault.stage == Stage::Setup && fault.error.cause != Cause::RemovedName;
    context.run.faults.iter().filter(is_own).map(finding).collect()
}

fn crash(
    check: &'static str,
    title: impl Into<String>,
    message: impl Into<String>,
    fault: Option<&Fault>,
) -> Finding {
    Finding {
        error: fault.map(|fault| fault.error.clone()),
        line: fault.and_then(|fault| fault.line.clone()),
        ..Finding::new(check, Severity::Crash, title, message)
    }
}

fn paths<'a>(inventory: &'a Inventory, files: &'a [FileRef]) -> Vec<&'a str> {
    files.iter().map(|file| inventory.path_of(file)).collect()
}

fn signature<'a>(inventory: &'a Inventory, file: &FileRef) -> Option<&'a Signature> {
    Some(&inventory.facts(file.id()?)?.signature)
}

/// Whether a file is a table or label file, and not something that was opened as a picture.
fn is_table(inventory: &Inventory, file: &FileRef) -> bool {
    file.id().is_some_and(|id| inventory.sidecar(id).is_some())
}

fn is_sound_image(inventory: &Inventory, file: &FileRef) -> bool {
    signature(inventory, file).is_some_and(|signature| signature.status() == Status::Image)
}

fn sources(loader: &LoaderRun, sample: u32) -> impl Iterator<Item = &FileRef> {
    loader.samples[sample as usize].sources.iter().map(|Field { file, .. }| file)
}

/// Distinct items with their counts, most common first.
fn tally<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = IndexMap::<T, usize>::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.sorted_by(|_, one, _, other| other.cmp(one)).collect()
}

/// "RGBA (3) and L (1)".
fn list_tally(items: impl IntoIterator<Item = String>) -> String {
    let counts = tally(items);
    let entry = |(item, count): &(String, usize)| {
        if counts.len() == 1 { item.clone() } else { format!("{item} ({})", wording::number(*count)) }
    };
    wording::list(&counts.iter().map(entry).collect::<Vec<_>>(), 4)
}

fn distinct(mut files: Vec<FileRef>) -> Vec<FileRef> {
    files.sort_unstable();
    files.dedup();
    files
}
