//! YAML text to parser events, from which the `yaml` stand-in builds values by PyYAML's rules.

use super::Call;
use crate::dataset::yaml::{self, Event};
use crate::value::{Evaluated, Stop, Value};

/// `yaml.parse(text)` gives a list of (kind, anchor, tag, text, line, column).
pub fn parse(call: &Call) -> Evaluated {
    let [Value::Str(text)] = &call.args[..] else { return Err(call.unmodelled()) };
    // Our parser and PyYAML's do not refuse quite the same texts, so a refusal is not the user's crash.
    let events =
        yaml::events(text).map_err(|why| Stop::Unknown(format!("YAML that does not parse ({why})")))?;
    Ok(Value::List(events.into_iter().map(to_tuple).collect()))
}

fn to_tuple(event: Event) -> Value {
    let number = |number: usize| Value::Int(number as i64);
    let Event { kind, anchor, tag, text, line, column } = event;
    Value::Tuple(vec![
        Value::Str(kind.into()),
        number(anchor),
        Value::Str(tag),
        Value::Str(text),
        number(line),
        number(column),
    ])
}
