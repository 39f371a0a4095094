//! From a listing of files to the samples that a Dataset would hold.

pub mod archive;
mod glob;
mod inventory;
mod layouts;
mod near_miss;
mod options;
pub mod paths;
mod problem;
mod samples;
mod shared_path;
mod splits;
pub mod table;
mod text;
pub mod yaml;

pub use glob::Glob;
pub use inventory::{FileId, FileRef, Inventory, Listing, is_sidecar};
pub use layouts::hugging_face;
pub use near_miss::{Difference, NearMiss, NearMisses};
pub use options::{Layout, LayoutOptions, OwnLoader};
pub use problem::{Problem, ProblemKind};
pub use samples::{BoundingBox, Dataset, Sample, SampleExtras, Skipped, Split};
pub use shared_path::SharedPath;
pub use splits::split_in;
