//! YAML as PyYAML takes it, which is laxer about indentation than the standard.

use crate::value::Value;
use crate::value::unicode::without_bom;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use yaml_rust2::parser::{Event as Parsed, Parser, Tag};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

const MOST_DEPTH: usize = 64;
/// Aliases of nested collections multiply, so the values that they stand for are counted.
const MOST_VALUES: usize = 200_000;

pub(super) enum Fault {
    /// Why PyYAML refuses it.
    Syntax(String),
    /// What is past our limits.
    Limit(String),
}

#[derive(Debug, Default)]
pub struct Event {
    /// "plain", "quoted", "alias", "sequence", "mapping", or the "end" of one of the last two.
    pub kind: &'static str,
    /// The anchor that it sets or, for an alias, names; 0 for none.
    pub anchor: usize,
    pub tag: String,
    pub text: String,
    /// From 0.
    pub line: usize,
    pub column: usize,
}

/// The events of all documents, one after another.
pub fn events(text: &str) -> Result<Vec<Event>, String> {
    let text = without_bom(text);
    read_events(text)
        .or_else(|error| read_events(&with_brackets_indented(text)).map_err(|_| error.to_string()))
}

/// `yaml.safe_load`. Of two equal keys the later counts.
pub(super) fn document(text: &str) -> Result<Value, Fault> {
    let mut open: Vec<(Event, usize, Vec<Value>)> = Vec::new();
    let mut anchors: FxHashMap<usize, (usize, Value)> = FxHashMap::default();
    let (mut values, mut whole) = (0, None);
    for event in events(text).map_err(Fault::Syntax)? {
        if whole.is_some() {
            return Err(Fault::Syntax("expected a single document in the stream".into()));
        }
        let standard = event.tag.strip_prefix("tag:yaml.org,2002:").or(event.tag.strip_prefix("!!"));
        if !event.tag.is_empty() && standard.is_none_or(|tag| tag.contains('/')) {
            return Err(Fault::Syntax(format!(
                "could not determine a constructor for the tag '{}'",
                event.tag
            )));
        }
        let (anchor, before, value) = match event.kind {
            "sequence" | "mapping" if open.len() == MOST_DEPTH => {
                return Err(Fault::Limit(format!("it is nested more than {MOST_DEPTH} deep")));
            }
            "sequence" | "mapping" => {
                open.push((event, values, Vec::new()));
                continue;
            }
            "end" => {
                let (start, before, items) = open.pop().unwrap_or_default();
                (start.anchor, before, collection(&start, items))
            }
            "alias" => {
                let circle = || Fault::Limit("an alias in it stands for itself".into());
                let (size, value) = anchors.get(&event.anchor).ok_or_else(circle)?;
                values += size;
                (0, values, value.clone())
            }
            "plain" if standard != Some("str") => (event.anchor, values, scalar(event.text)),
            _ => (event.anchor, values, Value::Str(event.text)),
        };
        values += 1;
        if values > MOST_VALUES {
            return Err(Fault::Limit("with its aliases it holds more than 200,000 values".into()));
        }
        if anchor != 0 {
            anchors.insert(anchor, (values - before, value.clone()));
        }
        match open.last_mut() {
            Some((.., items)) => items.push(value),
            None => whole = Some(value),
        }
    }
    Ok(whole.unwrap_or(Value::None))
}

/// By the rules of YAML 1.1, in which `no` is false.
fn scalar(text: String) -> Value {
    let is_numeric = text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    let digits = if is_numeric { text.replace('_', "") } else { String::new() };
    let is_float = text.contains('.') && !text.contains(['e', 'E']);
    match (text.as_str(), digits.parse(), digits.parse()) {
        ("" | "~" | "null" | "Null" | "NULL", ..) => Value::None,
        ("yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON", ..) => Value::Bool(true),
        ("no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF", ..) => Value::Bool(false),
        (_, Ok(_), _) if digits.starts_with('0') => {
            i64::from_str_radix(&digits, 8).map_or(Value::Str(text), Value::Int)
        }
        (_, Ok(whole), _) => Value::Int(whole),
        (_, _, Ok(number)) if is_float => Value::Float(number),
        _ => Value::Str(text),
    }
}

fn collection(start: &Event, items: Vec<Value>) -> Value {
    if start.kind == "sequence" {
        return Value::List(items);
    }
    let mut items = items.into_iter();
    let mut entries: IndexMap<Value, Value, FxBuildHasher> = IndexMap::default();
    while let Some((key, value)) = items.next().zip(items.next()) {
        match value {
            Value::Dict(merged) if key == Value::Str("<<".into()) => {
                merged.into_iter().for_each(|(key, value)| _ = entries.entry(key).or_insert(value));
            }
            _ => _ = entries.insert(key, value),
        }
    }
    Value::Dict(entries.into_iter().collect())
}

/// Lines inside brackets may start in any column for PyYAML, and published configs rely on that.
fn with_brackets_indented(text: &str) -> String {
    let mut indented = String::with_capacity(text.len());
    let (mut depth, mut margin) = (0usize, 0);
    for line in text.split_inclusive('\n') {
        let content =
            line.split(" #").next().filter(|_| !line.trim_start().starts_with('#')).unwrap_or_default();
        if depth == 0 {
            margin = content.find(['[', '{']).unwrap_or(0);
        } else {
            indented.extend(std::iter::repeat_n(' ', margin));
        }
        indented.push_str(line);
        depth =
            (depth + content.matches(['[', '{']).count()).saturating_sub(content.matches([']', '}']).count());
    }
    indented
}

fn read_events(text: &str) -> Result<Vec<Event>, ScanError> {
    let mut parser = Parser::new_from_str(text);
    let mut events = Vec::new();
    loop {
        let (parsed, marker) = parser.next_token()?;
        let (kind, anchor, tag, text) = match parsed {
            Parsed::StreamEnd => return Ok(events),
            Parsed::Scalar(text, TScalarStyle::Plain, anchor, tag) => ("plain", anchor, tag, text),
            Parsed::Scalar(text, _, anchor, tag) => ("quoted", anchor, tag, text),
            Parsed::Alias(anchor) => ("alias", anchor, None, String::new()),
            Parsed::SequenceStart(anchor, tag) => ("sequence", anchor, tag, String::new()),
            Parsed::MappingStart(anchor, tag) => ("mapping", anchor, tag, String::new()),
            Parsed::SequenceEnd | Parsed::MappingEnd => ("end", 0, None, String::new()),
            Parsed::Nothing | Parsed::StreamStart | Parsed::DocumentStart | Parsed::DocumentEnd => continue,
        };
        let tag = tag.map(|Tag { handle, suffix }| handle + &suffix).unwrap_or_default();
        events.push(Event {
            kind,
            anchor,
            tag,
            text,
            line: marker.line().saturating_sub(1),
            column: marker.col(),
        });
    }
}
