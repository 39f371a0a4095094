//! What is wrong with a Pipeline itself, short of a crash.

use super::{Context, Finding, Fix, Severity};
use crate::dataset::{FileRef, NearMisses};
use crate::ops::torchvision::Removal;
use crate::run::{LoaderRun, Pipeline};
use crate::value::Value;
use crate::value::wording::count;
use serde_json::Value as Json;

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let steps = context.pipeline.and_then(|pipeline| pipeline.steps().ok()).unwrap_or_default();
    let mut removals: Vec<Removal> = steps.iter().filter_map(|step| step.removed()).collect();
    removals.dedup();
    removals
        .into_iter()
        .map(|removal| removed_name(context, removal))
        .chain(blank_among_strings(context))
        .chain(unmatched_exclude(context))
        .collect()
}

fn unmatched_exclude(context: &Context) -> Option<Finding> {
    let inventory = context.inventory;
    let mut unmatched = Some(context.excluded()).filter(|excluded| !excluded.is_empty())?;
    let of_samples =
        context.dataset.samples().flat_map(|sample| [&sample.image].into_iter().chain(sample.mask()));
    for file in of_samples.chain(context.dataset.problems.iter().map(|problem| &problem.file)) {
        unmatched.remove(inventory.path_of(file));
    }
    let title = format!(
        "{} no sample",
        count(unmatched.len(), "path in \"exclude\" matches", "paths in \"exclude\" match")
    );
    let message = "Nothing is left out for them. Each must be the whole path of a picture or a mask, from the audited \
                   folder on: a folder or a pattern matches nothing.";
    let kept = |pipeline: &mut Pipeline| pipeline.exclude.retain(|path| !unmatched.contains(path.as_str()));
    let finding = Finding::new("unmatched-exclude", Severity::Advice, title, message)
        .with_files(unmatched.iter().map(|path| inventory.reference(path)))
        .with_fixes([Fix::new("Take them off the list", "Nothing.", context.edit(kept))]);
    let near = NearMisses::new(inventory);
    let note = |file: &FileRef| {
        let path = Some(inventory.path_of(file)).filter(|_| file.id().is_none())?;
        Some((file.clone(), near.find(path)?.describe(inventory)))
    };
    let notes = finding.files.iter().filter_map(note).collect();
    (!unmatched.is_empty()).then_some(Finding { notes, ..finding })
}

fn removed_name(context: &Context, Removal { name, replacement, release }: Removal) -> Finding {
    fn rename(steps: &mut [Json], name: &str, replacement: &str) {
        for step in steps {
            if let Some(op) = step["op"].as_str().and_then(|op| op.strip_suffix(name)) {
                step["op"] = format!("{op}{replacement}").into();
            }
            if let Some(Json::Array(inner)) = step.get_mut("transforms") {
                rename(inner, name, replacement);
            }
        }
    }
    let message = format!(
        "It was simulated as {replacement}, its name today. Since {release}, transforms.{name} raises AttributeError."
    );
    let change = context.edit(|pipeline| rename(&mut pipeline.transforms, name, replacement));
    Finding::new("removed-name", Severity::Advice, format!("{name} was removed in {release}"), message)
        .with_fixes([Fix::new(format!("Write {replacement}"), "Nothing.", change)])
}

/// `default_collate` lets NaN through among strings unless it comes first, so a fixed order can hide it.
fn blank_among_strings(context: &Context) -> Option<Finding> {
    let pipeline: &Pipeline = context.pipeline.filter(|_| context.run.faults.is_empty())?;
    let blanks = |loader: &LoaderRun| -> Vec<bool> {
        let leaves: Vec<Vec<&Value>> = loader
            .kinds
            .iter()
            .map(|kind| kind.values().next().map(Value::leaves).unwrap_or_default())
            .collect();
        let is_text =
            |place: usize| leaves.iter().any(|sample| matches!(sample.get(place), Some(Value::Str(_))));
        leaves
            .iter()
            .map(|sample| {
                sample
                    .iter()
                    .enumerate()
                    .any(|(place, leaf)| matches!(leaf, Value::Float(_) | Value::None) && is_text(place))
            })
            .collect()
    };
    let mut rows = Vec::new();
    for loader in context.run.loaders.iter().filter(|loader| loader.rank == 0) {
        let is_blank = blanks(loader);
        rows.extend(loader.samples.iter().filter(|sample| is_blank[sample.kind as usize]));
    }
    rows.first().filter(|_| pipeline.sample.fill_blank.is_none())?;
    let title = format!("A text field is blank in {}", count(rows.len(), "sample", "samples"));
    let message = "A blank cell is read as NaN or None, not as a string. In this order it is collated, and reaches the tokenizer as it is; a shuffle can make it crash.";
    let notes = rows
        .iter()
        .map(|sample| (sample.sources[0].file.clone(), "its row has a blank".to_owned()))
        .collect();
    let finding = Finding { notes, ..Finding::new("blank-field", Severity::Silent, title, message) };
    let finding =
        finding.with_files(rows.iter().filter_map(|sample| Some(sample.sources.get(1)?.file.clone())));
    let fix = super::crash::fill_blank(context, &finding.files);
    Some(finding.with_fixes([fix]))
}
