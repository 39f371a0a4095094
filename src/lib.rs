//! Predicts whether a folder of images will get through a PyTorch data pipeline.
//!
//! Modules are layered in the order of `docs/architecture.md`: value, vectors, pixels, scan, embedding, dataset,
//! loaders, ops, batch, run, checks, report, session, cli. Each uses only those before it.

pub mod batch;
pub mod checks;
pub mod cli;
pub mod dataset;
pub mod embedding;
pub mod loaders;
pub mod ops;
pub mod report;
pub mod run;
pub mod session;
mod sorting;

pub use batchlens_scanning::{pixels, scan, value, vectors};
