//! Whole epochs, against recordings of real DataLoaders.

use crate::support::{Files, audit, png, recording};
use batchlens::report::Verdict;
use batchlens::value::Value;
use serde_json::{Value as Json, json};

fn files(line: &Json) -> Files {
    let mut table = String::from("file,label,caption\n");
    let mut files = Files::new();
    for (index, kind) in line["files"].as_str().unwrap().chars().enumerate() {
        let words: Vec<&str> =
            line["kinds"][kind.to_digit(16).unwrap() as usize].as_str().unwrap().split(' ').collect();
        let caption = if words.len() > 3 { String::new() } else { format!("picture {index}") };
        table += &format!("{index:02}.png,{},{caption}\n", index % 2);
        files.push((
            format!("{index:02}.png"),
            png(words[0], words[1].parse().unwrap(), words[2].parse().unwrap()),
        ));
    }
    files.push(("samples.csv".into(), table.into_bytes()));
    files
}

/// The first epoch in the form of the recording.
fn predicted(line: &Json) -> Json {
    let audit = audit(&files(line), line["pipeline"].clone());
    let report = audit.latest_report().unwrap();
    if let Some(failure) = report.failure.as_ref().filter(|_| report.verdict == Verdict::Crashes) {
        return json!({"step": failure.step, "rank": failure.rank, "error": format!("{}: {}", failure.kind, failure.message)});
    }
    let loader = &audit.latest().unwrap().0.run.loaders[0];
    let Some(batch) = loader.batches.first() else { return json!({"batches": false}) };
    if !report.unmodelled.is_empty() {
        return json!({"unknown": report.unmodelled[0].what});
    }
    let samples: Vec<Value> =
        batch.iter().map(|sample| loader.outcomes(*sample).values().next().unwrap().clone()).collect();
    let batch = loader.collate.unwrap().apply(&samples, loader.num_workers > 0).unwrap();
    let images = match &batch {
        Value::List(fields) => &fields[0],
        Value::Dict(fields) => &fields[0].1,
        Value::TensorDict(dict) => &dict.fields[0].1,
        images => images,
    };
    match images {
        Value::Array(images) => json!({"batches": true, "shape": images.shape, "dtype": images.dtype.name()}),
        _ => json!({"batches": true}),
    }
}

#[test]
fn every_recorded_epoch_is_predicted_in_shape_dtype_exception_and_step() {
    let lines = recording("pipelines.jsonl");
    assert!(lines.len() >= 2000);
    let mut misses = Vec::new();
    for line in &lines {
        let mut expected = line.clone();
        expected
            .as_object_mut()
            .unwrap()
            .retain(|name, _| !["kinds", "files", "pipeline"].contains(&name.as_str()));
        let got = predicted(line);
        if got != expected {
            misses.push(format!("{line}\n  we say {got}"));
        }
    }
    assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses.join("\n"));
}
