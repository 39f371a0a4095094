//! The files that may be tables of the pictures, and what a glance at each tells.

use super::broken::Broken;
use crate::dataset::sidecar::Kept;
use crate::dataset::table::{Header, PictureIndex, Table, TableFault, cells, header};
use crate::dataset::{
    FileId, Gap, Inventory, LayoutOptions, Obstacle, Refusal, RefusalKind, paths, splits, text,
};
use crate::sorting::OrderBy;
use crate::value::PyError;

/// No more are read: those named for a split first, and then the shallowest.
const MOST_CANDIDATES: usize = 256;
const GLANCED_BYTES: usize = 64 << 10;
/// With a split's word, these are all that a file is known by when there is nothing in it to go by.
const TABLE_WORDS: [&str; 9] = [
    "label",
    "labels",
    "annotation",
    "annotations",
    "metadata",
    "partition",
    "split",
    "truth",
    "groundtruth",
];
const OUTPUT_WORDS: [&str; 9] =
    ["submission", "log", "logs", "history", "results", "metrics", "predictions", "readme", "stats"];

pub struct Candidate {
    pub file: FileId,
    is_named_as_table: bool,
    names_pictures: bool,
    /// A `.txt` file, which may as well be prose.
    is_list: bool,
    /// Named as what training writes.
    is_output: bool,
    is_small: bool,
}

impl Candidate {
    pub fn glance(inventory: &Inventory, index: &PictureIndex, file: FileId) -> Self {
        let path = inventory.path(file);
        Candidate {
            file,
            is_named_as_table: is_named_as_table(path),
            names_pictures: may_name_pictures(inventory, index, file),
            is_list: paths::has_extension(path, &["txt"]),
            is_output: paths::has_word(paths::stem(path), &OUTPUT_WORDS),
            is_small: matches!(inventory.kept(file), Some(Kept::Whole(bytes)) if bytes.len() < GLANCED_BYTES),
        }
    }

    pub fn is_worth_reading(&self, inventory: &Inventory, options: &LayoutOptions) -> bool {
        let is_hollow = inventory.placeholder(self.file).is_some();
        match self.is_list {
            _ if self.names_pictures => true,
            true => self.is_named_as_table && is_hollow,
            false => {
                options.image_column.is_some()
                    || self.is_named_as_table
                    || (!self.is_output && (is_hollow || self.is_small))
            }
        }
    }

    /// `None` for small JSON of another form that names no picture, such as a map of the classes.
    pub fn unread(&self, inventory: &Inventory, obstacle: Obstacle) -> Option<Broken> {
        let stem = paths::stem(inventory.path(self.file));
        let may_annotate = self.names_pictures
            || paths::has_word(stem, &["annotation", "annotations"])
            || splits::split_in(stem).is_some();
        let is_note = matches!(obstacle, Obstacle::Gap(_)) && self.is_small && !may_annotate;
        let is_meant =
            self.is_named_as_table || self.names_pictures || has_image_header(inventory, self.file);
        (!is_note).then(|| Broken::new(inventory, self.file, obstacle, is_meant))
    }

    /// For a table in which no picture was found: `None` unless it is plainly meant to name them.
    pub fn unfollowed(&self, inventory: &Inventory, has_image_column: bool) -> Option<Broken> {
        let path = inventory.path(self.file);
        let is_meant =
            splits::split_called(paths::stem(path)).is_some() || (self.is_named_as_table && has_image_column);
        let gap = Gap::new(
            format!("{path} was not followed: no column of it names a picture that is here"),
            [self.file],
        );
        (is_meant && !self.is_list).then(|| Broken::new(inventory, self.file, gap.into(), true))
    }
}

fn is_named_as_table(path: &str) -> bool {
    let stem = paths::stem(path);
    (splits::split_in(stem).is_some() || paths::has_word(stem, &TABLE_WORDS))
        && !paths::has_word(stem, &OUTPUT_WORDS)
}

/// Whether a glance at a file's start finds a picture's name in it.
pub fn may_name_pictures(inventory: &Inventory, index: &PictureIndex, file: FileId) -> bool {
    let head = inventory.head(file);
    let text = text::decode(&head[..head.len().min(GLANCED_BYTES)]);
    let is_separator = |letter: char| letter.is_whitespace() || ",;|\"".contains(letter);
    // A count of steps is a picture's name by chance, unless the file or a header says otherwise.
    let counts_numbers = is_named_as_table(inventory.path(file))
        || text
            .lines()
            .take(4)
            .flat_map(|line| line.split(is_separator))
            .any(|cell| header::image_rank(cell).is_some());
    let is_name = |cell: &str| {
        let stem = cell.rsplit(['/', '\\']).next().unwrap_or_default();
        let is_count = !stem.starts_with('0') && stem.len() < 7 && cells::is_number(stem);
        cells::names_picture(cell)
            || ((counts_numbers || !is_count || stem.len() < cell.len())
                && stem != "0"
                && index.named(stem).next().is_some())
    };
    text.split(is_separator).any(is_name)
}

pub fn all(inventory: &Inventory, index: &PictureIndex) -> Vec<FileId> {
    let is_candidate = |&file: &FileId| {
        let path = inventory.path(file);
        let is_partner = || {
            splits::split_called(paths::stem(path)).is_none()
                && index.named(paths::stem(path)).next().is_some()
        };
        paths::has_extension(path, Table::EXTENSIONS)
            && !paths::is_clutter(path)
            && !paths::stem(path).to_lowercase().contains("submission")
            && !is_partner()
    };
    let mut files: Vec<FileId> = inventory.ids().filter(is_candidate).collect();
    files.order_by(|&file| {
        let path = inventory.path(file);
        (
            splits::split_called(paths::stem(path)).is_none(),
            path.matches('/').count(),
            inventory.extension(file) == "json",
        )
    });
    files.truncate(MOST_CANDIDATES);
    files
}

pub fn has_image_column(table: &Table) -> bool {
    table.columns.iter().any(|column| header::is_for_images(&column.name))
}

/// A table that has rows.
pub fn read(inventory: &Inventory, file: FileId) -> Result<Table, Obstacle> {
    let table = Table::open(inventory, file)?;
    let raises = |error| Err(Refusal::new(RefusalKind::UnreadableTable, error, [file]).into());
    match table.columns.first() {
        _ if table.lines.is_empty() => match text::strict(inventory.head(file)) {
            Err(error) if !has_image_header(inventory, file) => raises(error),
            _ => Err(Refusal::no_samples([file])
                .with_detail(format!("{} has no rows.", inventory.path(file)))
                .into()),
        },
        // Any text parses as a list, and the code then fails on the first column or file that it asks for.
        Some(_) if inventory.placeholder(file).is_some() => {
            raises(PyError::new("KeyError", "the column of file names"))
        }
        _ => Ok(table),
    }
}

fn has_image_header(inventory: &Inventory, file: FileId) -> bool {
    let head = inventory.head(file);
    let table: Result<Table, TableFault> =
        Table::read(inventory.path(file), &head[..head.len().min(GLANCED_BYTES)], Header::Detected);
    table.is_ok_and(|table| has_image_column(&table))
}

/// A list of `id name` takes in the lists of `id value` beside it, each as a column under that file's name.
pub fn with_siblings(inventory: &Inventory, file: FileId, mut table: Table, candidates: &[FileId]) -> Table {
    let is_keyed = |table: &Table| !table.has_header && table.columns.len() == 2;
    if !is_keyed(&table)
        || !cells::is_number(table.columns[0].cell(0))
        || !cells::names_picture(table.columns[1].cell(0))
    {
        return table;
    }
    let home = paths::parent(inventory.path(file));
    for &other in
        candidates.iter().filter(|&&other| other != file && paths::parent(inventory.path(other)) == home)
    {
        let is_sibling =
            |sibling: &Table| is_keyed(sibling) && sibling.columns[0].cells().eq(table.columns[0].cells());
        if let Some(sibling) = Table::open(inventory, other).ok().filter(is_sibling) {
            table.add_column(paths::stem(inventory.path(other)), sibling.columns[1].cells());
        }
    }
    table
}
