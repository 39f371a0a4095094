//! The recordings of oracle/record_layouts.py and oracle/record_detection.py.

use crate::support::{Folder, SIZE};
use batchlens::dataset::table::{Header, Table};
use batchlens::dataset::{Dataset, Inventory, ProblemKind, Sample, json as python_json, paths};
use batchlens::value::Value;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeSet;

fn recording(file: &str, group: &str) -> Map<String, Json> {
    let path = format!("{}/tests/recordings/{file}.json", env!("CARGO_MANIFEST_DIR"));
    let recording: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    recording[group].as_object().filter(|cases| !cases.is_empty()).unwrap().clone()
}

fn build(case: &Json, options: Json) -> (Inventory, Dataset) {
    let add = |folder: Folder, (path, text): (&String, &Json)| match text.as_str() {
        Some(text) => folder.with(path, text),
        None => folder.sized(path, SIZE),
    };
    let inventory = case["files"].as_object().unwrap().iter().fold(Folder::default(), add).inventory();
    let dataset = Dataset::build(&inventory, &serde_json::from_value(options).unwrap()).unwrap();
    (inventory, dataset)
}

fn raised(dataset: &Dataset) -> Json {
    let error = dataset.refusals().next().map(|refusal| &refusal.error);
    error.map_or(Json::Null, |error| json!([error.kind, error.message]))
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number.0),
        Value::Str(text) => json!(text),
        Value::List(items) => items.iter().map(to_json).collect(),
        other => panic!("{other:?} is in no recording"),
    }
}

/// A sample's path, label, fields and boxes.
fn row(inventory: &Inventory, sample: &Sample) -> Json {
    let path = inventory.path_of(&sample.image);
    let fields = sample.extras.iter().flat_map(|extras| &extras.fields).map(to_json);
    let boxes = sample.boxes().iter().map(|found| {
        let [left, top, width, height] =
            found.bounds.map(|number| (f64::from(number) * 1000.0).round() / 1000.0);
        json!([found.class, left, top, width, height])
    });
    [json!(path)].into_iter().chain(sample.label.map(Json::from)).chain(fields).chain(boxes).collect()
}

fn assert_listings_match(file: &str, layout: &str, mut options: Json) {
    options["layout"] = layout.into();
    let mut misses = Vec::new();
    for (name, case) in recording(file, layout) {
        let (inventory, dataset) = build(&case, options.clone());
        let splits = dataset.splits.iter().map(|split| {
            let samples: Json = split.samples.iter().map(|sample| row(&inventory, sample)).collect();
            (split.name.clone(), json!({"classes": split.classes, "samples": samples}))
        });
        let ours = Some(raised(&dataset)).filter(Json::is_array).unwrap_or(Json::Object(splits.collect()));
        let real = case.get("raises").unwrap_or(&case["gives"]);
        // A blank row is left out here and reported, where the library gives a sample without a picture.
        if real["train"]["samples"]
            .as_array()
            .is_some_and(|samples| samples.iter().any(|row| row[0].is_null()))
        {
            assert!(dataset.problems.iter().any(|problem| problem.note.contains("image is None")), "{name}");
        } else if ours != *real {
            misses.push(format!("{name}\n  ours {ours}\n  real {real}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn image_folder() {
    assert_listings_match("layouts", "image-folder", json!({"splits": {"train": "."}}));
}

#[test]
fn hugging_face() {
    assert_listings_match("layouts", "hugging-face", json!({}));
}

#[test]
fn ultralytics() {
    assert_listings_match("detection", "yolo", json!({}));
}

#[test]
fn coco_detection() {
    assert_listings_match("detection", "coco", json!({}));
}

/// WebDataset also yields samples that have no picture, which we report as partial.
#[test]
fn webdataset() {
    for (name, case) in recording("layouts", "webdataset") {
        let (inventory, dataset) = build(&case, json!({"layout": "webdataset"}));
        assert_eq!(raised(&dataset), case["raises"], "{name}");
        let Some(samples) = case["gives"]["samples"].as_array() else { continue };
        let members = |sample: &Json| -> Vec<String> {
            let (shard, key, fields): (String, String, Vec<String>) =
                serde_json::from_value(sample.clone()).unwrap();
            fields.iter().map(|field| format!("{shard}/{key}.{field}").to_lowercase()).collect()
        };
        let picture = |sample| members(sample).into_iter().find(|path| paths::has_image_extension(path));
        let ours: Vec<String> =
            dataset.samples().map(|sample| inventory.path_of(&sample.image).to_lowercase()).collect();
        assert_eq!(ours, samples.iter().filter_map(picture).collect::<Vec<_>>(), "{name}");

        let partial = dataset.problems.iter().filter(|problem| problem.kind == ProblemKind::PartialSample);
        let partial: BTreeSet<String> =
            partial.map(|problem| inventory.path_of(&problem.file).into()).collect();
        for sample in samples.iter().filter(|sample| picture(sample).is_none()) {
            assert!(partial.contains(&members(sample)[0]), "{name}: {sample}");
        }
    }
}

#[test]
fn globs() {
    let case = &recording("layouts", "glob")["patterns"];
    for (pattern, real) in case["gives"].as_object().unwrap() {
        let (inventory, dataset) = build(case, json!({"glob": pattern}));
        let ours: Json = dataset.samples().map(|sample| inventory.path_of(&sample.image)).collect();
        assert_eq!(ours, *real, "{pattern}");
    }
}

#[test]
fn columns_have_the_types_that_pandas_gives_them() {
    let repr = |value: &Value| match value {
        Value::Int(number) => number.to_string(),
        Value::Float(number) => format!("{:?}", number.0).to_lowercase(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Str(text) => format!("'{text}'"),
        other => panic!("{other:?} is in no recording"),
    };
    for (cells, real) in recording("layouts", "columns") {
        let rows: String = cells.split('|').map(|cell| format!("0,{cell}\n")).collect();
        let table = Table::read("table.csv", format!("a,b\n{rows}").as_bytes(), Header::Detected).unwrap();
        assert_eq!(table.columns[1].values().iter().map(repr).collect::<Json>(), real, "{cells}");
    }
}

/// A chunk of the stream may end anywhere, so each text is read a byte at a time as well.
#[test]
fn json_is_refused_in_pythons_words() {
    struct Trickle<'a>(&'a [u8], bool);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, target: &mut [u8]) -> std::io::Result<usize> {
            self.1 = !self.1;
            self.0.read(&mut target[..usize::from(self.1)])
        }
    }
    for (text, real) in recording("layouts", "json") {
        let whole = python_json::parse(text.as_bytes());
        assert_eq!(json!(whole.as_ref().err().map(|error| &error.message)), real, "{text}");
        let mut source = Trickle(text.as_bytes(), false);
        assert_eq!(
            python_json::Reader::new(&mut source).document(&mut python_json::Reader::value),
            whole,
            "{text}"
        );
    }
}
