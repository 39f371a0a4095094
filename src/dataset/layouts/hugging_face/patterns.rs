//! The library's guess at the splits. The first scheme that matches any file at all is the one.

use super::Matched;
use crate::dataset::glob::Glob;
use crate::dataset::{FileId, Inventory, paths, splits};
use crate::sorting::OrderBy;

const IGNORED: [&str; 6] = [
    "README.md",
    "config.json",
    "dataset_info.json",
    "dataset_infos.json",
    "dummy_data.zip",
    "dataset_dict.json",
];
const SHARD: &str = "-[0-9][0-9][0-9][0-9][0-9]-of-[0-9][0-9][0-9][0-9][0-9]*.*";
const SPLIT_NAMES: [&str; 3] = ["train", "validation", "test"];
const EDGE: &str = "[-._ 0-9]";
/// In these, `W` is a split's word and `|` is its edge.
const IN_FOLDER_NAME: &[&str] = &["**/W/**", "**/W|*/**", "**/*|W/**", "**/*|W|*/**"];
const IN_FILE_NAME: &[&str] = &["**/W|*", "**/*|W|*"];

pub fn visible(inventory: &Inventory, folder: &str) -> Vec<FileId> {
    let is_visible = |&file: &FileId| {
        let path = paths::relative(inventory.path(file), folder);
        !IGNORED.contains(&paths::name(path)) && !is_hidden(path) && !is_unpacked(inventory, file)
    };
    inventory.under(folder).filter(is_visible).collect()
}

fn is_hidden(path: &str) -> bool {
    paths::may_be_hidden(path)
        && (path.split('/').any(|part| part.starts_with('.'))
            || paths::parent(path).split('/').any(|part| part.starts_with("__")))
}

/// Whether it is a member of a zip file that lies among the pictures.
pub fn is_unpacked(inventory: &Inventory, file: FileId) -> bool {
    let path = inventory.path(file);
    path.match_indices(".zip/").any(|(at, _)| inventory.find(&path[..at + 4]).is_some())
}

pub fn unpacked(inventory: &Inventory, archive: FileId) -> Vec<FileId> {
    let home = inventory.path(archive);
    inventory.under(home).filter(|&file| !is_hidden(paths::relative(inventory.path(file), home))).collect()
}

pub fn guess_splits(inventory: &Inventory, folder: &str, files: &[FileId]) -> Vec<Matched> {
    let listed: Vec<(FileId, &str)> =
        files.iter().map(|&file| (file, paths::relative(inventory.path(file), folder))).collect();
    let schemes: [&dyn Fn() -> Vec<Matched>; 3] =
        [&|| by_shard_name(&listed), &|| by_word(&listed, IN_FOLDER_NAME), &|| {
            by_word(&listed, IN_FILE_NAME)
        }];
    let guessed = schemes.iter().map(|scheme| scheme()).find(|matched| !matched.is_empty());
    guessed.unwrap_or_else(|| vec![("train".to_owned(), files.to_vec())])
}

fn by_shard_name(files: &[(FileId, &str)]) -> Vec<Matched> {
    let glob = Glob::new(&format!("data/*{SHARD}"));
    let mut matched: Vec<Matched> = Vec::new();
    for (file, path) in files.iter().filter(|(_, path)| glob.matches(path)) {
        let name = paths::name(path).split('-').next().unwrap_or_default();
        match matched.iter_mut().find(|(known, _)| known == name) {
            Some((_, files)) => files.push(*file),
            None => matched.push((name.to_owned(), vec![*file])),
        }
    }
    matched.order_by(|(name, _)| {
        SPLIT_NAMES.iter().position(|usual| usual == name).unwrap_or(SPLIT_NAMES.len())
    });
    matched
}

/// A file that matches two patterns is listed twice, as it is by the library.
fn by_word(files: &[(FileId, &str)], patterns: &[&str]) -> Vec<Matched> {
    let matching = |word: &&str| {
        let candidates: Vec<_> = files.iter().filter(|(_, path)| path.contains(word)).collect();
        let mut found = Vec::new();
        for pattern in patterns {
            let glob = Glob::new(&pattern.replace('W', word).replace('|', EDGE));
            found.extend(candidates.iter().filter(|(_, path)| glob.matches(path)).map(|(file, _)| *file));
        }
        found
    };
    let named = SPLIT_NAMES.iter().zip(splits::WORDS);
    let matched = named
        .map(|(&name, (_, words))| (name.to_owned(), words.iter().flat_map(matching).collect::<Vec<_>>()));
    matched.filter(|(_, files)| !files.is_empty()).collect()
}
