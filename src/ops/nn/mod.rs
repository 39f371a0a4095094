//! Layers and losses. A call is named as in `torch.nn.functional`: `nn.conv2d`.
//!
//! What a layer gives has no contents and no marks, as a model's numbers are never known.

mod classify;
mod compare;
mod convolve;
mod dense;
mod detect;
mod norm;
mod pad;
mod pool;
mod resample;

pub use classify::cross_entropy;
pub use norm::batch_norm;

use super::Call;
use super::array::Operation;
use super::array::args::Args;
use super::array::library::Library;
use super::array::promote::dtypes_agree;
use crate::value::{Array, Contents, Evaluated, Float, Marks, Outcomes, Stop, Value};

fn operations() -> impl Iterator<Item = (&'static str, Operation)> {
    let tables = [
        classify::OPERATIONS,
        compare::OPERATIONS,
        convolve::OPERATIONS,
        dense::OPERATIONS,
        detect::OPERATIONS,
        norm::OPERATIONS,
        pad::OPERATIONS,
        pool::OPERATIONS,
        resample::OPERATIONS,
    ];
    let entries = tables.into_iter().flatten();
    entries.flat_map(|(names, operation)| names.split_whitespace().map(|name| (name, *operation)))
}

/// The name of every call that is modelled here.
pub(super) fn names() -> impl Iterator<Item = String> {
    operations().map(|(name, _)| format!("nn.{name}"))
}

pub fn evaluate(call: &Call) -> Outcomes {
    match run(call) {
        Err(Stop::NeedsContents) => over_draws(call).unwrap_or_else(|| Err(Stop::NeedsContents).into()),
        result => result.into(),
    }
}

/// A random crop of a mask may or may not hold a level that a loss refuses. One crop's pixels would not tell.
fn over_draws(call: &Call) -> Option<Outcomes> {
    let Some(Value::Array(target)) = call.args.get(1) else { return None };
    let Contents::Levels { values, exact: false } = &target.contents else { return None };
    if target.marks & (Marks::DRAWN | Marks::LOOSE_LEVELS) != Marks::DRAWN {
        return None;
    }
    let with_only = |level: &Float| {
        let mut call = call.clone();
        call.args[1] = Array { contents: Contents::levels([level.0], true), ..target.clone() }.into();
        run(&call)
    };
    let (accepted, refused): (Vec<_>, Vec<_>) = values.iter().map(with_only).partition(Result::is_ok);
    let endings: Vec<_> =
        [refused, accepted].into_iter().filter_map(|each| each.into_iter().next()).collect();
    let mut outcomes = Outcomes::default();
    endings.iter().for_each(|ending| outcomes.add(1.0 / endings.len() as f64, ending.clone()));
    Some(outcomes)
}

fn run(call: &Call) -> Evaluated {
    let args = Args::new(call, Library::Torch, call.name.trim_start_matches("nn."));
    match operations().find(|(name, _)| *name == args.name) {
        Some((_, operation)) => {
            let output = args.vouch_for(operation(&args))?;
            if has_empty_plane(&args) { Err(args.unknown()) } else { Ok(output) }
        }
        None => Err(call.unmodelled()),
    }
}

/// Layers on planes take an empty batch. Of the other empty axes, each kernel has its own idea.
fn has_empty_plane(args: &Args) -> bool {
    let tables = [convolve::OPERATIONS, norm::OPERATIONS, pool::OPERATIONS, resample::OPERATIONS];
    let mut names = tables.into_iter().flatten().flat_map(|entry| entry.0.split_whitespace());
    args.input().is_ok_and(|input| input.shape.iter().skip(1).any(|&side| side == 0))
        && names.any(|name| name == args.name)
}

/// The 2 of `conv2d`.
fn spatial_axes(args: &Args) -> usize {
    args.name.chars().find_map(|letter| letter.to_digit(10)).map_or(2, |digit| digit as usize)
}

/// A size that is given once for all spatial axes, or once for each.
fn each_axis(args: &Args, position: usize, name: &str, default: &[i64]) -> Evaluated<Vec<i64>> {
    let axes = spatial_axes(args);
    match args.optional_ints(position, name)?.as_deref().filter(|given| !given.is_empty()).unwrap_or(default)
    {
        given if given.iter().any(|size| !(0..=i64::from(i32::MAX)).contains(size)) => Err(args.unknown()),
        &[size] => Ok(vec![size; axes]),
        given if given.len() == axes => Ok(given.to_vec()),
        _ => Err(args.unknown()),
    }
}

fn joined<T: ToString>(sizes: &[T], separator: &str) -> String {
    sizes.iter().map(T::to_string).collect::<Vec<_>>().join(separator)
}
