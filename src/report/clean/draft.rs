//! The copy as it stands so far, held as facts, so that it can be audited before a byte is written.

use crate::dataset::{Dataset, FileId, Inventory, Sample, Split};
use crate::report::Audit;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// One step from a draft to the next.
#[derive(Default)]
pub struct Changes {
    /// Each file's new path; `None` leaves it out.
    pub moves: FxHashMap<FileId, Option<String>>,
    /// Files with new contents, by their new paths.
    pub written: IndexMap<String, Vec<u8>>,
}

impl Changes {
    pub fn applied_to(&self, old: &Inventory) -> Inventory {
        let new_path = |file: FileId| self.moves.get(&file).map_or(Some(old.path(file)), Option::as_deref);
        let mut files: Vec<FileId> = old.ids().collect();
        files.sort_by_key(|file| old.listing_position(*file));
        let paths = files.into_iter().filter_map(new_path).chain(self.written.keys().map(String::as_str));
        let mut new = Inventory::new(&old.root, paths.map(str::to_owned).collect());
        new.location.clone_from(&old.location);
        for from in old.ids() {
            let Some(to) = new_path(from).and_then(|path| new.find(path)) else { continue };
            old.facts(from).into_iter().for_each(|facts| new.set_facts(to, facts.clone()));
            old.sidecar(from).into_iter().for_each(|bytes| new.set_sidecar(to, bytes.into()));
        }
        for (path, bytes) in &self.written {
            let file = new.find(path).expect("it was listed above");
            new.set_facts(file, crate::scan::scan(bytes, path, crate::scan::Pass::Pixels));
            new.set_sidecar(file, bytes.as_slice().into());
        }
        new
    }
}

/// The same simulation, on other files.
pub fn audit_of(like: &Audit, inventory: Inventory) -> Audit {
    let mut audit = Audit::new(inventory);
    audit.pipeline.clone_from(&like.pipeline);
    audit.layout.clone_from(&like.layout);
    audit.thresholds.clone_from(&like.thresholds);
    audit.ignore.clone_from(&like.ignore);
    audit
}

/// What must come through a rewrite unchanged, in a form that can be compared.
pub fn essence(inventory: &Inventory, split_name: &str, split: &Split, sample: &Sample) -> String {
    let hashes: Vec<Option<u64>> =
        sample.pictures().map(|file| Some(inventory.facts(file.id()?)?.hash)).collect();
    let classes: Vec<Option<&String>> =
        sample.classes().map(|class| split.classes.get(class as usize)).collect();
    let boxes: Vec<[f32; 4]> = sample.boxes().iter().map(|found| found.bounds).collect();
    format!("{split_name} {hashes:?} {classes:?} {boxes:?}")
}

/// Whether the rewritten files give exactly these samples when they are read again.
pub fn holds_exactly(inventory: &Inventory, dataset: &Dataset, mut expected: Vec<String>) -> bool {
    let of_split = |split: &Split| {
        split.samples.iter().map(|sample| essence(inventory, &split.name, split, sample)).collect::<Vec<_>>()
    };
    let mut found: Vec<String> = dataset.splits.iter().flat_map(of_split).collect();
    found.sort_unstable();
    expected.sort_unstable();
    found == expected
}
