//! Works out how a table's cells become paths, which the user's own code does with `os.path.join`.

use super::{Table, header};
use crate::dataset::layouts::masks;
use crate::dataset::{FileId, FileRef, Inventory, paths, splits};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::cmp::Reverse;

/// The rows that vote on a rule, and the namesakes that each of them tries.
const VOTING_ROWS: usize = 48;
const MOST_NAMESAKES: usize = 2000;
/// Of a wide table, only the first columns and those with a usual header are tried.
const TRIED_COLUMNS: usize = 24;
const ANYWHERE: &str = "**";

/// The pictures, by their names without extension.
pub struct PictureIndex<'a> {
    inventory: &'a Inventory,
    pictures: Vec<FileId>,
    /// Sorted when first needed, as most datasets have no table.
    by_stem: OnceCell<Vec<(&'a str, FileId)>>,
}

/// A rule that turns a row into a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Locator {
    pub column: usize,
    /// What a cell has in front that only meant something on another machine.
    dropped: String,
    /// `ANYWHERE` when the pictures are spread over folders, and known by their names alone.
    folder: String,
    /// A column, usually the label, that names a subfolder of `folder`.
    subfolder_column: Option<usize>,
    /// With its dot, when the cells lack it.
    extension: String,
}

impl<'a> PictureIndex<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        PictureIndex::of(inventory, inventory.pictures(""))
    }

    pub fn of(inventory: &'a Inventory, pictures: impl Iterator<Item = FileId>) -> Self {
        PictureIndex { inventory, pictures: pictures.collect(), by_stem: OnceCell::new() }
    }

    pub fn len(&self) -> usize {
        self.pictures.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    /// The pictures with this name but for their extension.
    pub fn named(&self, stem: &str) -> impl Iterator<Item = FileId> {
        let by_stem = self.by_stem.get_or_init(|| {
            let with_stem = |&file: &FileId| (paths::stem(self.inventory.path(file)), file);
            let mut by_stem: Vec<_> = self.pictures.iter().map(with_stem).collect();
            by_stem.sort_unstable();
            by_stem
        });
        let from = by_stem.partition_point(|(known, _)| *known < stem);
        let same = by_stem[from..].iter().take_while(move |(known, _)| *known == stem);
        same.take(MOST_NAMESAKES).map(|&(_, file)| file)
    }

    fn namesakes(&self, stem: &str) -> impl Iterator<Item = &'a str> {
        self.named(stem).map(|file| self.inventory.path(file))
    }

    /// The columns in which file names are looked for.
    pub fn columns_to_try(table: &Table) -> Vec<usize> {
        let is_tried =
            |&column: &usize| column < TRIED_COLUMNS || header::is_for_images(&table.columns[column].name);
        (0..table.columns.len()).filter(is_tried).take(2 * TRIED_COLUMNS).collect()
    }

    /// The rule that finds the most of these rows' pictures. `home` is the table's own folder.
    pub fn locator(
        &self,
        table: &Table,
        columns: &[usize],
        rows: &[usize],
        home: &str,
        split: &str,
    ) -> Option<Locator> {
        let voters: Vec<usize> =
            rows.iter().copied().step_by(rows.len().div_ceil(VOTING_ROWS).max(1)).collect();
        let mut votes: FxHashMap<Locator, usize> = FxHashMap::default();
        for &column in columns {
            for rule in voters.iter().flat_map(|&row| self.rules_for(table, column, row)) {
                *votes.entry(rule).or_default() += 1;
            }
        }
        // A few misplaced files are faults, and no sign that the user's code searches for them.
        let is_better_placed = |rule: &Locator, count: usize| {
            let rivals =
                votes.iter().filter(|(other, _)| other.column == rule.column && other.folder != ANYWHERE);
            rule.folder == ANYWHERE && rivals.map(|(_, count)| count * 3).any(|rival| rival > count * 2)
        };
        let rank = |rule: &Locator| header::image_rank(&table.columns[rule.column].name);
        let has_usual_header = |rule: &Locator| rank(rule).is_some();
        // A column of small numbers matches `1.jpg` by chance, so bare stems need more to speak for them.
        let is_credible = |(rule, votes): &(Locator, usize)| {
            let first_cell = table.columns[rule.column].cell(voters[0]);
            let repeats =
                voters.iter().filter(|&&row| table.columns[rule.column].cell(row) == first_cell).count();
            let is_count = table.has_header && first_cell.trim().parse::<u16>().is_ok();
            let distinct = !is_count && (repeats == 1 || first_cell.len() > 4);
            rule.extension.is_empty() || has_usual_header(rule) || (distinct && votes * 2 > voters.len())
        };
        let preference = |(rule, votes): &(Locator, usize)| {
            (
                Reverse(rule.extension.is_empty() || has_usual_header(rule)),
                Reverse(votes * 2 > voters.len()),
                rank(rule).unwrap_or(usize::MAX),
                rule.column,
                Reverse(*votes),
                masks::is_named_as_mask(&rule.folder),
                splits::split_of_path(&rule.folder).is_some_and(|named| named != split),
                !rule.folder.starts_with(home),
                rule.subfolder_column.is_some(),
                rule.clone(),
            )
        };
        let rules = votes.iter().filter(|(rule, count)| !is_better_placed(rule, **count));
        let rules = rules.map(|(rule, count)| (rule.clone(), *count));
        rules.filter(is_credible).min_by_key(preference).map(|(rule, _)| rule)
    }

    /// Whether the header over this rule's column is itself the name of a picture.
    pub fn heads_with_picture(&self, rule: &Locator, table: &Table) -> bool {
        table.has_header && self.named(paths::name(&table.columns[rule.column].name)).next().is_some()
    }

    /// The file that a row names by this rule.
    pub fn file(&self, rule: &Locator, table: &Table, row: usize) -> FileRef {
        let path = rule.path(table, row);
        if rule.folder != ANYWHERE {
            return self.inventory.reference(&path);
        }
        let name = paths::name(&path);
        let found = self.namesakes(paths::stem(name)).find(|found| paths::name(found) == name);
        self.inventory.reference(found.unwrap_or(name))
    }

    /// Every rule by which this cell names a picture that exists.
    fn rules_for(&self, table: &Table, column: usize, row: usize) -> Vec<Locator> {
        let cell = paths::normalize(table.columns[column].cell(row).trim());
        let has_extension = paths::has_image_extension(&cell);
        let stem = if has_extension { paths::stem(&cell) } else { paths::name(&cell) };
        let mut rules = Vec::new();
        for path in self.namesakes(stem) {
            if has_extension && paths::name(path) != paths::name(&cell) {
                continue;
            }
            let extension =
                if has_extension { String::new() } else { format!(".{}", paths::extension(path)) };
            let (mut dropped, mut folder) = (paths::parent(&cell), paths::parent(path));
            while !dropped.is_empty() && paths::name(dropped) == paths::name(folder) {
                (dropped, folder) = (paths::parent(dropped), paths::parent(folder));
            }
            let rule = Locator {
                column,
                dropped: dropped.into(),
                folder: folder.into(),
                subfolder_column: None,
                extension,
            };
            let names_folder =
                |other: &super::Column| !folder.is_empty() && other.cell(row).trim() == paths::name(folder);
            if let Some(subfolder_column) = table.columns.iter().take(TRIED_COLUMNS).position(names_folder) {
                let folder = paths::parent(folder).to_owned();
                rules.push(Locator { folder, subfolder_column: Some(subfolder_column), ..rule.clone() });
            }
            rules.push(rule);
        }
        if let Some(only) =
            rules.last().filter(|_| !cell.contains('/') && self.namesakes(stem).nth(1).is_none())
        {
            rules.push(Locator { folder: ANYWHERE.to_owned(), ..only.clone() });
        }
        rules
    }
}

impl Locator {
    /// For a column that names no existing picture: its cells as they stand, beside the table.
    pub fn beside(home: &str, column: usize) -> Self {
        Locator { column, folder: home.to_owned(), ..Locator::default() }
    }

    fn path(&self, table: &Table, row: usize) -> String {
        let cell = paths::normalize(table.columns[self.column].cell(row).trim());
        let subfolder = self.subfolder_column.map_or("", |column| table.columns[column].cell(row).trim());
        paths::join(&paths::join(&self.folder, subfolder), paths::relative(&cell, &self.dropped))
            + &self.extension
    }

    /// The rule as a pattern: `images/{id}.jpg`.
    pub fn describe(&self, table: &Table) -> String {
        let placeholder = |column: usize| format!("{{{}}}", table.columns[column].name);
        let folder = paths::join(&self.folder, &self.subfolder_column.map(placeholder).unwrap_or_default());
        let pattern = paths::join(&folder, &placeholder(self.column)) + &self.extension;
        if self.dropped.is_empty() {
            pattern
        } else {
            format!("{pattern}, less the leading {}/", self.dropped)
        }
    }
}
