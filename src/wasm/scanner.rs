//! What a pool worker runs on each file. Its answers are records for `Session::absorb`.

use batchlens::scan::{self, Pass};
use batchlens::session::reading;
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

    /// Up to here every file is read whole.
    #[wasm_bindgen(js_name = smallFileBytes)]
    pub fn small_file_bytes() -> f64 {
        reading::SMALL_FILE_BYTES as f64
    }

    /// To read more at once, a file waits for a turn alone.
    #[wasm_bindgen(js_name = quicklyDecodedBytes)]
    pub fn quickly_decoded_bytes() -> f64 {
        reading::QUICKLY_DECODED_BYTES as f64
    }

    #[wasm_bindgen(js_name = veryLargeBytes)]
    pub fn very_large_bytes() -> f64 {
        reading::VERY_LARGE_BYTES as f64
    }

    #[wasm_bindgen(js_name = lengthToRead)]
    pub fn length_to_read(path: &str, size: f64) -> f64 {
        reading::length_to_read(path, size as u64) as f64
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
    pub fn scan(&self, index: u32, path: &str, size: f64, modified: f64, hash: f64, pixels: bool) -> Vec<u8> {
        let pass = if pixels { Pass::Pixels } else { Pass::Structure };
        reading::record(index, path, &self.input[..self.length], size as u64, modified, hash, pass)
    }
}

#[wasm_bindgen(js_name = unreadableRecord)]
pub fn unreadable_record(index: u32, code: &str) -> Vec<u8> {
    reading::unreadable_record(index, code)
}
