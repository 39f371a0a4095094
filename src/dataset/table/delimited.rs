//! CSV and its relatives: finds the delimiter and the header, then reads the rows.

use super::{Column, Header, Quirk, Table, TableFault, cells, header, spaced};
use crate::dataset::{paths, text};
use crate::value::PyError;
use csv::{ReaderBuilder, StringRecord};
use rustc_hash::FxHashMap;
use std::io::Read;

/// The rows from which the delimiter and the header are judged.
const HEAD_ROWS: usize = 40;
/// A last line of our own, which is a row of its own unless a quote was left open.
const SENTINEL: &str = "\u{1}";

/// Each row with the line on which it starts.
pub type Rows<'a> = Box<dyn Iterator<Item = (u32, StringRecord)> + 'a>;

/// A list in a `.txt` file may also be split by spaces.
pub fn read(text: &str, is_plain_text: bool, wanted: Header) -> Result<Table, TableFault> {
    if let Some((line, inside)) = unfenced(text) {
        let mut table = read_rows(&inside, is_plain_text, wanted)?;
        table.quirks.insert(0, Quirk::Fence(line));
        return Ok(table);
    }
    read_rows(text, is_plain_text, wanted)
}

/// For a table that was copied with its code fence: the fence's line, and the text with both fences blank.
fn unfenced(text: &str) -> Option<(u32, String)> {
    const FENCE: &str = "```";
    let (line, fence) = (1..).zip(text::lines(text)).find(|(_, line)| !line.trim().is_empty())?;
    fence.starts_with(FENCE).then(|| {
        let inside = text.replacen(fence, "", 1);
        (line, inside.trim_end().strip_suffix(FENCE).unwrap_or(&inside).to_owned())
    })
}

fn read_rows(text: &str, is_plain_text: bool, wanted: Header) -> Result<Table, TableFault> {
    let delimiter = sniff(text).or((!is_plain_text).then_some(b','));
    let rows = || delimiter.map_or_else(|| spaced::rows(text), |delimiter| records(text, delimiter));
    let head: Vec<StringRecord> =
        rows().take(HEAD_ROWS).map(|(_, row)| row).filter(|row| !is_sentinel(row)).collect();
    let (start, has_header) = header::find(&head, is_plain_text).ok_or(TableFault::Empty)?;
    let has_header = has_header && wanted == Header::Detected;
    let mut rows = rows().skip(start).peekable();
    let (first_line, mut first) = rows.peek().cloned().unwrap_or_default();
    let mut table = Table { has_header, ..Table::default() };

    table.quirks.extend(delimiter.filter(|byte| *byte != b',').map(|byte| Quirk::Delimiter(byte.into())));
    if head[..start].iter().any(|row| !row.as_slice().trim().is_empty() || row.len() > 1) {
        table.quirks.push(Quirk::Title(first_line - 1));
    }
    if has_header {
        table.quirks.extend(
            first.iter().find(|name| name.trim() != *name).map(|name| Quirk::PaddedHeader(name.into())),
        );
        rows.next();
        if header::has_units(&head[start..]) {
            table.quirks.extend(rows.next().map(|(line, _)| Quirk::Units(line)));
        }
        // As R and CelebA write it, with no header over the names of the rows.
        if is_plain_text && rows.peek().is_some_and(|(_, row)| row.len() == first.len() + 1) {
            first = std::iter::once("").chain(&first).collect();
        }
        table.columns = columns(first.iter().map(str::trim));
    } else {
        table.quirks.push(Quirk::NoHeader);
        table.columns = (0..first.len()).map(|index| Column::named(index.to_string())).collect();
    }
    table.columns.iter_mut().for_each(|column| column.decimal_comma = delimiter == Some(b';'));

    let (mut blank_row, mut long_row) = (None, None);
    while let Some((line, row)) = rows.next().filter(|(_, row)| !is_sentinel(row)) {
        if row.as_slice().ends_with(SENTINEL) {
            table.quirks.push(Quirk::OpenQuote(line));
        } else if is_total(&row) && rows.peek().is_none_or(|(_, next)| is_sentinel(next)) {
            table.quirks.push(Quirk::Total(line));
        } else if header::filled(&row) == 0 {
            blank_row = blank_row.or((row.len() > 1).then_some(Quirk::BlankRow(line)));
        } else {
            if row.len() > first.len() && delimiter.is_some() {
                long_row.get_or_insert(Quirk::LongRow { line, fields: row.len(), expected: first.len() });
            }
            table.push_row(line, row.iter())?;
        }
    }
    table.quirks.extend(blank_row.into_iter().chain(long_row));
    // Spreadsheets save the empty columns beside a table too.
    table.columns.retain(|column| !(column.name.starts_with("Unnamed: ") && column.text.trim().is_empty()));
    Ok(table)
}

/// `pd.read_csv` with no options.
pub fn read_as_pandas(bytes: &[u8]) -> Result<Table, TableFault> {
    let text = text::strict(bytes).map_err(TableFault::Raises)?;
    let is_blank = |row: &StringRecord| row.len() == 1 && row[0].trim_matches([' ', '\t']).is_empty();
    let mut rows = records(text, b',').filter(|(_, row)| !is_blank(row) && !is_sentinel(row)).peekable();
    let check = |line: u32, row: &StringRecord, expected: usize| match row.len() {
        _ if row.as_slice().ends_with(SENTINEL) => Err(Quirk::OpenQuote(line)),
        fields if fields > expected => Err(Quirk::LongRow { line, fields, expected }),
        _ => Ok(()),
    };
    let raises =
        |quirk: Quirk| TableFault::Raises(quirk.parser_error().unwrap_or_else(|| PyError::value("")));
    let (line, header) = rows.next().ok_or(TableFault::Empty)?;
    check(line, &header, usize::MAX).map_err(raises)?;
    let mut table = Table { has_header: true, columns: columns(header.iter()), ..Table::default() };
    // What the first row has beyond the header's width becomes an index, taken from the left.
    let index = rows.peek().map_or(0, |(_, row)| row.len().saturating_sub(header.len()));
    for (line, row) in rows {
        check(line, &row, header.len() + index).map_err(raises)?;
        table.push_row(line, row.iter().skip(index))?;
    }
    Ok(table)
}

fn is_sentinel(row: &StringRecord) -> bool {
    row.as_slice() == SENTINEL
}

fn records(text: &str, delimiter: u8) -> Rows<'_> {
    let source = text.as_bytes().chain(&b"\n"[..]).chain(SENTINEL.as_bytes());
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(source);
    let mut lines = LineCounter { bytes: text.as_bytes(), byte: 0, line: 1 };
    // Flexible rows of valid text cannot fail to parse.
    Box::new(reader.into_records().map_while(Result::ok).map(move |row| (lines.of(&row), row)))
}

/// The delimiter that cuts the most rows into one same number of fields; the earlier on a tie.
fn sniff(text: &str) -> Option<u8> {
    let score = |delimiter: u8| {
        let rows = records(text, delimiter).take(HEAD_ROWS).filter(|(_, row)| !is_sentinel(row));
        let widths: Vec<usize> = rows.map(|(_, row)| row.len()).collect();
        let agreeing = |width: &usize| widths.iter().filter(|other| *other == width).count();
        let most = widths.iter().filter(|&&width| width > 1).map(agreeing).max().unwrap_or(0);
        if most * 2 >= widths.len() { most } else { 0 }
    };
    let scored = b"|;\t,".map(|delimiter| (score(delimiter), delimiter));
    scored.into_iter().max_by_key(|(score, _)| *score).filter(|(score, _)| *score > 0).map(|(_, byte)| byte)
}

fn is_total(row: &StringRecord) -> bool {
    let label = row.get(0).unwrap_or_default().trim().trim_end_matches(':');
    paths::is_one_of(label, &["total", "totals", "grand total", "sum"])
        && !row.iter().any(cells::names_picture)
}

fn columns<'a>(headers: impl Iterator<Item = &'a str>) -> Vec<Column> {
    column_names(headers).into_iter().map(Column::named).collect()
}

/// As pandas names them where a header is blank or taken.
pub fn column_names<'a>(headers: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut repeats: FxHashMap<&str, usize> = FxHashMap::default();
    let name = |(index, header): (usize, &'a str)| {
        let earlier = *repeats.entry(header).and_modify(|count| *count += 1).or_default();
        match (header, earlier) {
            ("", _) => format!("Unnamed: {index}"),
            (_, 0) => header.to_owned(),
            _ => format!("{header}.{earlier}"),
        }
    };
    headers.enumerate().map(name).collect()
}

/// The reader places a record before the line ends that lead up to it, so its own count runs behind.
struct LineCounter<'a> {
    bytes: &'a [u8],
    byte: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn of(&mut self, row: &StringRecord) -> u32 {
        let bytes = self.bytes;
        let from = row.position().map_or(self.byte, |position| position.byte() as usize).min(bytes.len());
        let start = from + bytes[from..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let ends = memchr::memchr2_iter(b'\r', b'\n', &bytes[self.byte..start]).map(|at| self.byte + at);
        self.line += ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u32;
        self.byte = start;
        self.line
    }
}
