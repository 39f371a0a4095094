//! Collects a dry run's events, and turns them into a `Run`.

use super::SourceFile;
use super::events::{
    self, Event, FileName, Gap, Handover, Hazard, LoaderId, LoaderInfo, Removed, Sample, Sampling,
    ScriptFault,
};
use super::lineage::LineageCall;
use crate::batch;
use crate::dataset::{self, Dataset, FileRef, Inventory, Layout};
use crate::run::{CodeLine, Fault, Field, LoaderRun, Order, Run, SampleCounts, SampleRun, Unmodelled};
use crate::sorting::OrderBy;
use crate::value::Outcomes;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What a dry run has reported so far.
#[derive(Debug, Default)]
pub struct ScriptRecord {
    pub removed: Vec<Removed>,
    pub hazards: Vec<Hazard>,
    pub sources: Vec<SourceFile>,
    /// Further runs, each with one file edited, by that file's new text.
    pub trials: FxHashMap<String, ScriptRecord>,
    /// Present when this is no dry run, and the real loader was run on witnesses.
    pub witnessed: Option<Witnessed>,
    loaders: Vec<ScriptLoader>,
    faults: Vec<ScriptFault>,
    gaps: IndexMap<(String, Option<CodeLine>), Gap>,
    assumptions: Vec<String>,
    handovers: Vec<Handover>,
    finished: bool,
}

#[derive(Debug)]
pub struct Witnessed {
    pub counts: SampleCounts,
    /// What was run, as sentences to stand next to the verdict.
    pub lines: Vec<String>,
}

#[derive(Debug)]
pub struct ScriptLoader {
    pub info: LoaderInfo,
    pub sampling: Sampling,
    /// Whether the script catches this loader's exceptions, so that they are no crash.
    pub caught: bool,
    pub lineage: Vec<LineageCall>,
    kinds: Vec<Outcomes>,
    samples: Vec<Sample>,
    /// The first epoch, by rank. The rank that the script ran as comes first.
    epochs: IndexMap<u32, Vec<Vec<u32>>>,
}

impl ScriptRecord {
    /// Takes events as JSON. `cut_off` says why the run was ended from outside. An error is a fault of ours.
    pub fn from_events(events: &[String], cut_off: Option<String>) -> Result<Self, String> {
        let mut record = ScriptRecord::default();
        for event in events {
            record.add(event)?;
        }
        if let Some(what) = cut_off {
            record.add_gap(Gap { what, line: None, matters: true, files: Vec::new() });
            record.finished = true;
        }
        Ok(record)
    }

    fn add(&mut self, event: &str) -> Result<(), String> {
        self.add_event(serde_json::from_str(event).map_err(|error| format!("a malformed event: {error}"))?)
    }

    pub(in crate::run) fn add_event(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Assumption(sentence) => self.assumptions.push(sentence),
            Event::Source(source) => self.sources.push(source),
            Event::Removed(removed) => {
                self.faults.extend(removed.fault());
                self.removed.push(removed);
            }
            Event::Hazard(hazard) => self.hazards.push(hazard),
            Event::Handover(handover) => self.handovers.push(handover),
            Event::Unmodelled(gap) => self.add_gap(gap),
            Event::Loader(info) => self.loaders.push(ScriptLoader::new(info)),
            Event::Samples { loader, kinds, samples } => {
                let loader = self.loader_mut(loader)?;
                for kind in kinds {
                    loader.kinds.push(events::unpack(&kind)?);
                }
                loader.samples.extend(samples);
            }
            Event::Epoch { loader, rank, order, batches } => {
                let loader = self.loader_mut(loader)?;
                loader.sampling.order = order;
                loader.epochs.insert(rank, batches);
            }
            Event::Sampling { loader, sampling } => self.loader_mut(loader)?.sampling = sampling,
            Event::Lineage { loader, calls } => self.loader_mut(loader)?.lineage = calls,
            Event::Fault(fault) => self.faults.push(fault),
            Event::Caught(loader) => self.loader_mut(loader)?.caught = true,
            Event::Finished => self.finished = true,
        }
        Ok(())
    }

    fn loader_mut(&mut self, loader: LoaderId) -> Result<&mut ScriptLoader, String> {
        self.loaders
            .get_mut(loader)
            .ok_or_else(|| format!("an event for loader {loader}, which was never built"))
    }

    fn add_gap(&mut self, gap: Gap) {
        match self.gaps.entry((gap.what.clone(), gap.line.clone())) {
            indexmap::map::Entry::Vacant(entry) => drop(entry.insert(gap)),
            indexmap::map::Entry::Occupied(mut entry) => {
                entry.get_mut().matters |= gap.matters;
                entry.get_mut().files.extend(gap.files);
            }
        }
    }

    pub fn raises(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Each loader that read a sample, with the indices of its ranks in `Run::loaders`.
    pub fn loaders(&self) -> impl Iterator<Item = (LoaderId, &ScriptLoader, std::ops::Range<usize>)> {
        let used = self.loaders.iter().enumerate().filter(|(_, loader)| !loader.samples.is_empty());
        used.scan(0, |next, (id, loader)| {
            let start = std::mem::replace(next, *next + loader.epochs.len().max(1));
            Some((id, loader, start..*next))
        })
    }

    /// Whether the script leaves the reading of this very dataset to the layout's own loader.
    pub fn hands_over(&self, inventory: &Inventory, dataset: &Dataset) -> bool {
        let is_audited = |handover: &Handover| dataset::yolo_config(inventory) == Some(handover.config);
        !self.handovers.is_empty()
            && dataset.layout == Layout::Yolo
            && self.loaders().next().is_none()
            && self.handovers.iter().all(is_audited)
    }

    /// `of_layout` is the run of the layout's own loader, if the script hands over to that.
    pub fn to_run(&self, inventory: &Inventory, of_layout: Option<Run>) -> Run {
        let mut run = Run {
            loaders: self.loaders().flat_map(|(_, loader, _)| loader.ranks(inventory)).collect(),
            faults: self.faults(inventory, false),
            assumptions: self.assumptions.clone(),
            ..Run::default()
        };
        run.unmodelled.extend(self.gaps.values().map(|gap| Unmodelled {
            what: gap.what.clone(),
            line: gap.line.clone(),
            matters: gap.matters,
            files: resolve_all(&gap.files, inventory),
        }));
        if let Some(of_layout) = of_layout {
            run.loaders = of_layout.loaders;
            run.faults.extend(of_layout.faults);
            run.unmodelled.extend(of_layout.unmodelled);
            run.assumptions.extend(of_layout.assumptions);
        } else {
            run.unmodelled.extend(self.handovers.iter().map(|handover| Unmodelled {
                what: "Ultralytics' training on another dataset than the audited YOLO one".into(),
                line: handover.line.clone(),
                matters: true,
                files: Vec::new(),
            }));
        }
        let reads_dataset = run
            .loaders
            .iter()
            .flat_map(|loader| loader.samples.iter())
            .any(|sample| !sample.sources.is_empty());
        let doubt = if !self.finished {
            Some("the rest of the script, which has not run yet")
        } else if !reads_dataset && run.faults.is_empty() && self.witnessed.is_none() {
            Some("the script's data: no loader or Dataset read a sample from the audited folder")
        } else {
            None
        };
        run.unmodelled.extend(doubt.map(|what| Unmodelled {
            what: what.into(),
            line: None,
            matters: true,
            files: Vec::new(),
        }));
        // What could change the verdict is listed first.
        run.unmodelled.order_by(|gap| !gap.matters);
        run
    }

    /// The exceptions that end the script or, with `caught`, those that it catches.
    pub fn faults(&self, inventory: &Inventory, caught: bool) -> Vec<Fault> {
        let places: IndexMap<LoaderId, _> =
            self.loaders().map(|(id, loader, ranks)| (id, (loader, ranks))).collect();
        let convert = |fault: &ScriptFault| {
            let place = fault.loader.and_then(|id| places.get(&id));
            let rank = |(loader, ranks): &(&ScriptLoader, std::ops::Range<usize>)| {
                ranks.start + loader.epochs.get_index_of(&fault.rank).unwrap_or(0)
            };
            (place.is_some_and(|(loader, _)| loader.caught) == caught).then(|| Fault {
                stage: fault.stage,
                error: fault.error.clone(),
                loader: place.map(rank),
                at: fault.at,
                samples: fault.samples.clone(),
                files: resolve_all(&fault.files, inventory),
                by_chance: fault.by_chance,
                line: fault.line.clone(),
            })
        };
        let mut faults: Vec<Fault> = self.faults.iter().filter_map(convert).collect();
        faults.order_by(|fault| fault.loader.is_some() && fault.at.is_none());
        // Ranks run side by side, though we walk them one after another.
        let group = |fault: &Fault| {
            Some((
                places.values().position(|(_, ranks)| ranks.contains(&fault.loader.unwrap_or(usize::MAX)))?,
                fault.at.is_some(),
            ))
        };
        for alongside in faults.chunk_by_mut(|a, b| group(a) == group(b)) {
            alongside.order_by(|fault| fault.at);
        }
        faults
    }
}

impl ScriptLoader {
    fn new(info: LoaderInfo) -> Self {
        let sampling = Sampling { order: Order::Unknown, ..Sampling::default() };
        ScriptLoader {
            info,
            sampling,
            caught: false,
            lineage: Vec::new(),
            kinds: Vec::new(),
            samples: Vec::new(),
            epochs: IndexMap::new(),
        }
    }

    pub fn replaced_files(&self, inventory: &Inventory) -> Vec<FileRef> {
        resolve_all(&self.sampling.replaced, inventory)
    }

    fn ranks(&self, inventory: &Inventory) -> Vec<LoaderRun> {
        // Where no classes are named and no number repeats, the second field is an index or an id.
        let mut seen = FxHashSet::default();
        let has_labels = !self.info.classes.is_empty()
            || self.samples.iter().filter_map(|(_, label, _)| *label).any(|label| !seen.insert(label));
        let sample = |(kind, label, sources): &Sample| {
            let field =
                |(leaf, name): &(u16, FileName)| Some(Field { leaf: *leaf, file: resolve(name, inventory)? });
            SampleRun {
                kind: *kind,
                label: label.filter(|_| has_labels),
                sources: sources.iter().filter_map(field).collect(),
            }
        };
        let samples = Rc::new(self.samples.iter().map(sample).collect::<Vec<_>>());
        let info = &self.info;
        let rank = |rank: u32, batches: Vec<Vec<u32>>| LoaderRun {
            name: info.name.clone(),
            rank,
            world_size: info.world_size,
            batch_size: info.batch_size,
            drop_last: info.drop_last,
            num_workers: info.num_workers,
            collate: info.collate,
            order: self.sampling.order,
            trains: info.trains,
            classes: info.classes.clone(),
            kinds: self.kinds.clone(),
            samples: samples.clone(),
            batches,
        };
        if self.epochs.is_empty() {
            // The run was cut off in the middle of this epoch.
            let order: Vec<u32> = (0..samples.len() as u32).collect();
            return vec![rank(info.rank, batch::into_batches(&order, info.batch_size, false))];
        }
        self.epochs.iter().map(|(number, batches)| rank(*number, batches.clone())).collect()
    }
}

fn resolve(name: &FileName, inventory: &Inventory) -> Option<FileRef> {
    match name {
        FileName::Known(file) => inventory.ids().contains(file).then_some(FileRef::Present(*file)),
        FileName::Path(path) => {
            Some(inventory.find(path).map_or_else(|| FileRef::Missing(path.clone().into()), FileRef::Present))
        }
    }
}

fn resolve_all(names: &[FileName], inventory: &Inventory) -> Vec<FileRef> {
    let files_of = |name: &FileName| match name {
        FileName::Path(folder) if folder.ends_with('/') => inventory
            .ids()
            .filter(|file| inventory.path(*file).starts_with(folder))
            .map(FileRef::Present)
            .collect(),
        _ => Vec::from_iter(resolve(name, inventory)),
    };
    names.iter().flat_map(files_of).collect()
}
