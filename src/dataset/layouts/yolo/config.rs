//! The dataset's YAML.

use super::labels::MOST_CLASSES;
use crate::dataset::text::{self, Text};
use crate::dataset::{Dataset, FileId, Inventory, ProblemKind, paths, yaml};
use crate::value::PyError;
use serde_json::Value as Json;

#[derive(Default)]
pub struct Config {
    pub file: Option<FileId>,
    pub classes: Option<Vec<String>>,
    /// How many numbers follow the box in each row of a pose dataset.
    pub keypoint_fields: Option<usize>,
    /// The folder that the entries start from, as written.
    pub base: Option<String>,
    /// Each split's folders and lists, as written.
    pub entries: Vec<(&'static str, Vec<String>)>,
    /// What Ultralytics raises on reading it.
    pub refusal: Option<PyError>,
}

pub fn numbered_classes(count: u32) -> Vec<String> {
    (0..count.min(MOST_CLASSES)).map(|class| format!("class_{class}")).collect()
}

fn whole_number(value: &Json) -> Option<u32> {
    value.as_str()?.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as u32)
}

fn texts(value: &Json) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Json::as_str).map(str::to_owned).collect()
}

/// Each class's number and name, in the order of the numbers.
fn names(value: &Json) -> Vec<(u32, String)> {
    let name = |name: &Json| name.as_str().unwrap_or("None").to_owned();
    let mut names: Vec<(u32, String)> = match value {
        Json::Array(items) => (0..).zip(items.iter().map(name)).collect(),
        Json::Object(items) => {
            items.iter().filter_map(|(key, item)| Some((key.parse().ok()?, name(item)))).collect()
        }
        _ => Vec::new(),
    };
    names.sort_unstable();
    names
}

/// The YAML files that speak of classes and splits, the shallowest first, parsed.
fn documents(inventory: &Inventory) -> impl Iterator<Item = (FileId, Result<Json, String>)> {
    let is_yaml = |&file: &FileId| paths::has_extension(inventory.path(file), &["yaml", "yml"]);
    let mut files: Vec<FileId> = inventory.ids().filter(is_yaml).collect();
    files.sort_by_key(|&file| inventory.path(file).matches('/').count());
    files.into_iter().filter_map(|file| {
        let text = Text::decode(inventory.sidecar(file)?).text;
        let says_any = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
        (says_any(["names", "nc"]) && says_any(["train", "val"])).then(|| (file, yaml::document(&text)))
    })
}

impl Config {
    pub fn find(inventory: &Inventory) -> Option<Config> {
        documents(inventory).find_map(|(file, document)| Config::read(inventory, file, &document.ok()?))
    }

    /// Labelling tools leave a `classes.txt` beside the labels.
    pub fn without_yaml(inventory: &Inventory, dataset: &mut Dataset) -> Config {
        for (file, why) in documents(inventory).filter_map(|(file, document)| Some((file, document.err()?))) {
            dataset.report(ProblemKind::NotFollowed, file, format!("it does not parse: {why}"));
        }
        let list = inventory.ids().find(|&file| paths::name(inventory.path(file)) == "classes.txt");
        let classes = list.map(|file| text::filled_lines(inventory, file)).filter(|names| !names.is_empty());
        Config { classes, ..Config::default() }
    }

    fn read(inventory: &Inventory, file: FileId, document: &Json) -> Option<Config> {
        let val = document.get("val").or(document.get("validation"));
        let places = [("train", document.get("train")), ("val", val), ("test", document.get("test"))];
        let entries = places.iter().filter_map(|(split, places)| Some((*split, texts((*places)?))));
        let entries: Vec<_> = entries.filter(|(_, places)| !places.is_empty()).collect();
        let (names, count) = (names(&document["names"]), whole_number(&document["nc"]));
        if entries.is_empty() || (document["names"].is_null() && count.is_none()) {
            return None;
        }
        let path = paths::join(&inventory.root, inventory.path(file));
        let lacking = places[..2].iter().find(|(_, places)| places.is_none());
        let refusal = match (lacking, count, names.first().zip(names.last())) {
            _ if document["names"].is_string() => {
                Some(PyError::new("TypeError", format!("{path} 'names' must be list or dict, not str")))
            }
            (Some((key, _)), ..) => {
                Some(PyError::new("SyntaxError", format!("{path} '{key}:' key missing ❌.")))
            }
            (_, Some(count), Some(_)) if count as usize != names.len() => Some(PyError::new(
                "SyntaxError",
                format!("{path} 'names' length {} and 'nc: {count}' must match.", names.len()),
            )),
            (.., Some(((lowest, _), (highest, _)))) if *highest as usize >= names.len() => {
                Some(misnumbered(names.len(), *lowest, *highest))
            }
            _ => None,
        };
        let shape = [0, 1].map(|axis| whole_number(&document["kpt_shape"][axis]));
        let names: Vec<String> = names.into_iter().map(|(_, name)| name).collect();
        Some(Config {
            file: Some(file),
            classes: if names.is_empty() { count.map(numbered_classes) } else { Some(names) },
            keypoint_fields: shape[0]
                .zip(shape[1])
                .map(|(points, numbers)| points.saturating_mul(numbers) as usize),
            base: document["path"].as_str().map(str::to_owned),
            entries,
            refusal,
        })
    }
}

fn misnumbered(count: usize, lowest: u32, highest: u32) -> PyError {
    let message = format!(
        "'{count}-class dataset requires class indices 0-{}, but you have invalid class indices \
         {lowest}-{highest} defined in your dataset YAML.'",
        count - 1
    );
    PyError::new("KeyError", message)
}
