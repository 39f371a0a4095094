//! From an archive's entries to the files that unpacking it would give.

use super::zip::ZipEntry;
use crate::scan::Format;
use crate::value::wording::{count, list};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub const CUT: &str = "cut off by the end of its archive";
pub const OVER_INFLATING: &str = "set to inflate to hundreds of times its stored size";

const MOST_LINK_HOPS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveListing {
    /// In stored order.
    pub paths: Vec<String>,
    /// One for each path.
    pub members: Vec<ArchiveMember>,
    pub empty_folders: Vec<String>,
    /// A folder that holds everything and only wraps the dataset, with its slash; else empty.
    pub wrapper: String,
    /// Sentences on what could not be read.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct ArchiveMember {
    pub size: u64,
    pub place: MemberPlace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum MemberPlace {
    Plain {
        offset: u64,
    },
    /// The offset is in the inflated stream.
    Gzip {
        offset: u64,
    },
    Zip(ZipEntry),
    /// `why` reads after "the file is".
    Refused {
        why: String,
    },
    /// A link whose target is not in the archive.
    Nowhere,
}

pub enum Entry {
    File(u64, MemberPlace),
    Folder,
    /// To a path from the archive's root.
    HardLink(String),
    /// To a path from the link's folder.
    SymbolicLink(String),
}

impl Entry {
    pub fn refused(size: u64, why: &str) -> Self {
        // A damaged header may state any size, and sizes travel as JavaScript numbers.
        Entry::File(size.min(1 << 50), MemberPlace::Refused { why: why.to_owned() })
    }
}

#[derive(Default)]
pub struct Entries {
    by_path: IndexMap<String, Entry, FxBuildHasher>,
    /// Why the listing stopped early, as a clause.
    pub fault: Option<String>,
}

impl Entries {
    /// A later entry replaces an earlier one of the same name, as in unpacking.
    pub fn add(&mut self, name: String, entry: Entry) {
        let path = inside(&name);
        if !path.is_empty() && !path.split('/').any(|part| part == "__MACOSX") {
            self.by_path.insert(path, entry);
        }
    }

    pub fn into_listing(self, name: &str) -> Result<ArchiveListing, String> {
        let mut listing = ArchiveListing { wrapper: self.wrapper(name), ..ArchiveListing::default() };
        let parents: FxHashSet<&str> = self.by_path.keys().flat_map(|path| ancestors(path)).collect();
        let mut refused: IndexMap<String, Vec<&String>> = IndexMap::new();
        for (path, entry) in &self.by_path {
            if let Entry::Folder = entry {
                listing.empty_folders.extend((!parents.contains(path.as_str())).then(|| path.clone()));
                continue;
            }
            let member = self.resolve(path, &parents);
            match &member.place {
                MemberPlace::Refused { why } => refused.entry(why.clone()).or_default().push(path),
                MemberPlace::Nowhere => {
                    refused.entry("a link to something outside it".into()).or_default().push(path)
                }
                _ => {}
            }
            listing.paths.push(path.clone());
            listing.members.push(member);
        }
        if let Some(fault) = &self.fault {
            if listing.paths.is_empty() {
                return Err(format!("{name} cannot be read: {fault}."));
            }
            let found = count(listing.paths.len(), "file", "files");
            listing.problems.push(format!(
                "{name} could not be read to its end: {fault}. The audit covers the {found} found."
            ));
        }
        for (why, paths) in refused {
            let (files, each) =
                (count(paths.len(), "file", "files"), if paths.len() == 1 { "it" } else { "each" });
            listing.problems.push(format!(
                "{files} in {name} could not be read, because {each} is {why}: {}.",
                list(&paths, 3)
            ));
        }
        Ok(listing)
    }

    fn resolve(&self, path: &str, folders: &FxHashSet<&str>) -> ArchiveMember {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINK_HOPS {
            let target = match self.by_path.get(&path) {
                Some(Entry::File(size, place)) => return ArchiveMember { size: *size, place: place.clone() },
                Some(Entry::HardLink(target)) => Some(inside(target)),
                Some(Entry::SymbolicLink(target)) => follow(&path, target),
                None if !folders.contains(path.as_str()) => None,
                Some(Entry::Folder) | None => {
                    let why = "a link to a folder, which is not followed".into();
                    return ArchiveMember { size: 0, place: MemberPlace::Refused { why } };
                }
            };
            let Some(target) = target else { break };
            path = target;
        }
        ArchiveMember { size: 0, place: MemberPlace::Nowhere }
    }

    /// A lone `train` or `images` folder is part of a layout, unless the archive is named after it.
    fn wrapper(&self, name: &str) -> String {
        const MEANINGFUL: [&str; 6] = ["train", "val", "valid", "validation", "test", "images"];
        let files = self.by_path.iter().filter(|(_, entry)| !matches!(entry, Entry::Folder));
        let mut tops = files.map(|(path, _)| path.split_once('/').map(|(top, _)| top));
        let Some(Some(top)) = tops.next() else { return String::new() };
        let is_namesake = name.rsplit('/').next().and_then(|name| name.split('.').next()) == Some(top);
        let wraps = tops.all(|other| other == Some(top)) && (is_namesake || !MEANINGFUL.contains(&top));
        if wraps { format!("{top}/") } else { String::new() }
    }
}

/// Where unpacking would put a name: nothing leaves the root.
fn inside(name: &str) -> String {
    name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect::<Vec<_>>().join("/")
}

/// `None` for a target outside the archive.
fn follow(link: &str, target: &str) -> Option<String> {
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!target.starts_with('/')).then(|| parts.join("/"))
}

fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// By its suffix. Formats that are not read count too, so that they get their own message.
pub fn is_archive_name(path: &str) -> bool {
    is_tar_name(path) || has_suffix(path, &[".zip", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z", ".rar"])
}

/// Which of a folder's files are tar shards. None are when they only lie beside a dataset of loose pictures.
pub fn shards(paths: &[String]) -> Vec<u32> {
    let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.'));
    let tars = (0..).zip(paths).filter(|(_, path)| is_tar_name(path) && !is_hidden(path));
    let tars: Vec<u32> = tars.map(|(index, _)| index).collect();
    let is_picture =
        |path: &&String| path.rsplit_once('.').and_then(|(_, suffix)| Format::of_extension(suffix)).is_some();
    if paths.iter().filter(is_picture).count() < tars.len() { tars } else { Vec::new() }
}

fn is_tar_name(path: &str) -> bool {
    has_suffix(path, &[".tar", ".tar.gz", ".tgz"])
}

fn has_suffix(path: &str, suffixes: &[&str]) -> bool {
    let ending = |length: usize| &path.as_bytes()[path.len().saturating_sub(length)..];
    suffixes.iter().any(|suffix| ending(suffix.len()).eq_ignore_ascii_case(suffix.as_bytes()))
}
