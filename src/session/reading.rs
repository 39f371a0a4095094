//! How much of a file to read, and the record that `Session::absorb` takes of it.

use crate::dataset::sidecar;
use crate::report::facts_file::{Reading, append};
use crate::scan::{self, FileFacts, Pass};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use xxhash_rust::xxh3::xxh3_64;

/// Up to here every file is read whole.
pub const SMALL_FILE_BYTES: u64 = 1 << 20;
/// To read more at once, a file waits for a turn alone.
pub const VERY_LARGE_BYTES: u64 = 128 << 20;
/// To decode a file of this size costs less than to have a browser open it again.
pub const QUICKLY_DECODED_BYTES: u64 = 32 << 10;
const HEAD_BYTES: u64 = 4096;

/// A file's size, its `modified` and a short hash, from when its facts were made. While the first two hold, it is
/// not read; while the last does, it is not decoded. NaN, which equals nothing, stands for what is not to be trusted.
pub type Stamp = [f64; 3];
pub const NO_STAMP: Stamp = [f64::NAN; 3];

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "none is ever stored")]
pub(super) enum Record<'a> {
    Read(#[serde(borrow)] Reading<'a>),
    /// It has the same bytes, and this new `modified`.
    Touched(f64),
}

/// As much of it as a JavaScript number holds.
fn short(hash: u64) -> f64 {
    (hash >> 11) as f64
}

pub(super) fn stamp(facts: &FileFacts, modified: f64) -> Stamp {
    let was_decoded = facts.hash == 0 || super::cache::is_lasting(facts);
    if modified.is_nan() || !was_decoded {
        return NO_STAMP;
    }
    let known = |is_known: bool, value: f64| if is_known { value } else { f64::NAN };
    [facts.bytes as f64, known(modified.is_finite(), modified), known(facts.hash != 0, short(facts.hash))]
}

/// The whole, but for a large table or annotation file, or a file over the limit.
pub fn length_to_read(path: &str, size: u64) -> u64 {
    match (size > SMALL_FILE_BYTES).then(|| sidecar::head_length(path, size)).flatten() {
        Some(head) => head as u64,
        None if size > scan::MAX_FILE_BYTES => HEAD_BYTES,
        None => size,
    }
}

/// `size` is the whole file's, which is more than `bytes` holds when only its head was read. `hash` is its stamp's.
pub fn record(
    index: u32,
    path: &str,
    bytes: &[u8],
    size: u64,
    modified: f64,
    hash: f64,
    pass: Pass,
) -> Vec<u8> {
    let facts = match size > bytes.len() as u64 {
        true => scan::scan_head(bytes, size, path),
        false if !hash.is_nan() && hash == short(xxh3_64(bytes)) => {
            return encode(index, Record::Touched(modified));
        }
        false => scan::scan(bytes, path, pass),
    };
    let sidecar = sidecar::keep(path, bytes, size);
    encode(index, Record::Read(Reading { modified, facts: Cow::Owned(facts), sidecar: sidecar.as_deref() }))
}

pub fn unreadable_record(index: u32, code: &str) -> Vec<u8> {
    let facts = Cow::Owned(FileFacts::unreadable(code));
    encode(index, Record::Read(Reading { modified: f64::NAN, facts, sidecar: None }))
}

fn encode(index: u32, record: Record) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    append(&(index, record), &mut bytes);
    bytes
}
