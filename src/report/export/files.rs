//! One row for each file, with its findings and its quality scores.

use crate::checks::quality::{self, Measure};
use crate::checks::{Context, Finding};
use crate::dataset::FileRef;
use crate::scan::Status;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

const FILES_VERSION: u32 = 1;

/// From 0 (worst) to 1, for the measures that the file has.
pub(super) type Scores = IndexMap<Measure, f32>;

#[derive(Serialize, tsify::Tsify)]
#[tsify(missing_as_null)]
pub struct FileRow {
    version: u32,
    path: String,
    /// Null until it is scanned.
    status: Option<Status>,
    bytes: Option<u64>,
    format: Option<String>,
    width: Option<u32>,
    height: Option<u32>,
    mode: Option<String>,
    #[tsify(type = "Check[]")]
    findings: Vec<String>,
    #[tsify(type = "Partial<Record<Measure, number>>")]
    scores: Scores,
}

pub(super) struct FileTable<'a> {
    checks: FxHashMap<&'a FileRef, Vec<&'a str>>,
    /// For each measure, by file.
    scores: [Vec<Option<f32>>; Measure::ALL.len()],
}

impl<'a> FileTable<'a> {
    pub fn new(context: &Context, findings: &'a [Finding]) -> Self {
        let mut checks = FxHashMap::<_, Vec<&str>>::default();
        for finding in findings {
            for file in finding.files.iter().chain(finding.notes.iter().map(|(file, _)| file)) {
                let known = checks.entry(file).or_default();
                known.extend(Some(finding.check).filter(|check| !known.contains(check)));
            }
        }
        FileTable { checks, scores: Measure::ALL.map(|measure| quality::scores(context, measure)) }
    }

    pub fn checks(&self, file: &FileRef) -> &[&'a str] {
        self.checks.get(file).map_or(&[], Vec::as_slice)
    }

    pub fn scores(&self, file: &FileRef) -> Scores {
        let score = |(measure, scores): (Measure, &Vec<Option<f32>>)| {
            Some((measure, (scores[file.id()? as usize]? * 1e4).round() / 1e4))
        };
        Measure::ALL.into_iter().zip(&self.scores).filter_map(score).collect()
    }
}

pub(super) fn json_lines(context: &Context, findings: &[Finding]) -> String {
    let table = FileTable::new(context, findings);
    let line = |id| {
        let (file, facts) = (FileRef::Present(id), context.inventory.facts(id));
        let signature = facts.map(|facts| &facts.signature);
        let (width, height) = signature.and_then(|signature| signature.size()).unzip();
        let row = FileRow {
            version: FILES_VERSION,
            path: context.inventory.path(id).to_owned(),
            status: signature.map(|signature| signature.status()),
            bytes: facts.map(|facts| facts.bytes),
            format: signature.and_then(|signature| signature.format()).map(str::to_owned),
            width,
            height,
            mode: signature.and_then(|signature| signature.mode()).map(str::to_owned),
            findings: table.checks(&file).iter().map(|check| (*check).to_owned()).collect(),
            scores: table.scores(&file),
        };
        serde_json::to_string(&row).expect("a row serialises") + "\n"
    };
    context.inventory.ids().map(line).collect()
}
