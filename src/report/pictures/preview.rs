//! One file's picture and shape after the loader and after each transform.

use super::drawing::draw;
use super::fit;
use crate::checks::Context;
use crate::loaders::{self, LoadOptions, Loader};
use crate::ops::torchvision::Transform;
use crate::pixels::Raster;
use crate::report::probe::outcome_text;
use crate::run::Recipe;
use crate::scan::{self, Pass};
use crate::value::{Evaluated, Marks, Outcomes, Stop, Value};
use serde::{Deserialize, Serialize};

/// Larger pictures are reduced for display, after the next step has had all their pixels.
const LONGEST_SIDE: u32 = 768;
/// A float tensor takes 8 bytes a number here, so a larger picture would exhaust a worker.
const MOST_PIXELS: u64 = 25_000_000;

/// What a worker needs to know of the latest simulation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PreviewPlan {
    pub loader: Loader,
    pub load_truncated_images: bool,
    pub transforms: Vec<serde_json::Value>,
    /// The user's script decides the steps, and they are not known here.
    pub scripted: bool,
}

impl PreviewPlan {
    pub fn new(context: &Context) -> Result<Self, String> {
        let Some(pipeline) = context.pipeline else {
            let transforms = Vec::new();
            return Ok(PreviewPlan {
                loader: Loader::Pil,
                load_truncated_images: false,
                transforms,
                scripted: true,
            });
        };
        let recipe = Recipe::new(pipeline, context.dataset)?;
        let upright = recipe.upright.map(|step| serde_json::json!({ "op": step.name() }));
        Ok(PreviewPlan {
            loader: recipe.loader,
            load_truncated_images: pipeline.load_truncated_images,
            transforms: upright.into_iter().chain(pipeline.transforms.iter().cloned()).collect(),
            scripted: false,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PreviewStep {
    /// As it would be written in Python.
    pub label: String,
    /// The result's type and shape; empty when there is none.
    pub shape: String,
    /// RGBA.
    pub image: Option<Raster>,
    /// The exception, why there is no picture, or how to read it.
    pub note: Option<String>,
    /// The step raises, and is the last.
    pub failed: bool,
}

/// The loader comes first. A random step shows its likeliest outcome.
pub fn preview(bytes: &[u8], path: &str, plan: &PreviewPlan) -> Result<Vec<PreviewStep>, String> {
    let loaded = Outcomes::from(load(bytes, path, plan));
    let (mut step, mut value) = describe(plan.loader.code().to_owned(), loaded, path, Marks::empty());
    if step.image.is_some() && matches!(plan.loader, Loader::Cv2 | Loader::Cv2Unchanged) {
        step.note.get_or_insert_with(|| "OpenCV's channels are blue, green, red. They are drawn as a model that expects RGB sees them.".into());
    }
    let mut steps = vec![step];
    for transform in &plan.transforms {
        let Some(input) = value else { break };
        let transform = Transform::parse(transform)?;
        (step, value) = describe(transform.label(), transform.apply(&input), path, input.marks());
        steps.push(step);
    }
    if plan.scripted {
        let note = Some("Not rendered: a script's own steps are simulated, but not drawn.".into());
        steps.push(PreviewStep {
            label: "The script".into(),
            shape: String::new(),
            image: None,
            note,
            failed: false,
        });
    }
    Ok(steps)
}

fn load(bytes: &[u8], path: &str, plan: &PreviewPlan) -> Evaluated {
    let name = path.rsplit('/').next().unwrap_or(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let options = LoadOptions { load_truncated_images: plan.load_truncated_images };
    let signature = scan::scan(bytes, name, Pass::Structure).signature;
    match signature.size() {
        Some((width, height)) if u64::from(width) * u64::from(height) > MOST_PIXELS => {
            loaders::load(plan.loader, &signature, extension, options)
        }
        _ => loaders::load_data(plan.loader, bytes, extension, options),
    }
}

/// The step, and the value that the next one takes.
fn describe(label: String, outcomes: Outcomes, path: &str, earlier: Marks) -> (PreviewStep, Option<Value>) {
    let mut step = PreviewStep { label, shape: String::new(), image: None, note: None, failed: false };
    let likeliest = outcomes.iter().rev().max_by_key(|outcome| outcome.chance);
    let value = match likeliest.map_or(&Err(Stop::NeedsContents), |outcome| &outcome.result) {
        Ok(value) => value,
        Err(stop) => {
            step.failed = matches!(stop, Stop::Raises(_));
            step.note = Some(explain(stop, path));
            return (step, None);
        }
    };
    step.shape = outcome_text(&Ok(value.clone()));
    let mut notes = Vec::new();
    match draw(value) {
        Some(drawing) => {
            step.image = fit(&drawing.raster, LONGEST_SIDE);
            notes.extend(drawing.caveat);
        }
        None => notes.push("Not rendered: the shape is simulated here, but not the pixels.".into()),
    }
    if outcomes.len() > 1 || (value.marks() - earlier).contains(Marks::DRAWN) {
        notes.push("This is one of the random draws.".into());
    }
    let stops = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().err());
    notes.extend(stops.take(1).map(|stop| format!("On some draws: {}", explain(stop, path))));
    step.note = (!notes.is_empty()).then(|| notes.join(" "));
    (step, Some(value.clone()))
}

fn explain(stop: &Stop, path: &str) -> String {
    match stop {
        Stop::Raises(error) => format!("{}: {}", error.kind, error.for_path(path).message),
        Stop::Unknown(what) => format!("Not rendered, because this is not modelled: {what}."),
        Stop::NeedsContents => {
            "Not rendered: the result depends on pixels that are not simulated here.".into()
        }
    }
}
