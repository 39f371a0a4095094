use crate::scan::{FileFacts, Signature};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A file's place in the inventory.
pub type FileId = u32;

/// A file that a sample or a finding names, which may not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FileRef {
    Present(FileId),
    Missing(Arc<String>),
}

/// Every file under the audited folder, with what is known of it so far.
#[derive(Debug, Default)]
pub struct Inventory {
    /// The folder as the user named it, which starts the paths in predicted exceptions.
    pub root: String,
    /// Folders that hold nothing, and so appear in no path.
    pub empty_folders: Vec<String>,
    paths: Vec<String>,
    facts: Vec<Option<FileFacts>>,
    sidecars: FxHashMap<FileId, Box<[u8]>>,
    signatures: FxHashSet<Arc<Signature>>,
}

impl Inventory {
    /// Paths are relative, with `/`. Ids follow their code-point order.
    pub fn new(root: &str, mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        paths.dedup();
        Inventory { root: root.to_owned(), facts: vec![None; paths.len()], paths, ..Self::default() }
    }

    pub fn ids(&self) -> std::ops::Range<FileId> {
        0..self.paths.len() as FileId
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.paths[file as usize]
    }

    pub fn path_of<'a>(&'a self, file: &'a FileRef) -> &'a str {
        match file {
            FileRef::Present(id) => self.path(*id),
            FileRef::Missing(path) => path,
        }
    }

    /// The name's last suffix, as written and without its dot.
    pub fn extension(&self, file: FileId) -> &str {
        let name = self.path(file).rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).ok().map(|index| index as FileId)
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

    /// The bytes of a table, label or caption file. See `is_sidecar`.
    pub fn sidecar(&self, file: FileId) -> Option<&[u8]> {
        self.sidecars.get(&file).map(AsRef::as_ref)
    }

    pub fn set_sidecar(&mut self, file: FileId, bytes: Box<[u8]>) {
        self.sidecars.insert(file, bytes);
    }
}
