//! Finds the folders that hold a dataset, and its train, val and test parts.

use super::{FileId, Inventory, LayoutOptions, paths};
use crate::sorting::OrderBy;
use crate::value::wording;

pub const WORDS: [(&str, &[&str]); 3] = [
    ("train", &["train", "training"]),
    ("val", &["validation", "valid", "dev", "val"]),
    ("test", &["test", "testing", "eval", "evaluation"]),
];

#[derive(Clone, Debug)]
pub struct SplitFolder {
    pub name: String,
    pub folder: String,
}

/// The split that a word in a file's or folder's name stands for, as in `val2017` or `seg_train`.
pub fn split_in(name: &str) -> Option<&'static str> {
    let word_split = |word| WORDS.iter().find(|(_, words)| paths::is_one_of(word, words));
    let joined = || is_train_and_val(name).then_some("train");
    paths::words(name).find_map(word_split).map(|(split, _)| *split).or_else(joined)
}

/// Whether a name such as `trainval` or `train_val_list` stands for two splits together.
pub fn is_train_and_val(name: &str) -> bool {
    paths::has_word(name, &["trainval", "trainvalid"])
        || WORDS[..2].iter().all(|(_, words)| paths::has_word(name, words))
}

/// The split that the name is the word for, with at most a number after it.
pub fn split_called(name: &str) -> Option<&'static str> {
    split_in(name).filter(|_| paths::words(name).count() == 1)
}

/// The split that the deepest part of a path names.
pub fn split_of_path(path: &str) -> Option<&'static str> {
    path.rsplit('/').find_map(split_in)
}

/// Sorts train before val before test before any other.
pub fn rank(split: &str) -> usize {
    WORDS.iter().position(|(name, _)| *name == split).unwrap_or(WORDS.len())
}

pub fn picture_folders<'a>(inventory: &'a Inventory, folder: &str) -> Vec<&'a str> {
    let mut folders = inventory.list(folder).folders;
    folders.retain(|folder| inventory.pictures(folder).next().is_some());
    folders
}

pub fn holds_pictures_directly(inventory: &Inventory, folder: &str) -> bool {
    inventory.list(folder).files.iter().any(|&file| paths::is_picture(inventory.path(file)))
}

/// The one subfolder that holds all of a folder's pictures.
fn lone_child<'a>(inventory: &'a Inventory, folder: &str) -> Option<&'a str> {
    match picture_folders(inventory, folder)[..] {
        [child] if !holds_pictures_directly(inventory, folder) => Some(child),
        _ => None,
    }
}

/// `folder`, then each folder below it that only wraps the next.
pub fn wrappers<'a>(inventory: &'a Inventory, folder: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::successors(Some(folder), |folder| lone_child(inventory, folder))
}

pub fn unwrapped<'a>(inventory: &'a Inventory, folder: &'a str) -> &'a str {
    wrappers(inventory, folder).last().unwrap_or(folder)
}

/// The splits that the user named, else those that folder names suggest, else the whole as "train".
pub fn folders(inventory: &Inventory, options: &LayoutOptions) -> Result<Vec<SplitFolder>, String> {
    let Some(named) = named(options)? else {
        return Ok(wrappers(inventory, "")
            .find_map(|folder| detect(inventory, folder))
            .unwrap_or_else(whole));
    };
    let check = |(name, folder): (String, String)| match inventory.is_folder(&folder) {
        true => Ok(SplitFolder { name, folder }),
        false => Err(format!("splits.{name}: there is no folder \"{folder}\"")),
    };
    named.into_iter().map(check).collect()
}

/// The names and paths in the `splits` option.
pub fn named(options: &LayoutOptions) -> Result<Option<Vec<(String, String)>>, String> {
    let Some(splits) = &options.splits else { return Ok(None) };
    if splits.is_empty() {
        return Err("splits: name at least one, as in {\"train\": \".\"}".to_owned());
    }
    Ok(Some(splits.iter().map(|(name, path)| (name.clone(), paths::normalize(path))).collect()))
}

pub fn whole() -> Vec<SplitFolder> {
    vec![SplitFolder { name: "train".to_owned(), folder: String::new() }]
}

/// The subfolders of `parent` that are splits. A class may be called "train" too, so its siblings decide.
pub fn detect(inventory: &Inventory, parent: &str) -> Option<Vec<SplitFolder>> {
    let children = picture_folders(inventory, parent);
    let worded = children.iter().filter_map(|&folder| Some((split_in(paths::name(folder))?, folder)));
    let mut worded: Vec<(&str, &str)> = worded.collect();
    worded.order_by(|&(split, folder)| (rank(split), folder.len()));
    let others = children.len() - worded.len();
    let several = worded.first()?.0 != worded.last()?.0;
    let nested = worded.iter().any(|(_, folder)| !holds_pictures_directly(inventory, folder));
    if others > worded.len() || (others > 0 && !several && !(nested && worded[0].0 == "train")) {
        return None;
    }
    // A split that has lost its pictures is a split still. Labels or videos beside one that has them are not.
    let lost = inventory.list(parent).folders.into_iter().filter(|folder| !children.contains(folder));
    let lost = lost.filter_map(|folder| Some((split_called(paths::name(folder))?, folder)));
    let lost: Vec<_> = lost.filter(|(split, _)| worded.iter().all(|(taken, _)| taken != split)).collect();
    worded.extend(lost);
    worded.order_by(|&(split, _)| rank(split));
    let mut found: Vec<SplitFolder> = Vec::new();
    for (split, folder) in worded {
        let name = if found.iter().any(|taken| taken.name == split) { folder } else { split };
        found.push(SplitFolder { name: name.to_owned(), folder: folder.to_owned() });
    }
    Some(found)
}

/// "train/ and val/", for a sentence.
pub fn describe(folders: &[SplitFolder]) -> String {
    wording::list(&folders.iter().map(|split| paths::describe(&split.folder)).collect::<Vec<_>>(), 4)
}

/// Sorts files into splits: the user's folders, or else whichever split a file's folders name.
pub fn assign(
    inventory: &Inventory,
    options: &LayoutOptions,
    files: impl IntoIterator<Item = FileId>,
) -> Result<Vec<(String, Vec<FileId>)>, String> {
    let files: Vec<FileId> = files.into_iter().collect();
    if options.splits.is_some() {
        let members = |split: SplitFolder| {
            let inside = inventory.under(&split.folder);
            (split.name, files.iter().copied().filter(|file| inside.contains(file)).collect())
        };
        return Ok(folders(inventory, options)?.into_iter().map(members).collect());
    }
    let mut assigned = WORDS.map(|(name, _)| (name.to_owned(), Vec::new()));
    let folder = |file: &FileId| paths::parent(inventory.path(*file));
    for neighbours in files.chunk_by(|one, next| folder(one) == folder(next)) {
        assigned[split_of_path(folder(&neighbours[0])).map_or(0, rank)].1.extend(neighbours);
    }
    Ok(assigned.into_iter().filter(|(_, files)| !files.is_empty()).collect())
}
