//! What is run next: probes, then witnesses and batches, then whatever the time allows.

use super::assessment::Assessment;
use super::batches::Batches;
use super::evidence::{DRAWS, MOST_DRAWS};
use super::files::{Files, Scan};
use super::stepping::Stepping;
use super::survey::Survey;
use super::vouching::{Conduct, Standing};
use super::wire::{Edge, Reply, Request};
use super::{SampleId, cropped, spread};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Instant;

/// The budget when none is given, in seconds.
const USUAL_BUDGET: f64 = 1.0;
/// Without a budget, so long is spent to run a Dataset whole, or on samples that nothing vouches for.
const PATIENCE: f64 = 10.0;
/// Witnesses are run whatever the budget, but for no longer than this.
const WITNESS_SECONDS: f64 = 60.0;
const PROBES: usize = 8;
const PROBES_OF_A_PART: usize = 3;
const REQUESTS_A_ROUND: usize = 512;
/// So many samples that fail are drawn again, and tell of the rest whether chance decides.
const REDRAWN: usize = 3;
/// A small Dataset is gone over until it has had so many draws.
const LEAST_DRAWS: usize = 256;

#[derive(Default)]
pub struct Clock {
    budget: Option<f64>,
    started: Option<Instant>,
    round_started: Option<Instant>,
    /// In the rounds alone.
    running: f64,
    /// Seconds, and the samples fetched in them.
    fetching: (f64, usize),
    step: f64,
    rounds: usize,
    /// Whether the time allows the Dataset to be run whole, once that is settled.
    is_whole: Option<bool>,
}

impl Clock {
    pub fn new(budget: Option<f64>, started: Instant) -> Self {
        Clock { budget, started: Some(started), ..Clock::default() }
    }

    /// How long the scan may take to decode pictures whose structure is sound.
    pub fn decoding_seconds(&self) -> f64 {
        self.budget.unwrap_or(PATIENCE).max(USUAL_BUDGET)
    }

    pub fn end_round(&mut self, replies: &[Reply]) {
        self.running += self.round_started.take().map_or(0.0, |started| started.elapsed().as_secs_f64());
        self.rounds += 1;
        // The probes paid for imports and cold caches.
        if self.rounds == 2 {
            self.fetching = (0.0, 0);
        }
        for reply in replies {
            self.fetching = (self.fetching.0 + reply.seconds, self.fetching.1 + reply.seen.len());
            self.step = reply.step_seconds.unwrap_or(self.step);
        }
    }
}

impl Survey {
    /// Sets `pending`, and gives the seconds that it may take. `None` when the survey is over.
    pub fn next_round(
        &mut self,
        workers: usize,
        files: &mut Files,
        scan: Scan,
    ) -> Result<Option<f64>, String> {
        let (requests, seconds) = if self.probes.is_empty() {
            self.probes = self.choose_probes();
            (self.probes.iter().copied().map(Request::sample).collect(), self.witness_seconds(false))
        } else {
            self.learn(files, scan)?;
            self.plan(workers, files)
        };
        self.pending = requests;
        self.clock.round_started = Some(Instant::now());
        Ok((!self.pending.is_empty()).then_some(seconds))
    }

    fn choose_probes(&self) -> Vec<SampleId> {
        let mut parts = IndexMap::<i32, Vec<SampleId>>::new();
        (0..self.facts.samples)
            .for_each(|sample| parts.entry(self.facts.part(sample)).or_default().push(sample));
        let each = PROBES_OF_A_PART.max(PROBES / parts.len().max(1));
        parts.values().flat_map(|samples| spread(samples, each)).collect()
    }

    fn has_fault(&self) -> bool {
        self.evidence.all().any(|(_, seen)| seen.errors().next().is_some())
            || self.attempts.all().any(|(_, attempt)| attempt.end.error().is_some())
    }

    /// Once the verdict is known, witnesses serve only to complete the blame.
    fn witness_seconds(&self, has_fault: bool) -> f64 {
        self.clock.budget.unwrap_or(0.0).max(if has_fault { PATIENCE } else { WITNESS_SECONDS })
            - self.clock.running
    }

    fn plan(&mut self, workers: usize, files: &Files) -> (Vec<Request>, f64) {
        let (replays, seconds) = (self.replays(), self.witness_seconds(false));
        if !replays.is_empty() {
            self.is_cut_short = true;
            return (if seconds > 0.0 { replays } else { Vec::new() }, seconds);
        }
        let assessment = self.assess(files);
        let Assessment { contrasts, suspects, vouching, .. } = &assessment;
        let (facts, evidence, attempts) = (&self.facts, &self.evidence, &self.attempts);
        let standings = self.forecasts(&assessment);
        let batches = Batches { facts, evidence, attempts, contrasts, suspects, standings: &standings };
        let witnesses = || {
            let wanted = vouching.wanted.iter().copied().map(Request::sample);
            self.redraws(&assessment.conducts).into_iter().chain(wanted).collect::<Vec<_>>()
        };
        let trials = || suspects.to_try.iter().map(|sample| self.trial(*sample)).collect();
        let steps = || {
            let Stepping { requests, accused } = self.stepping(&assessment);
            let real = batches.holding(&accused, &|sample| if self.varies(sample) { MOST_DRAWS } else { 1 });
            if real.is_empty() { requests } else { real }
        };
        // Which batch is the first to fail is known only after the first witnesses, and until a mixed batch
        // has passed, every shape looks like a fault.
        let mut wanted = if self.clock.rounds == 1 { witnesses() } else { Vec::new() };
        let stages: [&dyn Fn() -> Vec<Request>; 5] =
            [&|| batches.wanted(), &trials, &witnesses, &|| cropped::redraws(self, files), &steps];
        for stage in stages {
            wanted = if wanted.is_empty() { stage() } else { wanted };
        }
        let seconds = self.witness_seconds(self.has_fault() && !attempts.batches.is_empty());
        self.is_cut_short = !wanted.is_empty();
        if self.is_cut_short {
            wanted.truncate(if seconds > 0.0 { REQUESTS_A_ROUND } else { 0 });
            return (wanted, seconds);
        }
        self.plan_rest(workers, &vouching.standings)
    }

    /// More draws of the samples that failed, and the rarest draws of some that did not.
    fn redraws(&self, conducts: &[Conduct]) -> Vec<Request> {
        let mut ways = FxHashMap::<u64, (usize, bool)>::default();
        let (mut requests, mut kinds) = (Vec::new(), FxHashSet::default());
        let is_forced =
            self.evidence.all().any(|(_, seen)| seen.draws.iter().any(|draw| draw.edge.is_some()));
        for (sample, seen) in self.evidence.all().filter(|(sample, _)| !self.evidence.is_fatal(*sample)) {
            match conducts[sample as usize] {
                Conduct::Faulty(way) | Conduct::Erratic(way) => {
                    // Forms can be as many as the samples, so one count serves them all.
                    let (redrawn, is_erratic) =
                        ways.entry(if seen.errors().next().is_some() { way } else { 0 }).or_default();
                    *is_erratic |= matches!(conducts[sample as usize], Conduct::Erratic(_));
                    *redrawn += 1;
                    let more = if *redrawn <= REDRAWN || *is_erratic {
                        DRAWS.saturating_sub(seen.draws.len())
                    } else {
                        0
                    };
                    requests.extend(std::iter::repeat_n(Request::sample(sample), more));
                }
                _ if !is_forced && kinds.len() < REDRAWN && kinds.insert(self.traits.sample(sample).size) => {
                    requests.extend(
                        [Edge::Low, Edge::High]
                            .map(|edge| Request { draws: Some(edge), ..Request::sample(sample) }),
                    );
                }
                _ => {}
            }
        }
        requests
    }

    /// The samples that nothing vouches for, and then the first epoch's other batches.
    fn plan_rest(&mut self, workers: usize, standings: &[Standing]) -> (Vec<Request>, f64) {
        let (facts, evidence, clock) = (&self.facts, &self.evidence, &self.clock);
        let a_sample = clock.fetching.0.max(1e-6) / clock.fetching.1.max(1) as f64 / workers as f64;
        let is_sound = |sample: &SampleId| evidence.of(*sample).is_none_or(|seen| seen.form().is_some());
        let batches: Vec<&Vec<SampleId>> = (facts.first_epoch().iter())
            .filter(|batch| self.attempts.of(batch).is_empty() && batch.iter().all(is_sound))
            .collect();
        let unrun = || (0..facts.samples).filter(|sample| evidence.of(*sample).is_none());
        let unchecked: Vec<SampleId> =
            unrun().filter(|sample| standings[*sample as usize] == Standing::Unchecked).collect();

        let elapsed = clock.started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        let left = clock.budget.map_or(PATIENCE - clock.running, |budget| budget - elapsed);
        let fetching = a_sample * unrun().count().max(batches.iter().map(|batch| batch.len()).sum()) as f64;
        let is_whole = clock.is_whole.unwrap_or(fetching <= left);
        let steps = facts.has_step && fetching.max(clock.step * batches.len() as f64) <= left;
        // Writing the report takes about this long.
        let usual_left = USUAL_BUDGET - elapsed - f64::from(facts.samples) * 1e-5;
        let mut seconds = match clock.budget {
            Some(_) => left,
            // An estimate that was a little low should not leave a few samples over.
            None if is_whole => left + PATIENCE,
            None if !unchecked.is_empty() => left,
            None => usual_left,
        };
        let mut requests: Vec<Request> = if !is_whole && !unchecked.is_empty() {
            unchecked.into_iter().map(Request::sample).collect()
        } else if !batches.is_empty() {
            batches.into_iter().map(|batch| Request::batch(batch.clone(), steps)).collect()
        } else {
            unrun().map(Request::sample).collect()
        };
        if requests.is_empty() {
            let again =
                evidence.run.iter().copied().filter(|sample| is_sound(sample) && !evidence.is_fatal(*sample));
            requests
                .extend(again.cycle().take(LEAST_DRAWS.saturating_sub(evidence.draws)).map(Request::sample));
            seconds = left.min(USUAL_BUDGET - clock.running);
        }
        // Only what can end in time is begun.
        let mut needed = 0.0;
        requests.retain(|request| {
            needed += a_sample * request.samples.len() as f64;
            needed.max(a_sample * (request.samples.len() * workers) as f64) <= seconds
        });
        self.clock.is_whole = Some(is_whole);
        (requests, seconds)
    }

    pub fn stream_seconds(&self) -> f64 {
        self.clock.budget.unwrap_or(PATIENCE)
    }
}
