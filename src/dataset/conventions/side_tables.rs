//! All the tables and lists beside the pictures, and the one that speaks for each split.

use super::LabelColumns;
use super::broken::Broken;
use super::candidates::{self, Candidate};
use super::side_table::{Part, SideTable, SplitsFrom};
use crate::dataset::table::PictureIndex;
use crate::dataset::{
    Dataset, FileId, FileRef, Gap, Inventory, LayoutOptions, Obstacle, Split, paths, splits,
};
use crate::sorting::OrderBy;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

#[derive(Default)]
pub struct SideTables {
    sound: Vec<SideTable>,
    /// Each split's table and part, as indices.
    chosen: Vec<(usize, usize)>,
    broken: Vec<Broken>,
}

impl SideTables {
    /// The tables that the options name or, failing that, all that name pictures. An error is an option's.
    pub fn find(
        inventory: &Inventory,
        index: &PictureIndex,
        options: &LayoutOptions,
    ) -> Result<SideTables, String> {
        let mut tables = SideTables::default();
        let named: Vec<(String, Option<String>, String)> = match (&options.table, splits::named(options)?) {
            (Some(_), Some(_)) => {
                return Err("table: give either this or \"splits\", with a table for each".into());
            }
            (Some(path), None) => vec![("table".to_owned(), None, paths::normalize(path))],
            (None, Some(named)) if named.iter().all(|(_, path)| !path.is_empty()) => {
                named.into_iter().map(|(name, path)| (format!("splits.{name}"), Some(name), path)).collect()
            }
            (None, whole) => {
                tables.detect(inventory, index, options, whole.as_ref().map(|named| named[0].0.as_str()))?;
                Vec::new()
            }
        };
        for (field, split, path) in named {
            let file =
                inventory.find(&path).ok_or_else(|| format!("{field}: there is no file \"{path}\""))?;
            match candidates::read(inventory, file) {
                Ok(table) => tables.sound.push(SideTable::open(
                    inventory,
                    index,
                    options,
                    (file, table),
                    split.as_deref(),
                )?),
                Err(obstacle) => {
                    let broken = Broken::new(inventory, file, obstacle, true);
                    tables.broken.push(Broken { split: split.or(broken.split.clone()), ..broken });
                }
            }
        }
        tables.choose(inventory);
        Ok(tables)
    }

    fn detect(
        &mut self,
        inventory: &Inventory,
        index: &PictureIndex,
        options: &LayoutOptions,
        whole: Option<&str>,
    ) -> Result<(), String> {
        let candidates = candidates::all(inventory, index);
        let mut unmet = None;
        for candidate in candidates.iter().map(|&file| Candidate::glance(inventory, index, file)) {
            let file = candidate.file;
            if !candidate.is_worth_reading(inventory, options) {
                continue;
            }
            let table = match candidates::read(inventory, file) {
                Ok(table) => candidates::with_siblings(inventory, file, table, &candidates),
                Err(obstacle) => {
                    self.broken.extend(candidate.unread(inventory, obstacle));
                    continue;
                }
            };
            let is_of_images = candidates::has_image_column(&table);
            match SideTable::open(inventory, index, options, (file, table), whole) {
                Ok(found) => self.sound.push(found),
                Err(why) => {
                    self.broken.extend(candidate.unfollowed(inventory, is_of_images));
                    unmet.get_or_insert(why);
                }
            }
        }
        let is_asked_for = options.image_column.is_some() || options.label_column.is_some();
        unmet.filter(|_| is_asked_for && self.sound.is_empty()).map_or(Ok(()), Err)
    }

    /// For each split the surest table, and of equally sure ones the one with the most pictures and columns.
    fn choose(&mut self, inventory: &Inventory) {
        let mut order: Vec<usize> = (0..self.sound.len()).collect();
        order.order_by(|&place| {
            let found = &self.sound[place];
            let pictures = found.pictures.iter().filter_map(FileRef::id).collect::<FxHashSet<_>>().len();
            let is_plain = splits::split_called(paths::stem(inventory.path(found.file))).is_some();
            let sureness = (pictures > 0, found.parts.len(), found.splits_from, pictures, is_plain);
            Reverse((sureness, found.labels.is_some(), found.table.columns.len()))
        });
        let mut taken = FxHashSet::default();
        let mut listed = FxHashSet::default();
        let is_lost = |split: &str| {
            self.broken.iter().any(|broken| broken.is_meant && broken.split.as_deref() == Some(split))
        };
        for place in order {
            let found = &mut self.sound[place];
            // A list of train and val together, or of one class's pictures, does not stand in for a broken one.
            let is_stand_in = found.splits_from == SplitsFrom::JointName && is_lost("train");
            if is_stand_in || found.parts.iter().any(|part| taken.contains(&part.split)) {
                continue;
            }
            // What covers every picture is training data only where no other list claims it.
            if found.splits_from == SplitsFrom::Nothing || found.splits_from == SplitsFrom::JointName {
                found.parts[0]
                    .rows
                    .retain(|&row| !found.pictures[row].id().is_some_and(|file| listed.contains(&file)));
                if found.parts[0].rows.is_empty() {
                    continue;
                }
            }
            taken.extend(found.parts.iter().map(|part| part.split.clone()));
            listed.extend(found.pictures.iter().filter_map(FileRef::id));
            self.chosen.extend((0..found.parts.len()).map(|part| (place, part)));
        }
        self.chosen.order_by(|&(table, part)| splits::rank(&self.sound[table].parts[part].split));
        self.share_label_column();
    }

    /// A small split has too few rows for a guess at its labels, so the first split's column serves for all.
    fn share_label_column(&mut self) {
        let Some(&(first, _)) = self.chosen.first() else { return };
        let Some(LabelColumns::One { column, is_usual: false }) = self.sound[first].labels else { return };
        let name = self.sound[first].table.columns[column].name.clone();
        for &(other, _) in &self.chosen {
            let other = &mut self.sound[other];
            if let Some(column) =
                other.table.column(&name).filter(|column| Some(*column) != other.image_column())
            {
                other.labels = Some(LabelColumns::One { column, is_usual: false });
            }
        }
    }

    pub fn chosen(&self) -> impl Iterator<Item = (&SideTable, &Part)> + Clone {
        self.chosen.iter().map(|&(table, part)| (&self.sound[table], &self.sound[table].parts[part]))
    }

    fn pictures_named(&self) -> usize {
        let rows = self.chosen().flat_map(|(table, part)| part.rows.iter().map(|&row| &table.pictures[row]));
        let more = self.chosen().flat_map(|(table, _)| table.more_pictures.iter().flatten().flatten());
        rows.chain(more).filter_map(FileRef::id).collect::<FxHashSet<_>>().len()
    }

    fn names_train_and_more(&self) -> bool {
        let sure = self.chosen().filter(|(table, _)| table.splits_from >= SplitsFrom::JointName);
        let broken =
            self.broken.iter().filter(|broken| broken.is_meant).filter_map(|broken| broken.split.as_deref());
        let splits: FxHashSet<&str> = sure.map(|(_, part)| part.split.as_str()).chain(broken).collect();
        splits.len() > 1 && splits.contains("train") && self.pictures_named() > 0
    }

    /// Whether the lists divide these pictures, and are not just a note on some of them.
    pub fn gives_splits(&self, index: &PictureIndex) -> bool {
        let is_sure = self.chosen().any(|(table, _)| table.splits_from >= SplitsFrom::JointName);
        self.names_train_and_more() || (is_sure && self.pictures_named() * 2 > index.len())
    }

    /// Whether the tables say more of the dataset than the class folders that its pictures lie in.
    pub fn outweighs_folders(&self, index: &PictureIndex) -> bool {
        let is_labelled = self.chosen().any(|(table, _)| table.labels.is_some());
        let outnumbering =
            if is_labelled { self.pictures_named() * 2 } else { self.pictures_named() * 4 / 3 };
        let has_train = self.chosen().any(|(_, part)| part.split == "train");
        self.names_train_and_more() || (has_train && outnumbering >= index.len())
    }

    /// The files that the layout would rest on.
    pub fn evidence(&self) -> Vec<FileId> {
        let broken = self.broken.iter().filter(|broken| broken.is_meant).map(|broken| broken.file);
        let mut files: Vec<FileId> = self.chosen().map(|(table, _)| table.file).chain(broken).collect();
        files.dedup();
        files
    }

    /// The labels that some table gives most of these pictures, and that table.
    pub fn labels_of<'a>(&'a self, pictures: &[&FileRef]) -> Option<(&'a SideTable, Vec<Option<&'a str>>)> {
        let look_up = |found: &'a SideTable| {
            let by_picture: FxHashMap<&FileRef, &str> = found
                .table
                .rows()
                .filter_map(|row| Some((&found.pictures[row], found.label(row)?)))
                .collect();
            (found, pictures.iter().map(|picture| by_picture.get(picture).copied()).collect::<Vec<_>>())
        };
        let mut labelled: Vec<&SideTable> =
            self.sound.iter().filter(|found| found.labels.is_some()).collect();
        labelled.order_by(|found| !matches!(found.labels, Some(LabelColumns::One { is_usual: true, .. })));
        labelled
            .into_iter()
            .map(look_up)
            .find(|(_, labels)| labels.iter().flatten().count() * 2 > labels.len())
    }

    /// A stopped split for each broken file that no sound one makes up for. The rest are noted in `dataset`.
    pub fn broken_splits(&self, dataset: &mut Dataset) -> Vec<Split> {
        let mut stopped: Vec<Split> = Vec::new();
        for broken in &self.broken {
            let name = broken.split.as_deref().unwrap_or("train");
            let is_made_up_for = self.chosen().any(|(table, part)| {
                part.split == name && (broken.split.is_some() || table.labels.is_some() || !broken.is_meant)
            });
            let is_refusal = matches!(broken.obstacle, Obstacle::Refusal(_));
            if is_made_up_for
                || (name == "test" && self.chosen().next().is_some())
                || stopped.iter().any(|split| split.name == name)
            {
                broken.note(dataset, is_refusal);
            } else if broken.is_meant
                && self.chosen().all(|(_, part)| part.split != name)
                && (is_refusal || broken.split.is_some())
            {
                stopped.push(Split::stopped(name, broken.obstacle.clone()));
            } else {
                dataset.add_gap(Gap::new(broken.why.clone(), [broken.file]));
            }
        }
        stopped
    }

    /// Where other files hold the annotations, only a split's own list can be missed.
    pub fn keep_to_lists(&mut self) {
        self.broken.retain(|broken| broken.split.is_some());
    }

    /// For a loader that reads no table: a word on those that are broken.
    pub fn note_broken(&self, dataset: &mut Dataset) {
        self.broken.iter().for_each(|broken| broken.note(dataset, true));
    }
}
