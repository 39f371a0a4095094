//! Applying fixes to the simulation, and the script's edits as a patch.

use super::files::from_here;
use super::{OpenAudit, Request, System};
use crate::dataset::paths;
use crate::report::export::{self, ExportKind};
use crate::session::{Failure, Result};
use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::Value;

/// One cure can bring another fault to light, but not without end.
const MOST_EDITS: usize = 8;

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
    pipeline: Option<Value>,
}

#[derive(Deserialize)]
struct Finding {
    files: Vec<Value>,
    fixes: Vec<Fix>,
}

#[derive(Deserialize)]
struct Fix {
    name: Option<String>,
    title: String,
    checked: bool,
    change: Change,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Change {
    Pipeline { pipeline: Value },
    Script { file: String, text: String },
    LeaveOut,
    Manual,
}

/// Applies the first fix of this name that the report offers.
pub async fn apply(audit: &mut impl OpenAudit, request: &mut Request, name: &str) -> Result<()> {
    let report = report_of(audit).await?;
    let Some((_, fixed)) = report.offers(request, |fix| fix.name.as_deref() == Some(name)).next() else {
        let names: IndexSet<_> =
            report.offers(request, |_| true).filter_map(|(fix, _)| fix.name.clone()).collect();
        let others = match Vec::from_iter(names).join(", ") {
            none if none.is_empty() => "None can be applied.".to_owned(),
            names => format!("These are: {names}."),
        };
        return Err(format!("--fix {name} is not on offer here. {others}").into());
    };
    *request = fixed;
    audit.simulate(request).await
}

/// The edits that have been applied or, if none has, each finding's first checked edit.
pub async fn patch(system: &dyn System, audit: &mut impl OpenAudit, request: &mut Request) -> Result<String> {
    request.script.as_ref().ok_or("A patch is made to a script, so it needs --code.")?;
    for _ in 0..if request.applied.is_empty() { MOST_EDITS } else { 0 } {
        let is_checked_edit = |fix: &Fix| fix.checked && matches!(fix.change, Change::Script { .. });
        let report = report_of(audit).await?;
        let Some((_, fixed)) = report.offers(request, is_checked_edit).next() else { break };
        *request = fixed;
        audit.simulate(request).await?;
    }
    let project = audit.whereabouts()?.project.unwrap_or_default();
    let mut diffs = String::new();
    for (file, text) in request.script.iter().flat_map(|script| &script.edits) {
        let path = paths::join(&project, file);
        let old = system.read(&path).map_err(|code| Failure::cannot("read", &path, &code))?;
        diffs += &export::patch(&from_here(system, &path), &String::from_utf8_lossy(&old), text);
    }
    if diffs.is_empty() {
        return Err("There is no patch: no edit to the script is offered and checked.".into());
    }
    Ok(format!("Fixes: {}.\n\n{diffs}", request.applied.join("; ")))
}

async fn report_of(audit: &mut impl OpenAudit) -> Result<Report> {
    audit.conclude().await?;
    serde_json::from_slice(&audit.export(ExportKind::ReportJson).await?).map_err(Failure::ours)
}

impl Report {
    /// Each wanted fix that can be applied, with the request that applies it.
    fn offers(
        &self,
        request: &Request,
        is_wanted: impl Fn(&Fix) -> bool,
    ) -> impl Iterator<Item = (&Fix, Request)> {
        let fixes =
            self.findings.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix)));
        fixes
            .filter(move |(_, fix)| is_wanted(fix))
            .filter_map(|(finding, fix)| Some((fix, self.with_fix(request, finding, fix)?)))
    }

    fn with_fix(&self, request: &Request, finding: &Finding, fix: &Fix) -> Option<Request> {
        let mut fixed = request.clone();
        fixed.applied.push(fix.title.clone());
        match &fix.change {
            Change::Pipeline { pipeline } => fixed.simulation.pipeline = Some(pipeline.to_string()),
            Change::Script { file, text } => {
                drop(fixed.script.as_mut()?.edits.insert(file.clone(), text.clone()))
            }
            // A script lists its own files, so only a Pipeline can be told to leave some out.
            Change::LeaveOut => {
                let mut pipeline = self.pipeline.clone()?;
                let excluded = pipeline["exclude"].as_array().into_iter().flatten();
                pipeline["exclude"] = excluded.chain(&finding.files).cloned().collect();
                fixed.simulation.pipeline = Some(pipeline.to_string());
            }
            Change::Manual => return None,
        }
        Some(fixed)
    }
}
