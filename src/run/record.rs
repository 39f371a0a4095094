//! The record that both simulators write and all checks read.

use crate::dataset::FileRef;
use crate::value::{Outcomes, PyError};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tsify::Tsify;

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// One for each split or DataLoader, and each rank.
    pub loaders: Vec<LoaderRun>,
    /// Every exception, in the order that the real run would meet them; those found by trial come last.
    pub faults: Vec<Fault>,
    pub unmodelled: Vec<Unmodelled>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct LoaderRun {
    pub name: String,
    pub rank: u32,
    pub world_size: u32,
    pub batch_size: u32,
    pub drop_last: bool,
    pub num_workers: u32,
    pub order: Order,
    /// Whether the model is in training mode on these batches.
    pub trains: bool,
    pub classes: Vec<String>,
    /// The distinct things that samples become, cut down by `batch::collate_view`.
    pub kinds: Vec<Outcomes>,
    /// Every sample that the sampler can reach. The ranks of one loader share them.
    pub samples: std::rc::Rc<Vec<SampleRun>>,
    /// The first epoch, as indices into `samples`. Where the order is unknown, one that is possible.
    pub batches: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// The same in every epoch.
    #[default]
    Fixed,
    /// Known, and different in each epoch.
    Seeded,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct SampleRun {
    /// An index into `kinds`.
    pub kind: u32,
    pub label: Option<u32>,
    /// Where its fields came from. For a sample that raises, the files behind the failing operation.
    pub sources: SmallVec<[Field; 1]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// An index into `Value::leaves` of the sample.
    pub leaf: u16,
    /// An image, or the table that held a cell.
    pub file: FileRef,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub stage: Stage,
    /// With its path filled in.
    pub error: PyError,
    /// An index into `loaders`, unless the stage is `Setup`.
    pub loader: Option<usize>,
    /// Where the walk met it; `None` for a sample or batch that was only tried.
    pub at: Option<BatchAt>,
    /// The one sample that raised, or the whole batch.
    pub samples: Vec<u32>,
    /// Files known to be at fault. When empty, the checks work them out from the samples.
    pub files: Vec<FileRef>,
    /// Whether other random draws, the order aside, would have avoided it.
    pub by_chance: bool,
    pub line: Option<CodeLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    /// Outside any loop over a loader.
    Setup,
    Sample,
    Collate,
    /// The model or the loss.
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BatchAt {
    pub epoch: u32,
    pub step: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CodeLine {
    pub file: String,
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unmodelled {
    pub what: String,
    pub line: Option<CodeLine>,
    /// Whether it could change the verdict.
    pub matters: bool,
    pub files: Vec<FileRef>,
}
