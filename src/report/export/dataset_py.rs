//! A runnable PyTorch Dataset and DataLoader for the manifest.

use crate::batch::Collate;
use crate::dataset::Dataset;
use crate::loaders::Loader;
use crate::ops::torchvision::PYTHON_IMPORTS;
use crate::run::{Container, Pipeline, Recipe};
use indexmap::IndexSet;
use serde::Serialize;

const TEMPLATE: &str = include_str!("dataset.py.template");

/// JSON's strings, and lists of them, are Python's too.
fn literal(text: &impl Serialize) -> String {
    serde_json::to_string(text).expect("strings serialise")
}

fn flag(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

pub(super) fn generate(pipeline: &Pipeline, dataset: &Dataset) -> Result<String, String> {
    let recipe = Recipe::new(pipeline, dataset)?;
    let mut fields = IndexSet::new();
    for split in &dataset.splits {
        fields.extend(pipeline.sample.columns(split)?.into_iter().map(|column| &split.columns[column]));
    }
    let part = |name: &str| match name {
        "IMPORTS" => imports(pipeline, recipe.loader),
        "SETTINGS" => format!("ImageFile.LOAD_TRUNCATED_IMAGES = {}", flag(pipeline.load_truncated_images)),
        "TRANSFORMS" => recipe
            .upright
            .iter()
            .chain(&recipe.steps)
            .map(|step| format!("    {},\n", step.python()))
            .collect(),
        "FIELDS" => literal(&fields),
        "FILL_BLANK" => pipeline.sample.fill_blank.as_ref().map_or("float(\"nan\")".into(), literal),
        "LOAD" => recipe.loader.code().into(),
        "LABEL" if pipeline.model.squeezes_targets => {
            "torch.tensor([self.class_to_idx[row[\"label\"]]])".into()
        }
        "LABEL" => "self.class_to_idx[row[\"label\"]]".into(),
        "SAMPLE" => match pipeline.sample.container {
            Container::Tuple => "tuple(sample.values()) if len(sample) > 1 else image".into(),
            Container::Dict => "sample".into(),
            Container::TensorDict => "TensorDict(sample, batch_size=[])".into(),
        },
        "LOADER" => {
            loader_arguments(pipeline).iter().map(|argument| format!("        {argument},\n")).collect()
        }
        _ => literal(&dataset.splits.iter().map(|split| &split.name).collect::<Vec<_>>()),
    };
    // One pass, so that a `$` in the user's text is never taken for a placeholder.
    let mut pieces = TEMPLATE.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    Ok(pieces.fold(start, |code, piece| {
        let (name, rest) = piece.split_at(
            piece.find(|letter: char| !letter.is_ascii_uppercase() && letter != '_').unwrap_or(piece.len()),
        );
        code + &part(name) + rest
    }))
}

fn imports(pipeline: &Pipeline, loader: Loader) -> String {
    let reader = match loader {
        Loader::Pil | Loader::PilRgb => "",
        Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray => "import cv2\n",
        Loader::Torchvision | Loader::TorchvisionRgb => "from torchvision.io import decode_image\n",
        Loader::PilHeif => "import pillow_heif\n\npillow_heif.register_heif_opener()\n",
        Loader::Skimage => "import skimage.io\n",
        Loader::Imageio => "import imageio.v3\n",
    };
    let container = if pipeline.sample.container == Container::TensorDict {
        "from tensordict import TensorDict\n"
    } else {
        ""
    };
    let sampler = if pipeline.dataloader.world_size.is_some() { ", DistributedSampler" } else { "" };
    format!(
        "{PYTHON_IMPORTS}from PIL import Image, ImageFile\nfrom torch.utils.data import DataLoader, Dataset{sampler}\n{reader}{container}"
    )
}

fn loader_arguments(pipeline: &Pipeline) -> Vec<String> {
    let options = &pipeline.dataloader;
    let shuffle = flag(options.shuffle);
    let mut arguments = vec![format!("batch_size={}", options.batch_size)];
    match options.world_size {
        Some(ranks) => arguments.push(format!(
            "sampler=DistributedSampler(dataset, {ranks}, rank, shuffle={shuffle}, seed={})",
            options.seed.unwrap_or(0)
        )),
        None => {
            arguments.push(format!("shuffle={shuffle}"));
            arguments
                .extend(options.seed.map(|seed| format!("generator=torch.Generator().manual_seed({seed})")));
        }
    }
    arguments.extend([
        format!("drop_last={}", flag(options.drop_last)),
        format!("num_workers={}", options.num_workers),
    ]);
    match pipeline.collate() {
        Collate::Default => {}
        Collate::Stack => arguments.push("collate_fn=torch.stack".into()),
        Collate::List => arguments.push("collate_fn=list".into()),
    }
    arguments
}
