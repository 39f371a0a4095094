//! Which JSON files are COCO's, and which split each is for.

use crate::dataset::sidecar::Kept;
use crate::dataset::{FileId, Inventory, json, paths, splits, text};
use crate::sorting::OrderBy;

const WORDS: [&str; 2] = ["coco", "instances"];
const ANNOTATION_WORDS: [&str; 2] = ["annotation", "annotations"];

fn json_files(inventory: &Inventory) -> impl Iterator<Item = FileId> {
    inventory.ids().filter(|&file| {
        paths::has_extension(inventory.path(file), &["json"]) && !paths::is_clutter(inventory.path(file))
    })
}

/// Whether COCO's keys stand in the file, or some of them in the head of a large one.
pub fn has_keys(inventory: &Inventory, file: FileId) -> bool {
    if !paths::has_extension(inventory.path(file), &["json"]) {
        return false;
    }
    let text = text::decode(inventory.head(file));
    let has = |key: &str| text.contains(&format!("\"{key}\"")) || text.contains(&format!("'{key}'"));
    match inventory.kept(file) {
        Some(Kept::Coco(_)) => true,
        Some(Kept::Head(_)) => {
            text.trim_start().starts_with('{') && ["images", "annotations", "categories"].into_iter().any(has)
        }
        _ if has("images") => has("file_name") || has("annotations"),
        _ => has("annotations") && has("image_id") && has("categories"),
    }
}

/// Whether nothing can be read from a file that is named as annotations are.
fn is_broken(inventory: &Inventory, file: FileId, is_named: &dyn Fn(&str) -> bool) -> bool {
    let is_malformed = || match inventory.kept(file) {
        Some(Kept::Whole(bytes)) => {
            json::parse(bytes).is_err_and(|error| !error.message.starts_with("Extra data"))
        }
        _ => false,
    };
    is_named(inventory.path(file)) && (inventory.placeholder(file).is_some() || is_malformed())
}

fn is_named_coco(path: &str) -> bool {
    paths::has_word(paths::stem(path), &WORDS)
}

fn is_named_annotations(path: &str) -> bool {
    let in_folder = paths::has_word(paths::name(paths::parent(path)), &ANNOTATION_WORDS)
        && splits::split_in(paths::stem(path)).is_some();
    is_named_coco(path) || paths::has_word(paths::stem(path), &ANNOTATION_WORDS) || in_folder
}

pub fn evidence(inventory: &Inventory) -> Option<String> {
    let file = json_files(inventory).find(|&file| has_keys(inventory, file))?;
    Some(format!("{} has COCO's keys", inventory.path(file)))
}

/// Weaker evidence, for when no layout has any. Beside class folders the name must say COCO itself.
pub fn evidence_of_broken_file(inventory: &Inventory, has_class_folders: bool) -> Option<String> {
    let is_named = if has_class_folders { is_named_coco } else { is_named_annotations };
    let file = json_files(inventory).find(|&file| is_broken(inventory, file, &is_named))?;
    Some(format!("{} is named as a COCO file is", inventory.path(file)))
}

/// Each with its split. Of several for one split, the one that is likeliest to have the boxes comes first.
pub fn candidates(inventory: &Inventory) -> Vec<(&'static str, FileId)> {
    let has_sound = evidence(inventory).is_some();
    let is_named = |path: &str| {
        is_named_annotations(path) || (has_sound && splits::split_called(paths::stem(path)).is_some())
    };
    let is_named_in_full = |path: &str| is_named_coco(path) && splits::split_in(paths::stem(path)).is_some();
    let is_candidate = |&file: &FileId| {
        has_keys(inventory, file)
            || is_named_in_full(inventory.path(file))
            || is_broken(inventory, file, &is_named)
    };
    let files = json_files(inventory).filter(is_candidate);
    let split_of = |file| splits::split_of_path(inventory.path(file));
    let mut found: Vec<(&str, FileId)> =
        files.map(|file| (split_of(file).unwrap_or("train"), file)).collect();
    found.order_by(|&(split, file)| {
        let stem = paths::stem(inventory.path(file));
        let is_other_task = paths::has_word(stem, &["captions", "keypoints", "stuff", "panoptic", "info"]);
        (
            splits::rank(split),
            split_of(file).is_none(),
            splits::is_train_and_val(stem),
            !paths::has_word(stem, &["instances"]),
            is_other_task,
            !has_keys(inventory, file),
        )
    });
    found
}

/// Whether a split is read from this file. A second one of the first's name, in another folder, is another batch.
pub fn is_read(inventory: &Inventory, candidates: &[(&str, FileId)], file: FileId) -> bool {
    let split = candidates.iter().find(|(_, candidate)| *candidate == file).map(|(split, _)| *split);
    let first = candidates.iter().find(|(other, _)| Some(*other) == split);
    first.is_some_and(|&(_, first)| paths::name(inventory.path(first)) == paths::name(inventory.path(file)))
}
