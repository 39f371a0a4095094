//! The verdict, the histograms and everything else that leaves the core.

mod audit;
mod fields;
pub mod pictures;
pub mod probe;
pub mod views;

pub use audit::Audit;
pub use fields::*;
