//! What each sample and batch became, from a Pipeline or from the user's script.

mod pipeline;
mod record;
pub mod script;

pub use pipeline::{Collate, Container, DataLoaderOptions, ModelOptions, Pipeline, SampleOptions};
pub use record::{BatchAt, CodeLine, Fault, Field, LoaderRun, Order, Run, SampleRun, Stage, Unmodelled};
