//! A constructor's arguments. Albumentations only warns of those that it does not know.

use super::catalogue::Class;
use super::history;
use crate::ops::Call;
use crate::ops::imaging::{Arguments, FromValue, parameters, raise};
use crate::value::{Cause, Evaluated, Stop, Value};

const REQUIRED: [&str; 4] = ["height", "width", "size", "min_max_height"];
/// These stand where an old signature had a whole number, and take none themselves.
const NEVER_WHOLE: [&str; 3] = ["size", "num_holes_range", "compression_type"];

fn text(text: &str) -> Value {
    Value::Str(text.to_owned())
}

/// Every parameter, with the value that `given` has for it or else its default.
pub fn with_defaults(class: Class, given: &[(String, Value)]) -> Arguments {
    let value = |name: &str| given.iter().rev().find(|entry| entry.0 == name).map(|entry| entry.1.clone());
    let bound = parameters(class.signature).map(|parameter| {
        (parameter.name, value(parameter.name).or(parameter.default()).unwrap_or(Value::None))
    });
    bound.collect()
}

/// The attributes of an instance; each removed name that was used, with its release and its successor;
/// and the arguments that no release knew.
pub fn initialise(class: Class, call: &Call) -> Evaluated {
    let today: Vec<&str> = parameters(class.signature).map(|parameter| parameter.name).collect();
    let old = history::old_parameters(class.name);
    let is_removed = |name: &str| old.contains(&name) && !today.contains(&name);
    let misfits =
        |(name, value): (&&str, &Value)| NEVER_WHOLE.contains(name) && matches!(value, Value::Int(_));
    let is_old = call.kwargs.iter().any(|entry| is_removed(&entry.0))
        || (call.args.len() > 1 && today.iter().zip(&call.args).any(misfits));
    let by_position = if is_old && old.len() > 1 { &old } else { &today };
    let positional =
        by_position.iter().zip(&call.args).map(|(name, value)| (name.to_string(), value.clone()));
    let given: Vec<(String, Value)> = positional.chain(call.kwargs.iter().cloned()).collect();

    let mut removals = Vec::new();
    if let Some(removed) = history::removal(class.name) {
        removals.push([class.name, removed.release, removed.successor].map(text).to_vec());
    }
    for (name, _) in given.iter().filter(|entry| is_removed(&entry.0)) {
        let successor = history::successor(name).filter(|successor| today.contains(successor));
        let used = text(&format!("{}({name}=...)", class.name));
        removals.push(vec![used, text(history::release_without(name)), successor.map_or(Value::None, text)]);
    }
    let is_stray = |name: &&String| !today.contains(&name.as_str()) && !is_removed(name) && *name != "strict";
    let strays = given.iter().map(|entry| &entry.0).filter(is_stray).map(|name| text(name)).collect();

    let arguments = with_defaults(class, &modernised(given, is_removed));
    validate(&arguments, &today)?;
    let removals = Value::List(removals.into_iter().map(Value::Tuple).collect());
    Ok(Value::Tuple(vec![arguments.into_dict(), removals, Value::List(strays)]))
}

fn modernised(given: Vec<(String, Value)>, is_removed: impl Fn(&str) -> bool) -> Vec<(String, Value)> {
    let find = |name: &str| given.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone());
    let mut implied = Vec::new();
    for (name, value) in &given {
        let value = match name.as_str() {
            "always_apply" if bool::from_value(value) == Some(true) => Value::Float(1.0.into()),
            "always_apply" | "width" => continue,
            _ if !is_removed(name) => continue,
            "height" => Value::Tuple(vec![value.clone(), find("width").unwrap_or(Value::None)]),
            _ => value.clone(),
        };
        implied.extend(history::successor(name).map(|successor| (successor.to_owned(), value)));
    }
    [given, implied].concat()
}

/// Pydantic's text goes on to repeat the input, which we leave out.
fn refusal(field: &str, problem: &str) -> Stop {
    let field = if field.is_empty() { String::new() } else { format!("{field}\n") };
    raise("ValueError", Cause::BadArgument, format!("1 validation error for InitSchema\n{field}  {problem}"))
}

fn validate(arguments: &Arguments, names: &[&str]) -> Evaluated<()> {
    for name in REQUIRED.into_iter().filter(|name| names.contains(name)) {
        let problem = match (name, arguments.value(name)) {
            (_, Value::None) => "Field required",
            ("height" | "width", Value::Tuple(_) | Value::List(_)) => "Input should be a valid integer",
            ("height" | "width", Value::Float(side)) if side.fract() != 0.0 => {
                "Input should be a valid integer, got a number with a fractional part"
            }
            ("size" | "min_max_height", Value::Int(_)) => "Input should be a valid tuple",
            _ => continue,
        };
        return Err(refusal(name, problem));
    }
    for side in ["height", "width"] {
        let (least, divisor) = (format!("min_{side}"), format!("pad_{side}_divisor"));
        if names.contains(&least.as_str()) && arguments.has(&least) == arguments.has(&divisor) {
            let problem =
                format!("Value error, Only one of '{least}' and '{divisor}' parameters must be set");
            return Err(refusal("", &problem));
        }
    }
    if arguments.has("translate_percent") && arguments.has("translate_px") {
        return Err(refusal(
            "",
            "Value error, Expected either translate_percent or translate_px to be provided…",
        ));
    }
    if arguments.has("max_size") && arguments.has("max_size_hw") {
        return Err(refusal("", "Value error, Only one of max_size or max_size_hw should be specified…"));
    }
    match arguments.get::<f64>("p")? {
        ..0.0 => Err(refusal("p", "Input should be greater than or equal to 0")),
        0.0..=1.0 => Ok(()),
        _ => Err(refusal("p", "Input should be less than or equal to 1")),
    }
}
