//! The files of an audit.

use super::sidecar::is_sidecar;
use super::{SharedPath, paths};
use crate::scan::{FileFacts, Signature};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// A file's place in the inventory.
pub type FileId = u32;

/// A file that a sample or a finding names, which may not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FileRef {
    Present(FileId),
    Missing(Arc<String>),
}

impl FileRef {
    pub fn id(&self) -> Option<FileId> {
        match self {
            FileRef::Present(id) => Some(*id),
            FileRef::Missing(_) => None,
        }
    }
}

/// Every file under the audited folder, with what is known of it so far.
#[derive(Debug, Default)]
pub struct Inventory {
    /// The folder as the user named it, which starts the paths in predicted exceptions.
    pub root: String,
    /// Its absolute path, where that is known; else empty.
    pub location: String,
    /// Folders that hold nothing, and so appear in no path.
    pub empty_folders: Vec<String>,
    /// Sentences on what the listing could not see, such as a folder that may not be read.
    pub unseen: Vec<String>,
    /// All paths end to end, which spares an allocation for each.
    text: Arc<String>,
    entries: Vec<Entry>,
    facts: Vec<Option<FileFacts>>,
    sidecars: FxHashMap<FileId, Box<[u8]>>,
    sidecars_set: usize,
    signatures: FxHashSet<Arc<Signature>>,
}

#[derive(Debug)]
struct Entry {
    path: Range<usize>,
    listing_position: u32,
}

/// What one folder holds directly, in code-point order.
#[derive(Debug, Default)]
pub struct Listing<'a> {
    pub files: Vec<FileId>,
    /// Whole paths.
    pub folders: Vec<&'a str>,
}

impl Inventory {
    /// Paths are relative, with `/`. Ids follow their code-point order.
    pub fn new(root: &str, paths: Vec<String>) -> Self {
        let mut listed: Vec<(String, u32)> = paths.into_iter().zip(0..).collect();
        listed.sort_unstable();
        listed.dedup_by(|later, first| later.0 == first.0);
        let mut text = String::with_capacity(listed.iter().map(|(path, _)| path.len()).sum());
        let append = |(path, listing_position): (String, u32)| {
            text.push_str(&path);
            Entry { path: text.len() - path.len()..text.len(), listing_position }
        };
        let entries: Vec<Entry> = listed.into_iter().map(append).collect();
        Inventory {
            root: root.to_owned(),
            facts: vec![None; entries.len()],
            text: Arc::new(text),
            entries,
            ..Self::default()
        }
    }

    pub fn ids(&self) -> Range<FileId> {
        0..self.entries.len() as FileId
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.text[self.entries[file as usize].path.clone()]
    }

    pub fn path_of<'a>(&'a self, file: &'a FileRef) -> &'a str {
        match file {
            FileRef::Present(id) => self.path(*id),
            FileRef::Missing(path) => path,
        }
    }

    /// A path as the user's code would print it.
    pub fn full_path(&self, path: &str) -> String {
        paths::join(&self.root, path)
    }

    /// The audited folder's own name, if it is known.
    pub fn name(&self) -> Option<&str> {
        let mut names =
            [&self.location, &self.root].into_iter().map(|path| paths::name(path.trim_end_matches('/')));
        names.find(|name| !matches!(*name, "" | "." | ".."))
    }

    /// Where `written` leads from `folder`, as POSIX reads it; `None` if that is outside the audited folder.
    pub fn follow(&self, folder: &str, written: &str) -> Option<String> {
        let name = self.name().unwrap_or("?");
        let top = if self.location.is_empty() { format!("/?/{name}") } else { self.location.clone() };
        let start = if written.starts_with('/') { String::new() } else { paths::join(&top, folder) };
        let (top, path) = (paths::collapse(&top), paths::collapse(&paths::join(&start, written)));
        let inside = paths::relative(&path, &top);
        (top.is_empty() || inside.len() < path.len()).then(|| inside.to_owned())
    }

    pub fn exists(&self, path: &str) -> bool {
        self.is_folder(path) || self.find(path).is_some()
    }

    pub fn share_path(&self, file: &FileRef) -> SharedPath {
        match file {
            FileRef::Present(id) => {
                SharedPath { text: self.text.clone(), range: self.entries[*id as usize].path.clone() }
            }
            FileRef::Missing(path) => SharedPath { text: path.clone(), range: 0..path.len() },
        }
    }

    /// The name's last suffix, as written and without its dot.
    pub fn extension(&self, file: FileId) -> &str {
        paths::extension(self.path(file))
    }

    /// Where the path stood in the list given to `new`: an archive's stored order, or the file system's.
    pub fn listing_position(&self, file: FileId) -> u32 {
        self.entries[file as usize].listing_position
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        let file = self.first_from(path);
        (self.ids().contains(&file) && self.path(file) == path).then_some(file)
    }

    /// `find`, at no cost if the path is that of `likely`, as when paths come in order.
    pub fn find_near(&self, path: &str, likely: FileId) -> Option<FileId> {
        if self.ids().contains(&likely) && self.path(likely) == path { Some(likely) } else { self.find(path) }
    }

    pub fn reference(&self, path: &str) -> FileRef {
        self.find(path).map_or_else(|| FileRef::Missing(Arc::new(path.to_owned())), FileRef::Present)
    }

    /// Every file below a folder, at any depth.
    pub fn under(&self, folder: &str) -> Range<FileId> {
        if folder.is_empty() {
            return self.ids();
        }
        // '0' is the character after '/'.
        self.first_from(&format!("{folder}/"))..self.first_from(&format!("{folder}0"))
    }

    /// The files below a folder that a person would call its pictures.
    pub fn pictures(&self, folder: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.under(folder).filter(|&file| paths::is_picture(self.path(file)))
    }

    /// Whether a file is a picture by its name, or else by its bytes.
    pub fn holds_picture(&self, file: FileId) -> bool {
        let has_pixels = || self.facts(file).is_some_and(|facts| facts.signature.size().is_some());
        paths::is_picture(self.path(file)) || (has_pixels() && !paths::is_clutter(self.path(file)))
    }

    pub fn is_folder(&self, folder: &str) -> bool {
        let holds = |empty: &String| paths::relative(empty, folder).len() < empty.len();
        folder.is_empty() || !self.under(folder).is_empty() || self.empty_folders.iter().any(holds)
    }

    pub fn list(&self, folder: &str) -> Listing<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let child_end = |path: &str| path[prefix.len()..].find('/').map(|slash| prefix.len() + slash);
        let mut listing = Listing::default();
        let mut rest = self.under(folder);
        while let Some(file) = rest.next() {
            let path = self.path(file);
            match child_end(path) {
                Some(end) => {
                    listing.folders.push(&path[..end]);
                    rest.start = rest.start.max(self.first_from(&format!("{}0", &path[..end])));
                }
                None => listing.files.push(file),
            }
        }
        let empty =
            self.empty_folders.iter().filter(|path| path.len() > prefix.len() && path.starts_with(&prefix));
        listing.folders.extend(empty.map(|path| &path[..child_end(path).unwrap_or(path.len())]));
        listing.folders.sort_unstable();
        listing.folders.dedup();
        listing
    }

    /// The first file whose path does not sort before `path`.
    fn first_from(&self, path: &str) -> FileId {
        self.entries.partition_point(|entry| &self.text[entry.path.clone()] < path) as FileId
    }

    /// `None` until the file has been scanned. Equal signatures are one allocation, so compare pointers.
    pub fn facts(&self, file: FileId) -> Option<&FileFacts> {
        self.facts[file as usize].as_ref()
    }

    pub fn set_facts(&mut self, file: FileId, mut facts: FileFacts) {
        match self.signatures.get(&facts.signature) {
            Some(shared) => facts.signature = shared.clone(),
            None => drop(self.signatures.insert(facts.signature.clone())),
        }
        self.facts[file as usize] = Some(facts);
    }

    /// What the scan kept of a table, label or caption file, as it is saved. `contents` gives the file's bytes.
    pub fn sidecar(&self, file: FileId) -> Option<&[u8]> {
        self.sidecars.get(&file).map(AsRef::as_ref)
    }

    pub fn set_sidecar(&mut self, file: FileId, bytes: Box<[u8]>) {
        self.sidecars.insert(file, bytes);
        self.sidecars_set += 1;
    }

    pub fn forget_sidecar(&mut self, file: FileId) {
        self.sidecars_set += usize::from(self.sidecars.remove(&file).is_some());
    }

    /// A `Dataset` holds until this changes, or a pass over the files ends.
    pub fn sidecar_count(&self) -> usize {
        self.sidecars_set
    }

    /// Whether the scan has yet to reach a file that may be a sidecar.
    pub(super) fn awaits_sidecars(&self) -> bool {
        let awaited = |file| self.facts(file).is_none() && self.sidecar(file).is_none();
        self.ids().any(|file| awaited(file) && is_sidecar(self.path(file)))
    }
}
