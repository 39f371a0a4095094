//! Batches that collate, and that the model or the loss then rejects.

use super::{crash, cures, distinct, is_table, sources};
use crate::checks::{Change, Context, Cure, Finding, Fix};
use crate::dataset::FileRef;
use crate::run::{Fault, Outlook, Stage};
use crate::value::Cause;
use crate::value::wording::count;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

pub(super) fn check(context: &Context, outlooks: &[Outlook]) -> Vec<Finding> {
    let mut groups: IndexMap<_, (&Fault, Vec<FileRef>)> = IndexMap::new();
    for outlook in outlooks {
        let faults: Vec<&Fault> = outlook
            .faults
            .iter()
            .copied()
            .filter(|fault| fault.stage == Stage::Step && !outlook.is_last_batch_fault(fault))
            .collect();
        let accepted = accepted_keys(outlook);
        for fault in faults {
            let (_, files) = groups
                .entry((fault.error.cause, &fault.error.kind, &fault.line))
                .or_insert((fault, Vec::new()));
            files.extend(if fault.files.is_empty() {
                unlike(context, outlook, fault, &accepted)
            } else {
                fault.files.clone()
            });
        }
    }
    groups.into_values().map(|(fault, files)| explain(context, fault, distinct(files))).collect()
}

/// What the samples came out as in the batches that met no fault.
fn accepted_keys(outlook: &Outlook) -> FxHashSet<u32> {
    let failed: FxHashSet<u32> =
        outlook.faults.iter().flat_map(|fault| fault.samples.iter().copied()).collect();
    let batches = outlook
        .ranks
        .iter()
        .flat_map(|rank| &rank.batches)
        .filter(|batch| !batch.iter().any(|sample| failed.contains(sample)));
    batches
        .flatten()
        .flat_map(|sample| outlook.variety.keys_of(outlook.loader().samples[*sample as usize].kind))
        .map(|(key, _)| *key)
        .collect()
}

/// The pictures of a failing batch that are unlike any that the model took. If it took none, the code is at fault.
fn unlike(context: &Context, outlook: &Outlook, fault: &Fault, accepted: &FxHashSet<u32>) -> Vec<FileRef> {
    let loader = outlook.loader();
    let is_unlike = |sample: &&u32| {
        outlook
            .variety
            .keys_of(loader.samples[**sample as usize].kind)
            .iter()
            .all(|(key, _)| !accepted.contains(key))
    };
    let odd = fault.samples.iter().filter(|_| !accepted.is_empty()).filter(is_unlike);
    odd.flat_map(|sample| sources(loader, *sample))
        .filter(|file| !is_table(context.inventory, file))
        .cloned()
        .collect()
}

fn explain(context: &Context, fault: &Fault, files: Vec<FileRef>) -> Finding {
    let culprit = if files.is_empty() {
        String::new()
    } else {
        format!(" {} at fault.", count(files.len(), "file is", "files are"))
    };
    let (check, title, why, fixes) = match fault.error.cause {
        Cause::TargetOutOfRange => (
            "target-out-of-range",
            "A target is no class of the model",
            "The loss takes targets from 0 to one less than the model's outputs. On a GPU the same fault reads \"device-side assert triggered\".",
            vec![renumber(context, fault, &files)],
        ),
        Cause::Channels => (
            "model-channels",
            "The model takes other channels",
            "Its first layer is built for another number of channels than these batches have.",
            vec![cures::convert_to_rgb(context)],
        ),
        Cause::TargetShape => (
            "target-shape",
            "Output and target differ in shape",
            "The loss cannot line up the model's output with its targets.",
            Vec::new(),
        ),
        Cause::SingleValue => {
            let fix = Fix::new(
                "Use batches of 2 or more",
                "More memory.",
                context.edit(|pipeline| pipeline.dataloader.batch_size = 2),
            )
            .with_snippet(Cure::BatchSize, "DataLoader(..., batch_size=2)");
            (
                "batch-of-one",
                "Batch norm is given one sample",
                "Batch norm needs more than one value per channel in training mode.",
                vec![fix],
            )
        }
        _ => (
            "step-error",
            "The training step raises",
            "The batch is made, and the code that uses it then fails.",
            Vec::new(),
        ),
    };
    // Where the numbering is at fault, leaving files out would lose a whole class.
    let is_misnumbered =
        fixes.iter().any(|fix| matches!(fix.name, Some(Cure::CountFromZero | Cure::ThresholdMask)));
    let can_leave_out = !is_misnumbered && files.iter().any(|file| !is_table(context.inventory, file));
    let leave_out = can_leave_out.then(|| Fix::leave_out(files.len()));
    crash(check, title, format!("{why}{culprit}"), Some(fault))
        .with_files(files)
        .with_fixes(fixes)
        .with_fixes(leave_out)
}

/// Code is given only where the labels or the masks show which numbering is meant.
fn renumber(context: &Context, fault: &Fault, files: &[FileRef]) -> Fix {
    const WHITE: u16 = 255;
    let fix = |title: &str| Fix::new(title, "Nothing, if that is what the values mean.", Change::Manual);
    let samples = || fault.loader.iter().flat_map(|loader| context.run.loaders[*loader].samples.iter());
    let levels = |file: &FileRef| context.inventory.facts(file.id()?)?.levels.as_deref();
    let masks: Vec<&[u16]> = files.iter().filter_map(levels).collect();
    if !masks.is_empty() && masks.iter().all(|mask| mask.contains(&WHITE)) {
        let all = samples().flat_map(|sample| &sample.sources).filter_map(|source| levels(&source.file));
        return if all.flatten().all(|level| [0, WHITE].contains(level)) {
            fix("Map 0 and 255 to 0 and 1")
                .with_snippet(Cure::ThresholdMask, "targets = (targets > 0).long()")
        } else {
            fix("Ignore the value 255").with_snippet(Cure::IgnoreIndex, "CrossEntropyLoss(ignore_index=255)")
        };
    }
    let labels: FxHashSet<u32> = samples().filter_map(|sample| sample.label).collect();
    if !labels.is_empty() && (1..=labels.len() as u32).all(|label| labels.contains(&label)) {
        return fix("Count the labels from 0").with_snippet(Cure::CountFromZero, "targets = targets - 1");
    }
    fix("Map the values to class numbers from 0, or give the model more outputs")
}
