//! Pictures that are shared between splits, which makes held-out scores too good.

use super::super::{Change, Context, Finding, Fix, Severity};
use super::duplicates::{noted, with_groups};
use super::index::Groups;
use super::pictures::{LoaderSet, Pictures, references};
use super::plan::Plan;
use crate::dataset::{FileId, FileRef};
use crate::run::LoaderRun;
use crate::value::wording::{count, list};

pub fn check(context: &Context, pictures: &Pictures, groups: &Groups, plan: &Plan) -> Option<Finding> {
    let apart = kept_apart(pictures);
    if apart.is_empty() {
        return None;
    }
    let readers = |files: &[FileId]| files.iter().fold(0, |set, file| set | pictures.read_by[*file as usize]);
    let broken =
        |set: LoaderSet| apart.iter().filter(move |(first, second)| set & first != 0 && set & second != 0);
    let is_leak = |files: &[FileId]| broken(readers(files)).next().is_some() && !is_blank(context, files[0]);

    let mut leaks: Vec<_> = pictures.within(&groups.same_or_edited).filter(|group| is_leak(group)).collect();
    let mut grouped = vec![false; pictures.read_by.len()];
    leaks.iter().flatten().for_each(|file| grouped[*file as usize] = true);
    let listed_twice = pictures.files().filter(|file| !grouped[*file as usize] && is_leak(&[*file]));
    leaks.extend(listed_twice.map(|file| vec![file]));

    let (mut involved, mut spare, mut overlisted) = (0, Vec::new(), Vec::new());
    for group in &leaks {
        let (giving_way, held_out) =
            broken(readers(group)).fold((0, 0), |sets, pair| (sets.0 | pair.0, sets.1 | pair.1));
        involved |= giving_way | held_out;
        for &file in group {
            let read_by = readers(&[file]);
            match (read_by & giving_way != 0, read_by & held_out & !giving_way != 0) {
                _ if plan.is_conflicted(file) => spare.push(file),
                (true, true) => overlisted.push(file),
                (true, false) => spare.push(file),
                (false, _) => {}
            }
        }
    }
    let names = |set: LoaderSet| {
        let named = members(pictures, set).map(|(_, loader)| &loader.name);
        list(&named.collect::<Vec<_>>(), 4)
    };
    let mut finding = Finding::new(
        "split-leak",
        Severity::Silent,
        format!("{} shared between {}", count(leaks.len(), "picture is", "pictures are"), names(involved)),
        "The same picture is in more than one split, as the same file or as a copy that may be resized, \
         re-encoded, gray, brighter, mirrored or turned. A model is then scored on what it has already seen, and looks better than it is.",
    );
    let note = |file: &FileId| (FileRef::Present(*file), format!("in {}", names(readers(&[*file]))));
    finding.notes = noted(&leaks).map(note).collect();
    let title = if spare.iter().any(|file| plan.is_conflicted(*file)) {
        "Keep only the held-out copies, and no copy where the labels disagree"
    } else {
        "Keep only the held-out copies"
    };
    let fixes = [context.leave_out(title, references(&spare)), unlist(&overlisted)];
    with_groups(finding.with_fixes(fixes.into_iter().flatten()), &leaks)
}

/// A file that a held-out split reads too cannot be left out by its path.
fn unlist(files: &[FileId]) -> Option<Fix> {
    files.first()?;
    let title = format!("List {} only in the held-out split", count(files.len(), "file", "files"));
    let cost = "The other splits lose those samples. batchlens clean rewrites their tables and lists.";
    Some(Fix { unlists: references(files), ..Fix::new(title, cost, Change::Manual) })
}

/// Two blank frames are equal by chance, and tell a model nothing about each other.
fn is_blank(context: &Context, file: FileId) -> bool {
    let stats = context.inventory.facts(file).and_then(|facts| facts.stats.as_ref());
    stats.is_some_and(|stats| stats.fingerprint.contrast() < 0.5 && stats.scores.information() < 0.25)
}

/// Pairs of loaders that should share no picture: the one that gives way, and the held-out one.
fn kept_apart(pictures: &Pictures) -> Vec<(LoaderSet, LoaderSet)> {
    let all = || members(pictures, LoaderSet::MAX);
    let mut pairs = Vec::new();
    for (held_out, loader) in all().filter(|(_, loader)| role(loader) > Role::Training) {
        let overlapping =
            pictures.read_by.iter().filter(|set| *set & held_out != 0).fold(0, |all, set| all | set);
        let training = || all().filter(|(_, other)| role(other) == Role::Training).map(|(set, _)| set);
        // One that reads training files may be scoring them on purpose, or be a fold of a cross-validation.
        let has_own_training_set = training().any(|set| set & overlapping == 0);
        if role(loader) > Role::Unnamed && !has_own_training_set {
            pairs.extend(training().map(|set| (set, held_out)));
        }
        let disjoint = all().filter(|(set, other)| set & overlapping == 0 && role(other) < role(loader));
        pairs.extend(disjoint.map(|(set, _)| (set, held_out)));
    }
    pairs
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Training,
    /// Not trained on, and its name does not say what it is for.
    Unnamed,
    Validation,
    Test,
}

impl Role {
    /// Of the loaders that read this file.
    pub fn highest(pictures: &Pictures, file: FileId) -> Option<Role> {
        members(pictures, pictures.read_by[file as usize]).map(|(_, loader)| role(loader)).max()
    }
}

fn role(loader: &LoaderRun) -> Role {
    role_by_name(&loader.name, loader.trains)
}

/// Of a loader or a split.
pub fn role_by_name(name: &str, trains: bool) -> Role {
    let name = name.to_lowercase();
    let has_word = |starts: &[&str]| {
        name.split(|letter: char| !letter.is_alphabetic())
            .any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    if has_word(&["train"]) {
        Role::Training
    } else if has_word(&["test"]) {
        Role::Test
    } else if has_word(&["val", "dev"]) {
        Role::Validation
    } else if trains {
        Role::Training
    } else {
        Role::Unnamed
    }
}

fn members<'a>(pictures: &Pictures<'a>, set: LoaderSet) -> impl Iterator<Item = (LoaderSet, &'a LoaderRun)> {
    let all = pictures.loaders.iter().enumerate().map(|(index, loader)| (1 << index, *loader));
    all.filter(move |(member, _)| set & member != 0)
}
