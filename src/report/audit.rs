//! One audit: the facts, what is simulated on them, and the latest result.

use super::{DatasetSummary, FileCounts, Histograms, REPORT_SCHEMA, Report, Verdict};
use crate::checks::quality::{QualityCache, Thresholds};
use crate::checks::{Context, Finding};
use crate::dataset::{Dataset, Inventory};
use crate::run::script::ScriptRecord;
use crate::run::{Pipeline, Run};

#[derive(Default)]
pub struct Audit {
    inventory: Inventory,
    quality: QualityCache,
    /// `None` for the usual recipe.
    pub pipeline: Option<Pipeline>,
    /// Takes the place of the Pipeline, but for its layout and `exclude`.
    pub script: Option<ScriptRecord>,
    pub thresholds: Thresholds,
    latest: Option<(Pipeline, Dataset, Run, Vec<Finding>)>,
}

impl Audit {
    pub fn new(inventory: Inventory) -> Self {
        Audit { inventory, ..Self::default() }
    }

    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    pub fn inventory_mut(&mut self) -> &mut Inventory {
        self.quality = QualityCache::default();
        &mut self.inventory
    }

    /// What the latest report was made from.
    pub fn latest(&self) -> Option<(Context<'_>, &[Finding])> {
        let (pipeline, dataset, run, findings) = self.latest.as_ref()?;
        let context = Context {
            inventory: &self.inventory,
            dataset,
            run,
            pipeline: self.script.is_none().then_some(pipeline),
            script: self.script.as_ref(),
            thresholds: &self.thresholds,
            quality: &self.quality,
        };
        Some((context, findings))
    }

    /// Simulates on the facts so far. An error is bad input, and names its cause.
    pub fn report(&mut self) -> Result<Report, String> {
        let pipeline = self.pipeline.clone().unwrap_or_default();
        let dataset = Dataset::build(&self.inventory, &pipeline.dataset)?;
        let summary = DatasetSummary { layout: dataset.layout, splits: Vec::new(), skipped: Vec::new() };
        self.latest = Some((pipeline.clone(), dataset, Run::default(), Vec::new()));
        Ok(Report {
            schema: REPORT_SCHEMA,
            verdict: Verdict::Unknown,
            summary: "Nothing was simulated.".into(),
            checked: crate::scan::Pass::Structure,
            failure: None,
            odds: None,
            findings: Vec::new(),
            unmodelled: Vec::new(),
            assumptions: Vec::new(),
            alternatives: Vec::new(),
            files: FileCounts::default(),
            dataset: summary,
            histograms: Histograms::default(),
            pipeline: Some(pipeline),
        })
    }
}
