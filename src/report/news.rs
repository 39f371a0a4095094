//! What one report holds that another does not.

use super::saved::{SavedFinding, SavedGap, SavedReport};
use crate::dataset::paths;
use crate::value::wording::count;
use rustc_hash::FxHashSet;

/// A finding's files, and those that it only notes: a fault in a table's cell is noted on the row's picture.
fn named(finding: &SavedFinding) -> impl Iterator<Item = &String> {
    finding.files.iter().chain(finding.notes.keys())
}

/// One table or label file can hold many faults, and only its note tells them apart.
fn identity<'a>(finding: &'a SavedFinding, path: &'a String) -> (&'a String, Option<&'a String>) {
    (path, finding.notes.get(path).filter(|_| !paths::has_image_extension(path)))
}

/// The findings of `now`, cut down to the files that `before` does not blame for the same.
pub fn findings(now: &SavedReport, before: &SavedReport) -> Vec<SavedFinding> {
    let news = |finding: &SavedFinding| {
        let earlier = || {
            before
                .findings
                .iter()
                .filter(|old| old.check == finding.check && old.severity <= finding.severity)
        };
        if named(finding).next().is_none() {
            let code = |finding: &SavedFinding| Some(finding.line.as_ref()?.text.trim().to_owned());
            return earlier().all(|old| code(old) != code(finding)).then(|| finding.clone());
        }
        let known: FxHashSet<_> =
            earlier().flat_map(|old| named(old).map(|path| identity(old, path))).collect();
        let mut files: Vec<String> =
            named(finding).filter(|path| !known.contains(&identity(finding, path))).cloned().collect();
        files.sort_unstable();
        files.dedup();
        files.first()?;
        let title = match earlier().next() {
            Some(_) => format!("{} ({})", finding.title, count(files.len(), "file is new", "files are new")),
            None => finding.title.clone(),
        };
        let mut notes = finding.notes.clone();
        notes.retain(|path, _| files.binary_search(path).is_ok());
        Some(SavedFinding { files, title, notes, ..finding.clone() })
    };
    now.findings.iter().filter_map(news).collect()
}

/// Likewise, what could not be checked and could change the verdict.
pub fn gaps(now: &SavedReport, before: Option<&SavedReport>) -> Vec<SavedGap> {
    let news = |gap: &SavedGap| {
        let earlier = || {
            before.iter().flat_map(|old| &old.unmodelled).filter(|old| old.matters && old.what == gap.what)
        };
        let known: FxHashSet<&String> = earlier().flat_map(|old| &old.files).collect();
        let files: Vec<String> = gap.files.iter().filter(|file| !known.contains(file)).cloned().collect();
        (earlier().next().is_none() || !files.is_empty()).then(|| SavedGap { files, ..gap.clone() })
    };
    now.unmodelled.iter().filter(|gap| gap.matters).filter_map(news).collect()
}
