//! JSON Lines, one JSON array of objects, or one object from file names to labels.

use super::{Column, Quirk, Table, TableFault, cells};
use crate::dataset::json::{self, Reader, Token};
use crate::dataset::text;
use crate::value::{PyError, Value};
use rustc_hash::FxHashMap;

/// A file with more lines than this above its first object is no JSON Lines.
const MOST_LINES_ABOVE: u32 = 2;

#[derive(Default)]
pub struct Builder {
    table: Table,
    places: FxHashMap<String, usize>,
}

pub fn read(text: &str, is_lines: bool) -> Result<Table, TableFault> {
    let first_line = json::parse(text.trim_start().lines().next().unwrap_or_default().as_bytes());
    let has_several = matches!(first_line, Ok(Value::Dict(_))) && text.trim().contains('\n');
    if (is_lines && !text.trim_start().starts_with('[')) || has_several {
        read_lines(text, 0)
    } else {
        read_document(text)
    }
}

/// `skipped` lines come before the first row.
pub fn read_lines(text: &str, skipped: usize) -> Result<Table, TableFault> {
    let mut builder = Builder::default();
    let (mut blank_row, mut bad_row) = (None, None);
    for (row, line) in text::lines(text).skip(skipped).zip(1..) {
        let is_above = builder.table.lines.is_empty();
        match json::parse(row.as_bytes()) {
            _ if row.trim().is_empty() => _ = blank_row.get_or_insert(Quirk::BlankRow(line)),
            Ok(Value::Dict(record)) => builder.append(record, line)?,
            Ok(_) => return Err(TableFault::NoRecords),
            Err(error) if is_above && line <= MOST_LINES_ABOVE => _ = bad_row.get_or_insert((line, error)),
            Err(error) => {
                return Err(TableFault::Raises(
                    bad_row.filter(|_| is_above).map_or(error, |(_, first)| first),
                ));
            }
        }
    }
    match bad_row {
        Some((_, error)) if builder.table.lines.is_empty() => return Err(TableFault::Raises(error)),
        None if builder.table.lines.is_empty() && skipped == 0 => return Err(TableFault::Empty),
        _ => builder
            .table
            .quirks
            .extend(blank_row.into_iter().chain(bad_row.map(|(line, _)| Quirk::BadJson(line)))),
    }
    Ok(builder.finish())
}

fn read_document(text: &str) -> Result<Table, TableFault> {
    let mut builder = Builder::default();
    let mut fault = None;
    let mut add = |record: Option<Value>| {
        let line = builder.table.lines.len() as u32 + 1;
        let added = match record {
            Some(Value::Dict(record)) => builder.append(record, line),
            _ => Err(TableFault::NoRecords),
        };
        // The exception only ends the reading.
        added.map_err(|why| fault = Some(why)).map_err(|()| PyError::value(""))
    };
    let keyed = |key: &str, value| (Value::Str(key.to_owned()), value);
    let read = Reader::new(&mut text.as_bytes()).document(&mut |reader, token| match token {
        Token::List => reader.items(&mut |reader, token| match reader.value(token)? {
            name @ Value::Str(_) => add(Some(Value::Dict(vec![keyed("name", name)]))),
            record => add(Some(record)),
        }),
        Token::Object => reader.entries(&mut |reader, name, token| {
            let label = cells::names_picture(name).then(|| reader.value(token)).transpose()?;
            add(label.map(|label| {
                Value::Dict(vec![keyed("file", Value::Str(name.into())), keyed("label", label)])
            }))
        }),
        _ => add(None),
    });
    match (fault, read) {
        (Some(fault), _) => Err(fault),
        (None, Err(error)) => Err(TableFault::Raises(error)),
        (None, Ok(())) => Ok(builder.finish()),
    }
}

impl Builder {
    /// A key that a record lacks is None there.
    pub fn append(&mut self, record: Vec<(Value, Value)>, line: u32) -> Result<(), TableFault> {
        let table = &mut self.table;
        let mut cells = vec![Value::None; table.columns.len()];
        for (key, value) in record {
            let Value::Str(key) = key else { continue };
            let place = *self.places.entry(key).or_insert_with_key(|key| {
                let rows = table.lines.len();
                let typed = Some(vec![Value::None; rows]);
                table.columns.push(Column { ends: vec![0; rows], typed, ..Column::named(key.clone()) });
                cells.push(Value::None);
                cells.len() - 1
            });
            cells[place] = value;
            table.check_size()?;
        }
        let texts: Vec<String> = cells.iter().map(as_written).collect();
        table.push_row(line, texts.iter().map(String::as_str))?;
        table
            .columns
            .iter_mut()
            .zip(cells)
            .for_each(|(column, cell)| column.typed.get_or_insert_default().push(cell));
        Ok(())
    }

    pub fn finish(self) -> Table {
        Table { has_header: true, ..self.table }
    }
}

fn as_written(cell: &Value) -> String {
    match cell {
        Value::Str(text) => text.clone(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) if number.is_finite() => format!("{:?}", number.0),
        Value::Bool(flag) => flag.to_string(),
        _ => String::new(),
    }
}
