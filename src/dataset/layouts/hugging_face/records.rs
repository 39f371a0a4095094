//! A metadata file's rows and their Arrow types, as the library's strict readers give them.

use crate::dataset::json::{Reader, Token, as_text};
use crate::dataset::table::{Builder, Schema, Table, TableFault, read_as_pandas};
use crate::dataset::{FileId, Inventory, Obstacle, RefusalKind};
use crate::value::unicode::without_bom;
use crate::value::{PyError, Value};
use std::collections::BTreeMap;

/// The rows of a CSV file that pandas types together. The first such chunk decides the features.
const CHUNK_ROWS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Arrow {
    #[default]
    Null,
    Bool,
    Int,
    Float,
    Text,
    List(Box<Arrow>),
    Struct(BTreeMap<String, Arrow>),
}

pub struct Column {
    pub name: String,
    pub kind: Arrow,
    pub cells: Vec<Value>,
}

pub struct Records {
    pub columns: Vec<Column>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
}

impl Arrow {
    fn json_name(&self) -> &'static str {
        match self {
            Arrow::Null => "null",
            Arrow::Bool => "boolean",
            Arrow::Int | Arrow::Float => "number",
            Arrow::Text => "string",
            Arrow::List(_) => "array",
            Arrow::Struct(_) => "object",
        }
    }

    /// Widens the type to hold `value`. An error is the path to a place of two types, and the rest of Arrow's complaint.
    fn admit(&mut self, value: &Value) -> Result<(), (String, String)> {
        let found = match value {
            Value::None => return Ok(()),
            Value::Bool(_) => Arrow::Bool,
            Value::Int(_) => Arrow::Int,
            Value::Float(_) => Arrow::Float,
            Value::List(_) => Arrow::List(Box::default()),
            Value::Dict(_) => Arrow::Struct(BTreeMap::new()),
            _ => Arrow::Text,
        };
        if *self == Arrow::Null || (*self == Arrow::Int && found == Arrow::Float) {
            *self = found;
        } else if self.json_name() != found.json_name() {
            return Err((
                String::new(),
                format!("changed from {} to {}", self.json_name(), found.json_name()),
            ));
        }
        let within = |step: &str, (path, complaint)| (format!("/{step}{path}"), complaint);
        match (self, value) {
            (Arrow::List(item), Value::List(items)) => {
                items.iter().try_for_each(|value| item.admit(value).map_err(|fault| within("[]", fault)))
            }
            (Arrow::Struct(fields), Value::Dict(entries)) => {
                let mut seen = rustc_hash::FxHashSet::default();
                entries.iter().try_for_each(|(key, value)| {
                    let key = as_text(key).unwrap_or_default();
                    if !seen.insert(key) {
                        return Err((format!("/{key}"), "was specified twice".to_owned()));
                    }
                    if !fields.contains_key(key) {
                        fields.insert(key.to_owned(), Arrow::Null);
                    }
                    fields
                        .get_mut(key)
                        .map_or(Ok(()), |field| field.admit(value))
                        .map_err(|fault| within(key, fault))
                })
            }
            _ => Ok(()),
        }
    }

    fn of(cells: &[Value]) -> Arrow {
        let mut kind = Arrow::Null;
        cells.iter().for_each(|cell| _ = kind.admit(cell));
        kind
    }

    /// Whether a cell of a later chunk or file can be cast to a column of this type.
    pub fn takes(&self, cell: &Value) -> bool {
        match (self, cell) {
            (_, Value::None) | (Arrow::Text, Value::Str(_)) => true,
            (Arrow::Null, _) => false,
            (Arrow::Int | Arrow::Float, Value::Str(text)) => text.trim().parse::<f64>().is_ok(),
            (Arrow::Bool, Value::Str(_)) => false,
            (Arrow::List(item), Value::List(items)) => items.iter().all(|cell| item.takes(cell)),
            (Arrow::Struct(_), Value::Dict(_)) => true,
            (Arrow::List(_) | Arrow::Struct(_), _) | (_, Value::List(_) | Value::Dict(_)) => false,
            _ => true,
        }
    }
}

pub fn read(inventory: &Inventory, file: FileId) -> Result<Records, Obstacle> {
    let kind = RefusalKind::BadMetadata;
    let bytes = inventory.contents(file, kind)?;
    let records = match inventory.extension(file) {
        "csv" => read_as_pandas(bytes).and_then(from_csv),
        "jsonl" => json_stream(bytes).map(typed),
        _ => Schema::read(bytes)
            .and_then(|_| Table::read("metadata.parquet", bytes, crate::dataset::table::Header::Detected))
            .map(typed),
    };
    records.map_err(|fault| fault.into_obstacle(inventory, file, kind))
}

fn typed(table: Table) -> Records {
    let column = |column: &crate::dataset::table::Column| {
        let cells = column.values();
        Column { name: column.name.clone(), kind: Arrow::of(&cells), cells }
    };
    Records { columns: table.columns.iter().map(column).collect(), lines: table.lines }
}

fn from_csv(table: Table) -> Result<Records, TableFault> {
    let rows = table.lines.len();
    let is_blank = |cell: &Value| matches!(cell, Value::Float(number) if number.is_nan());
    let mut columns = Vec::new();
    for column in &table.columns {
        let is_whole = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        if column.cells().all(is_whole) && column.cells().any(|cell| cell.parse::<u64>().is_err()) {
            return Err(TableFault::Raises(PyError::new(
                "OverflowError",
                "Python int too large to convert to C long",
            )));
        }
        let chunks = (0..rows)
            .step_by(CHUNK_ROWS)
            .flat_map(|start| column.values_of(start..rows.min(start + CHUNK_ROWS)));
        // Arrow stores a blank as null, so it comes back as None and not as NaN.
        let cells: Vec<Value> = chunks.map(|cell| if is_blank(&cell) { Value::None } else { cell }).collect();
        let kind = Some(Arrow::of(&cells[..rows.min(CHUNK_ROWS)])).filter(|kind| *kind != Arrow::Null);
        columns.push(Column { name: column.name.clone(), kind: kind.unwrap_or(Arrow::Float), cells });
    }
    Ok(Records { columns, lines: table.lines })
}

/// Arrow reads objects one after another, however they are spread over lines.
fn json_stream(bytes: &[u8]) -> Result<Table, TableFault> {
    let invalid =
        |why: &str| TableFault::Raises(PyError::new("ArrowInvalid", format!("JSON parse error: {why}")));
    let mut source = without_bom(bytes);
    let mut reader = Reader::new(&mut source);
    let (mut builder, mut kind) = (Builder::default(), Arrow::Struct(BTreeMap::new()));
    for row in 0.. {
        let mut next = || {
            let token = if reader.is_finished()? { return Ok(None) } else { reader.token()? };
            Ok(Some((token, reader.value(token)?)))
        };
        let (token, record) = match next() {
            Ok(Some(found)) => found,
            Ok(None) => break,
            Err(PyError { message, .. })
                if !bytes.trim_ascii_end().ends_with(b"}") && message.starts_with("Unterminated") =>
            {
                return Err(invalid("JSON document was truncated"));
            }
            Err(error) => return Err(invalid(&error.message)),
        };
        if reader.has_constants || !matches!(token, Token::Object | Token::List) {
            return Err(invalid("Invalid JSON value"));
        }
        kind.admit(&record)
            .map_err(|(path, complaint)| invalid(&format!("Column({path}) {complaint} in row {row}")))?;
        if let Value::Dict(record) = record {
            builder.append(record, row + 1)?;
        }
    }
    Ok(builder.finish())
}
