//! A CSV or JSON Lines file that names the images, with further columns.

use crate::dataset::table::{Locator, PictureIndex, Table};
use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample, Split, paths, splits,
};
use crate::value::{PyError, Value, wording};
use indexmap::IndexMap;
use std::collections::BTreeSet;

const LABEL_COLUMNS: [&str; 10] =
    ["label", "class", "classname", "category", "target", "labels", "classid", "labelid", "species", "breed"];
const SPLIT_COLUMNS: [&str; 6] = ["split", "subset", "set", "dataset", "partition", "phase"];
/// Detection reads no more tables than this, the shallowest first.
const MOST_CANDIDATES: usize = 24;

/// A table, and which of its rows belong to each split.
struct Source {
    file: FileId,
    table: Table,
    parts: Vec<Part>,
    label_column: Option<usize>,
    split_column: Option<usize>,
}

struct Part {
    split: String,
    rows: Vec<usize>,
    locator: Locator,
}

pub fn is_likely(inventory: &Inventory) -> bool {
    inventory.ids().any(|file| may_be_table(inventory.path(file)))
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let index = PictureIndex::new(inventory);
    let sources = sources(inventory, &index, options)?;
    let classes = classes(&sources);
    let mut dataset = Dataset::empty(Layout::Table);
    for source in &sources {
        add_source(inventory, &index, source, &classes, &mut dataset);
    }
    dataset.splits.sort_by_key(|split| splits::rank(&split.name));
    dataset.skip_rest("no row of the table names it", inventory.pictures(""));
    Ok(dataset)
}

fn sources(
    inventory: &Inventory,
    index: &PictureIndex,
    options: &LayoutOptions,
) -> Result<Vec<Source>, String> {
    let named: Vec<(String, Option<String>, String)> = match (&options.table, splits::named(options)?) {
        (Some(_), Some(_)) => {
            return Err("table: give either this or \"splits\", with a table for each".into());
        }
        (Some(path), None) => vec![("table".to_owned(), None, paths::normalize(path))],
        (None, Some(named)) if named.iter().all(|(_, path)| !path.is_empty()) => {
            named.into_iter().map(|(name, path)| (format!("splits.{name}"), Some(name), path)).collect()
        }
        (None, whole) => return detect(inventory, index, options, whole.map(|mut named| named.remove(0).0)),
    };
    let open_named = |(field, split, path): (String, Option<String>, String)| {
        let file = inventory.find(&path).ok_or_else(|| format!("{field}: there is no file \"{path}\""))?;
        let table =
            Table::open(inventory, file).map_err(|why| format!("{field}: {path} cannot be read: {why}"))?;
        open(inventory, index, options, file, table, split)
    };
    named.into_iter().map(open_named).collect()
}

/// The longest table of each split; or, when `whole` names the only split, the longest of all.
fn detect(
    inventory: &Inventory,
    index: &PictureIndex,
    options: &LayoutOptions,
    whole: Option<String>,
) -> Result<Vec<Source>, String> {
    let mut candidates: Vec<FileId> =
        inventory.ids().filter(|&file| may_be_table(inventory.path(file))).collect();
    candidates.sort_by_cached_key(|&file| {
        (inventory.path(file).matches('/').count(), inventory.extension(file) == "json")
    });
    let mut refusal = None;
    let mut found = Vec::new();
    for file in candidates.into_iter().take(MOST_CANDIDATES) {
        let source = Table::open(inventory, file)
            .map_err(|why| format!("layout: {} cannot be read: {why}", inventory.path(file)))
            .and_then(|table| open(inventory, index, options, file, table, whole.clone()));
        match source {
            Ok(source) => found.push(source),
            Err(why) => drop(refusal.get_or_insert(why)),
        }
    }
    found.sort_by_key(|source| {
        let is_named_for_split =
            whole.is_none() && splits::split_of_path(inventory.path(source.file)).is_some();
        std::cmp::Reverse((
            source.parts.len(),
            is_named_for_split,
            source.table.lines.len(),
            source.table.columns.len(),
        ))
    });
    let mut taken = BTreeSet::new();
    found.retain(|source| source.parts.iter().all(|part| taken.insert(part.split.clone())));
    if found.is_empty() {
        return Err(
            refusal.unwrap_or_else(|| "layout: there is no CSV or JSON Lines file to read".to_owned())
        );
    }
    Ok(found)
}

fn may_be_table(path: &str) -> bool {
    if !paths::has_extension(path, Table::EXTENSIONS) || paths::is_clutter(path) {
        return false;
    }
    let stem = paths::stem(path).to_lowercase();
    let is_list = || splits::split_in(&stem).is_some() || stem.contains("label") || stem.contains("list");
    !stem.contains("submission") && (!paths::has_extension(path, &["txt"]) || is_list())
}

fn open(
    inventory: &Inventory,
    index: &PictureIndex,
    options: &LayoutOptions,
    file: FileId,
    table: Table,
    split: Option<String>,
) -> Result<Source, String> {
    let path = inventory.path(file);
    let headers = || wording::list(&table.columns.iter().map(|column| &column.name).collect::<Vec<_>>(), 12);
    let named = |field: &str, name: &Option<String>| {
        let missing = |name| format!("{field}: {path} has no column \"{name}\", only {}", headers());
        name.as_ref().map(|name| table.column(name).ok_or_else(|| missing(name))).transpose()
    };
    let image_column = named("image_column", &options.image_column)?;
    let candidates = image_column.map_or_else(|| (0..table.columns.len()).collect(), |column| vec![column]);
    let split_column = split.is_none().then(|| split_column(&table)).flatten();
    let default_split = split.as_deref().or(splits::split_of_path(path)).unwrap_or("train");
    let home = paths::parent(path);

    let mut rows_by_split: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for row in table.rows() {
        let cell =
            split_column.map(|column| table.columns[column].cell(row).trim()).filter(|cell| !cell.is_empty());
        let split = cell.map_or(default_split, |cell| splits::split_in(cell).unwrap_or(cell));
        rows_by_split.entry(split).or_default().push(row);
    }
    let locators: Vec<_> = rows_by_split
        .iter()
        .map(|(split, rows)| index.locator(&table, &candidates, rows, home, split))
        .collect();
    let fallback = locators
        .iter()
        .flatten()
        .next()
        .cloned()
        .or(image_column.map(|column| Locator::beside(home, column)));
    let fallback = fallback.ok_or_else(|| {
        format!("image_column: no column of {path} names a picture in the folder; it has {}", headers())
    })?;
    let to_part = |((split, rows), locator): ((&str, _), Option<Locator>)| {
        let locator = locator.filter(|own| own.column == fallback.column).unwrap_or_else(|| fallback.clone());
        Part { split: split.to_owned(), rows, locator }
    };
    let parts = rows_by_split.into_iter().zip(locators).map(to_part).collect();
    let label_column =
        named("label_column", &options.label_column)?.or_else(|| label_column(&table, fallback.column));
    Ok(Source { file, table, parts, label_column, split_column })
}

fn split_column(table: &Table) -> Option<usize> {
    let names_splits = |&column: &usize| {
        table.columns[column].cells().filter(|cell| splits::split_in(cell).is_some()).count() * 2
            > table.lines.len()
    };
    SPLIT_COLUMNS.iter().filter_map(|name| table.column(name)).find(names_splits)
}

/// A column with a usual header, or the one beside the file names in a list without any.
fn label_column(table: &Table, image_column: usize) -> Option<usize> {
    let unnamed = (!table.has_header && table.columns.len() == 2).then(|| 1 - image_column);
    let is_class = |value: &Value| match value {
        Value::Float(number) => number.is_nan() || number.fract() == 0.0,
        other => matches!(other, Value::Int(_) | Value::Str(_) | Value::Bool(_) | Value::None),
    };
    let mut candidates = LABEL_COLUMNS.iter().filter_map(|name| table.column(name)).chain(unnamed);
    candidates.find(|&column| column != image_column && table.columns[column].values().iter().all(is_class))
}

/// Every table's labels, in the order of `sorted(set(labels))`.
fn classes(sources: &[Source]) -> IndexMap<&str, ()> {
    let columns = sources.iter().filter_map(|source| Some(&source.table.columns[source.label_column?]));
    let labels = columns.flat_map(|column| column.cells()).map(str::trim).filter(|cell| !cell.is_empty());
    let mut classes: IndexMap<&str, ()> = labels.map(|label| (label, ())).collect();
    classes.sort_by_cached_key(|label, ()| (label.parse::<i64>().ok(), *label));
    classes
}

fn report_form(inventory: &Inventory, Source { file, table, parts, .. }: &Source, dataset: &mut Dataset) {
    let mut notes = table.stumbling_blocks(inventory.path(*file), Some(parts[0].locator.column));
    if super::hugging_face::is_refused_metadata(inventory, *file, table) {
        notes.push("Hugging Face's imagefolder refuses it: it needs a header of exactly file_name, and takes no options.".into());
    }
    notes.into_iter().for_each(|note| dataset.report(ProblemKind::TableFormat, *file, note));
}

/// What `os.path.join` raises on a blank among these rows' file names.
fn blank_name(Source { file, table, .. }: &Source, part: &Part) -> Option<(PyError, Vec<FileRef>)> {
    let column = &table.columns[part.locator.column];
    let &row = part.rows.iter().find(|&&row| column.cell(row).is_empty())?;
    let kind = match column.values()[row] {
        Value::None => "NoneType",
        Value::Float(_) => "float",
        _ => return None,
    };
    let message = format!("join() argument must be str, bytes, or os.PathLike object, not '{kind}'");
    Some((PyError::new("TypeError", message), vec![FileRef::Present(*file)]))
}

fn add_source(
    inventory: &Inventory,
    index: &PictureIndex,
    source: &Source,
    classes: &IndexMap<&str, ()>,
    dataset: &mut Dataset,
) {
    let Source { file, table, .. } = source;
    let image_column = source.parts[0].locator.column;
    report_form(inventory, source, dataset);
    let mut values: Vec<Option<Vec<Value>>> = (0..table.columns.len())
        .map(|column| {
            (column != image_column && Some(column) != source.split_column)
                .then(|| table.columns[column].values())
        })
        .collect();
    for part in &source.parts {
        let label_of =
            |row: usize| classes.get_index_of(table.columns[source.label_column?].cell(row).trim());
        let blank: Vec<String> = part
            .rows
            .iter()
            .filter(|&&row| label_of(row).is_none())
            .map(|&row| table.lines[row].to_string())
            .collect();
        // With a blank among them the labels stay a field, so that the NaN reaches the batch as it really would.
        let is_labelled = blank.is_empty();
        let is_unlabelled = blank.len() == part.rows.len();
        if !is_labelled && !is_unlabelled {
            let lines = if blank.len() == 1 { "line" } else { "lines" };
            dataset.report(
                ProblemKind::BlankLabel,
                *file,
                format!("no label on {lines} {}", wording::list(&blank, 8)),
            );
        }
        let is_field = |column: &usize| {
            values[*column].is_some()
                && (Some(*column) != source.label_column || !(is_labelled || is_unlabelled))
        };
        let fields: Vec<usize> = (0..table.columns.len()).filter(is_field).collect();
        let mut split =
            Split { table: Some(*file), error: blank_name(source, part), ..Split::named(&part.split) };
        split.columns = fields.iter().map(|&column| table.columns[column].name.clone()).collect();
        if is_labelled {
            split.classes = classes.keys().map(|&class| class.to_owned()).collect();
        }
        for &row in &part.rows {
            let take =
                |&column: &usize| Some(std::mem::replace(&mut values[column].as_mut()?[row], Value::None));
            let image = index.file(&part.locator, table, row);
            let label = label_of(row).filter(|_| is_labelled).map(|label| label as u32);
            split.samples.push(
                Sample { image, label, extras: None }.with_fields(fields.iter().filter_map(take).collect()),
            );
        }
        let sentence = format!(
            "Each row of {} names a picture as {}.",
            inventory.path(*file),
            part.locator.describe(table)
        );
        if !dataset.assumptions.contains(&sentence) {
            dataset.assumptions.push(sentence);
        }
        dataset.splits.push(split);
    }
}
