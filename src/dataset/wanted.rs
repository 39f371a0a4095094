//! Which of the large sidecars, of which the scan kept only a head, the layouts need whole.

use super::conventions::may_name_pictures;
use super::layouts::{coco, hugging_face};
use super::sidecar::{Kept, MOST_COCO_BYTES, MOST_TABLE_BYTES};
use super::table::PictureIndex;
use super::{FileId, Inventory, LayoutOptions, paths};

/// One picture's own label or annotation file.
const MOST_PARTNER_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// To be given to `sidecar::keep`.
    Whole,
    /// To be streamed through `sidecar::digest_coco`.
    Digest,
}

/// `is_share` if other files were left to other machines, so that what a table names cannot be told here.
pub fn wanted(inventory: &Inventory, options: &LayoutOptions, is_share: bool) -> Vec<(FileId, Wanted)> {
    let is_partial = |&file: &FileId| {
        matches!(inventory.kept(file), Some(Kept::Head(_))) && inventory.extension(file) != "npy"
    };
    let partial: Vec<FileId> = inventory.ids().filter(is_partial).collect();
    if partial.is_empty() {
        return Vec::new();
    }
    let index = PictureIndex::new(inventory);
    let size = |file| inventory.facts(file).map_or(0, |facts| facts.bytes);
    let named: Vec<String> = options
        .table
        .iter()
        .chain(options.splits.iter().flatten().map(|(_, path)| path))
        .map(|path| paths::normalize(path))
        .collect();
    let candidates = coco::candidates(inventory);
    let (mut found, mut tables) = (Vec::new(), Vec::new());
    for file in partial {
        let path = inventory.path(file);
        let is_asked_for = is_share || named.iter().any(|name| name == path);
        if index.named(paths::stem(path)).next().is_some() && size(file) <= MOST_PARTNER_BYTES {
            found.push((file, Wanted::Whole));
        } else if coco::has_keys(inventory, file) {
            let is_read = is_asked_for || !named.is_empty() || coco::is_read(inventory, &candidates, file);
            found.extend((is_read && size(file) <= MOST_COCO_BYTES).then_some((file, Wanted::Digest)));
        } else if size(file) <= MOST_TABLE_BYTES
            && (is_asked_for || hugging_face::is_metadata(path) || may_name_pictures(inventory, &index, file))
        {
            tables.push(file);
        }
    }
    if tables.iter().map(|&file| size(file)).sum::<u64>() <= MOST_TABLE_BYTES {
        found.extend(tables.into_iter().map(|file| (file, Wanted::Whole)));
    }
    found
}

/// The archives among loose pictures that the layout's loader would unpack, and that are not open yet.
pub fn wanted_archives(inventory: &Inventory, options: &LayoutOptions, has_script: bool) -> Vec<FileId> {
    let is_zip = |file| paths::has_extension(inventory.path(file), &["zip"]);
    let is_hugging_face = || match options.layout {
        Some(layout) => layout == super::Layout::HuggingFace,
        None => hugging_face::evidence(inventory).is_some(),
    };
    // A script lists the files as they are stored.
    if has_script || !inventory.ids().any(is_zip) || !is_hugging_face() {
        return Vec::new();
    }
    hugging_face::archives(inventory)
        .filter(|&file| inventory.under(inventory.path(file)).is_empty())
        .collect()
}
