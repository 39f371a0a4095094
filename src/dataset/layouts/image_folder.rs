//! torchvision's `ImageFolder`: a subfolder for each class.

use crate::dataset::splits::{self, SplitFolder};
use crate::dataset::{Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, Sample, Split, paths};
use crate::value::PyError;

const EXTENSIONS: [&str; 9] = ["jpg", "jpeg", "png", "ppm", "bmp", "pgm", "tif", "tiff", "webp"];
const NOT_TAKEN: &str = "ImageFolder does not take this extension";

/// Whether most pictures lie in two or more class folders.
pub fn is_likely(inventory: &Inventory, options: &LayoutOptions) -> bool {
    let has_classes = |split: &SplitFolder| {
        let folder = splits::unwrapped(inventory, &split.folder);
        let loose =
            inventory.list(folder).files.into_iter().filter(|&file| paths::is_picture(inventory.path(file)));
        let loose = loose.count();
        !splits::picture_folders(inventory, folder).is_empty()
            && inventory.pictures(folder).nth(loose * 2).is_some()
    };
    splits::folders(inventory, options).is_ok_and(|folders| folders.iter().any(has_classes))
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let folders = roots(inventory, options)?;
    let mut dataset = Dataset::empty(Layout::ImageFolder);
    let has_classes = |split: &SplitFolder| !splits::picture_folders(inventory, &split.folder).is_empty();
    // Competitions ship their test pictures loose, and nobody hands those to ImageFolder.
    let is_unlabelled =
        |split: &SplitFolder| options.splits.is_none() && folders.len() > 1 && !has_classes(split);
    let (unlabelled, labelled): (Vec<_>, Vec<_>) = folders.iter().cloned().partition(is_unlabelled);
    for root in &folders {
        let split = if is_unlabelled(root) {
            let samples = inventory.pictures(&root.folder).map(Sample::of).collect();
            Split { samples, ..Split::named(&root.name) }
        } else {
            read_split(inventory, root, &mut dataset)
        };
        dataset.splits.push(split);
    }
    dataset.skip_rest("outside the folders that ImageFolder is given", inventory.ids());
    dataset.assumptions.push(format!("torchvision's ImageFolder reads {}.", splits::describe(&labelled)));
    if !unlabelled.is_empty() {
        let folders = splits::describe(&unlabelled);
        dataset
            .assumptions
            .push(format!("The pictures in {folders} have no class folders, and so no labels."));
    }
    Ok(dataset)
}

/// The folder that each split's ImageFolder is given.
fn roots(inventory: &Inventory, options: &LayoutOptions) -> Result<Vec<SplitFolder>, String> {
    let mut folders = splits::folders(inventory, options)?;
    if options.splits.is_some() {
        return Ok(folders);
    }
    if folders.iter().all(|split| splits::picture_folders(inventory, &split.folder).is_empty()) {
        folders = splits::whole();
    }
    for split in &mut folders {
        // Someone who names the layout means this very folder; detection may look inside a wrapper.
        if options.layout.is_none() || !split.folder.is_empty() {
            let inner = splits::wrappers(inventory, &split.folder)
                .filter(|folder| !splits::picture_folders(inventory, folder).is_empty());
            split.folder = inner.last().unwrap_or(&split.folder).to_owned();
        }
    }
    Ok(folders)
}

fn read_split(inventory: &Inventory, root: &SplitFolder, dataset: &mut Dataset) -> Split {
    let mut split = Split::named(&root.name);
    let listing = inventory.list(&root.folder);
    let mut empty_classes = Vec::new();
    for (&folder, label) in listing.folders.iter().zip(0..) {
        let (mut taken, others): (Vec<FileId>, Vec<FileId>) = inventory
            .under(folder)
            .partition(|&file| paths::has_extension(inventory.path(file), &EXTENSIONS));
        // The walk is sorted by folder and then by name, which is not the order of whole paths.
        taken.sort_by_key(|&file| paths::parent(inventory.path(file)));
        if taken.is_empty() {
            empty_classes.push(folder);
        }
        split.classes.push(paths::name(folder).to_owned());
        split.samples.extend(taken.into_iter().map(|file| Sample { label: Some(label), ..Sample::of(file) }));
        let (pictures, others): (Vec<FileId>, Vec<FileId>) =
            others.into_iter().partition(|&file| paths::is_picture(inventory.path(file)));
        dataset.skip_pictures(NOT_TAKEN, pictures);
        dataset.skip(NOT_TAKEN, others);
    }
    if listing.folders.is_empty() {
        let message =
            format!("Couldn't find any class folder in {}.", paths::join(&inventory.root, &root.folder));
        let files = listing.files.iter().copied().map(FileRef::Present).collect();
        split.error = Some((PyError::new("FileNotFoundError", message), files));
    } else if !empty_classes.is_empty() {
        split.error = Some(no_valid_file(inventory, &empty_classes));
    }
    dataset.skip("not inside a class folder", listing.files);
    split
}

fn no_valid_file(inventory: &Inventory, folders: &[&str]) -> (PyError, Vec<FileRef>) {
    let classes: Vec<&str> = folders.iter().map(|folder| paths::name(folder)).collect();
    let message = format!(
        "Found no valid file for the classes {}. Supported extensions are: .{}",
        classes.join(", "),
        EXTENSIONS.join(", .")
    );
    let files = folders.iter().flat_map(|folder| inventory.under(folder)).map(FileRef::Present);
    (PyError::new("FileNotFoundError", message), files.collect())
}
