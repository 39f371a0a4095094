//! What `datasets.load_dataset("imagefolder")` finds, for its stand-in.

use crate::dataset::{
    self, Dataset, FileRef, Inventory, Layout, LayoutOptions, Obstacle, ProblemKind, Sample, Split,
};
use crate::value::Value;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Debug, Deserialize)]
pub struct ImageFolder {
    folder: String,
    /// Each split's folder, where the script names them.
    splits: Option<IndexMap<String, String>>,
}

impl ImageFolder {
    pub fn read(self, inventory: &Inventory) -> Result<Json, String> {
        let dataset = match self.splits {
            None => dataset::hugging_face(inventory, &self.folder),
            splits => {
                let layout = Some(Layout::HuggingFace);
                Dataset::build(inventory, &LayoutOptions { layout, splits, ..LayoutOptions::default() })?
            }
        };
        let stopping = dataset.splits.iter().filter_map(|split| match &split.obstacle {
            Some(Obstacle::Gap(gap)) if dataset.refusals().next().is_none() => Some(gap),
            _ => None,
        });
        let is_plain =
            |split: &Split| split.table.is_none() || split.obstacle.is_some() || split.image_column.is_some();
        let is_ragged = |split: &Split| {
            split
                .samples
                .iter()
                .any(|sample| sample.pictures().count() != 1 + split.further_image_columns.len())
        };
        let is_unusual = dataset.splits.iter().any(is_ragged)
            || dataset.problems.iter().any(|problem| problem.kind == ProblemKind::BlankPicture)
            || !dataset.splits.iter().all(is_plain);
        let unmodelled = stopping.chain(&dataset.gaps).next().map(|gap| gap.what.as_str());
        let unmodelled =
            unmodelled.or(is_unusual.then_some("metadata whose rows differ in their number of pictures"));
        Ok(dataset.splits.iter().map(|split| describe(inventory, split, unmodelled)).collect())
    }
}

fn describe(inventory: &Inventory, split: &Split, unmodelled: Option<&str>) -> Json {
    let paths = |files: &[FileRef]| files.iter().map(|file| inventory.path_of(file)).collect::<Json>();
    let row = |sample: &Sample| {
        let fields: Json = sample.extras.iter().flat_map(|extras| &extras.fields).map(plain).collect();
        json!([sample.pictures().map(|file| inventory.path_of(file)).collect::<Json>(), sample.label, fields])
    };
    json!({
        "name": split.name,
        "classes": if split.table.is_none() { &split.classes[..] } else { &[] },
        "columns": split.columns,
        "table": split.table.map(|table| inventory.path(table)),
        "order_known": split.order_known,
        "error": split.refusal().map(|refusal| json!([refusal.error, paths(&refusal.files)])),
        "unmodelled": unmodelled,
        "image_columns": std::iter::once(split.image_column.as_deref().unwrap_or("image"))
            .chain(split.further_image_columns.iter().map(String::as_str))
            .collect::<Json>(),
        "rows": split.samples.iter().map(row).collect::<Json>(),
    })
}

/// A cell as JSON, in which NaN is null.
fn plain(cell: &Value) -> Json {
    match cell {
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Str(text) => json!(text),
        Value::List(items) | Value::Tuple(items) => items.iter().map(plain).collect(),
        Value::Dict(entries) => entries
            .iter()
            .map(|(key, item)| (plain(key).as_str().unwrap_or_default().to_owned(), plain(item)))
            .collect(),
        _ => Json::Null,
    }
}
