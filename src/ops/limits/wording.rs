//! Fills the gaps in a recorded message.

use crate::ops::array::library::tuple;
use crate::ops::array::numbers;
use crate::value::{Stop, Value};

/// Python's `repr`.
pub fn shown(value: &Value) -> String {
    let each = |items: &[Value]| items.iter().map(shown).collect::<Vec<_>>();
    match value {
        Value::None => "None".to_owned(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => format!("{:?}", number.0),
        Value::Str(text) => format!("'{text}'"),
        Value::List(items) if items.len() <= 8 => format!("[{}]", each(items).join(", ")),
        Value::Tuple(items) if items.len() <= 8 => tuple(&each(items)),
        other => format!("a {}", other.type_name()),
    }
}

pub fn filled(message: &str, name: &str, value: &Value, item: &Value) -> String {
    let float = |item: &Value| numbers::of_scalar(item).map_or(item.clone(), |x| Value::Float(x.into()));
    let items: Vec<Value> = value.leaves().into_iter().cloned().collect();
    let gaps = [
        ("{name}", name.to_owned()),
        ("{type}", value.type_name().to_owned()),
        ("{item}", shown(item)),
        ("{float}", shown(&float(item))),
        ("{floats}", shown(&Value::Tuple(items.iter().map(float).collect()))),
        ("{list}", shown(&Value::List(items.clone()))),
        ("{tuple}", shown(&Value::Tuple(items))),
        ("{value}", shown(value)),
        ("{text}", if let Value::Str(text) = value { text.clone() } else { shown(value) }),
    ];
    gaps.iter().fold(message.to_owned(), |message, (gap, text)| message.replace(gap, text))
}

/// The first refusal, but pydantic lists them all.
pub fn together(refusals: Vec<Stop>) -> Option<Stop> {
    let are_several = refusals.len() > 1;
    let mut first = refusals.into_iter().next()?;
    if let (Stop::Raises(error), true) = (&mut first, are_several)
        && let Some(rest) = error.message.strip_prefix("1 validation error ")
    {
        error.message = format!("… validation errors {rest}…");
    }
    Some(first)
}

/// torch gives the position of a positional argument, which is one less in a method than in a function.
/// A kernel that `is_wrapped` in Python may get by position what its caller named.
pub fn placed(message: &str, is_positional: bool, is_wrapped: bool) -> String {
    const ARGUMENT: &str = "(): argument '{name}'";
    let Some((before, after)) = message.split_once(ARGUMENT) else { return message.to_owned() };
    if !after.starts_with(" must be") && !after.starts_with(" (position ") {
        return message.to_owned();
    }
    if is_wrapped
        && !is_positional
        && let Some((_, rest)) = after.split_once(") must be")
    {
        return format!("{before}{ARGUMENT}…must be{rest}");
    }
    let after =
        after.strip_prefix(" (position ").and_then(|rest| rest.split_once(')')).map_or(after, |rest| rest.1);
    format!("{before}{ARGUMENT}{}{after}", if is_positional { " (position …)" } else { "" })
}
