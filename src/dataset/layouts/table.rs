//! Tables or lists that name the images, with further columns.

use crate::dataset::conventions::{self, LabelColumns, Part, SideTable, SideTables};
use crate::dataset::table::PictureIndex;
use crate::dataset::{
    BoundingBox, Dataset, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample, Split, Spot, splits,
};
use crate::sorting::OrderBy;
use crate::value::{Value, wording};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The class of a box in a table that gives none.
const OBJECT: &str = "object";

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let tables = SideTables::find(inventory, &PictureIndex::new(inventory), options)?;
    if tables.evidence().is_empty() {
        return Err("layout: no CSV, JSON Lines or list file names a picture in the folder".to_owned());
    }
    Ok(from_tables(inventory, options, &tables))
}

pub fn from_tables(inventory: &Inventory, options: &LayoutOptions, tables: &SideTables) -> Dataset {
    // Whoever names the layout or a column means each row as a sample, and no more than the table says.
    let is_detected = *options == LayoutOptions::default();
    let mut dataset = Dataset::empty(Layout::Table);
    let mut splits: Vec<Split> = Vec::new();
    let mut labels: Vec<Vec<Option<&str>>> = Vec::new();
    let mut boxed = Vec::new();
    for (table, part) in tables.chosen() {
        let groups = is_detected.then(|| rows_by_picture(table, part)).flatten();
        let rows: Vec<usize> = groups
            .as_ref()
            .map_or_else(|| part.rows.clone(), |groups| groups.iter().map(|rows| rows[0]).collect());
        let mut split = split(inventory, table, part, &rows, &mut dataset);
        for column in table.more_pictures.iter().filter(|_| is_detected) {
            for sample in &mut split.samples {
                let picture = column[sample.row as usize].clone();
                sample.extras_mut().more_pictures.extend(picture);
            }
        }
        splits.push(split);
        match groups.filter(|_| table.boxes.is_some()) {
            Some(groups) => {
                boxed.push((labels.len(), table, groups));
                labels.push(Vec::new());
            }
            None => labels.push(rows.iter().map(|&row| table.label(row)).collect()),
        }
    }
    splits.extend(tables.broken_splits(&mut dataset));
    if is_detected {
        add_unlisted_splits(inventory, &mut splits, &mut dataset);
    }
    labels.resize(splits.len(), Vec::new());
    if boxed.is_empty() && is_detected {
        add_labels(inventory, tables, &splits, &mut labels, &mut dataset);
    }
    conventions::number_labels(&mut splits, &labels);
    add_boxes(&mut splits, &boxed);
    splits.order_by(|split| splits::rank(&split.name));
    dataset.splits = splits;
    dataset.skip_rest("no row of the table names it", inventory.pictures(""));
    dataset
}

/// Each picture's rows, where they are its boxes or its several labels. Several captions are several samples.
fn rows_by_picture(table: &SideTable, part: &Part) -> Option<Vec<Vec<usize>>> {
    let has_boxes = table.boxes.is_some()
        || ["bbox", "box", "encodedpixels"].iter().any(|name| table.table.column(name).is_some());
    if !has_boxes && table.labels.is_none() {
        return None;
    }
    let mut groups: IndexMap<&FileRef, Vec<usize>, FxBuildHasher> = IndexMap::default();
    part.rows.iter().for_each(|&row| groups.entry(&table.pictures[row]).or_default().push(row));
    let differs = |rows: &&Vec<usize>| rows.iter().any(|&row| table.label(row) != table.label(rows[0]));
    let several = groups.values().filter(differs).count();
    (has_boxes || (several > 1 && several * 5 > groups.len())).then(|| groups.into_values().collect())
}

fn split(
    inventory: &Inventory,
    source: &SideTable,
    part: &Part,
    rows: &[usize],
    dataset: &mut Dataset,
) -> Split {
    let SideTable { file, table, .. } = source;
    let path = inventory.path(*file);
    let mut notes = table.stumbling_blocks(path, source.image_column());
    if super::hugging_face::is_metadata(path) {
        notes.push((Spot::Line(1), "Hugging Face's imagefolder refuses it: it needs a header of exactly file_name, and takes no options.".into()));
    }
    notes
        .into_iter()
        .for_each(|(spot, note)| dataset.report_at(ProblemKind::TableFormat, *file, [spot], note));

    for &row in &part.rows {
        if source.boxes.as_ref().is_some_and(|boxes| boxes.is_partial(table, row)) {
            let note = format!("line {} has no box of four numbers", table.lines[row]);
            dataset.report_at(ProblemKind::BadAnnotation, *file, [Spot::Row(row as u32)], note);
        }
    }

    let blank_rows = || part.rows.iter().filter(|&&row| source.label(row).is_none());
    let blank: Vec<String> = blank_rows().map(|&row| table.lines[row].to_string()).collect();
    let (label_column, is_usual) = match source.labels {
        Some(LabelColumns::One { column, is_usual }) => (Some(column), is_usual),
        _ => (None, false),
    };
    let has_some_blank =
        label_column.is_some() && source.boxes.is_none() && (1..part.rows.len()).contains(&blank.len());
    if has_some_blank {
        let lines = if blank.len() == 1 { "line" } else { "lines" };
        dataset.report_at(
            ProblemKind::BlankLabel,
            *file,
            blank_rows().map(|&row| Spot::Row(row as u32)),
            format!("no label on {lines} {}", wording::list(&blank, 8)),
        );
    }
    // With a blank among them the labels are a field too, so that the NaN reaches the batch as it really would.
    let hidden = [
        Some(part.locator.column),
        source.split_column,
        label_column.filter(|_| is_usual && !has_some_blank),
    ];
    let fields: Vec<usize> =
        (0..table.columns.len()).filter(|column| !hidden.contains(&Some(*column))).collect();
    let mut samples: Vec<Sample> =
        rows.iter().map(|&row| source.sample(row).with_fields(vec![Value::None; fields.len()])).collect();
    for (place, &column) in fields.iter().enumerate() {
        let mut values = table.columns[column].values();
        for (sample, &row) in samples.iter_mut().zip(rows) {
            std::mem::swap(&mut sample.extras_mut().fields[place], &mut values[row]);
        }
    }
    dataset.assume(format!("Each row of {path} names a picture as {}.", part.locator.describe(table)));
    if rows.len() < part.rows.len() {
        dataset.assume(format!("The rows of {path} that name one picture are one sample."));
    }
    let name = |column: usize| table.columns[column].name.clone();
    match (&source.labels, label_column) {
        (Some(LabelColumns::OneHot(_)), _) => {
            dataset.assume(format!("{path} has a column of 0 and 1 for each class."))
        }
        (_, Some(column)) if !is_usual => {
            dataset.assume(format!("The column {} of {path} holds the labels.", name(column)))
        }
        _ => {}
    }
    Split {
        samples,
        table: Some(*file),
        columns: fields.into_iter().map(name).collect(),
        label_column: label_column.map(name),
        obstacle: source.refusal(inventory, part).map(Into::into),
        ..Split::named(&part.split)
    }
}

/// A folder that is named for a split of which no table speaks, as a competition's test pictures are.
fn add_unlisted_splits(inventory: &Inventory, splits: &mut Vec<Split>, dataset: &mut Dataset) {
    let named = splits.iter().flat_map(|split| &split.samples).filter_map(|sample| sample.image.id());
    let named: FxHashSet<_> = named.collect();
    for root in splits::folders(inventory, &LayoutOptions::default()).unwrap_or_default() {
        let is_new = splits::rank(&root.name) < splits::WORDS.len()
            && splits.iter().all(|split| split.name != root.name);
        let pictures: Vec<_> = inventory.pictures(&root.folder).collect();
        if is_new
            && !root.folder.is_empty()
            && !pictures.is_empty()
            && !pictures.iter().any(|picture| named.contains(picture))
        {
            dataset.assume(format!(
                "No table names the pictures in {}/, so all of them are {}.",
                root.folder, root.name
            ));
            splits.push(Split {
                samples: pictures.into_iter().map(Sample::of).collect(),
                ..Split::named(&root.name)
            });
        }
    }
}

/// For the splits whose own list has no labels: those of another table, or of the pictures' paths.
fn add_labels<'a>(
    inventory: &'a Inventory,
    tables: &'a SideTables,
    splits: &[Split],
    labels: &mut [Vec<Option<&'a str>>],
    dataset: &mut Dataset,
) {
    let is_blank = |labels: &[Option<&str>]| labels.iter().all(Option::is_none);
    let from_paths = conventions::labels_from_paths(inventory, splits)
        .filter(|_| labels.first().is_some_and(|first| is_blank(first)));
    for (place, (split, labels)) in
        splits.iter().zip(labels).enumerate().filter(|(_, (_, labels))| is_blank(labels))
    {
        let pictures: Vec<&FileRef> = split.samples.iter().map(|sample| &sample.image).collect();
        let in_paths = from_paths.as_ref().filter(|(found, _)| !is_blank(&found[place]));
        // Only a header makes another table's column surer than the pictures' own paths.
        match (
            tables.labels_of(&pictures).filter(|(table, _)| table.table.has_header || in_paths.is_none()),
            in_paths,
        ) {
            (Some((table, found)), _) => {
                dataset.assume(format!("The labels are those in {}.", inventory.path(table.file)));
                *labels = found;
            }
            (None, Some((found, sentence))) => {
                dataset.assume(*sentence);
                labels.clone_from(&found[place]);
            }
            (None, None) => {}
        }
    }
}

/// `boxed` has a split's place, its table, and the rows of each of its samples.
fn add_boxes(splits: &mut [Split], boxed: &[(usize, &SideTable, Vec<Vec<usize>>)]) {
    let boxes_of = |table: &'_ SideTable, row: usize| table.boxes.as_ref()?.bounds(&table.table, row);
    let all = || {
        boxed.iter().flat_map(|(_, table, _)| {
            table
                .table
                .rows()
                .filter_map(move |row| Some((table.label(row).unwrap_or(OBJECT), boxes_of(table, row)?)))
        })
    };
    let classes: std::collections::BTreeSet<&str> = all().map(|(class, _)| class).collect();
    let places: FxHashMap<&str, u32> = classes.iter().copied().zip(0..).collect();
    let relative = all().all(|(_, [left, top, ..])| left <= 1.0 && top <= 1.0)
        && all().all(|(_, [.., width, height])| width.max(height) <= 1.01);
    for (place, table, groups) in boxed {
        let split = &mut splits[*place];
        split.classes = classes.iter().map(|&class| class.to_owned()).collect();
        for (sample, rows) in split.samples.iter_mut().zip(groups) {
            let found = |&row: &usize| {
                let bounds = boxes_of(table, row)?;
                Some(BoundingBox { class: places[table.label(row).unwrap_or(OBJECT)], bounds, relative })
            };
            sample.extras_mut().boxes = rows.iter().filter_map(found).collect();
        }
    }
}
