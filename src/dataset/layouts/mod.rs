//! A file for each way of keeping a dataset, and the choice between them.

mod flat;
mod image_folder;
mod table;

use super::{Dataset, Inventory, Layout, LayoutOptions};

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
    match layout {
        Layout::ImageFolder => image_folder::read(inventory, options),
        Layout::Flat => flat::read(inventory, options),
        Layout::Table => table::read(inventory, options),
    }
}

fn detect(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let has_classes = image_folder::is_likely(inventory, options);
    if let Ok(dataset) = table::read(inventory, options) {
        // Beside class folders, a table that names few of the pictures is only a note about them.
        if !has_classes || dataset.samples().count() * 2 >= inventory.pictures("").count() {
            return Ok(dataset);
        }
    }
    read(if has_classes { Layout::ImageFolder } else { Layout::Flat }, inventory, options)
}
