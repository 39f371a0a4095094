//! Layers, models and losses.

mod classify;
mod norm;

pub use classify::cross_entropy;
pub use norm::batch_norm;

use super::Call;
use super::array::args::Args;
use super::array::library::Library;
use crate::value::Outcomes;

pub fn evaluate(call: &Call) -> Outcomes {
    let args = Args::new(call, Library::Torch, call.name.trim_start_matches("nn."));
    match args.name {
        "cross_entropy" | "nll_loss" => args.vouch_for(classify::class_loss(&args)),
        _ => Err(call.unmodelled()),
    }
    .into()
}
