//! JSON Lines, or one JSON array of objects.

use super::{Column, Quirk, Table};
use crate::dataset::text;
use crate::value::Value;
use serde_json::{Map, Value as Json};

type Record = Map<String, Json>;

/// A file with more lines than this above its first object is no JSON Lines.
const MOST_LINES_ABOVE: u32 = 2;
/// Python writes and reads a bare `NaN` or `Infinity`, which is not JSON. This string stands in for them.
const NAN_MARK: &str = "\u{0}NaN";

pub fn read(text: &str) -> Result<Table, String> {
    let mut table = Table { has_header: true, ..Table::default() };
    if text.trim_start().starts_with('[') {
        let records: Vec<Record> =
            parse(text).map_err(|error| format!("it is no list of objects ({error})"))?;
        records.into_iter().zip(1..).for_each(|(record, row)| append(&mut table, record, row));
        return Ok(table);
    }
    let (mut blank_row, mut bad_row) = (None, None);
    for (row, line) in text::lines(text).zip(1..) {
        if row.trim().is_empty() {
            blank_row.get_or_insert(Quirk::BlankRow(line));
            continue;
        }
        match parse(row) {
            Ok(record) => append(&mut table, record, line),
            Err(error) if table.lines.is_empty() && line > MOST_LINES_ABOVE => {
                return Err(format!("line {line} is no JSON object ({})", without_place(&error)));
            }
            Err(error) => drop(bad_row.get_or_insert(Quirk::BadJson { line, why: without_place(&error) })),
        }
    }
    table.quirks.extend(blank_row.into_iter().chain(bad_row));
    Ok(table)
}

/// As Python's `json` takes it.
pub fn parse<T: serde::de::DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text)
        .or_else(|error| serde_json::from_str(&with_nan_marked(text)).map_err(|_| error))
}

/// Each row is parsed alone, so the parser's own line number is always 1.
fn without_place(error: &serde_json::Error) -> String {
    error.to_string().replace(" line 1 ", " ")
}

fn with_nan_marked(text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    for letter in text.chars() {
        in_string ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        marked.push(letter);
        if let Some(word) =
            ["NaN", "-Infinity", "Infinity"].iter().find(|word| !in_string && marked.ends_with(*word))
        {
            marked.replace_range(marked.len() - word.len().., r#""\u0000NaN""#);
        }
    }
    marked
}

/// A key that a record lacks is None there.
fn append(table: &mut Table, mut record: Record, line: u32) {
    for key in record.keys() {
        if table.columns.iter().all(|column| column.name != *key) {
            let rows = table.lines.len();
            let typed = Some(vec![Value::None; rows]);
            table.columns.push(Column { ends: vec![0; rows], typed, ..Column::named(key.clone()) });
        }
    }
    for column in &mut table.columns {
        let cell = record.get_mut(&column.name).map_or(Json::Null, Json::take);
        match &cell {
            Json::String(text) if text != NAN_MARK => column.push(text),
            Json::Number(_) | Json::Bool(_) => column.push(&cell.to_string()),
            _ => column.push(""),
        }
        column.typed.get_or_insert_default().push(to_value(cell));
    }
    table.lines.push(line);
}

fn to_value(json: Json) -> Value {
    match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN).into()), Value::Int),
        Json::String(text) if text == NAN_MARK => Value::Float(f64::NAN.into()),
        Json::String(text) => Value::Str(text),
        Json::Array(items) => Value::List(items.into_iter().map(to_value).collect()),
        Json::Object(entries) => {
            Value::Dict(entries.into_iter().map(|(key, value)| (Value::Str(key), to_value(value))).collect())
        }
    }
}
