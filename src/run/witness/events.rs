//! Tells of one loader's account in the events of a dry run.

use super::SampleId;
use super::account::{Account, SampleAccount};
use super::evidence::Seen;
use super::faults::Fault;
use super::files::FileNumber;
use super::survey::Survey;
use super::wire::LoaderFacts;
use crate::dataset::FileRef;
use crate::run::script::events::{self, Event, FileName, Gap, LoaderInfo, ScriptFault};
use crate::run::script::{Hazard, HazardKind, SamplerKind, Sampling};
use crate::run::{BatchAt, Order, Stage};
use crate::value::Cause;

pub struct Events<'a> {
    pub loader: usize,
    pub survey: &'a Survey,
    /// By file: how the Inventory names it.
    pub names: &'a [Option<FileRef>],
}

impl Events<'_> {
    fn name(&self, file: FileNumber) -> Option<FileName> {
        Some(match self.names[file as usize].as_ref()? {
            FileRef::Present(id) => FileName::Known(*id),
            FileRef::Missing(path) => FileName::Path(path.to_string()),
        })
    }

    fn names(&self, files: &[FileNumber]) -> Vec<FileName> {
        files.iter().filter_map(|file| self.name(*file)).collect()
    }

    pub fn all(&self, account: Account, gaps: Vec<(String, Vec<FileNumber>)>) -> Result<Vec<Event>, String> {
        let (loader, facts) = (self.loader, &self.survey.facts);
        let sample = |sample: &SampleAccount| {
            let sources = sample.sources.iter().filter_map(|(leaf, file)| Some((*leaf, self.name(*file)?)));
            (sample.kind, sample.label, sources.collect())
        };
        let order = if facts.draws_globally && facts.starts_later { Order::Unknown } else { facts.order };
        let mut events = vec![
            Event::Loader(self.info()),
            Event::Samples {
                loader,
                kinds: account.kinds.iter().map(events::pack).collect::<Result<_, _>>()?,
                samples: account.samples.iter().map(sample).collect(),
            },
            Event::Sampling { loader, sampling: self.sampling(&account) },
            Event::Epoch { loader, rank: 0, order, batches: facts.first_epoch().to_vec() },
        ];
        let at_step = |step: usize| Some(BatchAt { epoch: 0, step: step as u32 });
        let setup =
            [(&self.survey.workers_failed, None), (&facts.sampler_error, at_step(facts.first_epoch().len()))];
        let setup = setup.into_iter().filter_map(|(raised, at)| {
            Some(Fault { at, ..Fault::new(Stage::Setup, raised.as_ref()?, Cause::Other, &[]) })
        });
        events.extend(setup.chain(account.faults).map(|fault| self.fault(fault)));
        events.extend(gaps.into_iter().map(|(what, files)| {
            Event::Unmodelled(Gap { what, line: None, matters: true, files: self.names(&files) })
        }));
        events.extend(account.nan_targets.map(|files| {
            let files = files.iter().filter_map(|file| self.names[*file as usize].as_ref()?.id()).collect();
            Event::Hazard(Hazard {
                kind: HazardKind::NanTarget,
                subject: "The step".into(),
                line: None,
                files,
            })
        }));
        events.extend(self.survey.evidence.undeclared.iter().map(|key| {
            Event::Hazard(Hazard {
                kind: HazardKind::UndeclaredTarget,
                subject: key.clone(),
                line: None,
                files: Vec::new(),
            })
        }));
        Ok(events)
    }

    /// The checks take rank 0 for the one that stands for all.
    fn info(&self) -> LoaderInfo {
        let facts = &self.survey.facts;
        LoaderInfo {
            name: facts.name.clone(),
            line: None,
            rank: 0,
            world_size: facts.world_size.max(1),
            batch_size: facts.batch_size,
            drop_last: facts.drop_last,
            num_workers: facts.num_workers,
            collate: facts.collate,
            trains: facts.trains.unwrap_or(self.loader == 0),
            classes: facts.classes.clone(),
        }
    }

    fn sampling(&self, account: &Account) -> Sampling {
        let LoaderFacts { sampler, weights, dataset_length, .. } = self.survey.facts;
        let is_surprising = |(sample, seen): (SampleId, &Seen)| !self.survey.is_foreseen(sample, seen);
        Sampling {
            sampler,
            never_asked: weights.map_or(0, |weights| dataset_length.saturating_sub(weights)),
            workers_overlap: self.survey.stream.is_some_and(|(_, overlap)| overlap),
            draws_files: sampler != SamplerKind::Stream && self.survey.evidence.all().any(is_surprising),
            replaced: self.names(&account.replaced),
            ..Sampling::default()
        }
    }

    fn fault(&self, fault: Fault) -> Event {
        let Fault { stage, error, line, at, samples, files, by_chance } = fault;
        let loader = (stage != Stage::Setup || at.is_some()).then_some(self.loader);
        Event::Fault(ScriptFault {
            stage,
            error,
            loader,
            rank: 0,
            at,
            samples,
            files: self.names(&files),
            by_chance,
            line,
        })
    }
}
