//! Which of a table's columns hold its splits, its labels and its boxes.

use crate::dataset::table::cells::{float, is_blank, is_number, names_picture};
use crate::dataset::table::{Column, Table, header};
use crate::dataset::{paths, splits};
use crate::value::Value;
use rustc_hash::FxHashSet;

const LABEL_HEADERS: [&str; 10] =
    ["label", "class", "classname", "category", "target", "labels", "classid", "labelid", "species", "breed"];
const LABEL_WORDS: [&str; 9] =
    ["label", "labels", "class", "classes", "category", "target", "diagnosis", "dx", "y"];
/// Columns about a picture that repeat as labels do, and seldom are the label.
const OTHER_WORDS: [&str; 16] = [
    "id", "width", "height", "w", "h", "size", "channels", "fold", "kfold", "source", "license", "unnamed",
    "index", "format", "date", "roi",
];
/// Columns that hold no classes, however few their values.
const TEXT_WORDS: [&str; 12] = [
    "bbox",
    "box",
    "rle",
    "pixels",
    "caption",
    "captions",
    "text",
    "prompt",
    "description",
    "comment",
    "sentence",
    "url",
];
const PATIENT_WORDS: [&str; 3] = ["sex", "gender", "age"];
const SPLIT_HEADERS: [&str; 6] = ["split", "subset", "set", "dataset", "partition", "phase"];
/// Beyond these, a wide table's columns are features.
const MOST_GUESSED: usize = 64;
/// More rows than this that count up by one are numbered, and not labelled.
const FEWEST_INDICES: usize = 5;
const LONGEST_LABEL: usize = 48;

pub struct SplitColumn {
    pub column: usize,
    /// The splits that the numbers from 0 stand for, if the cells are numbers or flags.
    codes: &'static [&'static str],
}

pub enum LabelColumns {
    /// `is_usual` if its header, or the user, says that it is the label.
    One { column: usize, is_usual: bool },
    /// A column of 0 and 1 for each class.
    OneHot(Vec<usize>),
}

/// Left, top, and then right and bottom or else width and height.
pub struct BoxColumns {
    columns: [usize; 4],
    has_corners: bool,
}

pub fn is_label_header(header: &str) -> bool {
    LABEL_HEADERS.contains(&header::loosened(header).as_str())
}

fn code(cell: &str) -> Option<usize> {
    let flag = cell.trim().to_ascii_lowercase().parse::<bool>().ok().map(usize::from);
    flag.or_else(|| {
        float(cell, false)
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)
            .map(|number| number as usize)
    })
}

/// What a column is called: in a list of two columns and no header, by the file's name.
fn title<'a>(table: &'a Table, column: usize, stem: &'a str) -> &'a str {
    if !table.has_header && table.columns.len() == 2 { stem } else { &table.columns[column].name }
}

impl SplitColumn {
    pub fn find(table: &Table, stem: &str) -> Option<Self> {
        (0..table.columns.len().min(MOST_GUESSED)).find_map(|column| {
            let (cells, title) =
                (|| table.columns[column].cells().map(str::trim), title(table, column, stem));
            let is_usual = paths::has_word(title, &SPLIT_HEADERS);
            let first = splits::split_called(cells().next()?);
            let is_worded = match is_usual {
                true => {
                    cells().filter(|cell| splits::split_in(cell).is_some()).count() * 2 > table.lines.len()
                }
                false => {
                    cells().all(|cell| splits::split_called(cell).is_some())
                        && cells().any(|cell| splits::split_called(cell) != first)
                }
            };
            if is_worded {
                return Some(SplitColumn { column, codes: &[] });
            }
            let is_coded = paths::has_word(title, &["split", "partition"]);
            let flagged = splits::split_in(title).filter(|_| is_coded || paths::has_word(title, &["is"]));
            if !is_coded && flagged.is_none() {
                return None;
            }
            let seen: FxHashSet<usize> = cells().map(code).collect::<Option<_>>()?;
            let codes: &[&str] = match (seen.iter().min()?, seen.iter().max()?, flagged) {
                (0, 1, Some("train")) => &["test", "train"],
                (0, 1, Some("test")) if !is_coded => &["train", "test"],
                (0, 1 | 2, _) => &["train", "val", "test"],
                (1, 3, _) => &["", "train", "val", "test"],
                _ => return None,
            };
            // `split1_train.txt` with the classes 0 and 1 is a list of one split.
            let names_one_split =
                title == stem && flagged.is_some() && seen.len() == 2 && !paths::has_word(title, &["test"]);
            (!names_one_split).then_some(SplitColumn { column, codes })
        })
    }

    pub fn split<'a>(&self, table: &'a Table, row: usize) -> Option<&'a str> {
        let cell = table.columns[self.column].cell(row).trim();
        match self.codes {
            [] => splits::split_in(cell).or(Some(cell)).filter(|split| !split.is_empty()),
            codes => codes.get(code(cell)?).copied(),
        }
    }

    /// Whether its header is one of those that leave no doubt.
    pub fn is_usual(&self, table: &Table) -> bool {
        self.codes.is_empty() && SPLIT_HEADERS.iter().any(|name| table.column(name) == Some(self.column))
    }
}

fn holds_classes(column: &Column) -> bool {
    let is_class = |value: &Value| match value {
        Value::Float(number) => number.is_nan() || number.fract() == 0.0,
        other => matches!(other, Value::Int(_) | Value::Str(_) | Value::Bool(_) | Value::None),
    };
    column.values().iter().all(is_class)
}

/// Whether few short values repeat down the column.
fn repeats(column: &Column, rows: usize) -> bool {
    let distinct: FxHashSet<&str> = column.cells().map(str::trim).filter(|cell| !cell.is_empty()).collect();
    (2..=(rows * 2 / 3).max(2)).contains(&distinct.len())
        && distinct.len() < rows
        && distinct.iter().all(|cell| cell.len() <= LONGEST_LABEL)
}

impl LabelColumns {
    /// `taken` are the columns that serve some other end.
    pub fn find(table: &Table, stem: &str, taken: &[usize]) -> Option<Self> {
        let free: Vec<usize> = (0..table.columns.len()).filter(|column| !taken.contains(column)).collect();
        let is_bare = !table.has_header && table.columns.len() == 2;
        let usual = LABEL_HEADERS
            .iter()
            .filter_map(|name| table.column(name))
            .filter(|column| !taken.contains(column));
        let is_short = |&column: &usize| {
            table.columns[column].cells().all(|cell| cell.len() <= LONGEST_LABEL && !names_picture(cell))
        };
        let is_no_index = |&column: &usize| {
            let numbers = table.columns[column].cells().map(|cell| cell.parse::<usize>().ok());
            table.lines.len() <= FEWEST_INDICES
                || !(numbers.clone().eq((0..table.lines.len()).map(Some))
                    || numbers.eq((1..=table.lines.len()).map(Some)))
        };
        let mut usual =
            usual.chain(free.first().copied().filter(|_| is_bare).filter(is_short).filter(is_no_index));
        if let Some(column) = usual.find(|&column| holds_classes(&table.columns[column])) {
            return Some(LabelColumns::One { column, is_usual: true });
        }
        Self::one_hot(table, &free).or_else(|| Self::guess(table, stem, &free))
    }

    fn one_hot(table: &Table, free: &[usize]) -> Option<Self> {
        let is_flags =
            |&column: &usize| table.columns[column].cells().all(|cell| matches!(code(cell), Some(0 | 1)));
        let flags: Vec<usize> = free.iter().copied().filter(is_flags).collect();
        let is_all = flags.len() == free.len();
        let found = (table.has_header && flags.len() > 1).then_some(LabelColumns::OneHot(flags))?;
        (is_all || table.rows().all(|row| found.label(table, row).is_some())).then_some(found)
    }

    fn guess(table: &Table, stem: &str, free: &[usize]) -> Option<Self> {
        let is_numeric = |&column: &usize| table.columns[column].cells().all(is_number);
        let is_named = |column: usize| table.has_header || !is_number(&table.columns[column].name);
        let rank = |&column: &usize| {
            let title = title(table, column, stem);
            if paths::has_word(title, &LABEL_WORDS)
                && !paths::has_word(title, &["x", "min", "max"])
                && table.column("x").is_none()
            {
                return Some(0);
            }
            if paths::has_word(title, &TEXT_WORDS) {
                return None;
            }
            if !is_named(column) {
                // Four numbers after a name are a box.
                let is_box = free.len() == 4 && free.iter().all(is_numeric);
                return (!is_box && Some(&column) == free.iter().find(|&&other| other > 0)).then_some(1);
            }
            let has_blank = table.columns[column].cells().any(|cell| cell.trim().is_empty());
            let is_measure =
                (is_numeric(&column) || paths::has_word(title, &PATIENT_WORDS)) && free.len() > 3;
            let is_other =
                free.len() > 1 && (has_blank || is_measure || paths::has_word(title, &OTHER_WORDS));
            (!is_other).then(|| if paths::has_word(title, &PATIENT_WORDS) { 3 } else { 2 })
        };
        let mut ranked: Vec<(u8, usize)> =
            free.iter().take(MOST_GUESSED).filter_map(|column| Some((rank(column)?, *column))).collect();
        ranked.sort_unstable();
        let fits = |&&(rank, column): &&(u8, usize)| {
            let column = &table.columns[column];
            (rank == 0 || repeats(column, table.lines.len())) && holds_classes(column)
        };
        ranked.iter().find(fits).map(|&(_, column)| LabelColumns::One { column, is_usual: false })
    }

    /// `None` for a blank, and for a row with no class or several.
    pub fn label<'a>(&self, table: &'a Table, row: usize) -> Option<&'a str> {
        match self {
            LabelColumns::One { column, .. } => {
                let cell = table.columns[*column].cell(row).trim();
                // A blank among numbers makes pandas write 1 as 1.0.
                let whole = cell.strip_suffix(".0").filter(|whole| is_number(whole));
                Some(whole.unwrap_or(cell)).filter(|cell| !is_blank(cell))
            }
            LabelColumns::OneHot(columns) => {
                let mut set = columns
                    .iter()
                    .map(|&column| &table.columns[column])
                    .filter(|column| code(column.cell(row)) == Some(1));
                set.next().filter(|_| set.next().is_none()).map(|column| column.name.as_str())
            }
        }
    }
}

impl BoxColumns {
    pub fn find(table: &Table) -> Option<Self> {
        let forms = [
            (["xmin", "ymin", "xmax", "ymax"], true),
            (["x1", "y1", "x2", "y2"], true),
            (["left", "top", "right", "bottom"], true),
            (["bboxx", "bboxy", "bboxwidth", "bboxheight"], false),
            (["x", "y", "w", "h"], false),
            (["x", "y", "width", "height"], false),
        ];
        forms.into_iter().find_map(|(names, has_corners)| {
            let [left, top, third, fourth] = names.map(|name| table.column(name));
            Some(BoxColumns { columns: [left?, top?, third?, fourth?], has_corners })
        })
    }

    pub fn columns(&self) -> [usize; 4] {
        self.columns
    }

    /// Whether a row has some of its four numbers, and lacks others. Some sets give the picture's own size in
    /// `width` and `height`, so a row with neither of the first two has no box.
    pub fn is_partial(&self, table: &Table, row: usize) -> bool {
        let has = self.columns.map(|column| float(table.columns[column].cell(row), true).is_some());
        (has[0] || has[1]) && has.contains(&false)
    }

    /// Left, top, width and height. `None` for a row that stands for a picture without objects.
    pub fn bounds(&self, table: &Table, row: usize) -> Option<[f32; 4]> {
        let [left, top, third, fourth] = self
            .columns
            .map(|column| float(table.columns[column].cell(row), true).map(|number| number as f32));
        let (left, top, third, fourth) = (left?, top?, third?, fourth?);
        let bounds = if self.has_corners {
            [left, top, third - left, fourth - top]
        } else {
            [left, top, third, fourth]
        };
        (bounds != [0.0; 4]).then_some(bounds)
    }
}
