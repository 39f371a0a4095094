//! The audit that collects every worker's facts. Other files add their own `impl Session`.
//!
//! JavaScript names a file by its index in the listing, which need not be sorted.

use super::convert::input_error;
use batchlens::dataset::sidecar::is_sidecar;
use batchlens::dataset::{FileId, Inventory};
use batchlens::report::facts_file::{Origin, Reading, sorted_set};
use batchlens::report::{Audit, probe};
use batchlens::run::Pipeline;
use batchlens::scan::{FileFacts, Pass};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    pub(super) audit: Audit,
    pub(super) origin: Origin,
    /// The file at each index of the listing.
    pub(super) listed: Vec<FileId>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::default()
    }

    /// Takes a listing, and keeps any restored facts about its files. `paths` each end in NUL.
    pub fn list(&mut self, root: &str, paths: &str, empty_folders: Vec<String>, unseen: Vec<String>) {
        let mut inventory = Inventory::new(root, paths.split_terminator('\0').map(str::to_owned).collect());
        inventory.empty_folders = sorted_set(&empty_folders);
        inventory.unseen = sorted_set(&unseen);
        self.listed = paths.split_terminator('\0').filter_map(|path| inventory.find(path)).collect();

        let mut origin = Origin { modified: vec![f64::NAN; inventory.ids().len()], ..Origin::default() };
        let restored = self.audit.inventory();
        for old in restored.ids() {
            if let (Some(file), Some(reading)) =
                (inventory.find(restored.path(old)), Reading::of(old, restored, &self.origin))
            {
                reading.store(file, &mut inventory, &mut origin);
            }
        }
        *self.audit.inventory_mut() = inventory;
        self.origin = origin;
    }

    /// Each listed file's size and time when it was last read, or two NaNs.
    pub fn stamps(&self) -> Vec<f64> {
        let inventory = self.audit.inventory();
        // An earlier release kept fewer kinds of sidecar.
        let is_complete = |file| inventory.sidecar(file).is_some() || !is_sidecar(inventory.path(file));
        let stamp = |&file: &FileId| match inventory.facts(file).filter(|_| is_complete(file)) {
            Some(facts) => [facts.bytes as f64, self.origin.modified[file as usize]],
            None => [f64::NAN; 2],
        };
        self.listed.iter().flat_map(stamp).collect()
    }

    /// The indices that the pixel pass has yet to visit.
    pub fn undecoded(&self) -> Vec<u32> {
        let wanted =
            |file| self.audit.inventory().facts(file).is_some_and(|facts| facts.checked == Pass::Structure);
        (0..).zip(&self.listed).filter(|&(_, &file)| wanted(file)).map(|(index, _)| index).collect()
    }

    /// Takes records from a `Scanner`, laid end to end.
    pub fn absorb(&mut self, mut records: &[u8]) -> Result<(), JsError> {
        while !records.is_empty() {
            let (index, reading): (u32, Reading);
            ((index, reading), records) = postcard::take_from_bytes(records)?;
            reading.store(self.listed[index as usize], self.audit.inventory_mut(), &mut self.origin);
        }
        Ok(())
    }

    /// Records that a file cost us a worker.
    #[wasm_bindgen(js_name = giveUp)]
    pub fn give_up(&mut self, index: usize, why: &str) {
        let file = self.listed[index];
        let bytes = self.audit.inventory().facts(file).map_or(0, |facts| facts.bytes);
        self.audit.inventory_mut().set_facts(file, FileFacts::not_checked(bytes, why));
        self.origin.modified[file as usize] = f64::NAN;
    }

    /// The path's index in the listing.
    #[wasm_bindgen(js_name = indexOf)]
    pub fn index_of(&self, path: &str) -> Option<usize> {
        let file = self.audit.inventory().find(path)?;
        self.listed.iter().rposition(|&listed| listed == file)
    }

    /// Sets what is simulated, from JSON, and forgets any script. Bad input changes nothing.
    pub fn configure(
        &mut self,
        pipeline: Option<String>,
        layout: Option<String>,
        thresholds: Option<String>,
        ignore: Option<String>,
    ) -> Result<(), JsValue> {
        let pipeline = pipeline.as_deref().map(Pipeline::parse).transpose().map_err(input_error)?;
        let (thresholds, ignore) = (parse("thresholds", thresholds)?, parse("ignore", ignore)?);
        self.audit.layout = layout.as_deref().map(Pipeline::parse_layout).transpose().map_err(input_error)?;
        self.audit.pipeline = pipeline;
        self.audit.thresholds = thresholds.unwrap_or_default();
        self.audit.ignore = ignore.unwrap_or_default();
        self.audit.script = None;
        Ok(())
    }

    /// How each loader sees the files from `start`, in path order. Empty past the last file.
    pub fn probe(&self, start: FileId, count: usize, json: bool) -> Vec<String> {
        let inventory = self.audit.inventory();
        let describe = if json { probe::json } else { probe::text };
        (start..inventory.ids().end).take(count).map(|file| describe(inventory, file)).collect()
    }
}

fn parse<T: DeserializeOwned>(name: &str, json: Option<String>) -> Result<Option<T>, JsValue> {
    let Some(json) = json else { return Ok(None) };
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json))
        .map_err(|error| input_error(format!("Bad {name}: {error}")))
}
