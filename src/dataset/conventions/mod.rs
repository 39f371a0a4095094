//! How datasets that have no one loader say what their splits and labels are: lists, tables and names.

mod broken;
mod candidates;
mod columns;
mod names;
mod side_table;
mod side_tables;

pub use candidates::may_name_pictures;
pub use columns::{LabelColumns, is_label_header};
pub use names::{class_folder, labels_from_paths};
pub use side_table::{Part, SideTable};
pub use side_tables::SideTables;

use super::table::PictureIndex;
use super::{Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, Sample, Split, splits};
use crate::sorting::OrderBy;
use rustc_hash::{FxHashMap, FxHashSet};

/// These pictures as samples in splits: the user's folders, else those of lists, else those of their own folders.
///
/// The flag tells whether a list gave the split, so that a picture in it is sure to be asked for.
pub fn assign(
    inventory: &Inventory,
    options: &LayoutOptions,
    pictures: Vec<FileId>,
    dataset: &mut Dataset,
) -> Result<Vec<(Split, bool)>, String> {
    let mut found: Vec<(Split, bool)> = Vec::new();
    let mut listed = FxHashSet::default();
    if options.splits.is_none() {
        let index = PictureIndex::of(inventory, pictures.iter().copied());
        let mut tables = SideTables::find(inventory, &index, &LayoutOptions::default())?;
        tables.keep_to_lists();
        if tables.gives_splits(&index) {
            let (mut splits, mut labels) = (Vec::new(), Vec::new());
            for (table, part) in tables.chosen() {
                let mut seen = FxHashSet::default();
                let rows: Vec<usize> =
                    part.rows.iter().copied().filter(|&row| seen.insert(&table.pictures[row])).collect();
                let samples = rows.iter().map(|&row| table.sample(row)).collect();
                labels.push(rows.iter().map(|&row| table.label(row)).collect());
                listed.extend(seen.into_iter().filter_map(FileRef::id));
                let is_list = inventory.extension(table.file) == "txt";
                let lists = is_list.then_some(table.file).into_iter().collect();
                splits.push(Split { samples, lists, ..Split::named(&part.split) });
                dataset.assume(format!("{} lists {}.", inventory.path(table.file), part.split));
            }
            // Where pictures have boxes, the classes are those of the boxes.
            if dataset.layout == Layout::Masks {
                number_labels(&mut splits, &labels);
            }
            found.extend(splits.into_iter().map(|split| (split, true)));
        }
        if !found.is_empty() || tables.chosen().next().is_none() {
            found.extend(tables.broken_splits(dataset).into_iter().map(|split| (split, true)));
        }
    }
    let rest = pictures.into_iter().filter(|picture| !listed.contains(picture));
    for (name, pictures) in splits::assign(inventory, options, rest)? {
        if found.iter().all(|(split, _)| split.name != name) {
            let samples = pictures.into_iter().map(Sample::of).collect();
            found.push((Split { samples, ..Split::named(&name) }, false));
        }
    }
    if options.splits.is_none() {
        found.extend(
            lost_splits(inventory, found.iter().map(|(split, _)| split))
                .into_iter()
                .map(|split| (split, false)),
        );
        found.order_by(|(split, _)| splits::rank(&split.name));
    }
    Ok(found)
}

/// A split without samples for each folder that is called one, holds no picture and is not among `known`.
pub fn lost_splits<'a>(inventory: &Inventory, known: impl Iterator<Item = &'a Split> + Clone) -> Vec<Split> {
    let folders = splits::folders(inventory, &LayoutOptions::default()).unwrap_or_default();
    let is_lost = |root: &&splits::SplitFolder| {
        !root.folder.is_empty()
            && inventory.pictures(&root.folder).next().is_none()
            && known.clone().all(|split| split.name != root.name)
    };
    let stopped = |root: &splits::SplitFolder| {
        let refusal = super::Refusal::no_samples(inventory.under(&root.folder));
        Split::stopped(&root.name, refusal.with_detail(format!("{}/ holds no picture.", root.folder)))
    };
    folders.iter().filter(is_lost).map(stopped).collect()
}

/// Gives the samples these labels, numbered as `sorted(set(labels))` over all splits would have them.
pub fn number_labels(splits: &mut [Split], labels: &[Vec<Option<impl AsRef<str>>>]) {
    let distinct: FxHashSet<&str> = labels.iter().flatten().flatten().map(AsRef::as_ref).collect();
    let mut classes: Vec<&str> = distinct.into_iter().collect();
    classes.order_by(|label| (label.parse::<i64>().ok(), *label));
    let places: FxHashMap<&str, u32> = classes.iter().copied().zip(0..).collect();
    let numbers: Option<Vec<i64>> = classes.iter().map(|class| class.parse().ok()).collect();
    for (split, labels) in
        splits.iter_mut().zip(labels).filter(|(_, labels)| labels.iter().any(Option::is_some))
    {
        split.classes = classes.iter().map(|&class| class.to_owned()).collect();
        split.class_numbers = numbers.clone().unwrap_or_default();
        for (sample, label) in split.samples.iter_mut().zip(labels) {
            sample.label = label.as_ref().map(|label| places[label.as_ref()]);
        }
    }
}
