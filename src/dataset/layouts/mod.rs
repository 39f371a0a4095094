//! A file for each way of keeping a dataset.

mod captions;
pub(super) mod coco;
mod detect;
mod flat;
pub(super) mod hugging_face;
mod image_folder;
pub(super) mod labelme;
pub(super) mod masks;
mod parquet;
mod per_picture;
mod table;
mod voc;
pub(super) mod webdataset;
pub(super) mod yolo;

use super::{Dataset, FileId, Inventory, Layout, LayoutOptions, paths};
use rustc_hash::FxHashSet;

/// About how many files detection looks at, where looking at all would cost as much as reading the layout.
const LOOKED_AT: usize = 500;

impl Dataset {
    /// An error says which option cannot be met, and is the user's to mend.
    pub fn build(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
        let chosen = options.chosen_layout()?;
        match chosen
            .map_or_else(|| detect::detect(inventory, options), |layout| read(layout, inventory, options))
        {
            // The table or label files that would settle it may be still to come.
            Err(_) if inventory.awaits_sidecars() => Ok(Dataset::empty(chosen.unwrap_or(Layout::Flat))),
            built => built,
        }
    }
}

fn read(layout: Layout, inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let read = match layout {
        Layout::ImageFolder => image_folder::read,
        Layout::Flat => flat::read,
        Layout::Table => table::read,
        Layout::HuggingFace => hugging_face::read,
        Layout::Captions => captions::read,
        Layout::Masks => masks::read,
        Layout::Yolo => yolo::read,
        Layout::Coco => coco::read,
        Layout::WebDataset => webdataset::read,
        Layout::Voc => voc::read,
        Layout::LabelMe => labelme::read,
        Layout::Parquet => parquet::read,
    };
    read(inventory, options)
}

/// Pictures from all over the inventory. Runs of neighbours are taken, since partners alternate in it.
fn spread(inventory: &Inventory) -> impl Iterator<Item = FileId> {
    const RUN: usize = 10;
    let files = inventory.ids();
    let starts = files.clone().step_by(RUN * files.len().div_ceil(LOOKED_AT).max(1));
    starts
        .flat_map(move |start| (start..files.end).take(RUN))
        .filter(|&file| paths::is_picture(inventory.path(file)))
}

fn holds_for_most(inventory: &Inventory, test: impl Fn(FileId) -> bool) -> bool {
    spread(inventory).filter(|&picture| test(picture)).count() * 2 > spread(inventory).count()
}

/// The candidates that were not used, though others in their folder were.
fn orphans(
    inventory: &Inventory,
    candidates: impl IntoIterator<Item = FileId>,
    mut used: Vec<FileId>,
) -> Vec<FileId> {
    used.sort_unstable();
    let folders: FxHashSet<&str> = used.iter().map(|&file| paths::parent(inventory.path(file))).collect();
    let is_orphan = |file: &FileId| {
        used.binary_search(file).is_err() && folders.contains(paths::parent(inventory.path(*file)))
    };
    candidates.into_iter().filter(is_orphan).collect()
}
