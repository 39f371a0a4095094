//! A report as it is read back from JSON, of this release or an earlier one.

use super::{REPORT_SCHEMA, Verdict};
use crate::checks::Severity;
use crate::run::CodeLine;
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub struct SavedReport {
    pub verdict: Verdict,
    pub summary: String,
    #[serde(default)]
    pub subject: SavedSubject,
    pub findings: Vec<SavedFinding>,
    pub unmodelled: Vec<SavedGap>,
    pub dataset: SavedDataset,
    /// By what is counted, then by bin.
    pub histograms: IndexMap<String, IndexMap<String, u32>>,
    pub pipeline: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct SavedSubject {
    pub pipeline: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SavedFinding {
    pub check: String,
    pub severity: Severity,
    pub title: String,
    pub message: String,
    pub files: Vec<String>,
    pub groups: Option<Vec<Vec<String>>>,
    #[serde(default)]
    pub notes: IndexMap<String, String>,
    pub line: Option<CodeLine>,
    pub fixes: Vec<SavedFix>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SavedFix {
    pub name: Option<String>,
    pub title: String,
    pub files: Option<Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SavedGap {
    pub what: String,
    pub matters: bool,
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SavedDataset {
    pub splits: Vec<SavedSplit>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct SavedSplit {
    pub name: String,
    pub samples: u32,
}

impl SavedReport {
    /// `name` is the file's, for the error.
    pub fn parse(name: &str, json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            schema: u32,
        }
        let refuse = |error: serde_json::Error| format!("{name} is no report of batchlens's: {error}.");
        match serde_json::from_str::<Versioned>(json).map_err(refuse)?.schema {
            REPORT_SCHEMA => serde_json::from_str(json).map_err(refuse),
            other => Err(format!(
                "{name} is a report of schema {other}, and this batchlens reads {REPORT_SCHEMA}."
            )),
        }
    }
}
