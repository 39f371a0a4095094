//! The files that samples read, wherever they lie, with their facts.

use super::arrays::Numbers;
use crate::dataset::{FileId, FileRef, Inventory, paths, sidecar};
use crate::scan::{self, Content, FileFacts, Pass, Picture};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Scans these absolute paths into an Inventory that holds them as they are. An error ends the check.
pub type Scan<'a> = &'a mut dyn FnMut(Vec<String>, Pass) -> Result<Inventory, String>;

/// A place in `Files`.
pub type FileNumber = u32;

/// So many files in memory are decoded as they come, since none of them can be read a second time.
const EMBEDDED_DECODED: usize = 2000;

#[derive(Default)]
pub struct Files {
    /// Absolute, but for the made-up names of files that are held in memory.
    paths: IndexSet<String, FxBuildHasher>,
    facts: Vec<Option<FileFacts>>,
    /// As an Inventory keeps them, and whether that is all of the file.
    sidecars: FxHashMap<FileNumber, (Box<[u8]>, bool)>,
    arrays: FxHashMap<FileNumber, Numbers>,
    embedded: usize,
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || cfg!(windows) && path.get(1..2) == Some(":")
}

impl Files {
    pub fn add(&mut self, working_folder: &str, path: &str) -> FileNumber {
        let mut path = if is_absolute(path) { path.to_owned() } else { format!("{working_folder}/{path}") };
        if path.contains("/.") || path.get(1..).is_some_and(|rest| rest.contains("//")) {
            let slashes =
                if cfg!(windows) && path.starts_with("//") { 2 } else { usize::from(path.starts_with('/')) };
            path = "/".repeat(slashes) + &paths::collapse(&path);
        }
        self.insert(path)
    }

    fn insert(&mut self, path: String) -> FileNumber {
        let (number, _) = self.paths.insert_full(path);
        self.facts.resize(self.paths.len(), None);
        number as FileNumber
    }

    /// Scans a file that a Dataset holds in memory, and gives its name.
    pub fn embed(&mut self, bytes: &[u8], name: &str) -> String {
        let name = paths::collapse(name);
        let again = (2..).map(|number| format!("{name} ({number})"));
        let name = std::iter::once(name.clone()).chain(again).find(|name| !self.paths.contains(name));
        let name = name.unwrap_or_default();
        self.embedded += 1;
        let is_photo = scan::format_of(bytes) == Some(scan::Format::Jpeg);
        let pass = if is_photo && self.embedded > EMBEDDED_DECODED { Pass::Structure } else { Pass::Pixels };
        let facts = std::panic::catch_unwind(|| scan::scan(bytes, &name, pass))
            .unwrap_or_else(|_| FileFacts::not_checked(bytes.len() as u64, "our decoder failed on it"));
        let file = self.insert(name.clone());
        self.facts[file as usize] = Some(facts);
        name
    }

    pub fn find(&self, path: &str) -> Option<FileNumber> {
        self.paths.get_index_of(path).map(|number| number as FileNumber)
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn path(&self, file: FileNumber) -> &str {
        &self.paths[file as usize]
    }

    pub fn facts(&self, file: FileNumber) -> Option<&FileFacts> {
        self.facts[file as usize].as_ref()
    }

    pub fn picture(&self, file: FileNumber) -> Option<&Picture> {
        self.facts(file)?.signature.picture()
    }

    pub fn is_missing(&self, file: FileNumber) -> bool {
        let content = self.facts(file).map(|facts| &facts.signature.content);
        matches!(content, Some(Content::Unreadable(code)) if code == "ENOENT")
    }

    /// Whether it could say something else to each sample that reads it.
    pub fn may_hold_rows(&self, file: FileNumber) -> bool {
        self.facts(file).is_some_and(|facts| facts.bytes > 0) && self.picture(file).is_none()
    }

    /// Whether it is a label, a caption or a table.
    pub fn is_sidecar(&self, file: FileNumber) -> bool {
        sidecar::is_sidecar(self.path(file)) && self.picture(file).is_none()
    }

    /// What the scan kept of a sidecar, and whether that is all of it.
    pub fn sidecar(&self, file: FileNumber) -> Option<(&[u8], bool)> {
        self.sidecars.get(&file).map(|(bytes, is_whole)| (&**bytes, *is_whole))
    }

    /// What `read_array` found in an `.npy` file.
    pub fn numbers(&self, file: FileNumber) -> Option<&Numbers> {
        self.arrays.get(&file)
    }

    pub fn read_array(&mut self, file: FileNumber) {
        let numbers = std::fs::File::open(self.path(file)).ok().and_then(Numbers::read);
        self.arrays.extend(numbers.map(|numbers| (file, numbers)));
    }

    /// Scans those of the files that have not had this pass.
    pub fn scan(
        &mut self,
        files: impl Iterator<Item = FileNumber>,
        pass: Pass,
        scan: Scan,
    ) -> Result<(), String> {
        let is_due = |file: &FileNumber| {
            self.facts(*file).is_none_or(|facts| facts.checked < pass) && is_absolute(self.path(*file))
        };
        let due: IndexSet<FileNumber, FxBuildHasher> = files.filter(is_due).collect();
        if due.is_empty() {
            return Ok(());
        }
        let inventory = scan(due.iter().map(|file| self.path(*file).to_owned()).collect(), pass)?;
        for id in inventory.ids() {
            let file = due[inventory.listing_position(id) as usize];
            self.facts[file as usize] = inventory.facts(id).cloned();
            if let Some(bytes) = inventory.sidecar(id) {
                self.sidecars.insert(file, (bytes.into(), inventory.whole(id).is_some()));
            }
        }
        Ok(())
    }

    /// The deepest folder that holds all of these files that are on disk.
    pub fn common_folder(&self, files: impl Iterator<Item = FileNumber>) -> Option<&str> {
        let mut on_disk = files.map(|file| self.path(file)).filter(|path| is_absolute(path));
        let mut folder = paths::parent(on_disk.next()?);
        for path in on_disk {
            while !folder.is_empty() && !path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')) {
                folder = paths::parent(folder);
            }
        }
        Some(folder)
    }

    /// An Inventory of the files that are in use, and for each of those how it names them.
    pub fn into_inventory(mut self, is_used: &[bool]) -> (Inventory, Vec<Option<FileRef>>) {
        let used = || (0..).zip(is_used).filter(|(_, is_used)| **is_used).map(|(file, _)| file);
        let location = self.common_folder(used()).unwrap_or_default().to_owned();
        let top = format!("{location}/");
        let relative = |file| self.path(file).strip_prefix(&top).unwrap_or(self.path(file)).to_owned();
        let mut names = vec![None; is_used.len()];
        let (missing, present): (Vec<FileNumber>, Vec<_>) = used().partition(|file| self.is_missing(*file));
        for file in missing {
            names[file as usize] = Some(FileRef::Missing(relative(file).into()));
        }
        let mut inventory = Inventory::new(&location, present.iter().map(|file| relative(*file)).collect());
        inventory.location = location;
        for id in inventory.ids().collect::<Vec<FileId>>() {
            let file = present[inventory.listing_position(id) as usize];
            names[file as usize] = Some(FileRef::Present(id));
            if let Some(facts) = self.facts[file as usize].take() {
                inventory.set_facts(id, facts);
            }
            if let Some((bytes, _)) = self.sidecars.remove(&file) {
                inventory.set_sidecar(id, bytes);
            }
        }
        (inventory, names)
    }
}
