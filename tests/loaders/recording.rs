//! Reads what `oracle/record_loaders.py` wrote.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value as Json;
use std::path::Path;
use std::sync::LazyLock;

pub static RECORDING: LazyLock<Recording> =
    LazyLock::new(|| Recording::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings/loaders.json")));

#[derive(Deserialize)]
pub struct Recording {
    pub loaders: Vec<String>,
    pub outcomes: Vec<Json>,
    pub files: Vec<File>,
}

#[derive(Deserialize)]
pub struct File {
    pub name: String,
    zlib: String,
    /// For each loader, an index into the outcomes.
    pub results: Vec<usize>,
    pub damaged: Vec<Variant>,
}

#[derive(Deserialize)]
pub struct Variant {
    pub at: usize,
    /// `None` for a cut.
    pub write: Option<Vec<u8>>,
    pub results: Vec<usize>,
}

impl Recording {
    pub fn read(path: impl AsRef<Path>) -> Self {
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    }
}

impl File {
    pub fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec_zlib(&BASE64_STANDARD.decode(&self.zlib).unwrap()).unwrap()
    }
}

impl Variant {
    pub fn of(&self, sound: &[u8]) -> Vec<u8> {
        match &self.write {
            None => sound[..self.at].to_vec(),
            Some(new) => [&sound[..self.at], new, &sound[self.at + new.len()..]].concat(),
        }
    }
}

/// The bytes of a recorded file.
pub fn file(name: &str) -> Vec<u8> {
    RECORDING.files.iter().find(|file| file.name == name).unwrap_or_else(|| panic!("no {name}")).bytes()
}
