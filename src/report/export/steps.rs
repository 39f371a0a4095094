//! A Pipeline's steps as Python, in forms that take masks and boxes along where there are any.

use crate::ops::torchvision::Transform;
use serde_json::Value as Json;

const MOVING: [&str; 15] = [
    "Resize",
    "CenterCrop",
    "RandomCrop",
    "RandomResizedCrop",
    "Pad",
    "RandomHorizontalFlip",
    "RandomVerticalFlip",
    "RandomRotation",
    "RandomAffine",
    "RandomPerspective",
    "ElasticTransform",
    "RandomZoomOut",
    "ScaleJitter",
    "RandomShortestSize",
    "RandomResize",
];
/// These move pixels too, but torchvision cannot do the same to masks and boxes.
const MOVING_ALONE: [&str; 7] =
    ["FiveCrop", "TenCrop", "RandAugment", "AutoAugment", "TrivialAugmentWide", "AugMix", "stack"];
/// These have no twin in v2, and leave every pixel where it is.
const PLAIN: [&str; 7] =
    ["convert", "exif_transpose", "to-array", "channel-slice", "permute", "squeeze", "unsqueeze"];

/// The step and those inside it.
fn family(step: &Json) -> Result<Vec<Transform>, String> {
    let mut all = vec![Transform::parse(step)?];
    for inner in step["transforms"].as_array().into_iter().flatten() {
        all.extend(family(inner)?);
    }
    Ok(all)
}

fn adapted(step: &Json, as_v2: bool) -> Result<Json, String> {
    let (mut step, name) = (step.clone(), Transform::parse(step)?.name());
    if as_v2 {
        step["op"] = format!("v2.{name}").into();
    }
    // JSON from JavaScript has lost the point of 50.0, without which torchvision refuses these two.
    for key in ["alpha", "sigma"].into_iter().filter(|_| name == "ElasticTransform") {
        let Some(value) = step.get_mut(key) else { continue };
        let numbers =
            if let Json::Array(items) = value { &mut items[..] } else { std::slice::from_mut(value) };
        numbers.iter_mut().for_each(|number| *number = number.as_f64().into());
    }
    for inner in step.get_mut("transforms").and_then(Json::as_array_mut).into_iter().flatten() {
        *inner = adapted(inner, as_v2)?;
    }
    Ok(step)
}

/// Each step's expression, and whether it is to be given the annotations too.
pub(super) fn python(steps: &[Json], is_annotated: bool) -> Result<Vec<(String, bool)>, String> {
    let write = |step: &Json| {
        let family = family(step)?;
        let find = |names: &[&str]| family.iter().map(Transform::name).find(|name| names.contains(name));
        if let Some(unknown) = family.iter().find(|step| !step.is_modelled()) {
            return Err(format!("the Pipeline does not say what its {} does", unknown.name()));
        }
        let moves = is_annotated && find(&MOVING).is_some();
        if let Some(name) = find(&MOVING_ALONE).filter(|_| is_annotated).or(find(&PLAIN).filter(|_| moves)) {
            return Err(format!("{name} cannot be applied to the masks or boxes along with their picture"));
        }
        Ok((Transform::parse(&adapted(step, moves)?)?.python(), moves))
    };
    steps.iter().map(write).collect()
}
