//! Findings about the user's script other than exceptions, and cures as edits to its text.

mod calls;
mod edits;
mod hazards;
mod masks;
mod pairs;
mod sampling;

pub use edits::Edit;

use super::{Change, Context, Finding, Fix, Severity};
use crate::run::LoaderRun;
use crate::run::script::{Removed, ScriptLoader, ScriptRecord};
use crate::value::wording::count;

pub fn check(context: &Context) -> Vec<Finding> {
    let Some(script) = context.script else { return Vec::new() };
    let loaders: Vec<Loaded> = script
        .loaders()
        .map(|(_, record, ranks)| Loaded { record, ranks: &context.run.loaders[ranks] })
        .collect();
    let mut findings = Vec::from_iter(pairs::check(context, &loaders));
    findings.extend(masks::check(context, &loaders));
    findings.extend(loaders.iter().flat_map(sampling::check));
    findings.extend(replaced(context, &loaders));
    findings.extend(swallowed(context, script));
    findings.extend(script.hazards.iter().map(|hazard| hazards::explain(context, hazard)));
    findings.extend(script.removed.iter().map(|removed| removed_name(context, removed)));
    findings
}

/// One DataLoader of the script's.
struct Loaded<'a> {
    record: &'a ScriptLoader,
    ranks: &'a [LoaderRun],
}

impl<'a> Loaded<'a> {
    /// The first rank, whose samples the others share.
    fn run(&self) -> &'a LoaderRun {
        &self.ranks[0]
    }
}

fn replaced(context: &Context, loaders: &[Loaded]) -> Option<Finding> {
    let files = loaders.iter().flat_map(|loader| loader.record.replaced_files(context.inventory));
    let message = "The Dataset catches the failure and gives a blank, or another sample, in the file's place. \
                   Training goes on with that, and nothing says how often.";
    let mut finding = Finding::new("replaced-file", Severity::Silent, "", message).with_files(files);
    let total = Some(finding.files.len()).filter(|total| *total > 0)?;
    finding.title =
        format!("{} silently replaced", count(total, "unreadable file is", "unreadable files are"));
    Some(finding.with_fixes([Fix::leave_out(total)]))
}

fn swallowed(context: &Context, script: &ScriptRecord) -> Option<Finding> {
    let faults = script.faults(context.inventory, true);
    let first = faults.first()?;
    let files = faults.iter().flat_map(|fault| {
        let raised = fault.loader.zip(fault.samples.first()).filter(|_| fault.samples.len() == 1);
        let read = raised
            .into_iter()
            .flat_map(|(loader, sample)| &context.run.loaders[loader].samples[*sample as usize].sources);
        read.map(|source| &source.file).chain(&fault.files).cloned()
    });
    let message = "The script's own handler catches it, so training goes on without that batch, or without \
                   the rest of the epoch.";
    let title = format!("The script hides a {}", first.error.kind);
    let finding = Finding::new("caught-exception", Severity::Silent, title, message).with_files(files);
    Some(Finding { error: Some(first.error.clone()), line: first.line.clone(), ..finding })
}

fn removed_name(context: &Context, removed: &Removed) -> Finding {
    let Removed { name, release, is_dated, instead, line, error, .. } = removed;
    let title = format!("{name} {} {release}", if *is_dated { "was removed in" } else { "is not in" });
    let (severity, message) = match error {
        Some(_) => (
            Severity::Crash,
            "The project pins no older release, so this raises. The dry run went on past it, to check the data."
                .to_owned(),
        ),
        None => (
            Severity::Advice,
            format!("It was run as it worked before {release}. From that release on, it fails or is ignored."),
        ),
    };
    let fix = instead.as_ref().map(|instead| {
        let fix = Fix::new(format!("Write {instead}"), "Nothing.", Change::Manual);
        match line {
            Some(line) => fix.in_script(context, Edit::Rename { line, from: name, to: instead }),
            None => fix,
        }
    });
    Finding {
        line: line.clone(),
        error: error.clone(),
        ..Finding::new("removed-name", severity, title, message)
    }
    .with_fixes(fix)
}
