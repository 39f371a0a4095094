//! What is known of one loader: its samples' files and traits, and all that has been run.

use super::attempts::{Attempt, Attempts, End};
use super::evidence::{Evidence, FormId, Seen};
use super::files::{Files, Scan};
use super::memory::Memory;
use super::rounds::Clock;
use super::sources::{Roles, Sources};
use super::traits::Traits;
use super::wire::{LoaderFacts, Purpose, Raised, Reply, Request};
use super::{SampleId, decoding};
use crate::dataset::paths;
use crate::scan::Pass;
use rustc_hash::FxHashMap;

/// How often the spelling of the paths is learnt anew.
const MOST_LESSONS: usize = 4;

#[derive(Default)]
pub struct Survey {
    pub facts: LoaderFacts,
    pub evidence: Evidence,
    pub attempts: Attempts,
    pub memory: Memory,
    pub roles: Vec<Roles>,
    pub traits: Traits,
    pub sources: Sources,
    pub probes: Vec<SampleId>,
    pub workers_failed: Option<Raised>,
    pub is_in_process: bool,
    /// For a stream: whether it came to its end, and whether its workers gave the same files.
    pub stream: Option<(bool, bool)>,
    /// Witnesses or batches were still wanted when the time ran out.
    pub is_cut_short: bool,
    pub steps: usize,
    pub pending: Vec<Request>,
    lessons: usize,
    pub clock: Clock,
}

impl Survey {
    pub fn new(facts: LoaderFacts, clock: Clock) -> Self {
        Survey { facts, clock, ..Survey::default() }
    }

    pub fn record(&mut self, replies: Vec<Reply>, files: &mut Files) {
        self.clock.end_round(&replies);
        for (request, reply) in std::mem::take(&mut self.pending).into_iter().zip(replies) {
            self.steps += usize::from(reply.step_seconds.is_some());
            let mut forms = FxHashMap::default();
            if reply.step_seconds.is_some()
                && reply.step_error.is_none()
                && request.purpose != Purpose::Replay
            {
                reply.seen.iter().for_each(|observation| self.evidence.note_stepped(observation));
            }
            for observation in reply.seen {
                let sample = observation.sample;
                let edge = request.draws.filter(|_| request.samples.first() == Some(&sample));
                forms.extend(
                    self.evidence.add(observation, edge, &self.facts, files).ok().map(|form| (sample, form)),
                );
            }
            let end = match (reply.collate_error, reply.step_error) {
                (Some(error), _) => End::CollateRaised(self.evidence.add_error(error)),
                (_, Some(error)) => End::StepRaised(self.evidence.add_error(error)),
                _ if reply.step_seconds.is_some() => End::Stepped,
                _ if reply.is_collated => End::Collated,
                _ => End::SampleRaised,
            };
            self.memory.note(&request, end);
            if request.purpose == Purpose::Pack {
                self.attempts.add_pack(&request.samples, end);
            } else if request.purpose == Purpose::Real && request.collates {
                let forms: Option<Vec<FormId>> =
                    request.samples.iter().map(|one| forms.get(one).copied()).collect();
                let attempt = Attempt { forms: forms.unwrap_or_default(), end };
                self.attempts.batches.entry(request.samples).or_default().push(attempt);
            }
        }
    }

    /// A stream's samples are numbered as they came.
    pub fn record_stream(&mut self, mut replies: Vec<Reply>, has_ended: bool, files: &mut Files) {
        let mut readers = FxHashMap::<String, u32>::default();
        let (mut batches, mut shared) = (Vec::new(), 0);
        self.facts.samples = 0;
        for reply in &mut replies {
            let start = self.facts.samples;
            for observation in &mut reply.seen {
                observation.sample = self.facts.samples;
                self.facts.samples += 1;
                let picture = observation.reads.iter().find(|read| paths::has_image_extension(&read.path));
                let first_reader =
                    picture.map(|read| *readers.entry(read.path.clone()).or_insert(reply.worker));
                shared += usize::from(first_reader.is_some_and(|worker| worker != reply.worker));
            }
            batches.push((start..self.facts.samples).collect::<Vec<SampleId>>());
        }
        self.pending =
            batches.iter().map(|batch| Request::batch(batch.clone(), self.facts.has_step)).collect();
        (self.evidence, self.attempts) = Default::default();
        self.facts.epochs = vec![batches];
        self.stream = Some((has_ended, shared * 2 > readers.len()));
        self.record(replies, files);
    }

    /// Whether it read only files that its cells spell.
    pub fn is_foreseen(&self, sample: SampleId, seen: &Seen) -> bool {
        let roles = self.roles.get(sample as usize);
        seen.reads.iter().all(|read| roles.is_some_and(|roles| roles.contains(&Some(read.file))))
    }

    /// Learns which files the samples read, or learns it anew if one has read others, and scans them.
    pub fn learn(&mut self, files: &mut Files, scan: Scan) -> Result<(), String> {
        let surprising = self.evidence.all().filter(|(sample, seen)| !self.is_foreseen(*sample, seen));
        let surprising: Vec<SampleId> = surprising.map(|(sample, _)| sample).collect();
        if self.lessons == 0 || !surprising.is_empty() && self.lessons < MOST_LESSONS {
            let sources = Sources::learn(&self.facts, &self.evidence, &surprising);
            let misses = self.evidence.all().filter(|(sample, seen)| {
                let roles = sources.roles(&self.facts, *sample, files);
                seen.reads.iter().any(|read| !roles.contains(&Some(read.file)))
            });
            if misses.count() < surprising.len() || self.lessons == 0 {
                self.roles =
                    (0..self.facts.samples).map(|sample| sources.roles(&self.facts, sample, files)).collect();
                self.sources = sources;
                files.scan(self.roles.iter().flatten().flatten().copied(), Pass::Structure, scan)?;
                decoding::decode(&self.roles, files, self.clock.decoding_seconds(), scan)?;
                self.traits = Traits::of(&self.facts, &self.roles, files);
            }
            self.lessons += 1;
        }
        files.scan(
            self.evidence.all().flat_map(|(_, seen)| &seen.reads).map(|read| read.file),
            Pass::Structure,
            scan,
        )
    }
}
