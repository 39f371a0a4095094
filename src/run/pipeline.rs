//! The Pipeline format: a description of a data pipeline as JSON.

use crate::batch::Collate;
use crate::dataset::{LayoutOptions, Split};
use crate::loaders::Loader;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub const PIPELINE_VERSION: u32 = 1;

/// Names and defaults are PyTorch's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Pipeline {
    pub version: u32,
    #[serde(flatten)]
    pub dataset: LayoutOptions,
    /// Left out, it is the one that the layout's own Dataset uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loader: Option<Loader>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub load_truncated_images: bool,
    #[tsify(type = "{ op: string; [argument: string]: unknown }[]")]
    pub transforms: Vec<serde_json::Value>,
    pub sample: SampleOptions,
    pub dataloader: DataLoaderOptions,
    pub model: ModelOptions,
    /// Paths whose samples are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct SampleOptions {
    pub container: Container,
    /// The table's columns that a sample carries beside its image and label. Left out, a tuple carries
    /// none and the other containers all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Vec<String>>,
    /// What a blank cell becomes, as after `fillna`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill_blank: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Container {
    #[default]
    Tuple,
    Dict,
    TensorDict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct DataLoaderOptions {
    pub batch_size: u32,
    pub shuffle: bool,
    /// Of the loader's generator or, with `world_size`, of the DistributedSampler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<i64>,
    pub drop_last: bool,
    pub num_workers: u32,
    /// Left out, `torch.stack` for a TensorDict and `default_collate` otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collate_fn: Option<Collate>,
    /// The number of ranks of a DistributedSampler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct ModelOptions {
    /// Targets of shape [N, 1] go through `squeeze()` into a cross-entropy loss.
    pub squeezes_targets: bool,
    /// Batch norm sees one value per sample and channel, as BatchNorm1d after pooling does.
    pub batch_norm: bool,
    /// The width of that layer, which its exception prints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_norm_features: Option<u32>,
}

impl Default for DataLoaderOptions {
    fn default() -> Self {
        DataLoaderOptions {
            batch_size: 1,
            shuffle: false,
            seed: None,
            drop_last: false,
            num_workers: 0,
            collate_fn: None,
            world_size: None,
        }
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Pipeline {
            version: PIPELINE_VERSION,
            dataset: LayoutOptions::default(),
            loader: None,
            load_truncated_images: false,
            transforms: Vec::new(),
            sample: SampleOptions::default(),
            dataloader: DataLoaderOptions::default(),
            model: ModelOptions::default(),
            exclude: Vec::new(),
        }
    }
}

impl Pipeline {
    pub fn collate(&self) -> Collate {
        let stacks = self.sample.container == Container::TensorDict;
        self.dataloader.collate_fn.unwrap_or(if stacks { Collate::Stack } else { Collate::Default })
    }
}

impl SampleOptions {
    /// The indices into the split's columns of those that a sample carries.
    pub fn columns(&self, split: &Split) -> Result<Vec<usize>, String> {
        let find = |name: &String| {
            split.columns.iter().position(|column| column.eq_ignore_ascii_case(name)).ok_or_else(|| {
                format!("Bad Pipeline: sample.fields: there is no column \"{name}\". The further columns are [{}].", split.columns.join(", "))
            })
        };
        match &self.fields {
            Some(names) => names.iter().map(find).collect(),
            None if self.container == Container::Tuple => Ok(Vec::new()),
            None => Ok((0..split.columns.len()).collect()),
        }
    }
}
