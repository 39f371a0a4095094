//! The verdict, the histograms and everything else that leaves the core.

mod assemble;
mod audit;
pub mod export;
pub mod facts_file;
mod fields;
mod fixes;
mod outcome;
pub mod pictures;
pub mod probe;
mod subject;
mod text;
pub mod traceback;
mod undecoded;
pub mod views;

pub use audit::Audit;
pub use fields::*;
pub use fixes::{Trial, trials};
pub use subject::Circumstances;
pub use text::printable;
