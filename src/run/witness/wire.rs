//! What Python and the core tell each other, as JSON.

use super::SampleId;
use super::forms::Form;
use crate::batch::Collate;
use crate::loaders::Loader;
use crate::run::script::SamplerKind;
use crate::run::{CodeLine, Order};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct LoaderFacts {
    pub name: String,
    pub trains: Option<bool>,
    pub batch_size: u32,
    pub drop_last: bool,
    pub num_workers: u32,
    pub collate: Option<Collate>,
    pub has_own_collate: bool,
    pub has_step: bool,
    pub tolerates_truncation: bool,
    pub classes: Vec<String>,
    /// The class of a loader that has an `__iter__` of its own.
    pub own_iteration: Option<String>,
    pub working_folder: String,

    pub sampler: SamplerKind,
    pub sampler_error: Option<Raised>,
    pub order: Order,
    /// The order comes from torch's global generator, which other code draws from too.
    pub draws_globally: bool,
    /// Other code runs before its first epoch.
    pub starts_later: bool,
    /// Any samples may meet in a batch.
    pub mixes_freely: bool,
    pub is_endless: bool,
    /// The last of `epochs` still brought new samples.
    pub is_growing: bool,
    pub rank: u32,
    pub world_size: u32,
    /// How many weights a WeightedRandomSampler has.
    pub weights: Option<u32>,
    pub dataset_length: u32,
    pub samples: u32,
    /// What the Dataset is asked for to get each sample. Empty where that is the sample's own number.
    pub keys: Vec<String>,
    pub epochs: Vec<Vec<Vec<SampleId>>>,

    pub columns: Vec<Column>,
    /// For each sample, which Dataset of a ConcatDataset has it; negative if none does. Empty for one Dataset.
    pub parts: Vec<i32>,
    /// The names of what the Dataset holds in bulk, and that could not be lined up with its samples.
    pub unlinked: Vec<String>,
    /// The folders that the Dataset's attributes name.
    pub folders: Vec<String>,
}

/// Something that the Dataset holds for each sample.
#[derive(Debug, Deserialize)]
pub struct Column {
    pub name: String,
    pub cells: Vec<Json>,
    /// They are paths, and nothing is read out of their spelling.
    pub is_only_opened: bool,
}

impl Column {
    pub fn is_index(&self) -> bool {
        self.name.ends_with('#')
    }
}

impl LoaderFacts {
    pub fn part(&self, sample: SampleId) -> i32 {
        self.parts.get(sample as usize).copied().unwrap_or(0)
    }

    pub fn first_epoch(&self) -> &[Vec<SampleId>] {
        self.epochs.first().map_or(&[], Vec::as_slice)
    }

    pub fn longest_batch(&self) -> usize {
        self.first_epoch().iter().map(Vec::len).max().unwrap_or(0)
    }
}

#[derive(Debug, Serialize)]
pub struct Round<'a> {
    pub requests: &'a [Request],
    /// After so long, no further request is begun.
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Request {
    pub samples: Vec<SampleId>,
    pub collates: bool,
    pub steps: bool,
    /// How the first sample's coin tosses are made to fall.
    pub draws: Option<Edge>,
    /// A sample that is repeated is fetched each time, and not copied.
    pub redraws: bool,
    #[serde(skip)]
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// What some epoch could ask for.
    Real,
    /// A few samples over and over, to learn whether the step rejects one of them.
    Pack,
    /// A real batch once more, to learn whether the step depends on those before it.
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Low,
    High,
}

impl Request {
    pub fn sample(sample: SampleId) -> Self {
        Request { collates: false, ..Request::batch(vec![sample], false) }
    }

    pub fn batch(samples: Vec<SampleId>, steps: bool) -> Self {
        Request { samples, collates: true, steps, draws: None, redraws: false, purpose: Purpose::Real }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// One for each sample that was fetched, unless the worker came to an end.
    pub seen: Vec<Observation>,
    pub is_collated: bool,
    pub collate_error: Option<Raised>,
    pub step_error: Option<Raised>,
    pub seconds: f64,
    /// Present if the step ran.
    pub step_seconds: Option<f64>,
    /// Which worker's stream it is from.
    pub worker: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Observation {
    pub sample: SampleId,
    pub form: Option<Form>,
    pub error: Option<Raised>,
    /// What the user's own collate function makes of this sample alone.
    pub alone: Option<Result<Form, Raised>>,
    pub reads: Vec<Read>,
    /// By any means. Zero where the system does not say.
    pub bytes_read: u64,
    pub lists_folder: bool,
    /// The libraries that it called which can read without being seen to open a file.
    pub readers: Vec<String>,
    /// The names under which Albumentations was given a picture that it does not move with the image.
    pub undeclared: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Read {
    pub path: String,
    pub opens: u32,
    #[serde(flatten)]
    pub handling: Handling,
}

/// What the Dataset was seen to do with a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Handling {
    pub loader: Option<Loader>,
    /// Pillow's first `convert`, from one mode to another.
    pub conversion: Option<(String, String)>,
    pub reads_exif: bool,
    pub seeks: bool,
    /// Its bands or its values were taken in hand.
    pub is_reworked: bool,
    /// It was open before the worker started.
    pub is_inherited: bool,
    /// It was only looked for, and is not there.
    pub is_absent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Raised {
    pub kind: String,
    pub message: String,
    /// The innermost Python function.
    pub function: String,
    pub line: Option<CodeLine>,
    /// A GPU raised it, and now refuses all work.
    pub is_of_device: bool,
    /// In place of an exception.
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// With the signal's description.
    Killed(String),
    Exited(i64),
    /// For so many seconds.
    Hung(f64),
}

impl Raised {
    /// The same for exceptions that differ only in the numbers and names that they print.
    pub fn site(&self) -> u64 {
        super::hash((
            &self.kind,
            &self.function,
            &self.line,
            self.ending.as_ref().map(std::mem::discriminant),
        ))
    }
}
