//! The files of each split, from the folders and lists that the user or the YAML names.

use super::config::Config;
use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, LayoutOptions, ProblemKind, Split, paths, splits, text,
};
use crate::value::PyError;

/// A split that has no samples yet, and its files.
type Listed = (Split, Vec<FileRef>);

pub fn splits(
    inventory: &Inventory,
    options: &LayoutOptions,
    config: &Config,
    dataset: &mut Dataset,
) -> Result<Vec<Listed>, String> {
    if let Some(named) = splits::named(options)? {
        let list = |(name, path): (String, String)| match pictures(inventory, "", &path) {
            Some(found) => Ok((Split::named(&name), found)),
            None => Err(format!("splits.{name}: there is no folder or list \"{path}\"")),
        };
        return named.into_iter().map(list).collect();
    }
    let mut listed = config.file.map(|file| from_yaml(inventory, file, config, dataset)).unwrap_or_default();
    if listed.is_empty() {
        let assigned = splits::assign(inventory, options, inventory.pictures(""))?.into_iter();
        listed.extend(
            assigned.map(|(name, files)| {
                (Split::named(&name), files.into_iter().map(FileRef::Present).collect())
            }),
        );
    }
    if let (Some((split, _)), Some(error), Some(file)) = (listed.first_mut(), &config.refusal, config.file) {
        split.error = Some((error.clone(), vec![FileRef::Present(file)]));
    }
    Ok(listed)
}

/// Nothing when the YAML names no split that is here.
fn from_yaml(inventory: &Inventory, file: FileId, config: &Config, dataset: &mut Dataset) -> Vec<Listed> {
    let home = paths::parent(inventory.path(file));
    let is_folder = |folder: &str| !folder.is_empty() && inventory.is_folder(folder);
    let base = config.base.as_ref().and_then(|base| locate(home, base, is_folder)).unwrap_or(home.to_owned());
    let mut listed = Vec::new();
    for (name, places) in &config.entries {
        let (mut split, mut files) = (Split::named(name), Vec::new());
        for place in places {
            match pictures(inventory, &base, place) {
                Some(found) => files.extend(found),
                // Training never looks at the test split.
                None if *name == "test" => {}
                None if leads_outside(place) => {
                    dataset.report(
                        ProblemKind::NotFollowed,
                        file,
                        format!("{name} is {place}, which is not here"),
                    );
                }
                None => {
                    let error =
                        not_found(inventory, file, name, &paths::join(&base, &paths::normalize(place)));
                    split.error = Some((error, vec![FileRef::Present(file)]));
                }
            }
        }
        files.sort_by(|one, other| inventory.path_of(one).cmp(inventory.path_of(other)));
        if !files.is_empty() || split.error.is_some() {
            listed.push((split, files));
        }
    }
    listed
}

fn leads_outside(place: &str) -> bool {
    place.starts_with(['/', '\\', '~']) || place.starts_with("..") || place.contains(':')
}

fn not_found(inventory: &Inventory, yaml: FileId, split: &str, place: &str) -> PyError {
    let [yaml, place] = [inventory.path(yaml), place].map(|path| paths::join(&inventory.root, path));
    let message = match split {
        "val" => format!("Dataset '{yaml}' images not found, missing path '{place}'"),
        _ => format!("Error loading data from {place}"),
    };
    PyError::new("FileNotFoundError", message)
}

/// A path written for another machine: the longest ending of it that exists here.
fn locate(base: &str, written: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let written = paths::normalize(written);
    let endings = std::iter::successors(Some(written.as_str()), |path| Some(path.split_once('/')?.1));
    let mut candidates =
        endings.flat_map(|ending| [paths::normalize(&paths::join(base, ending)), ending.to_owned()]);
    candidates.find(|path| exists(path))
}

/// The pictures below a folder, or those that a text file lists.
fn pictures(inventory: &Inventory, base: &str, place: &str) -> Option<Vec<FileRef>> {
    let place = locate(base, place, |path| inventory.is_folder(path) || inventory.find(path).is_some())?;
    let Some(list) = inventory.find(&place) else {
        return Some(inventory.pictures(&place).map(FileRef::Present).collect());
    };
    let home = paths::parent(&place);
    let to_file = |line: &String| {
        let found = locate(home, line, |path| inventory.find(path).is_some());
        inventory.reference(&found.unwrap_or_else(|| paths::normalize(&paths::join(home, line))))
    };
    let lines = text::filled_lines(inventory, list);
    Some(lines.iter().filter(|line| paths::has_image_extension(line)).map(to_file).collect())
}
