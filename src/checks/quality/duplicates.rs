//! Pictures that the dataset holds more than once.

use super::super::{Change, Context, Finding, Fix, Severity};
use super::index::Groups;
use super::pictures::{Pictures, references};
use super::plan::Plan;
use crate::dataset::{FileId, FileRef};
use crate::value::wording::count;

pub fn check(context: &Context, pictures: &Pictures, groups: &Groups, plan: &Plan) -> Vec<Finding> {
    let findings = [
        conflicting_labels(pictures, &plan.conflicts),
        exact_duplicates(context, pictures, groups, plan),
        near_duplicates(context, pictures, groups, plan),
    ];
    findings.into_iter().flatten().collect()
}

/// The finding, with its files side by side; `None` without any.
pub fn with_groups(finding: Finding, groups: &[Vec<FileId>]) -> Option<Finding> {
    let groups: Vec<_> = groups.iter().map(|group| references(group)).collect();
    let finding = finding.with_files(groups.iter().flatten().cloned());
    (!groups.is_empty()).then_some(Finding { groups, ..finding })
}

/// The files that get a note. Nobody reads on through a group of thousands, and their notes would fill memory.
pub fn noted(groups: &[Vec<FileId>]) -> impl Iterator<Item = &FileId> {
    const MOST_IN_A_GROUP: usize = 1000;
    groups.iter().flat_map(|group| group.iter().take(MOST_IN_A_GROUP))
}

fn conflicting_labels(pictures: &Pictures, groups: &[Vec<FileId>]) -> Option<Finding> {
    let mut finding = Finding::new(
        "conflicting-labels",
        Severity::Advice,
        format!("{} under more than one label", count(groups.len(), "picture is", "pictures are")),
        "The same picture is filed under different classes, so the model is told it is wrong whichever it answers.",
    );
    let note =
        |file: &FileId| Some((FileRef::Present(*file), format!("labelled {}", pictures.label(*file)?)));
    finding.notes = noted(groups).filter_map(note).collect();
    let fixes = [
        Fix::new("Keep each picture under its right label only", "You have to look at each.", Change::Manual),
        Fix::leave_out(groups.iter().map(Vec::len).sum()),
    ];
    with_groups(finding.with_fixes(fixes), groups)
}

fn exact_duplicates(context: &Context, pictures: &Pictures, groups: &Groups, plan: &Plan) -> Option<Finding> {
    let groups: Vec<_> = pictures.within(&groups.same_bytes).filter(|group| group.len() > 1).collect();
    let finding = Finding::new(
        "exact-duplicates",
        Severity::Advice,
        format!("{} of another", count(surplus(&groups), "file is a copy", "files are copies")),
        "The files in each group have the same bytes. Copies give a picture more weight in training, \
         and leak into validation when the dataset is split at random.",
    );
    with_groups(finding.with_fixes(keep_one(context, plan, &groups)), &groups)
}

fn near_duplicates(context: &Context, pictures: &Pictures, groups: &Groups, plan: &Plan) -> Option<Finding> {
    let facts = |file: &FileId| context.inventory.facts(*file);
    let differ = |group: &Vec<FileId>| varies(group.iter().filter_map(facts).map(|facts| facts.hash));
    let groups: Vec<_> = pictures.within(&groups.alike).filter(differ).collect();
    let finding = Finding::new(
        "near-duplicates",
        Severity::Advice,
        format!("{} almost the same as another", count(surplus(&groups), "picture looks", "pictures look")),
        "The pictures in each group look like resized, re-encoded or lightly edited copies. They add little \
         in training, and leak into validation when the dataset is split at random.",
    );
    with_groups(finding.with_fixes(keep_one(context, plan, &groups)), &groups)
}

fn surplus(groups: &[Vec<FileId>]) -> usize {
    groups.iter().map(|group| group.len() - 1).sum()
}

fn keep_one(context: &Context, plan: &Plan, groups: &[Vec<FileId>]) -> Option<Fix> {
    let title = if groups.iter().flatten().any(|file| plan.is_conflicted(*file)) {
        "Keep the best copy of each, where the labels agree"
    } else {
        "Keep the best copy of each"
    };
    context.leave_out(title, references(&plan.spare(groups)))
}

fn varies<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_some_and(|first| items.any(|item| item != first))
}
