//! Labels that stand in the pictures' own paths.

use crate::dataset::layouts::masks;
use crate::dataset::{Inventory, Split, paths, splits};
use rustc_hash::FxHashSet;

/// Folders that only divide the files.
const PART_WORDS: [&str; 7] = ["part", "batch", "chunk", "shard", "fold", "data", "files"];
/// What cameras and tools put before a running number.
const COUNTER_WORDS: [&str; 16] = [
    "dsc",
    "dscn",
    "dscf",
    "dcim",
    "pxl",
    "dji",
    "gopr",
    "screenshot",
    "scan",
    "frame",
    "pic",
    "sample",
    "copy",
    "new",
    "untitled",
    "im",
];

/// Whether a folder's name could be a class's, and does not only say what kind of files it holds.
pub fn class_folder(name: &str) -> bool {
    let is_plain = |word| masks::is_image_word(word) || splits::split_in(word).is_some();
    paths::words(name).next().is_none()
        || !(paths::words(name).all(is_plain) || paths::has_word(name, &PART_WORDS))
}

/// For each split's samples: the folder that holds it or else the start of its name, where these tell classes apart.
/// The sentence says which it is.
pub fn labels_from_paths<'a>(
    inventory: &'a Inventory,
    splits: &[Split],
) -> Option<(Vec<Vec<Option<&'a str>>>, &'static str)> {
    let by = |label: fn(&'a str) -> Option<&'a str>| {
        let of_split = |split: &Split| -> Vec<Option<&str>> {
            let paths = split.samples.iter().map(|sample| sample.image.id().map(|file| inventory.path(file)));
            let labels: Vec<Option<Option<&str>>> = paths.map(|path| path.map(label)).collect();
            if labels.contains(&Some(None)) {
                Vec::new()
            } else {
                labels.into_iter().map(Option::flatten).collect()
            }
        };
        let mut labels: Vec<Vec<Option<&str>>> = splits.iter().map(of_split).collect();
        let classes: FxHashSet<&str> = labels.first()?.iter().flatten().copied().collect();
        // A split whose names have other beginnings follows some other scheme.
        for other in
            labels.iter_mut().filter(|other| !other.iter().flatten().any(|label| classes.contains(label)))
        {
            other.clear();
        }
        (classes.len() > 1 && classes.len() * 2 <= labels[0].len()).then_some(labels)
    };
    let in_folders = by(folder_label).map(|labels| (labels, "A picture's label is the name of its folder."));
    in_folders.or_else(|| {
        Some((by(name_label)?, "A picture's label is its name up to the number, as in cat.12.jpg."))
    })
}

fn folder_label(path: &str) -> Option<&str> {
    let mut folders = paths::parent(path).rsplit('/');
    folders
        .find(|name| class_folder(name) && splits::split_in(name).is_none())
        .filter(|name| !name.is_empty())
}

fn name_label(path: &str) -> Option<&str> {
    let stem = paths::stem(path);
    let is_separator = |letter: char| !letter.is_alphanumeric();
    let label = stem.trim_end_matches(is_separator).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let label = Some(label.trim_end_matches(is_separator)).filter(|label| label.len() < stem.len())?;
    let is_word = label.len() > 2 && !label.contains(|letter: char| letter.is_ascii_digit());
    (is_word && class_folder(label) && !paths::has_word(label, &COUNTER_WORDS)).then_some(label)
}
