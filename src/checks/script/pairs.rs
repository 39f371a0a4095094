//! Samples that join a picture with the mask, or other partner, of another picture.

use super::Loaded;
use crate::checks::{Change, Context, Finding, Fix, Severity};
use crate::dataset::{FileId, FileRef, Inventory, paths};
use crate::run::SampleRun;
use crate::value::wording::count;
use rustc_hash::{FxHashMap, FxHashSet};

/// Out of five pictures, so many must have a namesake among the partners for names to mean pairs.
const NAMESAKES_IN_FIVE: usize = 4;

struct Mismatch {
    picture: FileId,
    given: FileId,
    namesake: FileId,
}

pub(super) fn check(context: &Context, loaders: &[Loaded]) -> Option<Finding> {
    let inventory = context.inventory;
    let fixed = loaders.iter().filter(|loader| !loader.record.sampling.draws_files);
    let mismatches: Vec<Mismatch> =
        fixed.flat_map(|loader| mismatches(inventory, &loader.run().samples)).collect();
    let first = mismatches.iter().min_by_key(|mismatch| mismatch.picture)?;
    let note = |mismatch: &Mismatch| {
        format!(
            "paired with {}, and not {}",
            inventory.path(mismatch.given),
            inventory.path(mismatch.namesake)
        )
    };
    let message = format!(
        "{} is {}. Two listings that are joined by position fall out of step when they sort differently, \
         are not sorted, or one lacks a file.",
        inventory.path(first.picture),
        note(first)
    );
    let mut finding = Finding::new("pairs-out-of-step", Severity::Silent, "", message)
        .with_files(mismatches.iter().map(|mismatch| FileRef::Present(mismatch.picture)))
        .with_fixes([Fix::new(
            "Make each partner's path from its picture's name",
            "Nothing.",
            Change::Manual,
        )]);
    finding.title = format!(
        "{} paired with another picture's file",
        count(finding.files.len(), "picture is", "pictures are")
    );
    finding.notes = mismatches.iter().map(|one| (FileRef::Present(one.picture), note(one))).collect();
    finding.groups =
        mismatches.iter().map(|one| [one.picture, one.given].map(FileRef::Present).into()).collect();
    Some(finding)
}

fn pair(inventory: &Inventory, sample: &SampleRun) -> Option<(FileId, FileId)> {
    let files = sample.sources.iter().filter_map(|source| source.file.id());
    let mut pictures = files.filter(|file| paths::has_image_extension(inventory.path(*file)));
    let first = pictures.next()?;
    Some((first, pictures.find(|file| *file != first)?))
}

fn mismatches(inventory: &Inventory, samples: &[SampleRun]) -> Vec<Mismatch> {
    let pairs: FxHashSet<(FileId, FileId)> =
        samples.iter().filter_map(|sample| pair(inventory, sample)).collect();
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_unstable();
    // A file with several partners belongs to two unpaired domains, or to a contrastive pair.
    let files: FxHashSet<FileId> = pairs.iter().flat_map(|(picture, partner)| [*picture, *partner]).collect();
    if pairs.len() < 2 || files.len() < 2 * pairs.len() {
        return Vec::new();
    }
    let pictures = Column::of(pairs.iter().map(|(picture, _)| inventory.path(*picture)));
    let partners = Column::of(pairs.iter().map(|(_, partner)| inventory.path(*partner)));
    let folders: FxHashSet<&str> =
        pairs.iter().map(|(_, partner)| paths::parent(inventory.path(*partner))).collect();
    let beside = inventory.ids().filter(|file| folders.contains(paths::parent(inventory.path(*file))));
    let by_key: FxHashMap<Vec<&str>, FileId> =
        beside.filter_map(|file| Some((partners.key(inventory.path(file))?, file))).collect();

    let named = |&(picture, given): &(FileId, FileId)| {
        let key = pictures.key(inventory.path(picture))?;
        let is_right = partners.key(inventory.path(given)).as_ref() == Some(&key);
        let namesake = if is_right { given } else { *by_key.get(&key)? };
        (namesake != picture).then_some(Mismatch { picture, given, namesake })
    };
    let mut named: Vec<Mismatch> = pairs.iter().filter_map(named).collect();
    let names_mean_pairs = named.len() * 5 >= pairs.len() * NAMESAKES_IN_FIVE;
    named.retain(|one| names_mean_pairs && one.given != one.namesake);
    named
}

/// The words that all paths on one side of the pairs share, such as `masks` and `png`.
struct Column<'a>(Vec<&'a str>);

impl<'a> Column<'a> {
    fn of(mut paths: impl Iterator<Item = &'a str>) -> Self {
        let mut shared = paths.next().map(words).unwrap_or_default();
        for path in paths {
            let mut others = words(path);
            shared.retain(|word| take(&mut others, word));
        }
        Column(shared)
    }

    /// The words that set a path apart, or `None` if it is unlike the column's.
    fn key(&self, path: &'a str) -> Option<Vec<&'a str>> {
        let mut words = words(path);
        self.0.iter().all(|word| take(&mut words, word)).then_some(words)
    }
}

fn take(words: &mut Vec<&str>, word: &str) -> bool {
    words.iter().position(|other| *other == word).map(|at| words.remove(at)).is_some()
}

/// Runs of letters, and runs of digits without their leading zeros. The extension is left out.
fn words(path: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut part in paths::without_extension(path).split(|letter: char| !letter.is_alphanumeric()) {
        while let Some(first) = part.chars().next() {
            let end =
                part.find(|letter: char| letter.is_numeric() != first.is_numeric()).unwrap_or(part.len());
            words.push(part[..end].trim_start_matches('0'));
            part = &part[end..];
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Field;

    fn mismatched(pairs: &[(&str, &str)], unread: &[&str]) -> Vec<String> {
        let paths = pairs.iter().flat_map(|(picture, mask)| [picture, mask]).chain(unread);
        let inventory = Inventory::new("", paths.map(|path| (*path).to_owned()).collect());
        let field = |(leaf, path)| Field { leaf, file: inventory.reference(path) };
        let sample = |&(picture, mask)| SampleRun {
            sources: [(0, picture), (1, mask)].into_iter().map(field).collect(),
            ..SampleRun::default()
        };
        let samples: Vec<SampleRun> = pairs.iter().map(sample).collect();
        mismatches(&inventory, &samples).iter().map(|one| inventory.path(one.picture).to_owned()).collect()
    }

    #[test]
    fn a_suffix_that_changes_the_order_is_found() {
        let pairs = [("a/1.jpg", "b/10_m.png"), ("a/10.jpg", "b/1_m.png"), ("a/2.jpg", "b/2_m.png")];
        assert_eq!(mismatched(&pairs, &[]), ["a/1.jpg", "a/10.jpg"]);
    }

    #[test]
    fn a_namesake_that_another_loader_reads_counts() {
        let pairs = [("x/img1.jpg", "y/seg001.png"), ("x/img3.jpg", "y/seg002.png")];
        assert_eq!(mismatched(&pairs, &["y/seg003.png"]), ["x/img3.jpg"]);
    }

    #[test]
    fn unrelated_names_and_pairs_within_a_folder_are_no_fault() {
        assert!(mismatched(&[("a/cat.jpg", "b/7.png"), ("a/dog.jpg", "b/3.png")], &[]).is_empty());
        assert!(mismatched(&[("f/1.jpg", "f/2.jpg"), ("f/3.jpg", "f/4.jpg")], &[]).is_empty());
    }
}
