//! `metadata.csv` and `metadata.jsonl`, whose rows are the samples when there are any.

use super::Matched;
use crate::dataset::table::{Quirk, Table};
use crate::dataset::{Dataset, FileId, FileRef, Inventory, ProblemKind, Sample, Split, paths, text};
use crate::value::{PyError, Value};

const NO_FILE_NAME: &str = "`file_name`, `*_file_name`, `file_names` or `*_file_names` must be present as dictionary key in metadata files";

pub fn is_metadata(path: &str) -> bool {
    matches!(paths::name(path), "metadata.csv" | "metadata.jsonl")
}

pub fn is_sound(inventory: &Inventory, file: FileId) -> bool {
    open(inventory, file).is_ok()
}

pub fn add_splits(inventory: &Inventory, tables: &[Matched], dataset: &mut Dataset) {
    let all = || tables.iter().flat_map(|(_, files)| files).copied();
    let is_mixed = ["csv", "jsonl"].iter().all(|&kind| all().any(|file| inventory.extension(file) == kind));
    for (name, files) in tables {
        // The library keeps a split's metadata files in a set, so several come in any order.
        let mut split =
            Split { table: files.first().copied(), order_known: files.len() < 2, ..Split::named(name) };
        if is_mixed {
            let error = PyError::value("Found metadata files with different extensions: ['.csv', '.jsonl']");
            split.error = Some((error, all().map(FileRef::Present).collect()));
        }
        for &file in files.iter().filter(|_| !is_mixed) {
            if let Err(error) = add_rows(inventory, file, &mut split, dataset) {
                split.error.get_or_insert((error, vec![FileRef::Present(file)]));
            }
        }
        dataset.splits.push(split);
    }
}

fn generation_error() -> PyError {
    PyError::new("DatasetGenerationError", "An error occurred while generating the dataset")
}

/// The table and its column of file names, or what the library's strict reader raises.
fn open(inventory: &Inventory, file: FileId) -> Result<(Table, usize), PyError> {
    let table = Table::open(inventory, file).map_err(|_| PyError::value(NO_FILE_NAME))?;
    for quirk in &table.quirks {
        match quirk {
            Quirk::Encoding(_) => {
                return Err(text::decode_error(inventory.sidecar(file).unwrap_or_default()));
            }
            Quirk::Delimiter(_) | Quirk::Title(_) | Quirk::NoHeader => {
                return Err(PyError::value(NO_FILE_NAME));
            }
            Quirk::PaddedHeader(name) if name.contains("file_name") => {
                return Err(PyError::value(NO_FILE_NAME));
            }
            Quirk::LongRow { line, fields, expected } => {
                let message = format!(
                    "Error tokenizing data. C error: Expected {expected} fields in line {line}, saw {fields}\n"
                );
                return Err(PyError::new("ParserError", message));
            }
            Quirk::BadJson { why, .. } => {
                let why = if why.starts_with("EOF") { "JSON document was truncated" } else { why };
                return Err(PyError::new("ArrowInvalid", format!("JSON parse error: {why}")));
            }
            Quirk::ByteOrderMark | Quirk::PaddedHeader(_) | Quirk::BlankRow(_) | Quirk::Total(_) => {}
        }
    }
    let names_files = |name: &str| name == "file_name" || name.ends_with("_file_name");
    let column = table.columns.iter().position(|column| names_files(&column.name));
    Ok((table, column.ok_or_else(|| PyError::value(NO_FILE_NAME))?))
}

fn add_rows(
    inventory: &Inventory,
    file: FileId,
    split: &mut Split,
    dataset: &mut Dataset,
) -> Result<(), PyError> {
    let (table, image_column) = open(inventory, file)?;
    for quirk in table.quirks.iter().filter(|_| inventory.extension(file) == "csv") {
        let note = match quirk {
            Quirk::BlankRow(line) => format!(
                "Line {line} holds only commas, which imagefolder makes a sample whose image is None."
            ),
            Quirk::Total(line) => format!("Line {line} is a total, which imagefolder takes for a sample."),
            _ => continue,
        };
        dataset.report(ProblemKind::TableFormat, file, note);
    }
    if split.samples.is_empty() {
        split.columns = table.columns.iter().map(|column| column.name.clone()).collect();
        split.columns.remove(image_column);
    }
    let values =
        |name: &String| table.column(name).map(|column| table.columns[column].values()).unwrap_or_default();
    let mut columns: Vec<_> = split.columns.iter().map(|name| values(name).into_iter()).collect();
    // Arrow stores a blank as null, so it comes back as None and not as NaN.
    let or_none = |value: Option<Value>| {
        value.filter(|value| !matches!(value, Value::Float(number) if number.is_nan())).unwrap_or(Value::None)
    };
    for cell in table.columns[image_column].cells() {
        let relative = paths::normalize(cell);
        if cell.starts_with(['/', '\\']) || cell.contains("://") || relative.starts_with("../") {
            return Err(generation_error());
        }
        let image = inventory.reference(&paths::join(paths::parent(inventory.path(file)), &relative));
        let fields = columns.iter_mut().map(|column| or_none(column.next())).collect();
        split.samples.push(Sample { image, label: None, extras: None }.with_fields(fields));
    }
    Ok(())
}
