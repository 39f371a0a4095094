//! CSV and its relatives: finds the delimiter and the header, then reads the rows.

use super::{Column, Quirk, Table, cells, image_rank};
use crate::dataset::paths;
use csv::{ReaderBuilder, StringRecord};

/// The rows from which the delimiter and the header are judged.
const HEAD_ROWS: usize = 40;

/// A list in a `.txt` file may also be split by spaces.
pub fn read(text: &str, is_plain_text: bool) -> Result<Table, String> {
    let delimiter = sniff(text, if is_plain_text { b",\t;| " } else { b",\t;|" });
    let head: Vec<StringRecord> = records(text, delimiter).take(HEAD_ROWS).collect();
    let (start, has_header) = find_header(&head).ok_or("it is empty")?;
    let first = &head[start];
    let mut table = Table { has_header, ..Table::default() };
    let mut lines = LineCounter { text, byte: 0, line: 1 };

    if delimiter != b',' {
        table.quirks.push(Quirk::Delimiter(delimiter.into()));
    }
    if head[..start].iter().any(|row| !row.as_slice().trim().is_empty() || row.len() > 1) {
        table.quirks.push(Quirk::Title(lines.of(first) - 1));
    }
    if !has_header {
        table.quirks.push(Quirk::NoHeader);
    } else if let Some(padded) = first.iter().find(|name| name.trim() != *name) {
        table.quirks.push(Quirk::PaddedHeader(padded.to_owned()));
    }
    for (index, name) in first.iter().enumerate() {
        let name = if has_header { unique_name(&table.columns, name.trim()) } else { index.to_string() };
        table.columns.push(Column { decimal_comma: delimiter == b';', ..Column::named(name) });
    }

    let (mut blank_row, mut long_row) = (None, None);
    let mut rows = records(text, delimiter).skip(start + usize::from(has_header)).peekable();
    while let Some(row) = rows.next() {
        let line = lines.of(&row);
        if rows.peek().is_none() && is_total(&row) {
            table.quirks.push(Quirk::Total(line));
            break;
        }
        if filled(&row) == 0 {
            blank_row = blank_row.or((row.len() > 1).then_some(Quirk::BlankRow(line)));
            continue;
        }
        if row.len() > first.len() {
            long_row.get_or_insert(Quirk::LongRow { line, fields: row.len(), expected: first.len() });
        }
        for (index, column) in table.columns.iter_mut().enumerate() {
            column.push(row.get(index).unwrap_or_default());
        }
        table.lines.push(line);
    }
    table.quirks.extend(blank_row.into_iter().chain(long_row));
    // Spreadsheets save the empty columns beside a table too.
    table.columns.retain(|column| !(column.name.starts_with("Unnamed: ") && column.text.trim().is_empty()));
    Ok(table)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Flexible rows of valid text cannot fail to parse.
    reader.into_records().map_while(Result::ok)
}

/// The delimiter that cuts the most rows into one same number of fields; the earlier on a tie.
fn sniff(text: &str, candidates: &[u8]) -> u8 {
    let score = |delimiter: u8| {
        let widths: Vec<usize> = records(text, delimiter).take(HEAD_ROWS).map(|row| row.len()).collect();
        let agreeing = |width: &usize| widths.iter().filter(|other| *other == width).count();
        let most = widths.iter().filter(|&&width| width > 1).map(agreeing).max().unwrap_or(0);
        if most * 2 >= widths.len() { most } else { 0 }
    };
    candidates.iter().copied().rev().max_by_key(|&delimiter| score(delimiter)).unwrap_or(b',')
}

/// The table's first row, and whether it is a header and not yet data.
fn find_header(head: &[StringRecord]) -> Option<(usize, bool)> {
    let names_picture = |row: &StringRecord| row.iter().any(|cell| paths::has_image_extension(cell.trim()));
    let width = head.iter().map(filled).max()?;
    let above_data = head.iter().position(names_picture).unwrap_or(head.len());
    let is_header =
        |row: &StringRecord| row.iter().any(|cell| image_rank(cell).is_some()) && filled(row) * 2 >= width;
    if let Some(start) = head[..above_data].iter().position(is_header) {
        return Some((start, true));
    }
    let is_title =
        |row: &StringRecord| filled(row) == 0 || (width > 1 && filled(row) == 1 && !row[0].is_empty());
    let start = head.iter().position(|row| !is_title(row) || names_picture(row))?;
    let is_data =
        names_picture(&head[start]) || head[start].iter().any(|cell| cells::float(cell, false).is_some());
    Some((start, !is_data))
}

fn is_total(row: &StringRecord) -> bool {
    let label = row.get(0).unwrap_or_default().trim().trim_end_matches(':');
    paths::is_one_of(label, &["total", "totals", "grand total", "sum"])
        && !row.iter().any(paths::has_image_extension)
}

fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Names a column as pandas does when its header is blank or taken.
fn unique_name(earlier: &[Column], header: &str) -> String {
    if header.is_empty() {
        return format!("Unnamed: {}", earlier.len());
    }
    let mut name = header.to_owned();
    let mut repeat = 0;
    while earlier.iter().any(|column| column.name == name) {
        repeat += 1;
        name = format!("{header}.{repeat}");
    }
    name
}

/// The reader places a record before the line ends that lead up to it, so its own count runs behind.
struct LineCounter<'a> {
    text: &'a str,
    byte: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn of(&mut self, row: &StringRecord) -> u32 {
        let bytes = self.text.as_bytes();
        let from = row.position().map_or(self.byte, |position| position.byte() as usize);
        let start = from + bytes[from..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let ends_line =
            |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.line += (self.byte..start).filter(ends_line).count() as u32;
        self.byte = start;
        self.line
    }
}
