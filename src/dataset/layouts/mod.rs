//! A file for each way of keeping a dataset, and the choice between them.

mod captions;
mod coco;
mod flat;
mod hugging_face;
mod image_folder;
mod masks;
mod table;
mod webdataset;
mod yolo;

pub use hugging_face::hugging_face;

use super::{Dataset, FileId, Inventory, Layout, LayoutOptions, paths};
use rustc_hash::FxHashSet;

/// About how many files detection looks at, where looking at all would cost as much as reading the layout.
const LOOKED_AT: usize = 500;

impl Dataset {
    /// An error says which option cannot be met, and is the user's to mend.
    pub fn build(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
        let chosen = options.chosen_layout()?;
        match chosen.map_or_else(|| detect(inventory, options), |layout| read(layout, inventory, options)) {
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
    };
    read(inventory, options)
}

/// The first layout that looks likely and finds samples. Those with the most telling signs come first.
fn detect(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let has_classes = image_folder::is_likely(inventory, options);
    let signs: [(Layout, &dyn Fn(&Inventory) -> bool); 7] = [
        (Layout::WebDataset, &webdataset::is_likely),
        (Layout::Yolo, &yolo::is_likely),
        (Layout::Coco, &coco::is_likely),
        (Layout::HuggingFace, &hugging_face::is_likely),
        (Layout::Masks, &masks::is_likely),
        (Layout::Captions, &captions::is_likely),
        (Layout::Table, &|_| true),
    ];
    // Beside class folders, a table that names few of the pictures is only a note about them.
    let covers_enough = |dataset: &Dataset| {
        let found = dataset.samples().filter(|sample| sample.image.id().is_some()).count();
        let is_note =
            dataset.layout == Layout::Table && has_classes && inventory.pictures("").nth(found * 2).is_some();
        found > 0 && !is_note
    };
    let likely = signs.into_iter().filter(|(_, is_likely)| is_likely(inventory));
    match likely.filter_map(|(layout, _)| read(layout, inventory, options).ok()).find(covers_enough) {
        Some(dataset) => Ok(dataset),
        None => read(if has_classes { Layout::ImageFolder } else { Layout::Flat }, inventory, options),
    }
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
