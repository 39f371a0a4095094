//! Sampler order, collation, and the odds of failing under a shuffle.

mod collate;
mod odds;
mod order;
mod view;

pub use collate::{Collate, default_collate};
pub use odds::{Epoch, Odds, Profile};
pub use order::{Mt19937, distributed_indices, into_batches, loader_shuffle, randperm};
pub use view::{collate_key, collate_view};
