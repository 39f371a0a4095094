//! Files to take away: the manifest, the Pipeline, a dataset.py and the report.

mod dataset_py;
mod html;
mod manifest;
mod patch;

pub(super) use html::escape;
pub use patch::patch;

use super::Audit;
use crate::run::Pipeline;
use serde::{Deserialize, Serialize};

/// Each is named as the file that it is usually saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
pub enum ExportKind {
    #[serde(rename = "manifest.csv")]
    ManifestCsv,
    #[serde(rename = "manifest.jsonl")]
    ManifestJsonl,
    #[serde(rename = "pipeline.json")]
    Pipeline,
    #[serde(rename = "dataset.py")]
    DatasetPy,
    #[serde(rename = "report.json")]
    ReportJson,
    #[serde(rename = "report.html")]
    ReportHtml,
}

impl Audit {
    /// Beside a script, the Pipeline and dataset.py are those of the usual recipe.
    pub fn export(&self, kind: ExportKind) -> Result<String, String> {
        let report = self.latest_report()?;
        let (context, findings) = self.latest().expect("there is a report");
        let pipeline = context.pipeline.cloned().unwrap_or_else(Pipeline::usual);
        Ok(match kind {
            ExportKind::ManifestCsv => manifest::csv(&context, findings),
            ExportKind::ManifestJsonl => manifest::json_lines(&context, findings),
            ExportKind::Pipeline => pretty(&pipeline),
            ExportKind::DatasetPy => dataset_py::generate(&pipeline, context.dataset)?,
            ExportKind::ReportJson => pretty(report),
            ExportKind::ReportHtml => html::page(report, &context.inventory.root),
        })
    }
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our own types serialise") + "\n"
}
