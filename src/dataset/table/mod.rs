//! Tables as people save them. What a stricter reader would trip on is read anyway, and noted.

mod cells;
mod delimited;
mod json;
mod locate;
mod quirks;

pub(super) use json::parse as parse_json;
pub use locate::{Locator, PictureIndex};
pub use quirks::Quirk;

use super::text::Text;
use super::{FileId, Inventory, paths};
use crate::value::Value;

/// Headers that people give the column of file names, the likeliest first.
const IMAGE_COLUMNS: [&str; 19] = [
    "filename",
    "imagepath",
    "imgpath",
    "filepath",
    "imagename",
    "imgname",
    "imagefile",
    "image",
    "img",
    "path",
    "file",
    "fname",
    "imageid",
    "imgid",
    "filenames",
    "filepaths",
    "images",
    "id",
    "name",
];

#[derive(Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The line of the file, from 1, on which each row starts.
    pub lines: Vec<u32>,
    pub has_header: bool,
    pub quirks: Vec<Quirk>,
}

#[derive(Debug, Default)]
pub struct Column {
    pub name: String,
    /// The cells as they are written, end to end.
    text: String,
    ends: Vec<usize>,
    /// JSON's own types; a CSV's are inferred from the text.
    typed: Option<Vec<Value>>,
    decimal_comma: bool,
}

impl Table {
    pub const EXTENSIONS: &[&str] = &["csv", "tsv", "jsonl", "ndjson", "json", "txt"];

    /// An error says why the file is no table.
    pub fn open(inventory: &Inventory, file: FileId) -> Result<Table, String> {
        let bytes = inventory.sidecar(file).ok_or("it is too large, unreadable, or neither CSV nor JSON")?;
        Table::read(inventory.path(file), bytes)
    }

    pub fn read(path: &str, bytes: &[u8]) -> Result<Table, String> {
        let decoded = Text::decode(bytes);
        let mut table = match paths::extension(path).to_ascii_lowercase().as_str() {
            "jsonl" | "ndjson" | "json" => json::read(&decoded.text)?,
            extension => delimited::read(&decoded.text, extension == "txt")?,
        };
        table.quirks.splice(..0, Quirk::of_text(&decoded));
        if table.lines.is_empty() { Err("it has no rows".to_owned()) } else { Ok(table) }
    }

    /// A table of the names that another kind of file lists.
    pub(super) fn of_column<'a>(name: &str, cells: impl Iterator<Item = &'a str>, source: &Text) -> Table {
        let mut column = Column { typed: Some(Vec::new()), ..Column::named(name.to_owned()) };
        cells.for_each(|cell| column.push(cell));
        let lines = (1..).take(column.ends.len()).collect();
        Table {
            columns: vec![column],
            lines,
            has_header: true,
            quirks: Quirk::of_text(source).into_iter().collect(),
        }
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.lines.len()
    }

    /// The column with exactly this header, else one that differs in case, spaces or underscores.
    pub fn column(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column.name == name);
        exact.or_else(|| self.columns.iter().position(|column| loosened(&column.name) == loosened(name)))
    }
}

impl Column {
    fn named(name: String) -> Self {
        Column { name, ..Column::default() }
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn cell(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.cell(row))
    }

    /// Each cell as Python gets it: through `pd.read_csv` from a CSV, through `json.loads` from JSON.
    pub fn values(&self) -> Vec<Value> {
        self.typed.clone().unwrap_or_else(|| cells::infer(self.cells(), self.decimal_comma))
    }

    /// How usual its header is for a column of file names: lower is more so.
    fn image_rank(&self) -> Option<usize> {
        image_rank(&self.name)
    }
}

fn image_rank(header: &str) -> Option<usize> {
    let header = loosened(header);
    IMAGE_COLUMNS.iter().position(|known| *known == header)
}

fn loosened(header: &str) -> String {
    header.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
