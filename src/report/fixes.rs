//! Checks each fix by simulating again with it.

use super::Verdict;
use super::outcome::Assessment;
use crate::checks::{self, Change, Context, Finding, Severity};
use crate::dataset::Dataset;
use crate::run::{self, Pipeline};

enum Effect {
    Cures,
    /// The finding is gone, but another crash or an unknown has come to light.
    Uncovers,
    Nothing,
}

/// Marks the fixes that cure their finding, and withdraws edits that do not.
pub(super) fn check_all(context: &Context, findings: &mut [Finding]) {
    let crashes: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.severity == Severity::Crash)
        .map(|finding| finding.check)
        .collect();
    for finding in findings.iter_mut().filter(|finding| finding.severity != Severity::Advice) {
        let mut fixes = std::mem::take(&mut finding.fixes);
        fixes.retain_mut(|fix| {
            let effect = match (&fix.change, context.pipeline) {
                (Change::Script { text, .. }, _) => script_effect(context, text, finding, &crashes),
                (change, pipeline) => {
                    pipeline.and_then(|pipeline| applied(context, pipeline, finding, change)).map(|changed| {
                        pipeline_effect(context, &changed, finding, &crashes).unwrap_or(Effect::Nothing)
                    })
                }
            };
            let Some(effect) = effect else { return true };
            fix.checked = matches!(effect, Effect::Cures);
            !matches!(effect, Effect::Nothing) || matches!(fix.change, Change::LeaveOut)
        });
        finding.fixes = fixes;
    }
}

fn applied(context: &Context, pipeline: &Pipeline, finding: &Finding, change: &Change) -> Option<Pipeline> {
    match change {
        Change::Pipeline { pipeline } => Some((**pipeline).clone()),
        Change::LeaveOut => {
            let mut pipeline = pipeline.clone();
            pipeline
                .exclude
                .extend(finding.files.iter().map(|file| context.inventory.path_of(file).to_owned()));
            Some(pipeline)
        }
        Change::Script { .. } | Change::Manual => None,
    }
}

/// `None` unless the script has been run with this text.
fn script_effect(before: &Context, text: &str, finding: &Finding, crashes: &[&str]) -> Option<Effect> {
    let trial = before.script?.trials.get(text)?;
    let run = trial.to_run(before.inventory);
    Some(effect(before, &Context { run: &run, script: Some(trial), ..*before }, finding, crashes))
}

fn pipeline_effect(
    before: &Context,
    pipeline: &Pipeline,
    finding: &Finding,
    crashes: &[&str],
) -> Result<Effect, String> {
    let same_layout = before.pipeline.is_some_and(|old| old.dataset == pipeline.dataset);
    let rebuilt = if same_layout { None } else { Some(Dataset::build(before.inventory, &pipeline.dataset)?) };
    let dataset = rebuilt.as_ref().unwrap_or(before.dataset);
    let run = run::simulate(before.inventory, dataset, pipeline)?;
    let after = Context { dataset, run: &run, pipeline: Some(pipeline), ..*before };
    Ok(effect(before, &after, finding, crashes))
}

fn effect(before: &Context, after: &Context, finding: &Finding, crashes: &[&str]) -> Effect {
    let (run, assessment) = (after.run, Assessment::of(after, false));
    let remaining = if finding.severity == Severity::Crash {
        assessment.crashes.clone()
    } else {
        checks::other_findings(after)
    };
    if remaining.iter().any(|other| other.check == finding.check && other.severity == finding.severity) {
        return Effect::Nothing;
    }
    let has_new_crash = assessment.crashes.iter().any(|crash| !crashes.contains(&crash.check));
    let has_new_unknown = assessment.verdict == Verdict::Unknown
        && (run.unmodelled.len() > before.run.unmodelled.len()
            || run.loaders.iter().all(|loader| loader.samples.is_empty()));
    if has_new_crash || has_new_unknown { Effect::Uncovers } else { Effect::Cures }
}
