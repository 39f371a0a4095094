//! What the evidence so far amounts to: how each sample that was run has behaved, and whom it speaks for.

use super::blame::Leaves;
use super::contrast::Difference;
use super::evidence::{Contrasts, Draw, FileRead};
use super::files::{FileNumber, Files};
use super::forms::is_plane;
use super::memory::Finding;
use super::survey::Survey;
use super::suspects::Suspects;
use super::vouching::{Conduct, Standing, Vouching};
use super::{SampleId, hash};
use crate::value::{DType, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

pub struct Assessment {
    pub contrasts: Contrasts,
    pub tolerated: FxHashSet<Difference>,
    pub suspects: Suspects,
    pub conducts: Vec<Conduct>,
    pub vouching: Vouching,
    /// By kind: why nothing vouches for it.
    pub doubts: FxHashMap<u32, Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// Its samples read files other than those that their cells spell.
    UnknownFiles,
    /// They read more than was seen to be opened, or list a folder to find their files.
    UnseenReads,
    /// They call a library whose reads cannot be watched.
    UnwatchedReader,
    /// A sample of their part has read a file that is no sample's own. They may use it from memory.
    LoadedOnce,
    /// Their classes come from something other than a mask that was decoded.
    UnseenClasses,
    /// They have boxes, which may come from where the pixels of a mask lie.
    UnseenBoxes,
}

impl Survey {
    pub fn assess(&self, files: &Files) -> Assessment {
        let contrasts = Contrasts::of(&self.evidence, &self.probes);
        let tolerated = self.attempts.tolerated(&self.evidence, &contrasts);
        let suspects = match self.facts.has_step {
            true => Suspects::of(&self.evidence, &self.attempts, &contrasts),
            false if self.memory.finding == Finding::Broken => {
                Suspects::without_trials(&self.evidence, &self.attempts, &contrasts)
            }
            false => Suspects::default(),
        };
        // Until a batch has been made, no shape is known to be refused.
        let mixes = self.facts.longest_batch() > 1 && !self.attempts.batches.is_empty();
        let mut conducts = vec![Conduct::NotRun; self.facts.samples as usize];
        for (sample, seen) in self.evidence.all() {
            let fault_of = |draw: &Draw| match draw.result {
                Err(error) => Some(self.evidence.error(error).site()),
                Ok(form) => {
                    let is_odd = mixes && contrasts.of_draw(seen, form).any(|one| !tolerated.contains(&one));
                    is_odd.then(|| hash(form))
                }
            };
            let guilt = suspects.guilty.get(&sample).map(|guilt| self.evidence.error(guilt.error).site());
            conducts[sample as usize] = match seen.draws.iter().find_map(fault_of) {
                Some(way) if seen.draws.iter().all(|draw| fault_of(draw) == Some(way)) => {
                    Conduct::Faulty(way)
                }
                Some(way) => Conduct::Erratic(way),
                None if self.facts.has_own_collate && seen.alone.is_none() => Conduct::Silent,
                None => guilt.map_or(Conduct::Sound, Conduct::Faulty),
            };
        }
        self.allow_for_chance(&mut conducts);
        let doubts = self.doubts(files);
        let can_vouch = |sample: SampleId| {
            let own = self.traits.sample(sample);
            !own.is_opaque
                && self.facts.part(sample) >= 0
                && self.facts.unlinked.is_empty()
                && !doubts.contains_key(&own.kind)
        };
        let vouching = Vouching::of(&self.traits, &conducts, &can_vouch);
        Assessment { contrasts, tolerated, suspects, conducts, vouching, doubts }
    }

    /// A form that one sample takes by chance is taken by chance by those like it, however often in a row.
    fn allow_for_chance(&self, conducts: &mut [Conduct]) {
        let loading = || self.evidence.all().filter(|(_, seen)| seen.errors().next().is_none());
        let size = |sample: SampleId| self.traits.sample(sample).size;
        let drawn: FxHashSet<(u32, u64)> = loading()
            .filter_map(|(sample, _)| match conducts[sample as usize] {
                Conduct::Erratic(way) => Some((size(sample), way)),
                _ => None,
            })
            .collect();
        for (sample, _) in loading() {
            if let Conduct::Faulty(way) = conducts[sample as usize]
                && drawn.contains(&(size(sample), way))
            {
                conducts[sample as usize] = Conduct::Erratic(way);
            }
        }
    }

    /// The standings, but for the samples whose witness says that they pass and not what they come out as:
    /// where samples of one size differ in their number of boxes, or those of one kind in size.
    pub fn forecasts(&self, assessment: &Assessment) -> Vec<Standing> {
        let (mut firsts, mut varied) = (FxHashMap::default(), FxHashSet::default());
        for (sample, seen) in
            self.evidence.all().filter(|(sample, _)| assessment.conducts[*sample as usize] == Conduct::Sound)
        {
            for token in [self.traits.sample(sample).kind, self.traits.sample(sample).size] {
                let outcome = (seen.form(), seen.alone);
                varied.extend((*firsts.entry(token).or_insert(outcome) != outcome).then_some(token));
            }
        }
        let forecast = |(sample, standing): (SampleId, &Standing)| match *standing {
            Standing::Like(witness) if assessment.conducts[witness as usize] == Conduct::Sound => {
                let own = self.traits.sample(sample);
                let shared = if self.traits.sample(witness).size == own.size { own.size } else { own.kind };
                if varied.contains(&shared) { Standing::Unchecked } else { *standing }
            }
            other => other,
        };
        (0..).zip(&assessment.vouching.standings).map(forecast).collect()
    }

    fn parts_that_load_once(&self, files: &Files) -> FxHashSet<i32> {
        let owned = LazyCell::new(|| self.roles.iter().flatten().flatten().collect::<FxHashSet<_>>());
        let is_table = |read: &FileRead| files.may_hold_rows(read.file) && !owned.contains(&read.file);
        (self.evidence.all())
            .filter(|(sample, seen)| !self.is_foreseen(*sample, seen) && seen.reads.iter().any(is_table))
            .map(|(sample, _)| self.facts.part(sample))
            .collect()
    }

    fn doubts(&self, files: &Files) -> FxHashMap<u32, Doubt> {
        /// Readers read ahead, and some read a file's start twice.
        const SLACK_BYTES: u64 = 8192;
        let (mut doubts, mut accounted) = (FxHashMap::default(), FxHashMap::<u32, bool>::default());
        let loading = self.parts_that_load_once(files);
        for (sample, seen) in self.evidence.all() {
            let Some(form) = seen.form().map(|form| &self.evidence.forms[form as usize]) else { continue };
            let (own, leaves) = (self.traits.sample(sample), form.leaves());
            let of_file = |read: &FileRead| {
                u64::from(read.opens)
                    * (files.facts(read.file).map_or(0, |facts| facts.bytes) * 3 / 2 + SLACK_BYTES)
            };
            let is_accounted =
                seen.bytes_read <= seen.reads.iter().map(of_file).sum::<u64>() + SLACK_BYTES / 8;
            *accounted.entry(own.kind).or_default() |= is_accounted && !seen.lists_folder;

            let roles = || self.roles[sample as usize].iter().flatten();
            let is_class_plane = |leaf: &&Value| {
                is_plane(leaf) && matches!(leaf, Value::Array(array) if array.dtype == DType::I64)
            };
            let is_mask = |file: &FileNumber| {
                files.facts(*file).is_some_and(|facts| facts.levels.is_some())
                    || files.numbers(*file).is_some_and(|numbers| numbers.levels.is_some())
            };
            let is_flat = |file: &FileNumber| {
                files.picture(*file).is_some_and(|one| one.colour.channels() == 1)
                    || files.numbers(*file).is_some()
            };
            let are_boxes =
                |leaf: &&Value| matches!(leaf, Value::Array(array) if matches!(array.shape[..], [_, 4]));
            if !self.is_foreseen(sample, seen)
                || self.sources.is_guessed(self.facts.part(sample))
                || seen.reads.iter().any(|read| files.is_missing(read.file) && !read.handling.is_absent)
                || !own.has_contents && leaves.iter().any(|leaf| is_plane(leaf))
            {
                doubts.insert(own.kind, Doubt::UnknownFiles);
            } else if self.evidence.readers.contains_key(&self.facts.part(sample)) {
                doubts.insert(own.kind, Doubt::UnwatchedReader);
            } else if loading.contains(&self.facts.part(sample)) {
                doubts.insert(own.kind, Doubt::LoadedOnce);
            } else if roles().next().is_some()
                && (leaves.iter().any(is_class_plane) && !roles().any(is_mask)
                    || Leaves::of(form).has_flat_partner() && !roles().any(is_flat))
            {
                doubts.insert(own.kind, Doubt::UnseenClasses);
            } else if leaves.iter().any(are_boxes) && roles().nth(1).is_some() && roles().any(is_mask) {
                doubts.insert(own.kind, Doubt::UnseenBoxes);
            }
        }
        for (kind, _) in accounted.into_iter().filter(|(_, is_accounted)| !is_accounted) {
            doubts.entry(kind).or_insert(Doubt::UnseenReads);
        }
        doubts
    }
}
