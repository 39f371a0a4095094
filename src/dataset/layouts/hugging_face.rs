//! `datasets.load_dataset("imagefolder", data_dir=...)`.

mod metadata;
mod patterns;
mod records;

pub use metadata::is_metadata;

use crate::dataset::table::{Column, Table};
use crate::dataset::{
    Dataset, FileId, Gap, Inventory, Layout, LayoutOptions, ProblemKind, Refusal, RefusalKind, Sample, Split,
    paths, splits,
};
use crate::scan::{Content, OtherKind};
use crate::sorting::OrderBy;
use crate::value::{PyError, Value};
use std::collections::BTreeSet;

pub const EXTENSIONS: [&str; 61] = [
    "jpg", "jpeg", "png", "blp", "bmp", "dib", "bufr", "cur", "pcx", "dcx", "dds", "ps", "eps", "fit",
    "fits", "fli", "flc", "ftc", "ftu", "gbr", "gif", "grib", "apng", "jp2", "j2k", "jpc", "jpf", "jpx",
    "j2c", "icns", "ico", "im", "iim", "tif", "tiff", "jfif", "jpe", "mpg", "mpeg", "msp", "pcd", "pxr",
    "pbm", "pgm", "ppm", "pnm", "psd", "bw", "rgb", "rgba", "sgi", "ras", "tga", "icb", "vda", "vst", "webp",
    "wmf", "emf", "xbm", "xpm",
];

/// A split's name and every file that its patterns match, in their order.
type Matched = (String, Vec<FileId>);

pub fn generation_error() -> PyError {
    PyError::new("DatasetGenerationError", "An error occurred while generating the dataset")
}

/// A metadata file is the library's unless it is plainly some other table that happens to have the name.
pub fn evidence(inventory: &Inventory) -> Option<String> {
    let is_meant = |&file: &FileId| {
        let path = inventory.path(file);
        let Some(table) = Table::open(inventory, file).ok().filter(|_| inventory.placeholder(file).is_none())
        else {
            return true;
        };
        let is_file_name = |column: &Column| {
            let name = column.name.to_lowercase();
            name.contains("file_name") || (name != "filename" && strsim::levenshtein(&name, "file_name") <= 1)
        };
        inventory.extension(file) == "jsonl"
            || table.columns.iter().any(is_file_name)
            || table.columns.len() <= 2
            || splits::split_called(paths::name(paths::parent(path))).is_some()
    };
    let mut files =
        patterns::visible(inventory, "").into_iter().filter(|&file| is_metadata(inventory.path(file)));
    files.find(is_meant).map(|file| format!("of {}", inventory.path(file)))
}

/// The zip files among these splits' files, which the library unpacks.
pub fn archives(inventory: &Inventory) -> impl Iterator<Item = FileId> {
    patterns::visible(inventory, "").into_iter().filter(|&file| is_archive(inventory.path(file)))
}

fn is_archive(path: &str) -> bool {
    paths::has_extension(path, &["zip"]) && !is_image(path)
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    if options.splits.is_none() {
        return Ok(hugging_face(inventory, ""));
    }
    let folders = splits::folders(inventory, options)?;
    let matched = folders.into_iter().map(|split| (split.name, patterns::visible(inventory, &split.folder)));
    let mut dataset = from_splits(inventory, matched.collect());
    dataset.skip_rest("outside the splits, or hidden", inventory.ids());
    Ok(dataset)
}

/// What `load_dataset("imagefolder", data_dir=folder)` holds.
pub fn hugging_face(inventory: &Inventory, folder: &str) -> Dataset {
    let visible = patterns::visible(inventory, folder);
    let matched = patterns::guess_splits(inventory, folder, &visible);
    let mut chosen: Vec<FileId> = matched.iter().flat_map(|(_, files)| files).copied().collect();
    chosen.sort_unstable();
    let example = chosen
        .first()
        .map(|&file| format!("the splits were guessed from paths such as {}", inventory.path(file)));
    let mut dataset = from_splits(inventory, matched);

    let outside: Vec<FileId> =
        visible.into_iter().filter(|file| chosen.binary_search(file).is_err()).collect();
    for &file in &outside {
        if is_image(inventory.path(file)) || metadata::is_metadata(inventory.path(file)) {
            dataset.report(ProblemKind::OutsideGuessedSplits, file, example.clone().unwrap_or_default());
        }
    }
    for copies in chosen.chunk_by(|one, next| one == next).filter(|copies| copies.len() > 1) {
        if is_image(inventory.path(copies[0])) {
            dataset.report(
                ProblemKind::ListedTwice,
                copies[0],
                format!("it matches {} split patterns", copies.len()),
            );
        }
    }
    dataset.skip("outside the splits that were guessed from the names", outside);
    dataset.skip_rest(
        "hidden, under a folder that starts with __, or a name that is ignored",
        inventory.under(folder),
    );
    dataset
}

fn from_splits(inventory: &Inventory, matched: Vec<Matched>) -> Dataset {
    let mut dataset = Dataset::empty(Layout::HuggingFace);
    let keep = |wanted: fn(&str) -> bool| -> Vec<Matched> {
        let kept =
            |files: &[FileId]| files.iter().copied().filter(|&file| wanted(inventory.path(file))).collect();
        matched.iter().map(|(name, files)| (name.clone(), kept(files))).collect()
    };
    let (mut images, mut tables) = (keep(is_image), keep(metadata::is_metadata));
    let mut closed = Vec::new();
    for (place, (_, archives)) in keep(is_archive).into_iter().enumerate() {
        for archive in archives {
            // Whatever is in it becomes a sample, picture or not.
            let members = patterns::unpacked(inventory, archive);
            tables[place].1.extend(members.iter().filter(|&&file| is_metadata(inventory.path(file))));
            closed.extend(inventory.under(inventory.path(archive)).is_empty().then_some(archive));
            images[place].1.extend(members);
        }
    }
    if tables.iter().any(|(_, files)| !files.is_empty()) {
        metadata::add_splits(inventory, &tables, &mut dataset);
        dataset.skip_rest(
            "no row of the metadata names it",
            images.iter().flat_map(|(_, files)| files).copied(),
        );
    } else {
        add_labelled_splits(inventory, &images, &mut dataset);
    }
    for archive in closed {
        let is_zip = inventory.facts(archive).is_none_or(|facts| !matches!(&facts.signature.content, Content::Other(other) if other.kind != OtherKind::Archive));
        if is_zip {
            dataset.add_gap(Gap::new("a zip file among the pictures, which imagefolder unpacks", [archive]));
        } else {
            let error = PyError::new("BadZipFile", "File is not a zip file");
            dataset.splits[0].obstacle = Some(Refusal::new(RefusalKind::BadArchive, error, [archive]).into());
        }
    }
    // The library raises one exception for all the splits.
    let is_stopped = dataset.splits.iter().any(|split| split.obstacle.is_some());
    let has_blank_rows = dataset.problems.iter().any(|problem| problem.kind == ProblemKind::BlankPicture);
    for (split, (_, files)) in
        dataset.splits.iter_mut().zip(&matched).filter(|(split, _)| split.samples.is_empty())
    {
        let error = PyError::value(format!("Instruction \"{}\" corresponds to no data!", split.name));
        match is_stopped || (has_blank_rows && split.table.is_some()) {
            true => split.stop(Gap::new(format!("what {} would hold", split.name), [])),
            false => split.stop(Refusal::new(RefusalKind::EmptyGuessedSplit, error, files.iter().copied())),
        }
    }
    let others = matched.iter().flat_map(|(_, files)| files).copied();
    dataset.skip_rest(
        "imagefolder does not take this extension",
        others.filter(|&file| !metadata::is_metadata(inventory.path(file))),
    );
    dataset
        .assumptions
        .push("Hugging Face's imagefolder reads the folder, and guesses its splits from the names.".into());
    dataset
}

fn is_image(path: &str) -> bool {
    paths::has_extension(path, &EXTENSIONS)
        || paths::has_extension(paths::without_extension(path), &EXTENSIONS)
}

fn add_labelled_splits(inventory: &Inventory, images: &[Matched], dataset: &mut Dataset) {
    let class_of = |file: FileId| match paths::parent(inventory.path(file)) {
        "" => inventory.name().unwrap_or_default(),
        folder => paths::name(folder),
    };
    let (mut classes, mut depths) = (BTreeSet::new(), BTreeSet::new());
    // The library decides for each split from what it has seen so far, and for the features at the end.
    let mut gets_labels = Vec::new();
    for (_, files) in images {
        for &file in files.iter().filter(|&&file| paths::has_extension(inventory.path(file), &EXTENSIONS)) {
            classes.insert(class_of(file));
            // An archive is unpacked in the library's cache, at some other depth.
            depths
                .insert((inventory.path(file).matches('/').count(), patterns::is_unpacked(inventory, file)));
        }
        gets_labels.push(classes.len() > 1 && depths.len() == 1);
    }
    let has_labels = gets_labels.last() == Some(&true);
    let classes: Vec<&str> = classes.into_iter().collect();
    for ((name, files), gets_labels) in images.iter().zip(gets_labels) {
        let is_blank = has_labels && !gets_labels;
        let sample = |&file: &FileId| {
            let label = classes.binary_search(&class_of(file)).ok().filter(|_| has_labels && gets_labels);
            let sample = Sample { label: label.map(|label| label as u32), ..Sample::of(file) };
            sample.with_fields(if is_blank { vec![Value::None] } else { Vec::new() })
        };
        dataset.splits.push(Split {
            classes: classes.iter().filter(|_| has_labels).map(|&class| class.to_owned()).collect(),
            columns: if is_blank { vec!["label".to_owned()] } else { Vec::new() },
            samples: files.iter().map(sample).collect(),
            ..Split::named(name)
        });
    }
    if classes.len() > images.len() && depths.len() > 1 {
        report_odd_depths(inventory, images.iter().flat_map(|(_, files)| files).copied().collect(), dataset);
    }
}

fn report_odd_depths(inventory: &Inventory, mut files: Vec<FileId>, dataset: &mut Dataset) {
    let depth = |file: &FileId| inventory.path(*file).matches('/').count();
    files.order_by(depth);
    let usual = files
        .chunk_by(|one, next| depth(one) == depth(next))
        .max_by_key(|same| same.len())
        .map(|same| depth(&same[0]));
    for file in files.into_iter().filter(|file| Some(depth(file)) != usual) {
        dataset.report(ProblemKind::LabelsNotInferred, file, "");
    }
}
