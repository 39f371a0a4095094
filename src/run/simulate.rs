//! Runs a Pipeline over a dataset's facts.

use super::epoch::{USUAL_FEATURES, Walker};
use super::samples::SampleMaker;
use super::{DataLoaderOptions, Fault, LoaderRun, Order, Pipeline, Recipe, Run, Stage, Unmodelled, Variety};
use crate::batch::{Mt19937, distributed_indices, into_batches, loader_shuffle};
use crate::dataset::{Dataset, FileRef, Gap, Inventory, Layout, Obstacle, Refusal, Sample, Split};
use crate::sorting::OrderBy;
use crate::value::Stop;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Each split gets a loader of its own, and "train" alone trains. An error is a fault in the Pipeline.
pub fn simulate(inventory: &Inventory, dataset: &Dataset, pipeline: &Pipeline) -> Result<Run, String> {
    let recipe = Recipe::new(pipeline, dataset)?;
    let mut maker = SampleMaker::new(inventory, pipeline, &recipe);
    let excluded: FxHashSet<&str> = pipeline.exclude.iter().map(String::as_str).collect();
    let mut run = Run::default();
    // Every Dataset is built before the first batch is asked for.
    for refusal in dataset.splits.iter().filter_map(Split::refusal) {
        if run
            .faults
            .iter()
            .all(|earlier| (&earlier.error, &earlier.files) != (&refusal.error, &refusal.files))
        {
            run.faults.push(Fault::setup(refusal.error.clone(), refusal.files.clone()));
        }
    }
    let stopping = dataset.splits.iter().filter_map(|split| match &split.obstacle {
        Some(Obstacle::Gap(gap)) => Some(gap),
        _ => None,
    });
    run.unmodelled.extend(stopping.chain(&dataset.gaps).cloned().map(Unmodelled::from));
    for split in dataset.splits.iter().filter(|split| split.obstacle.is_none()) {
        let mut samples: Vec<&Sample> =
            split.samples.iter().filter(|sample| !sample.is_excluded(inventory, &excluded)).collect();
        let options = &pipeline.dataloader;
        if samples.is_empty() && options.shuffle && options.world_size.is_none() {
            let refusal = Refusal::no_samples(split.table);
            run.faults.push(Fault::setup(refusal.error, refusal.files));
        } else if split.samples.is_empty() {
            run.unmodelled.push(Gap::new(format!("{} has no samples", split.name), split.table).into());
        }
        let order = order(split, options);
        let ranks = batches_by_rank(samples.len() as u32, options);
        if order == Order::Fixed {
            samples.truncate(ranks.iter().flatten().flatten().max().map_or(0, |last| *last as usize + 1));
        } else if ranks.iter().all(Vec::is_empty) {
            samples.clear();
        }
        let (kinds, samples) = maker.make(split, &samples)?;
        let loader = LoaderRun {
            name: split.name.clone(),
            rank: 0,
            world_size: ranks.len() as u32,
            batch_size: options.batch_size,
            drop_last: options.drop_last,
            num_workers: options.num_workers,
            collate: Some(pipeline.collate()),
            order,
            trains: split.name == "train",
            classes: split.classes.clone(),
            kinds,
            samples: Rc::new(samples),
            batches: Vec::new(),
        };
        run_ranks(&mut run, inventory, pipeline, &loader, ranks);
    }
    run.assumptions.extend(assumptions(dataset, pipeline));
    run.faults
        .order_by(|fault| (fault.stage != Stage::Setup, fault.stage != Stage::Setup && fault.at.is_none()));
    Ok(run)
}

fn assumptions(dataset: &Dataset, pipeline: &Pipeline) -> impl Iterator<Item = String> {
    let model = pipeline.model;
    let features = (model.batch_norm && model.batch_norm_features.is_none()).then(|| {
        format!(
            "The batch norm layer has {USUAL_FEATURES} features. Its width changes only the exception's text."
        )
    });
    let masks = (dataset.layout == Layout::Masks).then(|| {
        "Each mask opens with Pillow and is cropped and resized with its picture. A dry run of the script checks how it really is."
            .to_owned()
    });
    features.into_iter().chain(masks)
}

impl Sample {
    pub fn is_excluded(&self, inventory: &Inventory, excluded: &FxHashSet<&str>) -> bool {
        let own =
            || self.extras.iter().filter_map(|extras| extras.annotation).map(|file| inventory.path(file));
        let mut files = self.pictures().map(|file| inventory.path_of(file)).chain(own());
        !excluded.is_empty() && files.any(|path| excluded.contains(path))
    }
}

impl From<Gap> for Unmodelled {
    fn from(Gap { what, files }: Gap) -> Self {
        Unmodelled { what, line: None, matters: true, files }
    }
}

fn order(split: &Split, options: &DataLoaderOptions) -> Order {
    // A DistributedSampler's seed is 0 unless it is given.
    let seeded = options.seed.is_some() || options.world_size.is_some();
    match (split.order_known, options.shuffle) {
        (true, false) => Order::Fixed,
        (true, true) if seeded => Order::Seeded,
        _ => Order::Unknown,
    }
}

fn batches_by_rank(length: u32, options: &DataLoaderOptions) -> Vec<Vec<Vec<u32>>> {
    let seed = options.seed.map(|seed| seed as u64);
    let orders = match (options.world_size, seed.filter(|_| options.shuffle)) {
        (Some(ranks), _) => {
            let shuffle = options.shuffle.then_some(seed.unwrap_or(0));
            (0..ranks).map(|rank| distributed_indices(length, ranks, rank, shuffle, false)).collect()
        }
        (None, Some(seed)) => vec![loader_shuffle(length, &mut Mt19937::new(seed))],
        (None, None) => vec![(0..length).collect()],
    };
    orders.iter().map(|order: &Vec<u32>| into_batches(order, options.batch_size, options.drop_last)).collect()
}

fn run_ranks(
    run: &mut Run,
    inventory: &Inventory,
    pipeline: &Pipeline,
    shared: &LoaderRun,
    ranks: Vec<Vec<Vec<u32>>>,
) {
    let variety = Variety::of(shared);
    let mut walker = Walker::new(inventory, pipeline.model, &variety);
    let first = run.loaders.len();
    let mut faults = Vec::new();
    for (rank, batches) in ranks.into_iter().enumerate() {
        let loader = LoaderRun { rank: rank as u32, batches, ..shared.clone() };
        faults.extend(walker.walk(first + rank, &loader));
        run.loaders.push(loader);
    }
    // Ranks run side by side.
    faults.order_by(|fault| fault.at);
    let can_regroup = shared.order != Order::Fixed || faults.iter().any(|fault| fault.stage == Stage::Sample);
    faults.extend(tried_samples(inventory, shared, first));
    if can_regroup {
        faults.extend(variety.tried_batches(shared, first));
    }
    run.faults.extend(faults);
    run.unmodelled.extend(unknown_samples(shared));
    run.unmodelled.extend(walker.unknown.into_iter().map(|what| Unmodelled {
        what,
        line: None,
        matters: true,
        files: Vec::new(),
    }));
}

/// One fault for each kind of sample that raises, since the first epoch may drop it or stop before it.
fn tried_samples(inventory: &Inventory, loader: &LoaderRun, index: usize) -> Vec<Fault> {
    let mut seen = vec![false; loader.kinds.len()];
    let firsts = (0..loader.samples.len() as u32)
        .filter(|sample| !std::mem::replace(&mut seen[loader.samples[*sample as usize].kind as usize], true));
    let tried = |sample| {
        let (error, by_chance) = loader.sample_error(sample, inventory)?;
        Some(Fault { by_chance, ..Fault::tried(Stage::Sample, error, index, &[sample]) })
    };
    firsts.filter_map(tried).collect()
}

fn unknown_samples(loader: &LoaderRun) -> impl Iterator<Item = Unmodelled> {
    let mut files: IndexMap<&str, Vec<FileRef>> = IndexMap::new();
    for sample in loader.samples.iter() {
        let why = loader.kinds[sample.kind as usize].iter().find_map(|outcome| match &outcome.result {
            Err(Stop::Unknown(why)) => Some(why.as_str()),
            Err(Stop::NeedsContents) => Some("a step whose result depends on pixel values"),
            _ => None,
        });
        if let Some(why) = why {
            files.entry(why).or_default().push(sample.sources[0].file.clone());
        }
    }
    files.into_iter().map(|(what, files)| Unmodelled {
        what: what.to_owned(),
        line: None,
        matters: true,
        files,
    })
}
