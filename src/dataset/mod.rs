//! From a listing of files to the samples that a Dataset would hold.

mod inventory;
mod layout;

pub use inventory::{FileId, FileRef, Inventory};
pub use layout::{Dataset, Layout, LayoutOptions, Sample, SampleExtras, Skipped, Split, is_sidecar};
