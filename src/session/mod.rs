//! One audit as a host drives it: the host lists and reads the files, and this decides what to read and keeps the facts.
//!
//! A host names a file by its index in the listing, which need not be sorted.

mod cache;
mod cleaning;
mod failure;
pub mod names;
mod progress;
pub mod reading;
mod results;
mod saved;
mod sidecars;

pub use cache::CACHE_VERSION;
pub use cleaning::{audit_of, simulation_of_copy};
pub use failure::{Failure, Result};
pub use progress::{Phase, Progress};

use crate::dataset::sidecar::is_sidecar;
use crate::dataset::{FileId, Inventory};
use crate::report::Audit;
use crate::report::facts_file::{Origin, Reading, sorted_set};
use crate::run::Pipeline;
use crate::scan::{FileFacts, Pass};
use reading::{Record, Stamp};
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct Session {
    pub audit: Audit,
    origin: Origin,
    /// The file at each index of the listing.
    listed: Vec<FileId>,
    cache: cache::Cache,
}

/// What is simulated, each part as JSON.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Simulation {
    pub pipeline: Option<String>,
    pub layout: Option<String>,
    pub thresholds: Option<String>,
    pub ignore: Option<String>,
}

/// How the files are read.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScanOptions {
    pub quick: bool,
    pub workers: Option<u32>,
    /// In seconds, for one file.
    pub time_limit: Option<u32>,
}

impl Simulation {
    /// Forgets any script. Bad input changes nothing.
    pub fn apply_to(&self, audit: &mut Audit) -> Result<()> {
        let pipeline = self.pipeline.as_deref().map(Pipeline::parse).transpose()?;
        let (thresholds, ignore) = (parse("thresholds", &self.thresholds)?, parse("ignore", &self.ignore)?);
        audit.layout = self.layout.as_deref().map(Pipeline::parse_layout).transpose()?;
        audit.pipeline = pipeline;
        audit.thresholds = thresholds.unwrap_or_default();
        audit.ignore = ignore.unwrap_or_default();
        audit.script = None;
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(name: &str, json: &Option<String>) -> Result<Option<T>> {
    let Some(json) = json else { return Ok(None) };
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| format!("Bad {name}: {error}").into())
}

impl Session {
    /// Takes a listing, and keeps any restored facts about its files.
    pub fn list<'a>(
        &mut self,
        root: &str,
        paths: impl Iterator<Item = &'a str> + Clone,
        empty_folders: &[String],
        unseen: &[String],
    ) {
        let mut inventory = Inventory::new(root, paths.clone().map(str::to_owned).collect());
        inventory.empty_folders = sorted_set(empty_folders);
        inventory.unseen = sorted_set(unseen);
        self.listed = (0..).zip(paths).filter_map(|(at, path)| inventory.find_near(path, at)).collect();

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

    /// One for each listed file.
    pub fn stamps(&self) -> Vec<Stamp> {
        let inventory = self.audit.inventory();
        // An earlier release kept fewer kinds of sidecar.
        let is_complete = |file| inventory.sidecar(file).is_some() || !is_sidecar(inventory.path(file));
        let stamp = |&file: &FileId| match inventory.facts(file).filter(|_| is_complete(file)) {
            Some(facts) => reading::stamp(facts, self.origin.modified[file as usize]),
            None => reading::NO_STAMP,
        };
        self.listed.iter().map(stamp).collect()
    }

    /// The indices that the pixel pass has yet to visit.
    pub fn undecoded(&self) -> Vec<u32> {
        let wanted =
            |file| self.audit.inventory().facts(file).is_some_and(|facts| facts.checked == Pass::Structure);
        (0..).zip(&self.listed).filter(|&(_, &file)| wanted(file)).map(|(index, _)| index).collect()
    }

    /// Takes records from `reading`, laid end to end.
    pub fn absorb(&mut self, mut records: &[u8]) -> Result<()> {
        while !records.is_empty() {
            let (index, record): (u32, Record);
            ((index, record), records) = postcard::take_from_bytes(records).map_err(Failure::ours)?;
            let file = self.listed[index as usize];
            match record {
                Record::Read(reading) => {
                    self.cache.has_news |= cache::is_lasting(&reading.facts);
                    reading.store(file, self.audit.inventory_mut(), &mut self.origin);
                }
                Record::Touched(modified) => {
                    self.cache.has_news |= modified.is_finite();
                    self.origin.modified[file as usize] = modified;
                }
            }
        }
        Ok(())
    }

    /// Records that a file stalled or broke our decoder.
    pub fn give_up(&mut self, index: usize, why: &str) {
        let file = self.listed[index];
        let bytes = self.audit.inventory().facts(file).map_or(0, |facts| facts.bytes);
        self.audit.inventory_mut().set_facts(file, FileFacts::not_checked(bytes, why));
        self.audit.inventory_mut().forget_sidecar(file);
        self.origin.modified[file as usize] = f64::NAN;
    }

    /// The path's index in the listing.
    pub fn index_of(&self, path: &str) -> Option<usize> {
        let file = self.audit.inventory().find(path)?;
        let first = self.audit.inventory().listing_position(file) as usize;
        let has_repeats = self.listed.len() > self.audit.inventory().ids().len();
        if has_repeats {
            self.listed.iter().rposition(|&listed| listed == file)
        } else {
            (first < self.listed.len()).then_some(first)
        }
    }
}
