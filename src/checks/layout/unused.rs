//! Broken pictures that no sample opens.

use super::Wording;
use crate::checks::{Context, Finding, Severity};
use crate::dataset::{FileId, FileRef};
use crate::scan::Status;
use rustc_hash::FxHashSet;

const BROKEN: Wording = Wording {
    check: "unused-broken-picture",
    severity: Severity::Advice,
    title: ("picture that no sample uses is broken", "pictures that no sample uses are broken"),
    message: "Nothing opens them as the dataset was read here. Code that lists the files in another way may.",
    cure: ("Replace them, or move them out of the dataset", super::NO_COST),
};

pub fn check(context: &Context) -> Option<Finding> {
    let named: FxHashSet<FileId> =
        context.dataset.problems.iter().filter_map(|problem| problem.file.id()).collect();
    let note = |file: FileId| {
        let signature = &context.inventory.facts(file).filter(|_| !named.contains(&file))?.signature;
        let is_broken = !matches!(signature.status(), Status::Image | Status::NotChecked);
        Some((FileRef::Present(file), format!("it is {}", signature.problem().filter(|_| is_broken)?)))
    };
    BROKEN.finding(context.dataset.unused_pictures(context.inventory).into_iter().filter_map(note).collect())
}
