//! torchvision's `ImageFolder`: a subfolder for each class.

use crate::dataset::conventions::{self, SideTable, SideTables};
use crate::dataset::splits::{self, SplitFolder};
use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Refusal, RefusalKind, Sample,
    Split, paths,
};
use crate::sorting::OrderBy;
use crate::value::{PyError, wording};

const EXTENSIONS: [&str; 9] = ["jpg", "jpeg", "png", "ppm", "bmp", "pgm", "tif", "tiff", "webp"];
const NOT_TAKEN: &str = "ImageFolder does not take this extension";

/// Whether most pictures lie in class folders.
pub fn evidence(inventory: &Inventory, options: &LayoutOptions) -> Option<String> {
    let roots = splits::folders(inventory, options).ok()?.into_iter();
    let roots: Vec<SplitFolder> = roots.map(|root| unwrapped(inventory, root)).collect();
    let is_main =
        |root: &&SplitFolder| options.splits.is_some() || splits::rank(&root.name) < splits::WORDS.len();
    let classes = roots.iter().filter(is_main).find_map(|root| class_folders(inventory, &root.folder))?;
    let named: Vec<String> = classes.into_iter().take(2).map(paths::describe).collect();
    Some(format!("the pictures lie in folders such as {}", wording::list(&named, 2)))
}

/// The subfolders with pictures, if they are classes.
fn class_folders<'a>(inventory: &'a Inventory, folder: &str) -> Option<Vec<&'a str>> {
    let (listing, classes) = (inventory.list(folder), splits::picture_folders(inventory, folder));
    let loose = listing.files.iter().filter(|&&file| paths::is_picture(inventory.path(file))).count();
    let is_divided = |class: &&str| splits::detect(inventory, class).is_some_and(|splits| splits.len() > 1);
    let is_sibling_class = |other: &&str| {
        let name = paths::name(other);
        let is_hollow = inventory.under(other).all(|file| paths::is_clutter(inventory.path(file)));
        is_hollow
            && !paths::is_clutter(other)
            && conventions::class_folder(name)
            && !super::masks::is_named_as_mask(name)
    };
    let is_classes = match classes[..] {
        [] => false,
        // One class alone is known by its place in a split, or by an empty one beside it.
        [only] => {
            let is_wrapper = !splits::holds_pictures_directly(inventory, only);
            let is_placed = loose > 0
                || splits::split_in(paths::name(folder)).is_some()
                || listing.folders.iter().any(is_sibling_class);
            !is_wrapper && is_placed && conventions::class_folder(paths::name(only))
        }
        // Beside `images`, the other folders hold something else about those pictures.
        _ => {
            !classes.iter().all(is_divided)
                && !classes.iter().any(|class| paths::is_one_of(paths::name(class), &["images", "imgs"]))
        }
    };
    (is_classes && inventory.pictures(folder).nth(loose * 2).is_some()).then_some(classes)
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    read_beside(inventory, options, &SideTables::default())
}

/// `tables` may label a split that has no class folders.
pub fn read_beside(
    inventory: &Inventory,
    options: &LayoutOptions,
    tables: &SideTables,
) -> Result<Dataset, String> {
    let folders = roots(inventory, options)?;
    let mut dataset = Dataset::empty(Layout::ImageFolder);
    let mut given = Vec::new();
    for root in &folders {
        let other = (options.splits.is_none() && folders.len() > 1)
            .then(|| without_classes(inventory, root, tables, &mut dataset));
        let split = other.flatten().unwrap_or_else(|| {
            given.push(root.clone());
            read_split(inventory, root, &mut dataset)
        });
        dataset.splits.push(split);
    }
    tables.note_broken(&mut dataset);
    dataset.skip_rest("outside the folders that ImageFolder is given", inventory.ids());
    dataset.assumptions.insert(0, format!("torchvision's ImageFolder reads {}.", splits::describe(&given)));
    Ok(dataset)
}

/// A split that nobody hands to ImageFolder: one that a table labels, or the loose test pictures of a competition.
fn without_classes(
    inventory: &Inventory,
    root: &SplitFolder,
    tables: &SideTables,
    dataset: &mut Dataset,
) -> Option<Split> {
    let subfolders = splits::picture_folders(inventory, &root.folder);
    let classes = dataset.splits.first().map_or(&[][..], |train| &train.classes);
    let is_wrapper =
        |folder: &str| classes.len() > 1 && classes.iter().all(|class| class != paths::name(folder));
    let samples: Vec<Sample> = inventory.pictures(&root.folder).map(Sample::of).collect();
    if samples.is_empty() || subfolders.len() > 1 || !subfolders.iter().all(|folder| is_wrapper(folder)) {
        return None;
    }
    let place = paths::describe(&root.folder);
    let mut split = Split { samples, ..Split::named(&root.name) };
    match tables.labels_of(&split.samples.iter().map(|sample| &sample.image).collect::<Vec<&FileRef>>()) {
        Some((&SideTable { file: table, .. }, labels)) => {
            // Training's classes keep their numbers, and any further ones follow them.
            let mut classes: indexmap::IndexSet<String> = classes.iter().cloned().collect();
            for (sample, label) in split.samples.iter_mut().zip(labels) {
                sample.label = label.map(|label| classes.insert_full(label.to_owned()).0 as u32);
            }
            split.classes = classes.into_iter().collect();
            dataset.assume(format!("The pictures in {place} are labelled by {}.", inventory.path(table)));
            if let [only] = subfolders[..] {
                dataset.report(
                    ProblemKind::LabelledByTable,
                    table,
                    format!("ImageFolder calls every picture in {place} {}", paths::name(only)),
                );
            }
        }
        None if splits::split_in(&root.name) == Some("test") => {
            dataset.assume(format!("The pictures in {place} have no class folders, and so no labels."));
        }
        None => return None,
    }
    Some(split)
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
    // Someone who names the layout means this very folder; detection may look inside a wrapper.
    let unwrap = |root: SplitFolder| {
        if options.layout.is_some() && root.folder.is_empty() { root } else { unwrapped(inventory, root) }
    };
    Ok(folders.into_iter().map(unwrap).collect())
}

/// The first folder from the root down that has classes, if it is only wrapped.
fn unwrapped(inventory: &Inventory, root: SplitFolder) -> SplitFolder {
    let inner =
        splits::wrappers(inventory, &root.folder).find(|folder| class_folders(inventory, folder).is_some());
    SplitFolder { folder: inner.unwrap_or(&root.folder).to_owned(), name: root.name }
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
        taken.order_by(|&file| paths::parent(inventory.path(file)));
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
        let message = format!("Couldn't find any class folder in {}.", inventory.full_path(&root.folder));
        let error = PyError::new("FileNotFoundError", message);
        split.stop(Refusal::new(RefusalKind::NoClassFolders, error, listing.files.iter().copied()));
    } else if !empty_classes.is_empty() {
        split.stop(no_valid_file(inventory, &empty_classes));
    }
    dataset.skip("not inside a class folder", listing.files);
    split
}

fn no_valid_file(inventory: &Inventory, folders: &[&str]) -> Refusal {
    let classes: Vec<&str> = folders.iter().map(|folder| paths::name(folder)).collect();
    let message = format!(
        "Found no valid file for the classes {}. Supported extensions are: .{}",
        classes.join(", "),
        EXTENSIONS.join(", .")
    );
    let files = folders.iter().flat_map(|folder| inventory.under(folder));
    let detail = format!("It finds nothing to read in {}.", wording::list(&classes, 5));
    Refusal::new(RefusalKind::EmptyClass, PyError::new("FileNotFoundError", message), files)
        .with_detail(detail)
}
