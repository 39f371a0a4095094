//! Hub datasets with the pictures inside Parquet files, as `datasets.load_dataset` reads them.

use super::hugging_face::{self, generation_error};
use crate::dataset::conventions::{self, LabelColumns};
use crate::dataset::json::{as_text, field};
use crate::dataset::table::{Schema, Table};
use crate::dataset::{
    Dataset, FileId, FileRef, Gap, Inventory, Layout, LayoutOptions, Obstacle, ProblemKind, Refusal,
    RefusalKind, Sample, Split, paths, splits,
};
use crate::value::Value;
use indexmap::IndexMap;

const KIND: RefusalKind = RefusalKind::BadParquet;

fn files(inventory: &Inventory) -> impl Iterator<Item = FileId> {
    inventory.ids().filter(|&file| {
        let path = inventory.path(file);
        paths::has_extension(path, &["parquet"])
            && !paths::is_clutter(path)
            && !hugging_face::is_metadata(path)
    })
}

fn schema(inventory: &Inventory, file: FileId) -> Result<Schema, Obstacle> {
    Schema::read(inventory.contents(file, KIND)?).map_err(|fault| fault.into_obstacle(inventory, file, KIND))
}

/// Where there is no picture at all, a file that cannot be opened is what would have held them.
pub fn evidence(inventory: &Inventory) -> Option<String> {
    let holding = files(inventory).find(|&file| !inventory.under(inventory.path(file)).is_empty());
    let closed = || {
        files(inventory)
            .find(|&file| schema(inventory, file).is_err())
            .filter(|_| inventory.pictures("").next().is_none())
    };
    let holding = holding.map(|file| format!("{} has a column of pictures", inventory.path(file)));
    holding.or_else(|| {
        closed().map(|file| format!("there is {}, and no picture beside it", inventory.path(file)))
    })
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Parquet);
    let is_shard = |&file: &FileId| {
        let has_members = !inventory.under(inventory.path(file)).is_empty();
        has_members
            || schema(inventory, file).ok().is_none_or(|schema| schema.picture_columns().next().is_some())
    };
    let shards: Vec<FileId> = files(inventory).filter(is_shard).collect();
    let first = shards.iter().find_map(|&file| schema(inventory, file).ok());
    let mut labels: Vec<Vec<Option<String>>> = Vec::new();
    for (name, files) in by_split(inventory, options, &shards)? {
        let mut split = Split { table: files.first().copied(), ..Split::named(&name) };
        let mut own = Vec::new();
        for file in files {
            match add_rows(inventory, file, first.as_ref(), &mut split, &mut dataset) {
                Ok(found) => own.extend(found),
                Err(obstacle) => split.stop(obstacle),
            }
        }
        dataset.splits.push(split);
        labels.push(own);
    }
    conventions::number_labels(&mut dataset.splits, &labels);
    for split in &mut dataset.splits {
        let names = first
            .as_ref()
            .zip(split.label_column.as_ref())
            .and_then(|(schema, column)| schema.class_names(column));
        if let Some(names) =
            names.filter(|names| split.class_numbers.iter().all(|&number| (number as usize) < names.len()))
        {
            let numbers = std::mem::take(&mut split.class_numbers);
            split.samples.iter_mut().for_each(|sample| {
                sample.label = sample.label.and_then(|label| Some(*numbers.get(label as usize)? as u32))
            });
            split.classes = names;
        }
    }
    dataset.skip_rest("in no Parquet file's row", inventory.pictures(""));
    dataset.assume("Hugging Face's load_dataset reads the Parquet files, whose names give the splits.");
    Ok(dataset)
}

fn by_split(
    inventory: &Inventory,
    options: &LayoutOptions,
    shards: &[FileId],
) -> Result<Vec<(String, Vec<FileId>)>, String> {
    if shards.is_empty() {
        return Err("layout: no Parquet file has a column of pictures".into());
    }
    if let Some(named) = splits::named(options)? {
        let starting = |(name, start): (String, String)| {
            let found: Vec<FileId> =
                shards.iter().copied().filter(|&file| inventory.path(file).starts_with(&start)).collect();
            if found.is_empty() {
                Err(format!("splits.{name}: no Parquet file's path starts with \"{start}\""))
            } else {
                Ok((name, found))
            }
        };
        return named.into_iter().map(starting).collect();
    }
    let mut found: IndexMap<&str, Vec<FileId>> = IndexMap::new();
    for &file in shards {
        let path = inventory.path(file);
        let sharded = paths::name(path)
            .split_once("-0")
            .filter(|(_, rest)| rest.contains("-of-"))
            .map(|(name, _)| name);
        found.entry(splits::split_of_path(path).or(sharded).unwrap_or("train")).or_default().push(file);
    }
    found.sort_by_cached_key(|name, _| splits::rank(name));
    Ok(found.into_iter().map(|(name, files)| (name.to_owned(), files)).collect())
}

/// Gives the label of each sample that it adds. All files must have the `first` one's columns.
fn add_rows(
    inventory: &Inventory,
    file: FileId,
    first: Option<&Schema>,
    split: &mut Split,
    dataset: &mut Dataset,
) -> Result<Vec<Option<String>>, Obstacle> {
    let (schema, path) = (schema(inventory, file)?, inventory.path(file));
    let first = first.unwrap_or(&schema);
    if let Some((name, _)) =
        schema.columns.iter().find(|(name, _)| first.columns.iter().all(|(known, _)| known != name))
    {
        let detail = format!("{path} has a column {name} that the first file lacks.");
        return Err(Refusal::new(KIND, generation_error(), [file]).with_detail(detail).into());
    }
    if let Some((name, kind)) = schema.columns.iter().find(|column| !first.columns.contains(column)) {
        dataset.add_gap(Gap::new(
            format!("whether the column {name} can be cast from {kind} to the first file's type"),
            [file],
        ));
    }
    let table = Table::open(inventory, file)?;
    let place = |name: &str| table.columns.iter().position(|column| column.name == name);
    let pictures: Vec<usize> = schema.picture_columns().filter_map(place).collect();
    if split.samples.is_empty() {
        let is_named = |name: &&String| schema.class_names(name).is_some();
        let guessed = || match LabelColumns::find(&table, "", &pictures)? {
            LabelColumns::One { column, .. } => Some(table.columns[column].name.clone()),
            LabelColumns::OneHot(_) => None,
        };
        split.label_column =
            schema.columns.iter().map(|(name, _)| name).find(is_named).cloned().or_else(guessed);
        split.image_column = schema.picture_columns().next().map(str::to_owned);
        let is_field =
            |(name, kind): &&(String, String)| kind != "image" && Some(name) != split.label_column.as_ref();
        split.columns = first.columns.iter().filter(is_field).map(|(name, _)| name.clone()).collect();
    }
    let values = |column: Option<usize>| {
        column.map(|column| table.columns[column].values()).unwrap_or_default().into_iter()
    };
    let mut fields: Vec<_> = split.columns.iter().map(|name| values(place(name))).collect();
    let mut cells: Vec<_> = pictures.iter().map(|&column| values(Some(column))).collect();
    let label = split
        .label_column
        .as_deref()
        .and_then(place)
        .map(|column| LabelColumns::One { column, is_usual: true });
    let picture = |cell: Value| match field(&cell, "path").and_then(as_text) {
        Some(outside) => {
            Some(inventory.reference(&inventory.follow("", outside).unwrap_or(outside.to_owned())))
        }
        None => Some(inventory.reference(&paths::join(path, as_text(&cell)?))),
    };
    let mut labels = Vec::new();
    for row in table.rows() {
        let fields: Vec<Value> =
            fields.iter_mut().map(|column| column.next().unwrap_or(Value::None)).collect();
        // Pictures inside a list or a struct stand there under their members' names.
        let nested =
            fields.iter().filter(|cell| as_text(cell).is_none()).flat_map(Value::leaves).filter_map(as_text);
        let nested = nested.filter_map(|name| inventory.find(&paths::join(path, name))).map(FileRef::Present);
        let mut named: Vec<FileRef> =
            cells.iter_mut().filter_map(|column| picture(column.next()?)).chain(nested).collect();
        if named.is_empty() {
            dataset.report(ProblemKind::BlankPicture, file, format!("row {row} has none"));
            continue;
        }
        let mut sample = Sample { row: row as u32, ..Sample::new(named.remove(0)) }.with_fields(fields);
        named.into_iter().for_each(|other| sample.extras_mut().more_pictures.push(other));
        split.samples.push(sample);
        // The Hub gives a hidden test label as -1.
        labels.push(
            label
                .as_ref()
                .and_then(|label| label.label(&table, row))
                .filter(|label| *label != "-1")
                .map(str::to_owned),
        );
    }
    Ok(labels)
}
