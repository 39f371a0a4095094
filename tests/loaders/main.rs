//! The scan and the nine loaders, against what the real ones did.

mod facts;
mod findings;
mod limits;
mod properties;
mod recorded;
mod recording;
mod saved;
mod verdicts;
