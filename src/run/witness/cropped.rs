//! A witness speaks for a value in its mask only once a draw has kept that value, which a random crop may not.

use super::SampleId;
use super::evidence::{DRAWS, MOST_DRAWS, Seen};
use super::files::Files;
use super::survey::Survey;
use super::wire::Request;
use rustc_hash::FxHashMap;

/// More draws of the witnesses whose masks have a value that may never have come through.
pub fn redraws(survey: &Survey, files: &Files) -> Vec<Request> {
    let mask_of = |sample: SampleId| {
        let pair = Some(&survey.roles[sample as usize]).filter(|roles| roles.len() > 1)?;
        pair.iter().flatten().filter_map(|file| files.facts(*file)?.levels.as_deref()).next_back()
    };
    let masked: Vec<(SampleId, &Seen, &[u16])> =
        survey.evidence.all().filter_map(|(sample, seen)| Some((sample, seen, mask_of(sample)?))).collect();
    let has = |seen: &Seen, level: u16| seen.classes().any(|class| class.value == f64::from(level));
    // Where the values are not mapped to others, but for padding, each is seen to come through.
    let is_verbatim = masked.iter().filter(|(_, seen, _)| seen.form().is_some()).all(|(_, seen, levels)| {
        let kept = levels.iter().filter(|level| has(seen, **level)).count();
        (kept.max(1)..=kept + 1).contains(&seen.classes().count())
    });
    let enough = if is_verbatim { MOST_DRAWS } else { DRAWS };

    let mut draws = FxHashMap::<u16, usize>::default();
    for &(_, seen, levels) in &masked {
        let is_settled =
            seen.errors().next().is_some() || !is_verbatim && seen.classes().count() >= levels.len();
        for &level in levels {
            let came_through = is_settled || is_verbatim && has(seen, level);
            *draws.entry(level).or_default() += if came_through { enough } else { seen.draws.len() };
        }
    }
    let mut requests = Vec::new();
    for (sample, _, levels) in masked {
        let more =
            enough.saturating_sub(levels.iter().map(|level| draws[level]).min().unwrap_or(enough)).min(DRAWS);
        levels.iter().filter(|_| more > 0).for_each(|level| *draws.entry(*level).or_default() += enough);
        requests.extend(std::iter::repeat_n(Request::sample(sample), more));
    }
    requests
}
