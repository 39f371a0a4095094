//! The folder that CocoDetection is given, to which it joins each `file_name` just as it is written.

use crate::dataset::table::PictureIndex;
use crate::dataset::{FileRef, Inventory, paths, splits};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const VOTERS: usize = 48;

/// The folder from which the most names lead to a file; failing that, the one in which files are named like them.
pub fn find(inventory: &Inventory, index: &PictureIndex, names: &[&str], home: &str, split: &str) -> String {
    let mut votes: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for name in names.iter().step_by(names.len().div_ceil(VOTERS).max(1)) {
        let tidy = paths::normalize(name);
        let tidy = tidy.trim_start_matches("../");
        for path in [paths::stem(tidy), paths::name(tidy)]
            .into_iter()
            .flat_map(|stem| index.named(stem))
            .map(|file| inventory.path(file))
        {
            let above = path.strip_suffix(tidy).filter(|above| above.is_empty() || above.ends_with('/'));
            let tally = votes
                .entry(above.map_or(paths::parent(path), |above| above.trim_end_matches('/')))
                .or_default();
            *tally = (tally.0 + usize::from(above.is_some()), tally.1 + 1);
        }
    }
    let is_other_split = |root: &str| splits::split_of_path(root).is_some_and(|named| named != split);
    // A file that lies in its split's own folder does not mean another split's pictures.
    votes.retain(|root, _| !is_other_split(root) || splits::split_of_path(home) != Some(split));
    let preference = |&(root, (exact, near)): &(&str, (usize, usize))| {
        (
            exact > 0,
            exact,
            !is_other_split(root),
            root.starts_with(home),
            !super::super::masks::is_named_as_mask(root),
            near,
            Reverse(root.to_owned()),
        )
    };
    // The split's own folder stays its folder though another has more of these names.
    let has_own =
        votes.iter().any(|(root, (exact, _))| *exact > 0 && splits::split_of_path(root) == Some(split));
    let candidates = votes.into_iter().filter(|(root, _)| !has_own || !is_other_split(root));
    candidates.max_by_key(preference).map_or(home, |(root, _)| root).to_owned()
}

/// The flag tells whether the name is an absolute path from another machine, matched by its ending.
pub fn file(inventory: &Inventory, root: &str, name: &str) -> (FileRef, bool) {
    let found = |path: &str| inventory.find(path).map(FileRef::Present);
    let inside = inventory.follow(root, name).filter(|_| name.starts_with('/') || !paths::is_absolute(name));
    if inside.is_none() && paths::is_absolute(name) {
        let tidy = paths::normalize(name);
        let meant = paths::endings(&tidy)
            .find_map(|ending| found(ending).or_else(|| found(&paths::join(root, ending))));
        return meant.map_or_else(|| (inventory.reference(name), false), |file| (file, true));
    }
    // A name that climbs is joined to some folder inside the root, whichever that is.
    let climbed =
        || found(&paths::join(root, name.trim_start_matches("../"))).filter(|_| name.starts_with("../"));
    let path = inside.unwrap_or_else(|| paths::join(root, name));
    (found(&path).or_else(climbed).unwrap_or_else(|| inventory.reference(&path)), false)
}
