//! NumPy arrays and tensors.
//!
//! A call is named `numpy.sum` or `torch.sum`, for the function and the method alike. Each file lists
//! the operations that it models; any other name is unknown.

mod algebra;
pub(super) mod args;
pub(super) mod assign;
mod binary;
mod bins;
mod chances;
mod compose;
mod convert;
mod create;
mod extract;
pub(super) mod gather;
mod index;
mod join;
pub(super) mod lanes;
pub(super) mod library;
mod nested;
pub(super) mod numbers;
pub(super) mod operand;
mod places;
pub(super) mod product;
pub(super) mod promote;
mod ranks;
mod reduce;
pub(super) mod reshape;
mod search;
mod tensordict;
mod unary;
pub(super) mod view;

pub use convert::{as_numpy, as_tensor, cast, from_numpy};
pub use index::index;
pub use join::stack;
pub(super) use join::tensors;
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
        algebra::OPERATIONS,
        assign::OPERATIONS,
        places::OPERATIONS,
        ranks::OPERATIONS,
        binary::OPERATIONS,
        bins::OPERATIONS,
        chances::OPERATIONS,
        convert::OPERATIONS,
        create::OPERATIONS,
        extract::OPERATIONS,
        gather::OPERATIONS,
        index::OPERATIONS,
        join::OPERATIONS,
        product::OPERATIONS,
        reduce::OPERATIONS,
        reshape::OPERATIONS,
        search::OPERATIONS,
        tensordict::OPERATIONS,
        unary::OPERATIONS,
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
    // `add_` is `add`, written back into its first argument.
    let in_place = !OPERATIONS.contains_key(&call.name) && call.name.ends_with('_');
    let name = &call.name[..call.name.len() - usize::from(in_place)];
    let (Some(operation), Some((prefix, name))) = (OPERATIONS.get(name), name.split_once('.')) else {
        return Err(call.unmodelled());
    };
    let args = Args::new(call, if prefix == "numpy" { Library::Numpy } else { Library::Torch }, name);
    reduce::check_not_handed_on(&args)?;
    let result = args.vouch_for(operation(&args));
    if in_place { assign::write_back(&args, result) } else { result }
}

/// The name of every call that is modelled here.
pub(super) fn names() -> impl Iterator<Item = String> {
    OPERATIONS.keys().cloned()
}
