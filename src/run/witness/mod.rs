//! The core's side of `batchlens.check`: which samples and batches the user's real loader is run on, and
//! what their outcomes say of the rest.
//!
//! Python tells a `Check` of each loader, runs the requests of each round, and reports what it saw. The
//! result is the record that a dry run gives, so the same checks read it.

mod account;
mod arrays;
mod assessment;
mod attempts;
mod batches;
mod blame;
mod cells;
mod check;
mod contrast;
mod cropped;
mod decoding;
mod events;
mod evidence;
mod faults;
mod files;
mod forms;
mod marks;
mod memory;
mod oddity;
mod rounds;
mod sources;
mod stepping;
mod survey;
mod suspects;
mod table;
mod templates;
mod traits;
mod vouching;
mod wire;
mod wording;

pub use check::{Check, Conclusion};
pub use files::Scan;

use std::hash::{BuildHasher, Hash};

/// A sample's place among those that the sampler can ask for.
type SampleId = u32;

fn hash(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

/// Up to `most` of the items, evenly spaced, with the first and the last.
fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    (0..most).map(|at| items[at * (items.len() - 1) / (most - 1).max(1)]).collect()
}
