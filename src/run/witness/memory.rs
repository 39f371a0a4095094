//! Whether a step that raised did so only because of the batches before it, which a check skips and reorders.
//!
//! A step may keep a queue, or a video's state. So its first failure stands only if it still takes a batch that it took
//! before, and, where the order is fixed, fails again behind the batch's real predecessors.

use super::SampleId;
use super::attempts::End;
use super::evidence::ErrorId;
use super::survey::Survey;
use super::wire::{Purpose, Request};

/// The most batches that are replayed at once.
const LONGEST_REPLAY: usize = 256;

#[derive(Default)]
pub struct Memory {
    /// The batches that the step was given, up to the first real one that it raised on.
    history: Vec<(Vec<SampleId>, Purpose, End)>,
    /// How the replays ended, round by round. The first is of a batch that it took.
    replays: Vec<Vec<End>>,
    pub finding: Finding,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Finding {
    /// No failure is left to be judged.
    #[default]
    Sound,
    Pending,
    /// Its first exception stands, and has left it unable to go on, as one on a GPU does.
    Broken,
    /// No failure of it can be trusted.
    Remembers,
}

impl Memory {
    pub fn note(&mut self, request: &Request, end: End) {
        match (request.purpose, end) {
            (Purpose::Replay, _) => self.replays.last_mut().into_iter().for_each(|ends| ends.push(end)),
            (_, End::Stepped | End::StepRaised(_)) if self.first_failure().is_none() => {
                self.history.push((request.samples.clone(), request.purpose, end));
                self.finding = if self.first_failure().is_some() { Finding::Pending } else { Finding::Sound };
            }
            _ => {}
        }
    }

    fn first_failure(&self) -> Option<(&Vec<SampleId>, ErrorId)> {
        let (samples, purpose, end) = self.history.last()?;
        Some((samples, end.error()?)).filter(|_| *purpose == Purpose::Real)
    }
}

impl Survey {
    /// The batches to step again. There are none once the first failure is judged.
    pub fn replays(&mut self) -> Vec<Request> {
        if self.memory.finding != Finding::Pending {
            return Vec::new();
        }
        let finding = match self.judge_failure() {
            Ok(finding) => finding,
            Err(batches) => {
                self.memory.replays.push(Vec::new());
                let replay = |batch| Request { purpose: Purpose::Replay, ..Request::batch(batch, true) };
                return batches.into_iter().map(replay).collect();
            }
        };
        self.memory.finding = finding;
        if finding != Finding::Sound {
            let kept =
                self.memory.first_failure().map(|failure| failure.1).filter(|_| finding == Finding::Broken);
            self.attempts.forget_step_failures(kept);
            self.facts.has_step = false;
        }
        Vec::new()
    }

    /// The error has the batches that must be replayed first.
    fn judge_failure(&self) -> Result<Finding, Vec<Vec<SampleId>>> {
        let (Memory { history, replays, .. }, epoch) = (&self.memory, self.facts.first_epoch());
        let Some((failed, error)) = self.memory.first_failure() else { return Ok(Finding::Sound) };
        let is_as_in_training = history.iter().map(|stepped| &stepped.0).eq(epoch.iter().take(history.len()));
        let taken =
            history.iter().filter(|(_, purpose, end)| (*purpose, *end) == (Purpose::Real, End::Stepped));
        // The very first batch may be the one that resets the state.
        let Some((control, ..)) = taken.take(2).last() else { return Ok(Finding::Sound) };
        let site = |error: ErrorId| self.evidence.error(error).site();
        match replays.first().map(|ends| ends.first()) {
            None => return Err(vec![control.clone()]),
            Some(Some(End::StepRaised(again)))
                if is_as_in_training
                    || site(*again) != site(error)
                    || self.evidence.error(error).is_of_device =>
            {
                return Ok(Finding::Broken);
            }
            Some(Some(End::StepRaised(_))) => return Ok(Finding::Remembers),
            _ => {}
        }
        let place = epoch.iter().position(|batch| batch == failed);
        let Some(place) = place.filter(|_| !is_as_in_training && !self.facts.mixes_freely) else {
            return Ok(Finding::Sound);
        };
        // The run-up doubles until the step takes some batch of it.
        let run_up = |round: usize| (1usize << round).min(place);
        if let [_, .., last] = &replays[..] {
            let is_drawn =
                failed.iter().any(|sample| self.evidence.of(*sample).is_some_and(|seen| seen.is_drawn));
            let reach = run_up(replays.len() - 2);
            if last.get(reach) == Some(&End::Stepped) && !is_drawn {
                return Ok(Finding::Remembers);
            }
            if last.contains(&End::Stepped) || reach == place || reach == LONGEST_REPLAY {
                return Ok(Finding::Sound);
            }
        }
        Err(epoch[place - run_up(replays.len() - 1)..=place].to_vec())
    }
}
