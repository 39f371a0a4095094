//! Every file in a folder, as `os.listdir` or a glob gives them.

use crate::dataset::glob::Glob;
use crate::dataset::splits::{self, SplitFolder};
use crate::dataset::{Dataset, FileId, Inventory, Layout, LayoutOptions, Sample, Split, paths};

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Flat);
    let (folders, listings) = match &options.glob {
        Some(pattern) => by_glob(inventory, options, pattern)?,
        None => by_listdir(inventory, options)?,
    };
    let order_known = options.sorted.unwrap_or(true);
    for (root, files) in folders.iter().zip(listings) {
        let samples = files.into_iter().map(Sample::of).collect();
        dataset.splits.push(Split { samples, order_known, ..Split::named(&root.name) });
    }
    let place = splits::describe(&folders);
    let order = if order_known { "sorted by name" } else { "in the file system's order" };
    let (why, assumption) = match &options.glob {
        Some(pattern) => (
            format!("not matched by {pattern}"),
            format!("The samples are the files in {place} that match {pattern}, {order}."),
        ),
        None => (
            "not directly in the listed folder".to_owned(),
            format!("Every file that os.listdir gives for {place} is a sample, {order}."),
        ),
    };
    dataset.skip_rest(&why, inventory.ids());
    dataset.assumptions.push(assumption);
    Ok(dataset)
}

type Listings = (Vec<SplitFolder>, Vec<Vec<FileId>>);

fn roots(inventory: &Inventory, options: &LayoutOptions) -> Result<Vec<SplitFolder>, String> {
    if options.splits.is_none() && splits::holds_pictures_directly(inventory, "") {
        return Ok(splits::whole());
    }
    let mut folders = splits::folders(inventory, options)?;
    if options.splits.is_none() {
        for split in &mut folders {
            split.folder = splits::unwrapped(inventory, &split.folder).to_owned();
        }
    }
    Ok(folders)
}

fn by_listdir(inventory: &Inventory, options: &LayoutOptions) -> Result<Listings, String> {
    let folders = roots(inventory, options)?;
    let listings: Vec<_> = folders.iter().map(|split| inventory.list(&split.folder).files).collect();
    if options.layout.is_some() && listings.iter().all(Vec::is_empty) {
        let place = splits::describe(&folders);
        return Err(format!("layout: no file lies directly in {place}; add a \"glob\" such as \"**/*.jpg\""));
    }
    Ok((folders, listings))
}

/// The pattern may start from each split's folder, from the pictures' folder or from the top.
fn by_glob(inventory: &Inventory, options: &LayoutOptions, pattern: &str) -> Result<Listings, String> {
    let glob = Glob::new(pattern);
    let matching = |split: &SplitFolder| -> Vec<FileId> {
        let matches = |&file: &FileId| glob.matches(paths::relative(inventory.path(file), &split.folder));
        inventory.under(&split.folder).filter(matches).collect()
    };
    let mut starts = vec![roots(inventory, options)?];
    if options.splits.is_none() {
        starts.extend([splits::folders(inventory, options)?, splits::whole()]);
    }
    for folders in starts {
        let listings: Vec<_> = folders.iter().map(matching).collect();
        if listings.iter().any(|files| !files.is_empty()) {
            return Ok((folders, listings));
        }
    }
    Err(format!("glob: no file matches \"{pattern}\""))
}
