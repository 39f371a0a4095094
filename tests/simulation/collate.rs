//! Collation and sampler order, against recordings of PyTorch.

use crate::support::recording;
use batchlens::batch::{Collate, Mt19937, distributed_indices, loader_shuffle};
use batchlens::ops::array;
use batchlens::value::{Array, ArrayClass, DType, Evaluated, Mode, PilImage, Stop, Value};
use serde_json::{Value as Json, json};

fn build(spec: &Json) -> Value {
    let Json::Object(fields) = spec else {
        return match spec {
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => {
                number.as_i64().map_or(Value::Float(number.as_f64().unwrap().into()), Value::Int)
            }
            Json::String(text) => Value::Str(text.clone()),
            Json::Array(items) => Value::List(items.iter().map(build).collect()),
            _ => Value::None,
        };
    };
    let (kind, detail) = fields.iter().next().unwrap();
    let entries = || detail.as_object().unwrap().iter().map(|(key, item)| (key.clone(), build(item)));
    let array = |class| {
        let shape: Vec<u64> = serde_json::from_value(spec["shape"].clone()).unwrap();
        Value::Array(Array::new(class, DType::from_name(detail.as_str().unwrap()).unwrap(), &shape))
    };
    match kind.as_str() {
        "nan" => Value::Float(f64::NAN.into()),
        "bytes" => Value::Bytes,
        "path" => Value::Object("pathlib.PosixPath".into()),
        "pil" => Value::Pil(PilImage::new(Mode::Rgb, 4, 4)),
        "tuple" => Value::Tuple(detail.as_array().unwrap().iter().map(build).collect()),
        "dict" => Value::Dict(entries().map(|(key, item)| (Value::Str(key), item)).collect()),
        "tensordict" => array::tensordict(entries().collect(), &[]).unwrap(),
        "tensor" => array(ArrayClass::Tensor),
        "numpy" => array(ArrayClass::Numpy),
        _ => array(ArrayClass::NumpyScalar),
    }
}

fn describe(batch: &Value) -> Json {
    match batch {
        Value::Array(array) if array.is_tensor() => json!(format!("{}{:?}", array.dtype.name(), array.shape)),
        Value::TensorDict(dict) => json!(format!("TensorDict{:?}", dict.batch_size)),
        Value::List(items) | Value::Tuple(items) => items.iter().map(describe).collect(),
        Value::Dict(entries) => {
            let name = |key: &Value| if let Value::Str(name) = key { name.clone() } else { String::new() };
            entries.iter().map(|(key, item)| (name(key), describe(item))).collect()
        }
        _ => json!("-"),
    }
}

/// `None` where we answer unknown.
fn as_recorded(result: Evaluated) -> Option<String> {
    match result {
        Ok(batch) => batch
            .leaves()
            .iter()
            .all(|leaf| !matches!(leaf, Value::Unknown(_)))
            .then(|| describe(&batch).to_string()),
        Err(Stop::Raises(error)) => Some(error.as_printed()),
        Err(_) => None,
    }
}

/// Numbers, sequences, dicts, arrays or TensorDicts. A batch that mixes these may be unknown to us.
fn family(value: &Value) -> Vec<u8> {
    match value {
        Value::Array(array) if !array.shape.is_empty() => vec![1],
        Value::Array(_) | Value::Bool(_) | Value::Int(_) | Value::Float(_) => vec![0],
        Value::List(items) | Value::Tuple(items) => {
            [vec![2], items.first().map(family).unwrap_or_default()].concat()
        }
        Value::Dict(_) => vec![3],
        Value::TensorDict(dict) => [vec![4], family(&dict.fields[dict.fields.len() - 1].1)].concat(),
        _ => vec![5],
    }
}

#[test]
fn every_recorded_batch_collates_as_in_pytorch() {
    let (mut misses, mut compared) = (Vec::new(), 0);
    for suite in recording("collate.jsonl") {
        let collate = if suite["collate"] == "stack" { Collate::Stack } else { Collate::Default };
        let specs = suite["fields"].as_array().unwrap();
        for (index, text) in suite["results"].as_array().unwrap().iter().enumerate() {
            let places = (0..suite["size"].as_u64().unwrap() as u32).rev();
            let chosen: Vec<&Json> =
                places.map(|place| &specs[index / specs.len().pow(place) % specs.len()]).collect();
            let batch: Vec<Value> = chosen.iter().map(|spec| build(spec)).collect();
            let expected = suite["texts"][text.as_u64().unwrap() as usize].as_str().unwrap();
            match as_recorded(collate.apply(&batch, suite["workers"] != 0)) {
                None if batch.iter().any(|sample| family(sample) != family(&batch[0])) => {}
                Some(got) if got == expected => compared += 1,
                got => misses.push(format!(
                    "{} {}: {got:?}, expected {expected}",
                    suite["workers"],
                    json!(chosen)
                )),
            }
        }
    }
    assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses.join("\n"));
    assert!(compared > 3500, "only {compared} batches had an answer");
}

#[test]
fn samplers_give_the_recorded_order() {
    for line in recording("orders.jsonl") {
        let length = line["length"].as_u64().unwrap() as u32;
        let seed = line["seed"].as_i64().map(|seed| seed as u64);
        if let Some(ranks) = line["ranks"].as_array() {
            let world = ranks.len() as u32;
            let ours: Vec<_> = (0..world)
                .map(|rank| distributed_indices(length, world, rank, seed, line["drop_last"] == true))
                .collect();
            assert_eq!(json!(ours), line["ranks"], "{line}");
        } else {
            let mut generator = Mt19937::new(seed.unwrap());
            let epochs = [loader_shuffle(length, &mut generator), loader_shuffle(length, &mut generator)];
            assert_eq!(json!(epochs), line["epochs"], "seed {seed:?}");
        }
    }
}
