//! Every file in a folder, as `os.listdir` or a glob gives them.

use crate::dataset::glob::Glob;
use crate::dataset::splits::{self, SplitFolder};
use crate::dataset::{
    Dataset, FileId, Inventory, Layout, LayoutOptions, ProblemKind, Sample, Split, conventions, paths,
};

/// Where nobody has said how the files are listed, the pictures alone are the samples.
pub fn read_pictures(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Flat);
    let mut found: Vec<(String, Vec<FileId>)> = Vec::new();
    let roots = roots(inventory, options)?;
    for root in &roots {
        let is_loose = splits::holds_pictures_directly(inventory, &root.folder);
        let files = if is_loose {
            inventory.list(&root.folder).files
        } else {
            inventory.under(&root.folder).collect()
        };
        let pictures: Vec<FileId> = files.into_iter().filter(|&file| inventory.holds_picture(file)).collect();
        match splits::split_in(paths::name(&root.name)).filter(|_| options.splits.is_none()) {
            // The splits may lie below a folder for each class or source.
            _ if roots.len() == 1 && !is_loose && options.splits.is_none() => {
                found = splits::assign(inventory, options, pictures)?
            }
            Some(_) if pictures.is_empty() => {}
            Some(name) if found.last().is_some_and(|(last, _)| last == name) => {
                found.last_mut().into_iter().for_each(|(_, files)| files.extend(&pictures))
            }
            _ => found.push((root.name.clone(), pictures)),
        }
    }
    let to_split = |(name, files): (String, Vec<FileId>)| Split {
        samples: files.into_iter().map(Sample::of).collect(),
        ..Split::named(&name)
    };
    dataset.splits = found.into_iter().map(to_split).collect();
    dataset.assume(format!("Every picture in {} is a sample, sorted by name.", splits::describe(&roots)));
    if let Some((labels, sentence)) = conventions::labels_from_paths(inventory, &dataset.splits) {
        conventions::number_labels(&mut dataset.splits, &labels);
        dataset.assume(sentence);
    }
    if options.splits.is_none() {
        dataset.splits.extend(conventions::lost_splits(inventory, dataset.splits.iter()));
    }
    let is_used = dataset.used(inventory);
    let folders: rustc_hash::FxHashSet<&str> = inventory
        .ids()
        .filter(|&file| is_used[file as usize])
        .map(|file| paths::parent(inventory.path(file)))
        .collect();
    let is_beside =
        |&file: &FileId| !is_used[file as usize] && folders.contains(paths::parent(inventory.path(file)));
    let side_files: Vec<FileId> = inventory.ids().filter(is_beside).collect();
    side_files.iter().for_each(|&file| dataset.report(ProblemKind::SideFile, file, ""));
    dataset.skip("not a picture", side_files);
    dataset.skip_rest("not in the folders that hold the samples", inventory.ids());
    Ok(dataset)
}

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
