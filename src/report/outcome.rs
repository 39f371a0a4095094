//! The verdict on a run, and its wording.

use super::{Failure, Verdict, subject, undecoded};
use crate::batch::Odds;
use crate::checks::{Context, Finding, crash};
use crate::run::{BatchAt, Fault, LoaderRun, Order, Outlook, Stage, Unmodelled};
use crate::sorting::OrderBy;
use crate::value::wording::{count, number};

pub(super) struct Assessment {
    pub verdict: Verdict,
    pub failure: Option<Failure>,
    pub odds: Option<Odds>,
    pub crashes: Vec<Finding>,
    pub unmodelled: Vec<Unmodelled>,
    samples: usize,
    /// The pictures that the layout puts in no sample.
    unused: usize,
    /// The failing loader's steps in an epoch, and its name if there are others.
    failing_loader: Option<(usize, Option<String>)>,
}

impl Assessment {
    pub fn of(context: &Context, with_odds: bool) -> Self {
        let run = context.run;
        let outlooks = Outlook::all(run);
        let crashes = crash::check(context, &outlooks);
        let groups = run.rank_groups();
        let samples = groups.iter().map(|ranks| run.loaders[ranks[0]].samples.len()).sum();
        let unmodelled = unmodelled(context, samples);

        let certain: Vec<&Outlook> = outlooks.iter().filter(|outlook| outlook.always_fails()).collect();
        let belongs = |outlook: &Outlook, fault: &Fault| {
            fault.loader.is_some_and(|index| {
                outlook.ranks.iter().any(|rank| std::ptr::eq(*rank, &run.loaders[index]))
            })
        };
        let is_certain = |fault: &&Fault| {
            !fault.by_chance
                && (fault.stage == Stage::Setup || certain.iter().any(|outlook| belongs(outlook, fault)))
        };
        let sure = run.faults.iter().find(is_certain).or(certain.first().map(|outlook| outlook.faults[0]));
        let first = sure.or(run.faults.first());
        let verdict = match (sure, first) {
            (Some(_), _) => Verdict::Crashes,
            (None, Some(_)) => Verdict::MayCrash,
            _ if unmodelled.iter().any(|entry| entry.matters) => Verdict::Unknown,
            _ => Verdict::Passes,
        };

        let outlook = first.and_then(|fault| outlooks.iter().find(|outlook| belongs(outlook, fault)));
        let failure = first.map(|fault| failure(context, fault, outlook, &crashes));
        let has_step = failure.as_ref().is_some_and(|failure| failure.step.is_some());
        let odds = outlook.filter(|_| with_odds && !has_step).and_then(Outlook::odds);
        let failing_loader = outlook
            .map(Outlook::loader)
            .map(|loader| (loader.batches.len(), (groups.len() > 1).then(|| loader.name.clone())));
        let unused = context
            .pipeline
            .filter(|_| with_odds)
            .map_or(0, |_| context.dataset.unused_pictures(context.inventory).len());
        Assessment { verdict, failure, odds, crashes, unmodelled, samples, unused, failing_loader }
    }

    /// The verdict in a sentence or two.
    pub fn summary(&self, findings: &[Finding]) -> String {
        let outcome = self.outcome(findings);
        match self.verdict {
            Verdict::Passes | Verdict::Unknown if self.unused > 0 => {
                format!("{outcome} {} in no sample.", count(self.unused, "picture is", "pictures are"))
            }
            _ => outcome,
        }
    }

    fn outcome(&self, findings: &[Finding]) -> String {
        let through = if self.samples == 1 {
            "The one sample gets through".to_owned()
        } else {
            format!("All {} samples get through", number(self.samples))
        };
        match self.verdict {
            Verdict::Passes => match subject::silent_reach(findings) {
                Some(reach) => format!("{through}, but {reach}."),
                None => format!("{through}."),
            },
            Verdict::Unknown => {
                format!("No crash was found, but not everything could be checked: {}.", self.cause())
            }
            Verdict::Crashes => format!("This will crash {}. {}.", self.when(), self.cause()),
            Verdict::MayCrash => match self.odds {
                Some(odds) => format!("This may crash: {}. {}.", how_often(odds.epoch), self.cause()),
                None => {
                    format!("This may crash, depending on the order or on random draws. {}.", self.cause())
                }
            },
        }
    }

    /// One line, for an alternative.
    pub fn in_brief(&self) -> String {
        if self.verdict == Verdict::Passes {
            "Every sample gets through.".into()
        } else {
            format!("{}.", self.cause())
        }
    }

    fn cause(&self) -> String {
        let unknown = self
            .unmodelled
            .iter()
            .find(|entry| entry.matters)
            .map(|entry| entry.what.trim_end_matches('.').to_owned());
        let raised = self.failure.as_ref().map(|failure| format!("It raises {}", failure.kind));
        self.crashes.first().map(|finding| finding.title.clone()).or(raised).or(unknown).unwrap_or_default()
    }

    fn when(&self) -> String {
        let (Some(failure), Some((steps, name))) = (&self.failure, &self.failing_loader) else {
            return "outside the loop over the batches".into();
        };
        let place = name.as_ref().map_or(String::new(), |name| format!(" in {name}"));
        let epoch = failure
            .epoch
            .filter(|epoch| *epoch > 0)
            .map_or(String::new(), |epoch| format!(" of epoch {epoch}"));
        let of = if *steps > 0 {
            format!(" ({} an epoch)", count(*steps, "step", "steps"))
        } else {
            String::new()
        };
        match (failure.step, self.odds.and_then(|odds| odds.typical_step)) {
            (Some(step), _) => {
                let may_be_sooner = step > 0 && self.unmodelled.iter().any(|entry| entry.matters);
                let sooner = if may_be_sooner { ", or sooner" } else { "" };
                format!("at step {}{epoch}{place}{of}{sooner}", number(step as usize))
            }
            (None, Some(step)) => {
                format!("in the first epoch{place}, typically by step {}", number(step as usize))
            }
            (None, None) => format!("in the first epoch{place}"),
        }
    }
}

fn how_often(chance: f64) -> String {
    match chance {
        0.995.. => "over 99% of epochs fail".into(),
        0.05.. => format!("about {:.0}% of epochs fail", chance * 100.0),
        _ => {
            let epochs = 1.0 / chance;
            let unit = 10f64.powf((epochs.log10() - 1.0).floor());
            format!("about 1 epoch in {} fails", number(((epochs / unit).round() * unit) as usize))
        }
    }
}

fn unmodelled(context: &Context, samples: usize) -> Vec<Unmodelled> {
    let gap = |what: String| Unmodelled { what, line: None, matters: true, files: Vec::new() };
    let mut entries: Vec<Unmodelled> = Vec::new();
    for entry in &context.run.unmodelled {
        match entries.iter_mut().find(|known| (&known.what, &known.line) == (&entry.what, &entry.line)) {
            Some(known) => {
                known.matters |= entry.matters;
                known.files.extend(entry.files.iter().cloned());
            }
            None => entries.push(entry.clone()),
        }
    }
    entries.extend(undecoded::gaps(context));
    entries.extend(context.inventory.unseen.iter().cloned().map(gap));
    if samples == 0 && context.run.faults.is_empty() {
        entries.push(gap("no sample was read".into()));
    }
    entries.order_by(|entry| !entry.matters);
    entries
}

fn failure(context: &Context, fault: &Fault, outlook: Option<&Outlook>, crashes: &[Finding]) -> Failure {
    let loader: Option<&LoaderRun> = fault.loader.map(|index| &context.run.loaders[index]);
    let in_any_order = |at: &BatchAt| match fault.stage {
        Stage::Setup => at.step == 0,
        _ => outlook.is_some_and(|outlook| outlook.step_is_fixed(fault)),
    };
    let is_known =
        |at: &BatchAt| loader.is_some_and(|loader| loader.order != Order::Unknown) || in_any_order(at);
    let at = fault.at.filter(|at| !fault.by_chance && is_known(at));
    let files = crash::files_at_fault(context, fault, crashes);
    Failure {
        kind: fault.error.kind.clone(),
        message: fault.error.message.clone(),
        loader: loader.map(|loader| loader.name.clone()),
        rank: loader.map_or(0, |loader| loader.rank),
        epoch: fault.at.map(|at| at.epoch),
        step: at.map(|at| at.step),
        files: files.iter().map(|file| context.inventory.path_of(file).to_owned()).collect(),
        line: fault.line.clone(),
    }
}
