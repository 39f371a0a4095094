//! One table or list that names pictures: which they are, and what it says of each.

use super::columns::{BoxColumns, LabelColumns, SplitColumn};
use crate::dataset::table::{Header, Locator, PictureIndex, Quirk, Table, cells, header};
use crate::dataset::{
    FileId, FileRef, Inventory, LayoutOptions, Refusal, RefusalKind, Sample, paths, splits, text,
};
use crate::value::{PyError, Value, wording};
use indexmap::IndexMap;

pub struct SideTable {
    pub file: FileId,
    pub table: Table,
    pub parts: Vec<Part>,
    /// By row.
    pub pictures: Vec<FileRef>,
    /// Each further column of pictures, such as masks, by row. A blank cell has none.
    pub more_pictures: Vec<Vec<Option<FileRef>>>,
    pub labels: Option<LabelColumns>,
    pub boxes: Option<BoxColumns>,
    /// A column that holds nothing but the splits, and so is no field of a sample.
    pub split_column: Option<usize>,
    pub splits_from: SplitsFrom,
}

/// The rows of one split.
pub struct Part {
    pub split: String,
    pub rows: Vec<usize>,
    pub locator: Locator,
}

/// The surer, the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SplitsFrom {
    Nothing,
    /// The folder that the table, or each picture, lies in.
    Folder,
    /// Its name, which covers both train and val.
    JointName,
    Name,
    Column,
}

impl SideTable {
    /// `split` is the one that the user gave it. An error says why it names no pictures, or which option fails.
    pub fn open(
        inventory: &Inventory,
        index: &PictureIndex,
        options: &LayoutOptions,
        (file, table): (FileId, Table),
        split: Option<&str>,
    ) -> Result<SideTable, String> {
        let path = inventory.path(file);
        let headers =
            || wording::list(&table.columns.iter().map(|column| &column.name).collect::<Vec<_>>(), 12);
        let named = |field: &str, name: &Option<String>| {
            let missing = |name| format!("{field}: {path} has no column \"{name}\", only {}", headers());
            name.as_ref().map(|name| table.column(name).ok_or_else(|| missing(name))).transpose()
        };
        let image_column = named("image_column", &options.image_column)?;
        let tried = image_column.map_or_else(|| PictureIndex::columns_to_try(&table), |column| vec![column]);
        let (home, stem) = (paths::parent(path), paths::stem(path));
        let split_column = split.is_none().then(|| SplitColumn::find(&table, stem)).flatten();
        let (default_split, mut splits_from) =
            match (split, splits::split_in(stem), splits::split_of_path(home)) {
                _ if split_column.is_some() => ("train", SplitsFrom::Column),
                (Some(given), ..) => (given, SplitsFrom::Name),
                (_, Some(named), _) if splits::is_train_and_val(stem) => (named, SplitsFrom::JointName),
                (_, Some(named), _) => (named, SplitsFrom::Name),
                (.., Some(folder)) => (folder, SplitsFrom::Folder),
                _ => ("train", SplitsFrom::Nothing),
            };

        let split_of = |row| split_column.as_ref().and_then(|column| column.split(&table, row));
        let rows_by_split = group(table.rows(), |row| split_of(row).unwrap_or(default_split));
        let locators: Vec<_> = rows_by_split
            .iter()
            .map(|(split, rows)| index.locator(&table, &tried, rows, home, split))
            .collect();
        let found = locators.iter().flatten().next().cloned();
        if found.as_ref().is_some_and(|locator| index.heads_with_picture(locator, &table))
            && let Ok(bare) = Table::read(path, inventory.head(file), Header::Absent)
            && !bare.has_header
        {
            return SideTable::open(inventory, index, options, (file, bare), split);
        }
        let plain =
            || image_column.or_else(|| column_of_names(&table)).map(|column| Locator::beside(home, column));
        let fallback = found.or_else(plain).ok_or_else(|| {
            format!("image_column: no column of {path} names a picture in the folder; it has {}", headers())
        })?;
        let to_part = |((split, rows), locator): ((&str, _), Option<Locator>)| {
            let locator =
                locator.filter(|own| own.column == fallback.column).unwrap_or_else(|| fallback.clone());
            Part { split: split.to_owned(), rows, locator }
        };
        let mut parts: Vec<Part> = rows_by_split.into_iter().zip(locators).map(to_part).collect();
        let mut pictures = vec![FileRef::Present(0); table.lines.len()];
        for Part { rows, locator, .. } in &parts {
            rows.iter().for_each(|&row| pictures[row] = index.file(locator, &table, row));
        }
        if splits_from == SplitsFrom::Nothing && options.layout.is_none() && options.table.is_none() {
            let folder_split =
                |row: usize| splits::split_of_path(paths::parent(inventory.path_of(&pictures[row])));
            let by_folder = group(table.rows(), |row| folder_split(row).unwrap_or_default());
            if by_folder.len() > 1 && !by_folder.contains_key("") {
                parts = by_folder.into_iter().map(|rows| to_part((rows, None))).collect();
                splits_from = SplitsFrom::Folder;
            }
        }

        let boxes = BoxColumns::find(&table);
        let mut taken = vec![fallback.column];
        let mut more_pictures = Vec::new();
        for &column in tried.iter().filter(|&&column| column != fallback.column) {
            let cell = |row: usize| table.columns[column].cell(row);
            let rows: Vec<usize> = table.rows().filter(|&row| cells::names_picture(cell(row))).collect();
            // The same name again, or with its folder, is the same picture.
            let is_other = |locator: &Locator| {
                rows.iter().take(50).any(|&row| index.file(locator, &table, row) != pictures[row])
            };
            if let Some(locator) =
                index.locator(&table, &[column], &rows, home, default_split).filter(is_other)
            {
                more_pictures.push(
                    table
                        .rows()
                        .map(|row| cells::names_picture(cell(row)).then(|| index.file(&locator, &table, row)))
                        .collect(),
                );
                taken.push(column);
            }
        }
        taken.extend(
            split_column.iter().map(|found| found.column).chain(boxes.iter().flat_map(BoxColumns::columns)),
        );
        let given = named("label_column", &options.label_column)?
            .map(|column| LabelColumns::One { column, is_usual: true });
        let labels = given.or_else(|| LabelColumns::find(&table, stem, &taken));
        let split_column = split_column.filter(|found| found.is_usual(&table)).map(|found| found.column);
        Ok(SideTable {
            file,
            table,
            parts,
            pictures,
            more_pictures,
            labels,
            boxes,
            split_column,
            splits_from,
        })
    }

    pub fn image_column(&self) -> Option<usize> {
        Some(self.parts.first()?.locator.column)
    }

    pub fn label(&self, row: usize) -> Option<&str> {
        self.labels.as_ref()?.label(&self.table, row)
    }

    pub fn sample(&self, row: usize) -> Sample {
        Sample { row: row as u32, ..Sample::new(self.pictures[row].clone()) }
    }

    /// What reading these rows raises, whatever options the reader is given.
    pub fn refusal(&self, inventory: &Inventory, part: &Part) -> Option<Refusal> {
        let table = &self.table;
        let names = &table.columns[part.locator.column];
        // A first row that is long makes pandas shift the columns, which index_col=False cures.
        let is_past_cure = |quirk: &&Quirk| {
            let is_first = matches!(quirk, Quirk::LongRow { line, .. } if Some(line) == table.lines.first());
            !is_first && inventory.extension(self.file) != "txt"
        };
        let unparsed = table.quirks.iter().filter(is_past_cure).find_map(Quirk::parser_error);
        let undecoded = || {
            let is_garbled = |&row: &usize| {
                [names.cell(row), self.label(row).unwrap_or_default()].concat().contains('\u{fffd}')
            };
            let error = table
                .quirks
                .contains(&Quirk::NotUtf8)
                .then(|| text::strict(inventory.head(self.file)).err())?;
            error.filter(|_| part.rows.iter().any(is_garbled))
        };
        let blank_name = || {
            let &row = part.rows.iter().find(|&&row| names.cell(row).is_empty())?;
            let kind = match names.values_of(row..row + 1)[0] {
                Value::None => "NoneType",
                Value::Float(_) => "float",
                _ => return None,
            };
            Some(PyError::type_error(format!(
                "join() argument must be str, bytes, or os.PathLike object, not '{kind}'"
            )))
        };
        let error = unparsed.or_else(undecoded).or_else(blank_name)?;
        Some(Refusal::new(RefusalKind::UnreadableTable, error, [self.file]))
    }
}

fn group<'a>(rows: std::ops::Range<usize>, key: impl Fn(usize) -> &'a str) -> IndexMap<&'a str, Vec<usize>> {
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    rows.for_each(|row| groups.entry(key(row)).or_default().push(row));
    groups
}

/// A column that is plainly one of file names, though none of them exists.
fn column_of_names(table: &Table) -> Option<usize> {
    PictureIndex::columns_to_try(table).into_iter().find(|&column| {
        let column = &table.columns[column];
        let is_local = |cell: &str| cells::names_picture(cell) && !cell.contains("://");
        column.cells().filter(|cell| is_local(cell)).count() * 2 > table.lines.len()
            || (table.lines.is_empty() && header::image_rank(&column.name).is_some())
    })
}
