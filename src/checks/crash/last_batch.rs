//! A short last batch that the model or the loss cannot take.

use super::crash;
use crate::checks::script::Edit;
use crate::checks::{Context, Cure, Finding, Fix};
use crate::run::{CodeLine, Fault, LoaderRun, Outlook};
use crate::value::Cause;
use crate::value::wording::{count, list, number};
use indexmap::IndexMap;

pub(super) fn check(context: &Context, outlooks: &[Outlook]) -> Option<Finding> {
    let of = |outlook: &'_ Outlook| -> Vec<usize> {
        outlook
            .faults
            .iter()
            .filter(|fault| outlook.is_last_batch_fault(fault))
            .filter_map(|fault| fault.loader)
            .collect()
    };
    let struck: Vec<&Outlook> = outlooks.iter().filter(|outlook| !of(outlook).is_empty()).collect();
    let first = struck.first()?;
    let fault = first.faults.iter().copied().find(|fault| first.is_last_batch_fault(fault))?;
    let places: Vec<String> =
        struck.iter().map(|outlook| leftover(&context.run.loaders[of(outlook)[0]])).collect();
    let message = format!("{}. {} No file is at fault.", list(&places, 4), why(fault));
    let keep_axis = (fault.error.cause == Cause::TargetShape).then(|| {
        let change = context.edit(|pipeline| pipeline.model.squeezes_targets = false);
        Fix::new("Squeeze only the label axis", "Nothing.", change)
            .with_snippet(Cure::SqueezeLabelAxis, "targets.squeeze(1)")
            .in_script(context, Edit::SqueezeLabelAxis)
    });
    let title = format!("The last batch holds {}", count(fault.samples.len(), "sample", "samples"));
    Some(
        crash("last-batch", title, message, Some(fault))
            .with_fixes([drop_last(context, &struck)])
            .with_fixes(keep_axis)
            .with_fixes(safe_sizes(context, first.loader(), fault)),
    )
}

/// A script's edit goes to the struck loaders alone. A Pipeline has one setting for all its splits.
fn drop_last(context: &Context, struck: &[&Outlook]) -> Fix {
    let is_struck = |loader: &LoaderRun| {
        struck.iter().flat_map(|outlook| &outlook.ranks).any(|rank| std::ptr::eq(*rank, loader))
    };
    let made_at: Vec<(&CodeLine, &[LoaderRun])> = (context.script.iter().flat_map(|script| script.loaders()))
        .filter_map(|(_, record, ranks)| Some((record.info.line.as_ref()?, &context.run.loaders[ranks])))
        .collect();
    let lines_of = |wanted: bool| {
        made_at.iter().filter(move |(_, ranks)| is_struck(&ranks[0]) == wanted).map(|(line, _)| *line)
    };
    let lines: Vec<&CodeLine> = lines_of(true).collect();
    let changed = context.run.loaders.iter().filter(|loader| context.pipeline.is_some() || is_struck(loader));
    let mut losses = IndexMap::<&str, usize>::new();
    for loader in changed.filter(|loader| last_length(loader) < loader.batch_size as usize) {
        *losses.entry(&loader.name).or_default() += last_length(loader) * per_rank_share(loader, context);
    }
    let losses: Vec<String> = losses
        .iter()
        .map(|(name, lost)| format!("{} of {name}", count(*lost, "sample", "samples")))
        .collect();
    let cost = format!("Loses {} each epoch.", list(&losses, 4));
    let fix =
        Fix::new("Drop the last batch", cost, context.edit(|pipeline| pipeline.dataloader.drop_last = true))
            .with_snippet(Cure::DropLast, "DataLoader(..., drop_last=True)");
    let makes_others_too = lines_of(false).any(|line| lines.contains(&line));
    if makes_others_too { fix } else { fix.in_script(context, Edit::DropLast(&lines)) }
}

fn total(loader: &LoaderRun) -> usize {
    loader.batches.iter().map(Vec::len).sum()
}

fn last_length(loader: &LoaderRun) -> usize {
    loader.batches.last().map_or(0, Vec::len)
}

/// A script's dry run may hold one rank, which then stands for all of them.
fn per_rank_share(loader: &LoaderRun, context: &Context) -> usize {
    let simulated = context
        .run
        .loaders
        .iter()
        .filter(|other| std::rc::Rc::ptr_eq(&other.samples, &loader.samples))
        .count();
    (loader.world_size as usize / simulated).max(1)
}

fn leftover(loader: &LoaderRun) -> String {
    let ranks = if loader.world_size > 1 {
        format!(" on each of {} ranks", loader.world_size)
    } else {
        String::new()
    };
    let (samples, size) = (count(total(loader), "sample", "samples"), loader.batch_size);
    format!(
        "In {}, {samples}{ranks} in batches of {size} leave {} over",
        loader.name,
        number(last_length(loader))
    )
}

fn why(fault: &Fault) -> &'static str {
    match fault.error.cause {
        Cause::SingleValue => "Batch norm needs more than one value per channel in training mode.",
        Cause::TargetShape if fault.samples.len() == 1 => {
            "squeeze() then removes the batch axis as well, and the loss finds no batch in its targets."
        }
        _ => "The training step works only on full batches.",
    }
}

/// The nearest batch size on each side that leaves no loader such a remainder.
fn safe_sizes(context: &Context, loader: &LoaderRun, fault: &Fault) -> Vec<Fix> {
    let needs_full = fault.samples.len() > 1;
    let is_safe = |size: &u32| {
        let mut alike = context
            .run
            .loaders
            .iter()
            .filter(|other| other.batch_size == loader.batch_size && !other.drop_last);
        alike.all(|other| {
            if needs_full {
                total(other).is_multiple_of(*size as usize)
            } else {
                total(other) % *size as usize != 1
            }
        })
    };
    let nearest = [
        (2..loader.batch_size).rev().find(is_safe),
        (loader.batch_size + 1..=loader.batch_size * 2).find(is_safe),
    ];
    let fix = |size: u32| {
        let change = context.edit(|pipeline| pipeline.dataloader.batch_size = size);
        let cost = "Loses nothing, but holds only while the dataset keeps its size.";
        Fix::new(format!("Use batches of {size}"), cost, change)
            .with_snippet(Cure::BatchSize, &format!("DataLoader(..., batch_size={size})"))
            .in_script(context, Edit::BatchSize(size))
    };
    nearest.into_iter().flatten().map(fix).collect()
}
