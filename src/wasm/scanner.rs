//! What a pool worker runs on each file. Its answers are records for `Session::absorb`.

use batchlens::dataset::sidecar;
use batchlens::report::facts_file::{Reading, append};
use batchlens::scan::{self, FileFacts, Pass};
use std::borrow::Cow;
use wasm_bindgen::prelude::*;

/// Without this, JavaScript would learn no more of a panic than "unreachable".
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Scanner {
    /// Reused from file to file, and filled in place by JavaScript.
    input: Vec<u8>,
    length: usize,
}

#[wasm_bindgen]
impl Scanner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Scanner {
        Scanner::default()
    }

    /// A larger file is judged by its first bytes alone.
    #[wasm_bindgen(js_name = maxFileBytes)]
    pub fn max_file_bytes() -> f64 {
        scan::MAX_FILE_BYTES as f64
    }

    /// How many bytes of a large table or annotation file are read at first; undefined for all.
    #[wasm_bindgen(js_name = headLength)]
    pub fn head_length(path: &str, size: f64) -> Option<usize> {
        sidecar::head_length(path, size as u64)
    }

    /// The address at which to write the next file's `length` bytes.
    pub fn reserve(&mut self, length: usize) -> *mut u8 {
        if self.input.len() < length {
            self.input = Vec::new();
            self.input = vec![0; length];
        }
        self.length = length;
        self.input.as_mut_ptr()
    }

    /// Whether the reserved file takes so much memory to decode that it must wait for a turn alone.
    #[wasm_bindgen(js_name = isVeryLarge)]
    pub fn is_very_large(&self) -> bool {
        scan::is_very_large(&self.input[..self.length])
    }

    /// `size` is the whole file's, which is more than was reserved when only its head was read.
    pub fn scan(&self, index: u32, path: &str, size: f64, modified: f64, pixels: bool) -> Vec<u8> {
        let bytes = &self.input[..self.length];
        let size = size as u64;
        let kept = sidecar::keep(path, bytes, size);
        if size > bytes.len() as u64 {
            return record(index, modified, scan::scan_head(bytes, size, path), kept.as_deref());
        }
        let facts = scan::scan(bytes, path, if pixels { Pass::Pixels } else { Pass::Structure });
        record(index, modified, facts, kept.as_deref())
    }
}

#[wasm_bindgen(js_name = unreadableRecord)]
pub fn unreadable_record(index: u32, code: &str) -> Vec<u8> {
    record(index, f64::NAN, FileFacts::unreadable(code), None)
}

fn record(index: u32, modified: f64, facts: FileFacts, sidecar: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    append(&(index, Reading { modified, facts: Cow::Owned(facts), sidecar }), &mut bytes);
    bytes
}
