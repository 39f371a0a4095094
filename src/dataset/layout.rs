use super::{FileId, FileRef, Inventory};
use crate::value::{PyError, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    ImageFolder,
    Flat,
    Table,
}

/// The Pipeline's fields that say where the samples are. What is left out is detected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct LayoutOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug)]
pub struct Dataset {
    pub layout: Layout,
    pub splits: Vec<Split>,
    /// Files that the layout's real loader would pass over.
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, Default)]
pub struct Split {
    /// "train", "val" or "test"; a dataset without splits is all "train".
    pub name: String,
    /// In the order that gives their label numbers.
    pub classes: Vec<String>,
    /// In the real Dataset's order.
    pub samples: Vec<Sample>,
    /// False when that order is the file system's, as `os.listdir` gives it.
    pub order_known: bool,
    /// The table that names the samples, and the columns behind `SampleExtras::fields`.
    pub table: Option<FileId>,
    pub columns: Vec<String>,
    /// What building the real Dataset would raise, and the files at fault.
    pub error: Option<(PyError, Vec<FileRef>)>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub image: FileRef,
    pub label: Option<u32>,
    pub extras: Option<Box<SampleExtras>>,
}

#[derive(Clone, Debug, Default)]
pub struct SampleExtras {
    /// One for each of the split's columns, as the real reader gives it: a blank cell is NaN.
    pub fields: Vec<Value>,
    pub mask: Option<FileRef>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub why: String,
    pub files: Vec<FileId>,
}

impl Dataset {
    /// An error says which option cannot be met, and is the user's to mend.
    pub fn build(inventory: &Inventory, _options: &LayoutOptions) -> Result<Dataset, String> {
        let sample = |id| Sample { image: FileRef::Present(id), label: None, extras: None };
        let samples = inventory.ids().map(sample).collect();
        let split = Split { name: "train".into(), samples, order_known: true, ..Split::default() };
        Ok(Dataset { layout: Layout::Flat, splits: vec![split], skipped: Vec::new() })
    }
}

/// Whether the scan should keep this file's bytes for the layouts to read.
pub fn is_sidecar(path: &str, _bytes: u64) -> bool {
    path.ends_with(".csv") || path.ends_with(".jsonl")
}
