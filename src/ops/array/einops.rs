//! `einops.rearrange`, `repeat` and `reduce`. A pattern that einops would refuse is unknown.

use super::Operations;
use super::args::Args;
use super::library::{Library, torch_size, tuple};
use super::numbers::count;
use super::reshape::{expand, reordered, signed, with_shape};
use crate::ops::Call;
use crate::value::{Array, Cause, Evaluated, PyError, Stop, Value};
use rustc_hash::FxHashMap;

/// The arguments are the tensor, the pattern, "rearrange", "repeat" or a reduction, and a dict of lengths.
pub const OPERATIONS: Operations = &[("einops.apply", apply)];

const ELLIPSIS: &str = "...";

/// One side of a pattern: for each axis of the array, the names that it is made of.
type Side = Vec<Vec<String>>;
type Lengths = FxHashMap<String, u64>;

fn apply(args: &Args) -> Evaluated {
    let (pattern, operation) = (args.text_or(1, "", "")?, args.text_or(2, "", "")?);
    let Value::Dict(entries) = args.value(3, "")? else { return Err(args.unknown()) };
    let length = |(name, length): &(Value, Value)| match (name, u64::try_from(args.int_of(length)?)) {
        (Value::Str(name), Ok(length)) => Ok((name.clone(), length)),
        _ => Err(args.unknown()),
    };
    let given: Vec<(String, u64)> = entries.iter().map(length).collect::<Evaluated<_>>()?;
    let (input, described) = input(args)?;
    match transform(&input, pattern, operation, given.iter().cloned().collect()) {
        Err(Refusal::Pattern) => Err(Stop::Unknown(format!("the einops pattern {pattern:?}"))),
        Err(Refusal::Shape(reason, cause)) => {
            let lengths: Vec<String> =
                given.iter().map(|(name, length)| format!("'{name}': {length}")).collect();
            let message = format!(
                " Error while processing {operation}-reduction pattern \"{pattern}\".\n {described}. Additional \
                 info: {{{}}}.\n {reason}",
                lengths.join(", ")
            );
            Err(PyError::new("EinopsError", message).because(cause).into())
        }
        Ok(output) => Ok(output.into()),
    }
}

/// The array, and how an error describes it.
fn input(args: &Args) -> Evaluated<(Array, String)> {
    let array = match args.value(0, "")? {
        Value::Array(array) => array.clone(),
        Value::List(items) => match items.first() {
            Some(Value::Array(first)) => forward(first, "stack", vec![Value::List(items.clone())])?,
            _ => return Err(args.unknown()),
        },
        other @ (Value::Pil(_) | Value::None) => {
            let message = format!("Tensor type unknown to einops <class '{}'>", other.class_name());
            return Err(PyError::runtime(message).because(Cause::WrongType).into());
        }
        _ => return Err(args.unknown()),
    };
    let shape = Library::of(&array).pick(tuple(&array.shape), torch_size(&array.shape));
    Ok((array, format!("Input tensor shape: {shape}")))
}

/// Calls a function of the library that `model` belongs to.
fn forward(model: &Array, function: &str, args: Vec<Value>) -> Evaluated<Array> {
    let call = Call { name: format!("{}.{function}", Library::of(model).name()), args, kwargs: Vec::new() };
    match super::run(&call)? {
        Value::Array(array) => Ok(array),
        _ => Err(call.unmodelled()),
    }
}

enum Refusal {
    Pattern,
    Shape(String, Cause),
}

/// A number other than 1 becomes a name of its own, with that length.
fn parse(text: &str, lengths: &mut Lengths) -> Option<(Side, bool)> {
    let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(ELLIPSIS, " ... ");
    let (mut side, mut is_open, mut has_bare_ellipsis) = (Side::new(), false, false);
    for word in spaced.split_whitespace() {
        if !is_open {
            side.push(Vec::new());
            has_bare_ellipsis |= word == ELLIPSIS;
        }
        match (word, word.parse::<u64>()) {
            ("(" | ")", _) if is_open == (word == ")") => is_open = !is_open,
            (_, Ok(1)) => {}
            (_, Ok(length)) => {
                let name = format!("{length}-axis{}", lengths.len());
                lengths.insert(name.clone(), length);
                side.last_mut()?.push(name);
            }
            _ if word == ELLIPSIS || word.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
                side.last_mut()?.push(word.to_owned());
            }
            _ => return None,
        }
    }
    (!is_open).then_some((side, has_bare_ellipsis))
}

fn spelt_out(side: Side, is_bare: bool, hidden: usize) -> Side {
    let names = || (0..hidden).map(|at| format!("{ELLIPSIS}{at}"));
    let spell = |name: String| if name == ELLIPSIS { names().collect() } else { vec![name] };
    let groups = side.into_iter().flat_map(|group| match is_bare && group == [ELLIPSIS] {
        true => names().map(|name| vec![name]).collect(),
        false => vec![group.into_iter().flat_map(spell).collect()],
    });
    groups.collect()
}

fn infer(side: &Side, shape: &[u64], lengths: &mut Lengths) -> Result<(), Refusal> {
    for (group, &len) in side.iter().zip(shape) {
        let known = count(&group.iter().filter_map(|name| lengths.get(name).copied()).collect::<Vec<_>>());
        match group.iter().filter(|name| !lengths.contains_key(*name)).collect::<Vec<_>>()[..] {
            [] if known == len => {}
            [] => return Err(Refusal::Shape(format!("Shape mismatch, {len} != {known}"), Cause::Other)),
            [name] if known > 0 && len % known == 0 => {
                lengths.insert(name.clone(), len / known);
            }
            [_] => {
                let reason =
                    format!("Shape mismatch, can't divide axis of length {len} in chunks of {known}");
                return Err(Refusal::Shape(reason, Cause::Other));
            }
            _ => return Err(Refusal::Pattern),
        }
    }
    Ok(())
}

fn transform(input: &Array, pattern: &str, operation: &str, mut lengths: Lengths) -> Result<Array, Refusal> {
    let (left, right) = pattern.split_once("->").ok_or(Refusal::Pattern)?;
    let (left, has_ellipsis) = parse(left, &mut lengths).ok_or(Refusal::Pattern)?;
    let (right, is_bare) = parse(right, &mut lengths).ok_or(Refusal::Pattern)?;
    let (ndim, named) = (input.ndim(), left.len() - usize::from(has_ellipsis));
    if ndim < named || ndim > named && !has_ellipsis {
        let least = if has_ellipsis { ">=" } else { "" };
        let reason = format!("Wrong shape: expected {least}{named} dims. Received {ndim}-dim tensor.");
        return Err(Refusal::Shape(reason, Cause::Channels));
    }
    let (left, right) = (spelt_out(left, true, ndim - named), spelt_out(right, is_bare, ndim - named));
    infer(&left, &input.shape, &mut lengths)?;
    let (before, after) = (left.concat(), right.concat());
    let sides = |names: &[String]| -> Result<Vec<u64>, Refusal> {
        names.iter().map(|name| lengths.get(name).copied().ok_or(Refusal::Pattern)).collect()
    };
    let kept: Vec<usize> =
        after.iter().filter_map(|name| before.iter().position(|each| each == name)).collect();
    let reduced: Vec<usize> = (0..before.len()).filter(|axis| !kept.contains(axis)).collect();
    let (adds, reduces) = (kept.len() < after.len(), !["rearrange", "repeat"].contains(&operation));
    if kept.len() + reduced.len() != before.len()
        || adds && operation != "repeat"
        || !reduced.is_empty() && !reduces
    {
        return Err(Refusal::Pattern);
    }
    let mut array = reordered(&with_shape(input, &sides(&before)?), &[&kept[..], &reduced].concat());
    if !reduced.is_empty() {
        let function =
            if ["max", "min"].contains(&operation) { format!("a{operation}") } else { operation.into() };
        let axes = Value::Tuple((kept.len()..before.len()).map(|axis| Value::Int(axis as i64)).collect());
        array = forward(input, &function, vec![array.into(), axes]).map_err(|_| Refusal::Pattern)?;
    }
    if adds {
        let spaced = after.iter().map(|name| if before.contains(name) { lengths[name] } else { 1 });
        let whole = signed(&sides(&after)?);
        array =
            expand(&with_shape(&array, &spaced.collect::<Vec<_>>()), &whole).map_err(|_| Refusal::Pattern)?;
    }
    let shape = right.iter().map(|group| Ok(count(&sides(group)?))).collect::<Result<Vec<_>, _>>()?;
    Ok(if array.shape[..] == shape[..] { array } else { with_shape(&array, &shape) })
}
