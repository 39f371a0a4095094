//! A Pipeline that frames pictures as a script was seen to.

use super::framing::{REFRAMING, dimensions, is_counted};
use crate::loaders::Loader;
use crate::ops::torchvision::Transform;
use crate::run::script::ScriptRecord;
use crate::run::{LoaderRun, Pipeline};
use serde_json::json;

/// For the loader at `index` of the run. Also gives the names of the calls whose effect it lacks.
pub fn stand_in(script: &ScriptRecord, index: usize, run: &LoaderRun) -> (Pipeline, Vec<String>) {
    let loader = script.loaders().find(|(_, _, ranks)| ranks.contains(&index));
    let calls = loader.map_or(&[][..], |(_, loader, _)| &loader.lineage);
    let (mut transforms, mut ignored) = (Vec::new(), Vec::new());
    for call in calls {
        let name = call.name().rsplit('.').next().unwrap_or_default();
        match call.as_step() {
            _ if name.eq_ignore_ascii_case("normalize") => break,
            Some(step) if REFRAMING.contains(&name) && Transform::parse(&step).is_ok() => {
                transforms.push(step)
            }
            Some(_) if name == "Grayscale" => transforms.push(json!({"op": name, "num_output_channels": 3})),
            Some(_) if is_counted(name) && !REFRAMING.contains(&name) => {}
            None if !["resize", "crop", "pad"].iter().any(|word| name.to_lowercase().contains(word)) => {}
            _ => ignored.push(name.to_owned()),
        }
    }
    let sample = run.kinds.iter().find_map(|kind| kind.values().next());
    let picture = sample.and_then(|sample| sample.leaves().into_iter().find_map(dimensions));
    if picture.is_some_and(|(_, channels)| channels == 1) {
        transforms.push(json!({"op": "Grayscale"}));
    }
    (Pipeline { loader: Some(Loader::PilRgb), transforms, ..Pipeline::default() }, ignored)
}
