//! Counts what each fix loses, and checks it by simulating again with it.

use super::Verdict;
use super::outcome::Assessment;
use crate::checks::{self, Change, Context, Cure, Finding, Fix, Severity};
use crate::dataset::{Dataset, FileRef};
use crate::run::{self, Pipeline};
use crate::scan::Status;
use crate::sorting::OrderBy;
use crate::value::wording::count;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// A longer list of paths would swamp the Pipeline that holds it.
const MOST_EXCLUDED: usize = 20_000;

enum Effect {
    Cures,
    /// The finding is gone, but another crash or an unknown has come to light.
    Uncovers,
    Nothing,
}

/// A further dry run that would check a fix.
#[derive(Debug, Serialize, tsify::Tsify)]
pub struct Trial {
    /// Its name in `ScriptRecord::trials`.
    pub key: String,
    /// A file of the project, and its new text.
    pub edit: Option<(String, String)>,
    /// Files of the dataset that the script must not see.
    pub hidden: Vec<String>,
}

/// The edits first. Files that a conversion may keep are not tried for leaving out.
pub fn trials(context: &Context, findings: &[Finding]) -> Vec<Trial> {
    let mut trials = Vec::new();
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Advice) {
        let is_conversion =
            |fix: &Fix| fix.name == Some(Cure::ConvertToRgb) && matches!(fix.change, Change::Script { .. });
        let converts = finding.fixes.iter().any(is_conversion);
        let offered = finding.fixes.iter().filter_map(|fix| trial(context, finding, fix));
        trials.extend(offered.filter(|trial| trial.edit.is_some() || !converts));
    }
    trials.order_by(|trial| trial.edit.is_none());
    trials
}

fn trial(context: &Context, finding: &Finding, fix: &Fix) -> Option<Trial> {
    if let Change::Script { file, text, .. } = &fix.change {
        return Some(Trial {
            key: text.clone(),
            edit: Some((file.clone(), text.clone())),
            hidden: Vec::new(),
        });
    }
    // Hiding a file that is missing already would show nothing.
    let are_there = |paths: &Vec<String>| paths.iter().all(|path| context.inventory.find(path).is_some());
    let hidden = paths_left_out(context, finding, fix).filter(are_there)?;
    Some(Trial { key: format!("\0{}", hidden.join("\0")), edit: None, hidden })
}

fn paths_left_out(context: &Context, finding: &Finding, fix: &Fix) -> Option<Vec<String>> {
    let all = || finding.files.iter().map(|file| context.inventory.path_of(file).to_owned()).collect();
    let some = || Some(fix.files.as_ref()?.iter().map(|path| path.to_string()).collect());
    some().or_else(|| matches!(fix.change, Change::LeaveOut).then(all))
}

/// Marks the fixes that cure their finding, and withdraws edits that do not.
pub(super) fn check_all(context: &Context, findings: &mut [Finding]) {
    let crashes: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.severity == Severity::Crash)
        .map(|finding| finding.check)
        .collect();
    for finding in findings {
        let mut fixes = std::mem::take(&mut finding.fixes);
        fixes.retain_mut(|fix| {
            settle_loss(context, finding, fix);
            if finding.severity == Severity::Advice {
                return true;
            }
            let Some(effect) = effect_of(context, finding, fix, &crashes) else { return true };
            fix.checked = matches!(effect, Effect::Cures);
            if context.script.is_some() && fix.name == Some(Cure::LeaveOut) && !fix.checked {
                fix.cost += " Moving them out of the folder is not enough: your code, or a table, must drop them too.";
            }
            !matches!(effect, Effect::Nothing) || fix.name == Some(Cure::LeaveOut)
        });
        if is_cured_by_conversion(context, finding, &fixes) {
            fixes.retain(|fix| fix.name != Some(Cure::LeaveOut));
        }
        finding.fixes = fixes;
    }
}

/// Sound pictures are not worth losing when a conversion keeps them.
fn is_cured_by_conversion(context: &Context, finding: &Finding, fixes: &[Fix]) -> bool {
    let is_sound = |file: &FileRef| {
        let facts = file.id().and_then(|file| context.inventory.facts(file));
        facts.is_some_and(|facts| facts.signature.status() == Status::Image)
    };
    fixes.iter().any(|fix| fix.checked && fix.name == Some(Cure::ConvertToRgb))
        && finding.files.iter().all(is_sound)
}

/// Gives a fix that leaves files out its true cost: a picture with five captions is five samples.
fn settle_loss(context: &Context, finding: &Finding, fix: &mut Fix) {
    let inventory = context.inventory;
    let files: FxHashSet<&str> = match (&fix.files, &fix.change) {
        (Some(files), _) => files.iter().map(AsRef::as_ref).collect(),
        (None, Change::LeaveOut) => finding.files.iter().map(|file| inventory.path_of(file)).collect(),
        _ => return,
    };
    let lost = if context.pipeline.is_some() {
        let excluded = context.excluded();
        let samples = context.dataset.samples().filter(|sample| !sample.is_excluded(inventory, &excluded));
        samples.filter(|sample| sample.is_excluded(inventory, &files)).count()
    } else {
        let loaders = context.run.rank_groups().into_iter().map(|ranks| &context.run.loaders[ranks[0]]);
        let samples = loaders.flat_map(|loader| loader.samples.iter());
        samples
            .filter(|sample| sample.sources.iter().any(|from| files.contains(inventory.path_of(&from.file))))
            .count()
    };
    if lost > 0 {
        fix.cost = format!("Loses {}.", count(lost, "sample", "samples"));
    }
    match &fix.files {
        Some(paths) if paths.len() <= MOST_EXCLUDED => {
            fix.change =
                context.edit(|pipeline| pipeline.exclude.extend(paths.iter().map(|path| path.to_string())));
        }
        Some(_) => {}
        None => fix.title = Fix::leave_out(files.len()).title,
    }
}

/// `None` for a fix that has not been tried.
fn effect_of(before: &Context, finding: &Finding, fix: &Fix, crashes: &[&str]) -> Option<Effect> {
    let Some(pipeline) = before.pipeline else {
        let trial = before.script?.trials.get(&trial(before, finding, fix)?.key)?;
        let run = trial.to_run(before.inventory, None);
        let after = Context { run: &run, script: Some(trial), ..*before };
        // An edit that stops the script before its loaders has only hidden the finding.
        let has_samples = |run: &run::Run| run.loaders.iter().any(|loader| !loader.samples.is_empty());
        let stops_sooner = has_samples(before.run) && !has_samples(&run) && !run.faults.is_empty();
        return Some(if stops_sooner { Effect::Nothing } else { effect(before, &after, finding, crashes) });
    };
    let changed = match &fix.change {
        Change::Pipeline { pipeline } => (**pipeline).clone(),
        _ => {
            let exclude = [pipeline.exclude.clone(), paths_left_out(before, finding, fix)?].concat();
            Pipeline { exclude, ..pipeline.clone() }
        }
    };
    Some(pipeline_effect(before, &changed, finding, crashes).unwrap_or(Effect::Nothing))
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
