//! The usual recipe, its common alternatives, and a Pipeline for each founding failure.

use super::Pipeline;
use crate::loaders::Loader;
use serde::Serialize;
use serde_json::{Value as Json, json};

#[derive(Clone, Debug, Serialize, tsify::Tsify)]
pub struct Preset {
    pub id: String,
    pub title: String,
    pub description: String,
    pub pipeline: Pipeline,
}

fn pipeline(json: Json) -> Pipeline {
    serde_json::from_value(json).expect("a built-in Pipeline is valid")
}

fn imagenet_normalize() -> Json {
    json!({"op": "Normalize", "mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]})
}

impl Pipeline {
    /// What is simulated when the user gives nothing.
    pub fn usual() -> Self {
        pipeline(json!({
            "loader": "pil-rgb",
            "transforms": [{"op": "Resize", "size": 256}, {"op": "CenterCrop", "size": 224}, {"op": "ToTensor"}, imagenet_normalize()],
            "dataloader": {"batch_size": 32, "shuffle": true},
        }))
    }
}

/// The ways in which people most often depart from the usual recipe.
pub fn alternatives(usual: &Pipeline) -> [(&'static str, Pipeline); 3] {
    let with = |transforms: Vec<Json>| Pipeline { transforms, ..usual.clone() };
    [
        ("Without convert(\"RGB\")", Pipeline { loader: Some(Loader::Pil), ..usual.clone() }),
        (
            "With Resize(224) only",
            with(vec![json!({"op": "Resize", "size": 224}), json!({"op": "ToTensor"})]),
        ),
        ("With no resize", with(vec![json!({"op": "ToTensor"})])),
    ]
}

pub fn presets() -> Vec<Preset> {
    let preset = |id: &str, title: &str, description: &str, json| Preset {
        id: id.into(),
        title: title.into(),
        description: description.into(),
        pipeline: pipeline(json),
    };
    let square = json!([{"op": "Resize", "size": [224, 224]}, {"op": "ToTensor"}]);
    vec![
        preset(
            "alpha-channel",
            "A few files have alpha",
            "RGB and RGBA files pass Resize and RandomCrop, then fail to stack.",
            json!({
                "layout": "flat", "loader": "pil",
                "transforms": [{"op": "Resize", "size": 512}, {"op": "RandomCrop", "size": 512}, {"op": "ToTensor"}, {"op": "permute", "dims": [1, 2, 0]}],
                "sample": {"container": "dict"},
                "dataloader": {"batch_size": 4, "shuffle": true, "seed": 0},
            }),
        ),
        preset(
            "aspect-ratio",
            "Resize keeps the aspect ratio",
            "Resize(224) sets only the short side, so shapes still differ.",
            json!({
                "layout": "image-folder", "loader": "pil-rgb",
                "transforms": [{"op": "Resize", "size": 224}, {"op": "ToTensor"}, imagenet_normalize()],
                "dataloader": {"batch_size": 8, "shuffle": true, "seed": 0},
            }),
        ),
        preset(
            "not-an-image",
            "A file that is no image",
            "The listing holds a stray file, and io.imread(p)[:, :, :3] fails on it.",
            json!({
                "layout": "flat", "loader": "skimage",
                "transforms": [{"op": "channel-slice", "stop": 3}, {"op": "ToTensor"}, {"op": "Resize", "size": [224, 224]}],
                "dataloader": {"batch_size": 8, "num_workers": 4},
            }),
        ),
        preset(
            "last-batch",
            "A last batch of one",
            "18,753 samples in batches of 16 leave one over, and squeeze() breaks it.",
            json!({
                "layout": "table", "loader": "pil-rgb", "transforms": square,
                "dataloader": {"batch_size": 16},
                "model": {"squeezes_targets": true},
            }),
        ),
        preset(
            "blank-caption",
            "A caption that will not stack",
            "Strings stack in a TensorDict, but a blank caption is read as NaN.",
            json!({
                "layout": "table", "loader": "pil-rgb", "transforms": square,
                "sample": {"container": "tensordict"},
                "dataloader": {"batch_size": 8},
            }),
        ),
    ]
}
