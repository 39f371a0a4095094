//! Tables, label files and facts files. The first byte of an input says which of them the rest is.

#![no_main]

use batchlens::dataset::table::Table;
use batchlens::dataset::{Dataset, Inventory, LayoutOptions};
use batchlens::report::facts_file::{self, FACTS_VERSION, MAGIC};

const PICTURES: [&str; 2] = ["images/train/a.jpg", "images/train/b.jpg"];
/// Each stands where a layout looks for it. `seed.py` follows this order.
const SIDECARS: [&str; 8] = [
    "labels.csv",
    "train.txt",
    "images/train/metadata.jsonl",
    "labels.json",
    "annotations/instances_train.json",
    "labels/train/a.txt",
    "data.yaml",
    "images/train/a.txt",
];

fn read_sidecar(path: &str, bytes: &[u8]) {
    if let Ok(table) = Table::read(path, bytes) {
        assert!(table.columns.iter().all(|column| column.values().len() == table.rows().len()));
    }
    let mut inventory =
        Inventory::new("data", PICTURES.into_iter().chain([path]).map(String::from).collect());
    inventory.set_sidecar(inventory.find(path).unwrap(), bytes.into());
    drop(Dataset::build(&inventory, &LayoutOptions::default()));
}

/// Gives the body a true length and checksum, so that it is parsed.
fn read_facts(body: &[u8]) {
    let (length, hash) = ((body.len() as u64).to_le_bytes(), xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    let file = [MAGIC.as_slice(), &FACTS_VERSION.to_le_bytes(), &length, &hash, body].concat();
    let Ok((inventory, _)) = facts_file::merge(&[("facts", &file)]) else { return };
    inventory.ids().filter_map(|file| inventory.facts(file)).for_each(|facts| drop(facts.describe()));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, bytes)) = input.split_first() else { return };
    match SIDECARS.get(usize::from(*kind)) {
        Some(path) => read_sidecar(path, bytes),
        None => read_facts(bytes),
    }
});
