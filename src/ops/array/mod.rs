//! NumPy arrays and tensors.
//!
//! A call is named `numpy.sum` or `torch.sum`, for the function and the method alike. Each file lists
//! the operations that it models; any other name is unknown.

pub(super) mod args;
mod convert;
mod index;
mod join;
pub(super) mod library;
mod nested;
pub(super) mod numbers;
mod promote;
mod reshape;
mod tensordict;
pub(super) mod view;

pub use convert::{as_numpy, as_tensor, cast, from_numpy};
pub use index::index;
pub use join::stack;
pub use reshape::{flip, permute, reshape, squeeze, unsqueeze};
pub use tensordict::tensordict;

use super::Call;
use crate::value::{Evaluated, Outcomes};
use args::Args;
use library::Library;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub(super) type Operation = fn(&Args) -> Evaluated;

/// Operations under their names, with spaces between them. A bare name is in both libraries.
pub(super) type Operations = &'static [(&'static str, Operation)];

static OPERATIONS: LazyLock<FxHashMap<String, Operation>> = LazyLock::new(|| {
    let tables = [
        convert::OPERATIONS,
        index::OPERATIONS,
        join::OPERATIONS,
        reshape::OPERATIONS,
        tensordict::OPERATIONS,
    ];
    let mut operations = FxHashMap::default();
    for (names, operation) in tables.into_iter().flatten() {
        for name in names.split_whitespace() {
            if name.contains('.') {
                operations.insert(name.to_owned(), *operation);
            } else {
                operations.extend(
                    [Library::Numpy, Library::Torch]
                        .map(|library| (format!("{}.{name}", library.name()), *operation)),
                );
            }
        }
    }
    operations
});

pub fn evaluate(call: &Call) -> Outcomes {
    run(call).into()
}

fn run(call: &Call) -> Evaluated {
    let operation = OPERATIONS.get(&call.name).ok_or_else(|| call.unmodelled())?;
    let (prefix, name) = call.name.split_once('.').ok_or_else(|| call.unmodelled())?;
    let args = Args::new(call, if prefix == "numpy" { Library::Numpy } else { Library::Torch }, name);
    args.vouch_for(operation(&args))
}
