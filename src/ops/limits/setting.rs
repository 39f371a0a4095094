//! What the recording of one parameter says of a value.
//!
//! A recorded verdict is `true`, `null` for "it depends", or the number of a refusal. A setting has one for
//! `none`, for both `flags`, for a `numeral` in quotes, and for any `text` but its `words`. A `number` has one for
//! each kind, or stretches `[least, most, verdict]`. Each length of `sequences` has one, or one for each of its
//! `items` and for its halves `falling` or `level`.

use crate::ops::array::numbers;
use crate::value::{ArrayClass, DType, Value};
use serde_json::Value as Json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict<'a> {
    Accepted,
    /// It turns on the input or on another argument, or nothing like the value was tried.
    Depends,
    /// The refusal's number, and the value or the item of it that is at fault.
    Refused(usize, &'a Value),
    /// Likewise, but for a word, a length or an order, which may do with arguments that were not tried.
    Unlisted(usize, &'a Value),
}

use Verdict::{Accepted, Depends, Refused, Unlisted};

fn read<'a>(recorded: &Json, item: &'a Value) -> Verdict<'a> {
    match recorded.as_u64() {
        Some(refusal) => Refused(refusal as usize, item),
        None if recorded == true => Accepted,
        None => Depends,
    }
}

fn softened(verdict: Verdict) -> Verdict {
    if let Refused(refusal, item) = verdict { Unlisted(refusal, item) } else { verdict }
}

/// The first refusal, or else the first doubt.
fn worst<'a>(verdicts: impl IntoIterator<Item = Verdict<'a>>) -> Verdict<'a> {
    let rank = |verdict: &Verdict| match verdict {
        Refused(..) => 0,
        Unlisted(..) => 1,
        Depends => 2,
        Accepted => 3,
    };
    verdicts.into_iter().min_by_key(rank).unwrap_or(Accepted)
}

/// The value with NumPy's scalars as Python's numbers. None if it holds data, or a number that is not known.
pub fn plain(value: &Value) -> Option<Value> {
    let each = |items: &[Value]| items.iter().map(plain).collect::<Option<Vec<_>>>();
    match value {
        Value::Array(array) if array.class == ArrayClass::NumpyScalar && array.dtype.is_numeric() => {
            Some(numbers::to_scalar(numbers::known(array)?.get(0), array.dtype))
        }
        Value::Array(_) | Value::Pil(_) | Value::TensorDict(_) | Value::Number(_) | Value::Unknown(_) => None,
        Value::List(items) => each(items).map(Value::List),
        Value::Tuple(items) => each(items).map(Value::Tuple),
        other => Some(other.clone()),
    }
}

/// The refusal of a NumPy scalar or a tensor in the place of one of Python's numbers.
pub fn stranger(setting: &Json, value: &Value) -> Option<usize> {
    let refusals = setting.get("strangers")?;
    let prefix = if is_sequence(value) { "items " } else { "" };
    value.leaves().into_iter().find_map(|leaf| {
        let Value::Array(array) = leaf else { return None };
        let kind = match (array.class, array.dtype) {
            (ArrayClass::NumpyScalar, DType::F64) => "float64",
            (ArrayClass::NumpyScalar, dtype) if dtype.is_float() => "float32",
            (ArrayClass::NumpyScalar, dtype) if dtype.is_int() => "int64",
            (ArrayClass::Tensor, dtype) if array.numel() == 1 && dtype.is_float() => "float tensor",
            (ArrayClass::Tensor, dtype) if array.numel() == 1 && dtype.is_int() => "int tensor",
            _ => return None,
        };
        Some(refusals.get(format!("{prefix}{kind}"))?.as_u64()? as usize)
    })
}

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Tuple(_))
}

/// Whether numbers stand beside sequences.
fn is_ragged(value: &Value) -> bool {
    let (Value::List(items) | Value::Tuple(items)) = value else { return false };
    items.iter().any(is_sequence) && items.iter().any(|item| numbers::of_scalar(item).is_some())
        || items.iter().any(is_ragged)
}

/// Whether a part of a setting accepts anything.
fn accepts(part: &Json) -> bool {
    match part {
        Json::Array(parts) => parts.iter().any(accepts),
        Json::Object(parts) => parts.values().any(accepts),
        other => *other == true || other.is_string(),
    }
}

pub fn takes_sequences(setting: &Json) -> bool {
    accepts(&setting["sequences"]) || accepts(&setting["takes_tables"])
}

/// Whether no value of this form was ever accepted, though others were. Then the recording doubts it only
/// because some other setting leaves it unread, and no model can vouch for it.
pub fn is_misfit(setting: &Json, value: &Value) -> bool {
    let number = &setting["number"];
    let takes_texts = ["words", "text", "numeral"].iter().any(|form| accepts(&setting[form]));
    let fits = match value {
        Value::Bool(_) => accepts(&setting["flags"]),
        Value::Float(amount) if amount.0.fract() != 0.0 => accepts(&number["float"]),
        Value::Int(_) | Value::Float(_) => accepts(number),
        Value::Str(_) => takes_texts,
        Value::List(_) | Value::Tuple(_) => {
            let leaves = value.leaves();
            let is_mixed = leaves.iter().any(|leaf| matches!(leaf, Value::Str(_)))
                && leaves.iter().any(|leaf| numbers::of_scalar(leaf).is_some());
            takes_sequences(setting) && !is_mixed && !is_ragged(value)
        }
        _ => true,
    };
    !fits && (takes_texts || accepts(number) || takes_sequences(setting))
}

pub fn judge<'a>(setting: &Json, value: &'a Value) -> Verdict<'a> {
    let lists =
        |key: &str, word: &str| setting[key].as_array().is_some_and(|all| all.iter().any(|one| one == word));
    match value {
        Value::None => read(&setting["none"], value),
        Value::Bool(flag) => read(&setting["flags"][usize::from(*flag)], value),
        Value::Int(_) | Value::Float(_) => number(&setting["number"], value),
        Value::Str(word) if lists("words", word) => Accepted,
        Value::Str(word) => {
            softened(read(&setting[if word.parse::<f64>().is_ok() { "numeral" } else { "text" }], value))
        }
        Value::List(items) | Value::Tuple(items) => sequence(setting, value, items),
        Value::Dict(entries) => {
            // The values of a dict are like those that the parameter takes without one, if it takes any.
            let takes_others = setting["number"]["int"].is_array() || setting["number"]["int"] == true;
            let fits = |(key, value): &(Value, Value)| {
                matches!(key, Value::Str(key) if lists("keys", key))
                    && (!takes_others || judge(setting, value) == Accepted)
            };
            if entries.iter().all(fits) { Accepted } else { Depends }
        }
        _ => Depends,
    }
}

fn number<'a>(kinds: &Json, value: &'a Value) -> Verdict<'a> {
    let Some(number) = numbers::of_scalar(value).filter(|number| !number.is_nan()) else { return Depends };
    let parity = if number % 2.0 == 0.0 { "even" } else { "odd" };
    let fitting: &[&str] = match value {
        Value::Float(_) if number.fract() != 0.0 => &["float", "fraction"],
        Value::Float(_) => &["float", "whole", "int", parity],
        _ => &["int", parity, "float"],
    };
    let stretches = match fitting.iter().find_map(|kind| kinds.get(kind)) {
        Some(Json::Array(stretches)) => stretches,
        Some(verdict) => return read(verdict, value),
        None => return Depends,
    };
    // The outermost stretches go on for ever.
    let holds = |(at, stretch): &(usize, &Json)| {
        (*at == 0 || stretch[0].as_f64() <= Some(number))
            && (at + 1 == stretches.len() || Some(number) <= stretch[1].as_f64())
    };
    stretches.iter().enumerate().find(holds).map_or(Depends, |(_, stretch)| read(&stretch[2], value))
}

fn sequence<'a>(setting: &Json, value: &'a Value, items: &'a [Value]) -> Verdict<'a> {
    let lengths = setting["sequences"].as_array().map_or(&[][..], Vec::as_slice);
    let amounts: Option<Vec<f64>> = items.iter().map(numbers::of_scalar).collect();
    let (Some(amounts), Some(form)) = (amounts, lengths.get(items.len().wrapping_sub(1))) else {
        let is_table =
            !is_ragged(value) && value.leaves().into_iter().all(|leaf| numbers::of_scalar(leaf).is_some());
        return match lengths {
            _ if is_table && setting["takes_tables"] == true => Accepted,
            [.., last] if !items.is_empty() && lengths.iter().all(|form| form == last && form.is_u64()) => {
                read(last, value)
            }
            _ => Depends,
        };
    };
    let Some(kinds) = form["items"].as_array() else {
        let takes_others = lengths.iter().any(Json::is_object);
        return if takes_others { softened(read(form, value)) } else { read(form, value) };
    };
    let (low, high) = amounts.split_at(amounts.len() / 2);
    let halves = || low.iter().zip(high);
    let wholes = [
        ("list", matches!(value, Value::List(_))),
        ("falling", halves().any(|(low, high)| low > high)),
        ("level", halves().all(|(low, high)| low == high)),
    ];
    let of_whole = wholes.into_iter().filter(|whole| whole.1).filter_map(|whole| form.get(whole.0));
    // Between 0 and 1 there are too few integers to try in order, so one does wherever its float does.
    let as_float = |kinds: &Json, amount: f64| {
        kinds.get("float").is_some() && number(kinds, &Value::Float(amount.into())) == Accepted
    };
    let of_items = kinds.iter().zip(items).zip(&amounts).map(|((kinds, item), &amount)| {
        if form.get("level").is_some() && as_float(kinds, amount) { Accepted } else { number(kinds, item) }
    });
    worst(of_items.chain(of_whole.map(|verdict| read(verdict, value))))
}
