//! Fields other than pictures that will not collate: None, blank cells, ragged lists, PIL images.

use super::shapes::{fault_with, files_at, is_picture, odd_samples};
use super::{crash, cures, is_table, list_tally, sources};
use crate::batch::Collate;
use crate::checks::{Change, Context, Cure, Finding, Fix};
use crate::dataset::FileRef;
use crate::run::{Disagreement, Outlook, Stage};
use crate::value::Value;
use crate::value::wording::count;

pub(super) fn check(context: &Context, outlooks: &[Outlook]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for outlook in outlooks {
        let fields = outlook.disagreements.iter().filter(|one| !is_picture(context.inventory, outlook, one));
        let unexplained = outlook.disagreements.is_empty().then(|| uncollatable(context, outlook)).flatten();
        for finding in fields.map(|field| disagreeing_field(context, outlook, field)).chain(unexplained) {
            match findings.iter_mut().find(|earlier| earlier.title == finding.title) {
                Some(earlier) => {
                    *earlier = earlier.clone().with_files([earlier.files.clone(), finding.files].concat())
                }
                None => findings.push(finding),
            }
        }
    }
    findings
}

fn describe(value: &Value) -> String {
    match value {
        Value::None => "None".into(),
        Value::Float(_) => "NaN".into(),
        Value::List(items) | Value::Tuple(items) => format!("a list of {}", items.len()),
        Value::Array(array) if array.shape.is_empty() => "a number".into(),
        Value::Array(array) => format!("of shape {:?}", array.shape),
        Value::Dict(entries) => format!("a dict of {}", count(entries.len(), "key", "keys")),
        Value::Str(_) => "a string".into(),
        other => format!("of type {}", other.type_name()),
    }
}

fn disagreeing_field(context: &Context, outlook: &Outlook, disagreement: &Disagreement) -> Finding {
    let (loader, usual) = (outlook.loader(), &disagreement.usual);
    let members: Vec<(usize, u32)> = odd_samples(outlook, disagreement).collect();
    let samples: Vec<usize> = members.iter().map(|member| member.0).collect();
    let parts = || members.iter().filter_map(|(_, key)| disagreement.place.get(outlook.variety.key(*key)));
    let read = || samples.iter().flat_map(|sample| sources(loader, *sample as u32)).cloned();
    let pictures = pictures_of(context, outlook, &samples);
    let name = disagreement.place.name(&disagreement.usual_sample);
    let fault = fault_with(outlook, &samples);
    let these = count(samples.len(), "sample", "samples");
    let contrast = format!(
        "In most samples {name} is {}, but in {these} it is {}.",
        describe(usual),
        list_tally(parts().map(describe))
    );

    if disagreement.place.is_whole_sample() && parts().all(|part| *part == Value::None) {
        return none_samples(context, outlook, &samples);
    }
    let is_sized = |value: &Value| {
        matches!(value, Value::List(_) | Value::Tuple(_))
            || matches!(value, Value::Array(array) if !array.shape.is_empty())
    };
    let cells: Vec<FileRef> =
        members.iter().flat_map(|(sample, key)| files_at(outlook, disagreement, *sample, *key)).collect();
    let tables = if cells.is_empty() {
        read().filter(|file| is_table(context.inventory, file)).collect()
    } else {
        cells
    };
    let notes = pictures.iter().map(|file| (file.clone(), format!("{name} differs in its sample"))).collect();
    let finding = if is_sized(usual) && parts().all(is_sized) {
        let message = format!(
            "{contrast} Fields are stacked too, so each needs one length. Boxes and tokens seldom have one."
        );
        crash("ragged-field", format!("{name} differs in length between samples"), message, fault)
            .with_fixes([cures::keep_as_list(context)])
    } else if matches!(usual, Value::Str(_))
        || parts().all(|part| matches!(part, Value::None | Value::Float(_)))
    {
        let message = format!("{contrast} {}", why_blank_fails(outlook, disagreement));
        let fixes = matches!(usual, Value::Str(_))
            .then(|| cures::fill_blank(context, &super::distinct(tables.clone())));
        crash("blank-field", format!("{name} is blank in {these}"), message, fault)
            .with_fixes(fixes)
            .with_fixes(cures::leave_rows_out(context, &pictures))
    } else {
        let message = format!(
            "{contrast} The first sample of a batch decides how a field is collated, and the others must fit."
        );
        crash("mixed-field", format!("{name} differs in type between samples"), message, fault)
            .with_fixes(cures::leave_rows_out(context, &pictures))
    };
    Finding { notes, ..finding }.with_files(tables)
}

fn pictures_of(context: &Context, outlook: &Outlook, samples: &[usize]) -> Vec<FileRef> {
    let read = samples.iter().flat_map(|sample| sources(outlook.loader(), *sample as u32));
    read.filter(|file| !is_table(context.inventory, file)).cloned().collect()
}

fn none_samples(context: &Context, outlook: &Outlook, samples: &[usize]) -> Finding {
    let these = count(samples.len(), "sample", "samples");
    let message = "The Dataset returns None for them, as it does when an exception is caught and the sample skipped. The collate function does not skip None.";
    let skip = Fix::new(
        "Keep only the samples that load",
        "Every sample is read once more at the start, and bad files stay unnoticed.",
        Change::Manual,
    )
    .with_snippet(
        Cure::SkipNone,
        "dataset = Subset(dataset, [i for i in range(len(dataset)) if dataset[i] is not None])",
    );
    let finding = crash(
        "none-sample",
        format!("{these} {} None", if samples.len() == 1 { "is" } else { "are" }),
        message,
        fault_with(outlook, samples),
    );
    finding
        .with_files(pictures_of(context, outlook, samples))
        .with_fixes([Fix::leave_out(samples.len()), skip])
}

/// The samples that can hold a None, in order.
fn samples_with_none(outlook: &Outlook, holds_none: impl Fn(&Value) -> bool) -> Vec<usize> {
    let (variety, samples) = (&outlook.variety, &outlook.loader().samples);
    let can = |kind: u32| variety.keys_of(kind).iter().any(|(key, _)| holds_none(variety.key(*key)));
    (0..samples.len()).filter(|index| can(samples[*index].kind)).collect()
}

fn why_blank_fails(outlook: &Outlook, disagreement: &Disagreement) -> &'static str {
    if matches!(disagreement.usual_sample, Value::TensorDict(_)) {
        "pandas reads a blank cell as NaN, which a TensorDict stores as a tensor, and a tensor does not stack with strings. \
         The strings themselves stack, all equal or not; only tensordict 0.4 failed to stack a group of equal strings with another group."
    } else if outlook.loader().collate == Some(Collate::Default)
        && matches!(disagreement.usual, Value::Str(_))
    {
        "pandas reads a blank cell as NaN. default_collate fails when such a sample comes first in its batch, and otherwise passes it on among the strings."
    } else {
        "A missing value cannot be collated with the others."
    }
}

/// Batches that fail though their samples agree, as those of a batch of one always do.
fn uncollatable(context: &Context, outlook: &Outlook) -> Option<Finding> {
    let fault = outlook.faults.iter().copied().find(|fault| fault.stage == Stage::Collate)?;
    let usual = outlook.variety.key(outlook.variety.usual()?);
    let holds_none = |value: &Value| value.leaves().contains(&&Value::None);
    let are_at_fault = |samples: &Vec<usize>| {
        !holds_none(usual) && fault.samples.iter().any(|sample| samples.contains(&(*sample as usize)))
    };
    let nones = samples_with_none(outlook, |value| *value == Value::None);
    if are_at_fault(&nones) {
        return Some(none_samples(context, outlook, &nones));
    }
    let blanks = Some(samples_with_none(outlook, holds_none)).filter(are_at_fault).unwrap_or_default();
    let is_pil = usual.leaves().iter().any(|leaf| leaf.class_name().starts_with("PIL."));
    let finding = if is_pil && outlook.loader().collate.is_some() {
        let message = "The transforms end in a PIL image, and only tensors, arrays, numbers and strings can be collated. No file is at fault.";
        crash("uncollatable", "The image never becomes a tensor", message, Some(fault))
            .with_fixes([cures::append_to_tensor(context)])
    } else {
        let message = "The samples load, but the collate function cannot make a batch of them.";
        crash("uncollatable", "The samples cannot be collated", message, Some(fault))
    };
    let named = outlook
        .faults
        .iter()
        .filter(|fault| fault.stage == Stage::Collate)
        .flat_map(|fault| fault.files.iter().cloned());
    Some(finding.with_files(named.chain(pictures_of(context, outlook, &blanks))))
}
