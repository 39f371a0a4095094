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
    type Sign<'a> = &'a dyn Fn(&Inventory) -> bool;
    let signs: [(Layout, Sign); 7] = [
        (Layout::WebDataset, &webdataset::is_likely),
        (Layout::Yolo, &yolo::is_likely),
        (Layout::Coco, &coco::is_likely),
        (Layout::HuggingFace, &hugging_face::is_likely),
        (Layout::Masks, &masks::is_likely),
        (Layout::Captions, &captions::is_likely),
        (Layout::Table, &table::is_likely),
    ];
    // Beside class folders, a table that names few of the pictures is only a note about them.
    let covers_enough = |dataset: &Dataset| {
        let found = dataset.samples().filter(|sample| sample.image.id().is_some()).count();
        let is_labelled = dataset.samples().any(|sample| sample.label.is_some());
        let outnumbering = if is_labelled { found * 2 } else { found * 4 / 3 };
        let is_note = dataset.layout == Layout::Table
            && has_classes
            && inventory.pictures("").nth(outnumbering).is_some();
        // These two are known by their own file, so a refusal of it is no reason to look further.
        let is_refused = matches!(dataset.layout, Layout::Yolo | Layout::Coco)
            && dataset.splits.iter().any(|split| split.error.is_some());
        (found > 0 || is_refused) && !is_note
    };
    let mut doubts = Vec::new();
    let mut read_likely = |layout: Layout| {
        let read = read(layout, inventory, options);
        // Any CSV may lie among pictures, so one that is no table of them is not worth a word.
        if let (Err(why), false) = (&read, layout == Layout::Table) {
            let why = why.trim_start_matches("layout: ");
            doubts.push(format!(
                "The folder was not read as \"{}\", though it looks like that: {why}.",
                layout.title()
            ));
        }
        read.ok().filter(covers_enough)
    };
    let found = signs
        .into_iter()
        .filter(|(_, is_likely)| is_likely(inventory))
        .find_map(|(layout, _)| read_likely(layout));
    let plain = if has_classes { Layout::ImageFolder } else { Layout::Flat };
    let mut dataset = found.map_or_else(|| read(plain, inventory, options), Ok)?;
    dataset.assumptions.extend(doubts);
    Ok(dataset)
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
