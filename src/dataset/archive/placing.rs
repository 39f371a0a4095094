//! Which files of a folder are opened as archives, and where their members go.

use crate::dataset::{paths, splits};

const TAR_ENDINGS: [&str; 8] = [".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tbz", ".tar.xz", ".txz"];
/// All but the first are not read. They count so that they get their own message, and never vanish.
const OTHER_ENDINGS: [&str; 4] = [".zip", ".tar.zst", ".7z", ".rar"];
/// A download may come with a cover and a figure or two.
const MOST_COVERS: usize = 3;

/// The indices of the archives to open. None are when they only lie beside a dataset of loose pictures.
pub fn to_open(files: &[String]) -> Vec<u32> {
    let is_archive = |path: &str| stem(path).is_some() && (files.len() == 1 || !paths::is_clutter(path));
    let archives: Vec<u32> =
        (0..).zip(files).filter(|(_, path)| is_archive(path)).map(|(index, _)| index).collect();
    let loose = || files.iter().filter(|path| paths::is_picture(path));
    let are_covers = loose().count() <= MOST_COVERS && loose().all(|path| !path.contains('/'));
    if are_covers || loose().count() < archives.len() { archives } else { Vec::new() }
}

/// An archive's file name without its ending.
fn stem(path: &str) -> Option<&str> {
    let name = paths::name(path);
    TAR_ENDINGS.iter().chain(&OTHER_ENDINGS).find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// The one folder that holds all of these entries (a path, and whether it is a folder), but for what an archiver puts beside it.
pub(super) fn lone_top<'a>(entries: impl Iterator<Item = (&'a str, bool)>) -> Option<&'a str> {
    let top = |(path, is_folder): (&'a str, bool)| {
        path.split_once('/').map_or((path, is_folder), |(top, _)| (top, true))
    };
    let mut tops = entries.map(top).filter(|(top, _)| !paths::is_clutter(top));
    let first = tops.next()?;
    (first.1 && tops.all(|other| other == first)).then_some(first.0)
}

/// A lone `train` or `images` folder is part of a layout, unless the archive is named after it.
pub(super) fn is_wrapper(archive: &str, top: &str) -> bool {
    const MEANINGFUL: [&str; 6] = ["train", "val", "valid", "validation", "test", "images"];
    stem(archive) == Some(top) || !MEANINGFUL.contains(&top)
}

/// The folders that an archive among others can be unpacked into, the best first.
pub(super) fn homes(archive: &str, is_wrapped: bool, members: &[String]) -> Vec<String> {
    let (folder, stem) = (paths::parent(archive), stem(archive).unwrap_or_default());
    // Or train.zip and val.zip, each wrapped in images/, would lose their splits.
    let names_split = |member: &String| splits::split_of_path(paths::parent(member)).is_some();
    let keeps_split = splits::split_in(stem).is_none() || members.iter().any(names_split);
    let in_place = (is_wrapped && keeps_split).then(|| folder.to_owned());
    in_place.into_iter().chain([paths::join(folder, stem), archive.to_owned()]).collect()
}
