//! The existing file that a missing path was probably meant to name.

use super::{FileId, Inventory, paths};
use crate::value::unicode::nfc;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Backslashes,
    Spaces,
    UnicodeForm,
    LetterCase,
    Extension,
    LeadingZeros,
    Folder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearMiss {
    pub file: FileId,
    pub difference: Difference,
}

impl NearMiss {
    /// "cat/1.JPG exists, in another letter case".
    pub fn describe(&self, inventory: &Inventory) -> String {
        let how = match self.difference {
            Difference::Backslashes => "but backslashes separate folders only on Windows",
            Difference::Spaces => "but the names differ by a space at one end",
            Difference::UnicodeForm => "with its accents in another Unicode form",
            Difference::LetterCase => "in another letter case",
            Difference::Extension => "with another extension",
            Difference::LeadingZeros => "with other leading zeros",
            Difference::Folder => "in another folder",
        };
        format!("{} exists, {how}", inventory.path(self.file))
    }
}

/// An index of the inventory by loosened name. It is built when it is first asked.
pub struct NearMisses<'a> {
    inventory: &'a Inventory,
    by_key: OnceCell<FxHashMap<String, Vec<FileId>>>,
}

/// Namesakes past this many, such as `0.jpg` in every class, are only looked for in the same folder.
const MOST_NAMESAKES: usize = 8;

impl<'a> NearMisses<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        NearMisses { inventory, by_key: OnceCell::new() }
    }

    fn index(&self) -> FxHashMap<String, Vec<FileId>> {
        let mut by_key: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
        for file in self.inventory.ids() {
            by_key.entry(key(self.inventory.path(file))).or_default().push(file);
        }
        by_key
    }

    /// The near miss of a picture's partner in words, or nothing. One in another folder is left
    /// to its own picture, where several have the name.
    pub(super) fn note(&self, missing: &str) -> String {
        let is_picture = |file: &&FileId| paths::is_picture(self.inventory.path(**file));
        let is_shared = || self.namesakes(missing).iter().filter(is_picture).nth(1).is_some();
        let near = self.find(missing).filter(|near| near.difference != Difference::Folder || !is_shared());
        near.map(|near| near.describe(self.inventory)).unwrap_or_default()
    }

    fn namesakes(&self, path: &str) -> &[FileId] {
        self.by_key.get_or_init(|| self.index()).get(&key(path)).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, missing: &str) -> Option<NearMiss> {
        let tidy = paths::normalize(missing);
        let mut namesakes = self.namesakes(&tidy);
        if namesakes.len() > MOST_NAMESAKES {
            let folder = self.inventory.under(paths::parent(&tidy));
            namesakes = &namesakes[namesakes.partition_point(|&file| file < folder.start)..];
            namesakes =
                &namesakes[..namesakes.partition_point(|&file| file < folder.end).min(MOST_NAMESAKES)];
        }
        let compare = |&file: &FileId| {
            Some(NearMiss { file, difference: difference(missing, &tidy, self.inventory.path(file))? })
        };
        namesakes.iter().filter_map(compare).min_by_key(|near| near.difference)
    }
}

fn trimmed(path: &str) -> String {
    let name = paths::name(path).trim();
    let name = format!("{}{}", paths::stem(name).trim(), &name[paths::stem(name).len()..]);
    paths::join(paths::parent(path).trim(), &name)
}

fn folded(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { nfc(path).to_lowercase() }
}

/// The name without its extensions, since `a.jpg.jpg` is a common slip.
fn bare(path: &str) -> &str {
    let mut stem = paths::stem(path);
    while paths::has_image_extension(stem) {
        stem = paths::stem(stem);
    }
    stem
}

fn key(path: &str) -> String {
    folded(bare(paths::name(path).trim()).trim().trim_start_matches('0'))
}

fn difference(missing: &str, tidy: &str, existing: &str) -> Option<Difference> {
    if tidy == existing {
        return missing.contains('\\').then_some(Difference::Backslashes);
    }
    let (wanted, found) = (trimmed(tidy), trimmed(existing));
    if wanted == found {
        return Some(Difference::Spaces);
    }
    if nfc(&wanted) == nfc(&found) {
        return Some(Difference::UnicodeForm);
    }
    let (wanted, found) = (folded(&wanted), folded(&found));
    if wanted == found {
        Some(Difference::LetterCase)
    } else if paths::parent(&wanted) != paths::parent(&found) {
        (paths::name(&wanted) == paths::name(&found)).then_some(Difference::Folder)
    } else if paths::has_image_extension(&wanted) != paths::has_image_extension(&found)
        && [&wanted, &found].iter().all(|path| !paths::extension(path).is_empty())
    {
        // A caption or label file shares its picture's stem without being it.
        None
    } else if bare(&wanted) == bare(&found) {
        Some(Difference::Extension)
    } else {
        Some(Difference::LeadingZeros)
    }
}
