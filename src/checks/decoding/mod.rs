//! What loading does to a picture without an exception, read off the marks of the finished samples.

mod cures;
mod harms;
mod reads;

use super::{Context, Finding, Fix, Severity};
use crate::dataset::FileRef;
use crate::scan::Format;
use crate::value::wording::count;
use harms::{HARMS, Harm};
use reads::Read;
use rustc_hash::FxHashSet;

pub fn check(context: &Context) -> Vec<Finding> {
    let marked = reads::marked(context, HARMS.iter().map(|harm| harm.mark).collect());
    let harms = HARMS.iter().filter_map(|harm| suffered(context, harm, &marked));
    harms.chain(misnamed(context)).collect()
}

fn suffered(context: &Context, harm: &Harm, reads: &[Read]) -> Option<Finding> {
    let (mut notes, mut harmed, mut samples) = (Vec::new(), Vec::new(), FxHashSet::default());
    for read in reads.iter().filter(|read| read.marks.contains(harm.mark)) {
        // A field that is put together from several files bears the marks of them all.
        let Some(note) = (harm.cause)(read) else { continue };
        notes.push((FileRef::Present(read.file), note));
        harmed.push(read);
        samples.insert(read.sample);
    }
    let mut finding = with_notes(harm.check, Severity::Silent, harm.title, harm.message, notes)?;
    finding.fixes = (harm.cures)(context, &harmed);
    if samples.len() < reads::sample_count(context) {
        finding.fixes.push(Fix::leave_out(samples.len()));
    }
    Some(finding)
}

fn misnamed(context: &Context) -> Option<Finding> {
    let note = |file| {
        let format = context.inventory.facts(file)?.signature.picture()?.format;
        let extension = context.inventory.extension(file);
        let lies = !format.has_extension(extension) && Format::of_extension(extension).is_some();
        lies.then(|| (FileRef::Present(file), format!("it is in {} format", format.name())))
    };
    let title = (
        "file is not in the format that its extension names",
        "files are not in the format that their extension names",
    );
    let message = "Pillow, OpenCV and torchvision go by a file's content. A tool that goes by its name, as \
                   skimage does for .tif, may refuse it, and a PNG named .jpg can bring an alpha channel with it.";
    let notes = reads::files(context).filter_map(note).collect();
    Some(
        with_notes("wrong-extension", Severity::Advice, title, message, notes)?.with_fixes([cures::rename()]),
    )
}

fn with_notes(
    check: &'static str,
    severity: Severity,
    (one, many): (&str, &str),
    message: &str,
    mut notes: Vec<(FileRef, String)>,
) -> Option<Finding> {
    notes.sort_unstable();
    notes.dedup();
    notes.first()?;
    let finding = Finding::new(check, severity, count(notes.len(), one, many), message)
        .with_files(notes.iter().map(|(file, _)| file.clone()));
    Some(Finding { notes, ..finding })
}
