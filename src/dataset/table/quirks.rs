//! Says where a table would trip the readers that people use.

use super::Table;
use crate::dataset::{Spot, paths};
use crate::value::PyError;

/// A way in which the file differs from what `pd.read_csv` or `json.loads` expects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Quirk {
    Utf16,
    /// Some bytes are in an encoding that nothing names.
    NotUtf8,
    ByteOrderMark,
    Delimiter(char),
    /// This many lines stand above the header.
    Title(u32),
    /// The line of a Markdown code fence that opens around it.
    Fence(u32),
    NoHeader,
    /// The line under the header that gives the columns' units.
    Units(u32),
    PaddedHeader(String),
    /// The first line that holds only delimiters or, in JSON Lines, nothing.
    BlankRow(u32),
    /// The line of a last row that sums up the others.
    Total(u32),
    LongRow {
        line: u32,
        fields: usize,
        expected: usize,
    },
    /// The line on which a quote opens that never closes.
    OpenQuote(u32),
    /// A line above the first object of JSON Lines.
    BadJson(u32),
}

impl Table {
    /// A sentence for each thing that a reader with its default settings would refuse or misread.
    pub fn stumbling_blocks(&self, path: &str, image_column: Option<usize>) -> Vec<(Spot, String)> {
        let extension = paths::extension(path).to_ascii_lowercase();
        let mut notes: Vec<(Spot, String)> =
            self.quirks.iter().filter_map(|quirk| Some((quirk.spot(), quirk.explain(&extension)?))).collect();
        let Some(column) = image_column.map(|column| &self.columns[column]) else { return notes };
        let place = if extension == "json" { "Entry" } else { "Line" };
        let first = |is_odd: fn(&str) -> bool| {
            self.rows()
                .find(|&row| is_odd(column.cell(row)))
                .map(|row| (Spot::Row(row as u32), self.lines[row], column.cell(row)))
        };
        if let Some((spot, line, _)) = first(|cell| cell.trim().is_empty()) {
            notes.push((spot, format!("{place} {line} has no file name.")));
        }
        if let Some((spot, line, cell)) = first(|cell| cell.contains('\\')) {
            notes.push((
                spot,
                format!("{place} {line} has backslashes in {cell}, which separate folders only on Windows."),
            ));
        }
        if let Some((spot, line, cell)) = first(|cell| cell.trim() != cell) {
            notes.push((spot, format!(
                "{place} {line} has a space around \"{cell}\", which stays in the path unless it is stripped."
            )));
        }
        let is_numeric = column.typed.is_none() && column.cells().all(|cell| cell.parse::<u64>().is_ok());
        if let Some((spot, line, cell)) =
            first(|cell| cell.len() > 1 && cell.starts_with('0')).filter(|_| is_numeric)
        {
            notes.push((spot, format!("pd.read_csv takes {cell} on line {line} for a number and drops its zeros, unless it is given dtype=str.")));
        }
        notes
    }
}

impl Quirk {
    pub(in crate::dataset) fn of_bytes(bytes: &[u8]) -> Option<Quirk> {
        match (encoding_rs::Encoding::for_bom(bytes), str::from_utf8(bytes)) {
            (Some((encoding, _)), _) if encoding != encoding_rs::UTF_8 => Some(Quirk::Utf16),
            (_, Err(_)) => Some(Quirk::NotUtf8),
            (mark, Ok(_)) => mark.map(|_| Quirk::ByteOrderMark),
        }
    }

    pub fn spot(&self) -> Spot {
        match self {
            Quirk::NotUtf8 => Spot::Syntax,
            Quirk::Title(lines) => Spot::Line(lines + 1),
            Quirk::BlankRow(line)
            | Quirk::Fence(line)
            | Quirk::Units(line)
            | Quirk::Total(line)
            | Quirk::LongRow { line, .. }
            | Quirk::OpenQuote(line)
            | Quirk::BadJson(line) => Spot::Line(*line),
            Quirk::Utf16
            | Quirk::ByteOrderMark
            | Quirk::Delimiter(_)
            | Quirk::NoHeader
            | Quirk::PaddedHeader(_) => Spot::Line(1),
        }
    }

    /// What pandas raises on it, where no option would make it read the rows as they were meant.
    pub fn parser_error(&self) -> Option<PyError> {
        let cause = match self {
            Quirk::LongRow { line, fields, expected } => {
                format!("Expected {expected} fields in line {line}, saw {fields}\n")
            }
            Quirk::OpenQuote(line) => format!("EOF inside string starting at row {}", line - 1),
            _ => return None,
        };
        Some(PyError::new("ParserError", format!("Error tokenizing data. C error: {cause}")))
    }

    /// `None` for what the file's extension leads one to expect.
    pub fn explain(&self, extension: &str) -> Option<String> {
        let is_json = extension.contains("json");
        Some(match self {
            Quirk::Utf16 => {
                "It is saved as UTF-16, so reading it raises UnicodeDecodeError unless encoding=\"utf-16\" is given.".into()
            }
            Quirk::NotUtf8 => {
                "It is not UTF-8, so reading it raises UnicodeDecodeError unless its encoding is given, such as \
                 encoding=\"cp1252\" for a file from Excel.".into()
            }
            Quirk::ByteOrderMark if is_json => {
                "It starts with a byte-order mark, which json refuses unless the file is opened with encoding=\"utf-8-sig\".".into()
            }
            Quirk::ByteOrderMark => {
                "It starts with a byte-order mark. pandas drops that, but csv.DictReader keeps it in the first \
                 column's name unless the file is opened with encoding=\"utf-8-sig\".".into()
            }
            Quirk::Delimiter(_) | Quirk::NoHeader | Quirk::Title(_) if extension == "txt" => return None,
            Quirk::Delimiter('\t') if extension == "tsv" => return None,
            Quirk::Delimiter(delimiter) => format!(
                "Its fields are not separated by commas, so pd.read_csv misreads it unless it is given sep=\"{}\".",
                delimiter.escape_default()
            ),
            Quirk::Title(lines) => format!(
                "Its header is on line {}, so pd.read_csv takes the title for it unless it is given skiprows={lines}.",
                lines + 1
            ),
            Quirk::Fence(line) => format!(
                "Line {line} is a Markdown code fence, which a reader takes for part of the table. Delete it, and the one that closes it."
            ),
            Quirk::Units(line) => format!(
                "Line {line} gives units, which pd.read_csv takes for a sample unless it is given skiprows=[{}].",
                line - 1
            ),
            Quirk::NoHeader => "It has no header, so pd.read_csv loses the first sample unless it is given header=None.".into(),
            Quirk::PaddedHeader(name) => {
                format!("The header \"{name}\" has a space at one end, so looking up \"{}\" raises KeyError.", name.trim())
            }
            Quirk::BlankRow(line) if is_json => format!("Line {line} is blank, which json.loads refuses."),
            Quirk::BlankRow(line) => format!("Line {line} holds only delimiters, which pd.read_csv keeps as a row of NaN."),
            Quirk::Total(line) => format!("Line {line} is a total, which pd.read_csv takes for a sample unless it is given skipfooter=1."),
            Quirk::LongRow { line, fields, expected } => format!(
                "Line {line} has {fields} fields and the header {expected}, so pd.read_csv raises ParserError or shifts the columns."
            ),
            Quirk::OpenQuote(line) => format!("A quote opens on line {line} and never closes."),
            Quirk::BadJson(line) => format!("Line {line} is no JSON object, so it was left out here."),
        })
    }
}
