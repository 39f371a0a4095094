//! What a check says of how far it went.

use super::SampleId;
use super::assessment::{Assessment, Doubt};
use super::files::{FileNumber, Files};
use super::memory::Finding;
use super::oddity::odd_cells;
use super::survey::Survey;
use super::vouching::{Conduct, Standing};
use super::wire::{Ending, Raised};
use crate::run::SampleCounts;
use crate::value::PyError;
use crate::value::wording::{count, list, number};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

pub fn exception(raised: &Raised) -> PyError {
    match &raised.ending {
        None => PyError::new(&raised.kind, &raised.message),
        Some(Ending::Killed(signal)) => {
            PyError::new("ProcessDied", format!("the process was killed by a signal: {signal}"))
        }
        Some(Ending::Exited(code)) => {
            PyError::new("ProcessDied", format!("the process exited with status {code}"))
        }
        Some(Ending::Hung(seconds)) => {
            PyError::new("ProcessHung", format!("there was no answer in {seconds} s"))
        }
    }
}

/// The sentences that stand next to the verdict.
pub fn coverage(surveys: &[Survey], counts: SampleCounts, folder: &str) -> Vec<String> {
    let [total, run, vouched, unchecked] =
        [counts.total, counts.run, counts.vouched, counts.unchecked].map(|n| n as usize);
    let mut lines = vec![if run == total {
        format!("{} ran for real, and none is only vouched for.", count(run, "sample", "samples"))
    } else {
        let neither = if unchecked > 0 {
            format!(" {} neither, and would run with a larger budget.", count(unchecked, "is", "are"))
        } else {
            String::new()
        };
        format!(
            "Of {} samples, {} ran for real, and {} vouched for by witnesses of their kind.{neither}",
            number(total),
            number(run),
            count(vouched, "is", "are")
        )
    }];
    let steps: usize = surveys.iter().map(|survey| survey.steps).sum();
    lines.push(if surveys.iter().any(|survey| survey.facts.has_step || survey.steps > 0) {
        format!(
            "Your step really ran, on {}. Whatever it changes, such as the model's weights, has changed.",
            count(steps, "batch", "batches")
        )
    } else {
        "No step was given, so the model and the loss were not tried.".into()
    });
    lines.extend((!folder.is_empty()).then(|| format!("The files are under {folder}.")));
    lines
}

/// Names the first of a loader's samples at fault, and what is odd in its cells.
pub fn culprit(survey: &Survey, assessment: &Assessment, at_fault: &[SampleId]) -> Option<String> {
    const MOST_CELLS: usize = 3;
    let sample =
        *at_fault.first().filter(|_| survey.stream.is_none() && at_fault.len() < survey.roles.len())?;
    let key = survey.facts.keys.get(sample as usize).cloned().unwrap_or_else(|| sample.to_string());
    let among =
        if at_fault.len() == 1 { "The sample at fault is" } else { "The samples at fault begin with" };
    let cells = odd_cells(survey, assessment, sample);
    let cells: Vec<String> = cells.iter().map(|(name, cell)| format!("{name} is {}", brief(cell))).collect();
    let odd = if cells.is_empty() {
        String::new()
    } else {
        format!(" Unlike in the sound ones, its {}.", list(&cells, MOST_CELLS))
    };
    Some(format!("{among} {}.dataset[{key}].{odd}", survey.facts.name))
}

fn brief(cell: &Json) -> String {
    const MOST_LETTERS: usize = 100;
    let text = match (cell.get("rows"), cell.get("$").and_then(Json::as_str)) {
        (Some(rows), _) => rows.to_string(),
        (None, Some(name)) => match cell.get("range").and_then(Json::as_array).map(Vec::as_slice) {
            Some([low, high]) => format!("{name} of shape {}, from {low} to {high}", cell["shape"]),
            _ => name.to_owned(),
        },
        _ if cell.is_null() => "None".to_owned(),
        _ => cell.to_string(),
    };
    text.char_indices().nth(MOST_LETTERS).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

pub fn assumptions(surveys: &[Survey], counts: SampleCounts, undecoded: usize) -> Vec<String> {
    let any = |holds: fn(&Survey) -> bool| surveys.iter().any(holds);
    let sentences = [
        (
            counts.vouched > 0,
            "A sample that was not run is taken to fare as those do whose files and cells are like its own. A fault \
             that only its pixels, its index or a rare draw decide would go unseen; a larger budget runs more."
                .to_owned(),
        ),
        (
            undecoded > 0,
            format!(
                "{} decoded neither by batchlens nor by the Dataset. Their structure is sound, which for a PNG includes its \
                 checksums. Damage inside a JPEG's data would spoil its pixels unseen, but Pillow, OpenCV and \
                 torchvision do not raise on that.",
                count(undecoded, "picture was", "pictures were")
            ),
        ),
        (
            any(|survey| survey.facts.draws_globally && !survey.facts.starts_later),
            "The order is the one that torch's random state gives now. It holds if nothing draws from that before the \
             loop starts."
                .into(),
        ),
        (
            any(|survey| survey.facts.world_size > 1),
            "The steps are this rank's. The samples of the other ranks were checked too.".into(),
        ),
        (
            any(|survey| survey.facts.is_endless),
            "The sampler does not end, so its first batches stand for the epoch.".into(),
        ),
        (
            any(|survey| survey.is_in_process),
            "The Dataset ran in this process, and was then put back as it was. A decoder that kills its process would \
             have ended the check."
                .into(),
        ),
    ];
    sentences.into_iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence).collect()
}

/// What could change the verdict and was not checked, each with its files.
pub fn gaps(
    survey: &Survey,
    assessment: &Assessment,
    files: &Files,
    has_others: bool,
) -> Vec<(String, Vec<FileNumber>)> {
    let (facts, name) = (&survey.facts, if has_others { &survey.facts.name } else { "the loader" });
    let mut unchecked = IndexMap::<String, Vec<SampleId>>::new();
    for (sample, _) in
        (0..).zip(&assessment.vouching.standings).filter(|(_, one)| **one == Standing::Unchecked)
    {
        unchecked.entry(why_unchecked(survey, assessment, sample)).or_default().push(sample);
    }
    let gap = |(why, samples): (String, Vec<SampleId>)| {
        let read = samples.iter().flat_map(|sample| survey.roles[*sample as usize].iter().flatten().copied());
        let these = count(samples.len(), "sample", "samples");
        let what = format!(
            "{these} of {name} that the budget did not reach, and that nothing vouches for, since {why}"
        );
        (what, read.filter(|file| !files.is_missing(*file)).collect())
    };
    let mut gaps: Vec<_> = unchecked.into_iter().map(gap).collect();
    let others = [
        (survey.is_cut_short, format!("some witnesses and batches of {name}, for which the time ran out")),
        (
            survey.stream.is_some_and(|(has_ended, _)| !has_ended),
            format!(
                "the rest of {name}, a stream that can only be read in order, after its first {}",
                count(facts.samples as usize, "sample", "samples")
            ),
        ),
        (
            survey.memory.finding == Finding::Remembers,
            format!(
                "what your step makes of {name}, since it depends on the batches before it, and a check skips most of those"
            ),
        ),
        (facts.is_growing, format!("the samples that the sampler of {name} asks for only in later epochs")),
        (
            has_untried_shape(survey, assessment),
            format!(
                "how {name} collates a shape that some samples have, which no batch that was made mixed with the usual one"
            ),
        ),
    ];
    gaps.extend(others.into_iter().filter(|(holds, _)| *holds).map(|(_, what)| (what, Vec::new())));
    gaps.extend(
        facts
            .own_iteration
            .iter()
            .map(|class| (format!("what {class}.__iter__ adds to a DataLoader's"), Vec::new())),
    );
    let shared = shared_handles(survey);
    let what = format!(
        "what the workers of {name} read from a file that was opened before they start, and whose position they share"
    );
    gaps.extend((!shared.is_empty()).then_some((what, shared)));
    gaps
}

fn why_unchecked(survey: &Survey, assessment: &Assessment, sample: SampleId) -> String {
    let own = survey.traits.sample(sample);
    match assessment.doubts.get(&own.kind) {
        Some(Doubt::UnknownFiles) => "batchlens cannot tell which files they read".into(),
        Some(Doubt::UnseenReads) => "they may read more than the files that batchlens sees them open".into(),
        Some(Doubt::UnwatchedReader) => {
            let readers = survey.evidence.readers.get(&survey.facts.part(sample));
            let names: Vec<&String> = readers.into_iter().flatten().collect();
            format!("batchlens cannot see what they read through {}", list(&names, 3))
        }
        Some(Doubt::LoadedOnce) => "they may use a file that an earlier sample has loaded".into(),
        Some(Doubt::UnseenClasses) => "the classes in their masks cannot be told from their files".into(),
        Some(Doubt::UnseenBoxes) => "their boxes may come from the shapes in their masks".into(),
        None if own.shares_file => "batchlens cannot tell which part of a shared file is theirs".into(),
        None if own.is_opaque => "batchlens cannot read all that is in their files".into(),
        None if !survey.facts.unlinked.is_empty() => {
            format!("batchlens cannot tell which rows of {} are theirs", list(&survey.facts.unlinked, 3))
        }
        None if assessment.vouching.unruly.contains(&own.kind) => {
            "samples that look like them fare differently".into()
        }
        None => "no witness is like them".into(),
    }
}

/// Where the order or the draws can bring shapes together that we could not.
fn has_untried_shape(survey: &Survey, assessment: &Assessment) -> bool {
    let has_failed = survey.attempts.all().any(|(_, attempt)| attempt.end.error().is_some());
    let places: FxHashSet<u64> = assessment.tolerated.iter().map(|difference| difference.place).collect();
    let is_beyond_us = |sample: SampleId| {
        let is_erratic = matches!(assessment.conducts[sample as usize], Conduct::Erratic(_));
        survey.stream.is_some() || is_erratic && survey.facts.has_own_collate
    };
    let mut forms =
        survey.evidence.all().filter(|(sample, _)| is_beyond_us(*sample)).flat_map(|(_, seen)| seen.forms());
    !has_failed
        && survey.facts.longest_batch() > 1
        && forms.any(|form| assessment.contrasts.of_form(form).iter().any(|one| !places.contains(&one.place)))
}

fn shared_handles(survey: &Survey) -> Vec<FileNumber> {
    let mut readers = FxHashMap::<FileNumber, usize>::default();
    let reads = survey.evidence.all().flat_map(|(_, seen)| &seen.reads);
    reads
        .filter(|read| read.handling.is_inherited)
        .for_each(|read| *readers.entry(read.file).or_default() += 1);
    let is_shared = |(_, samples): &(FileNumber, usize)| *samples > 1 && survey.facts.num_workers > 1;
    readers.into_iter().filter(is_shared).map(|(file, _)| file).collect()
}
