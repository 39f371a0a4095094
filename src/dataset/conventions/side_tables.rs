//! All the tables and lists beside the pictures, and the one that speaks for each split.

use super::LabelColumns;
use super::side_table::{Part, SideTable, SplitsFrom};
use crate::dataset::sidecar::Kept;
use crate::dataset::table::{Header, PictureIndex, Table, TableFault, cells, header};
use crate::dataset::{
    Dataset, FileId, FileRef, Gap, Inventory, LayoutOptions, Obstacle, ProblemKind, Refusal, RefusalKind,
    Split, paths, splits, text,
};
use crate::value::PyError;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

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

#[derive(Default)]
pub struct SideTables {
    sound: Vec<SideTable>,
    /// Each split's table and part, as indices.
    chosen: Vec<(usize, usize)>,
    broken: Vec<Broken>,
}

/// A file that would be a table of the pictures, if it could be read.
struct Broken {
    file: FileId,
    split: Option<String>,
    obstacle: Obstacle,
    /// Whether its name or its first rows show that it is meant as one.
    is_meant: bool,
    why: String,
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

fn candidates(inventory: &Inventory, index: &PictureIndex) -> Vec<FileId> {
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
    files.sort_by_cached_key(|&file| {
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
            match read(inventory, file) {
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
        let candidates = candidates(inventory, index);
        let mut unmet = None;
        for &file in &candidates {
            let path = inventory.path(file);
            let (is_named, names_pictures) =
                (is_named_as_table(path), may_name_pictures(inventory, index, file));
            let is_list = paths::has_extension(path, &["txt"]);
            let is_output = paths::has_word(paths::stem(path), &OUTPUT_WORDS);
            let is_hollow = !is_output && inventory.placeholder(file).is_some();
            let is_whole = matches!(inventory.kept(file), Some(Kept::Whole(_)));
            let is_small = is_whole && inventory.head(file).len() < GLANCED_BYTES && !is_output;
            let is_asked_for = options.image_column.is_some() && !is_list;
            if !(names_pictures
                || is_asked_for
                || if is_list { is_named && is_hollow } else { is_named || is_hollow || is_small })
            {
                continue;
            }
            let table = match read(inventory, file) {
                Ok(table) => with_siblings(inventory, file, table, &candidates),
                Err(obstacle) => {
                    // Small JSON of another form that names no picture is a note, such as a map of the classes.
                    let is_map = !paths::has_word(paths::stem(path), &["annotation", "annotations"])
                        && splits::split_in(paths::stem(path)).is_none();
                    let is_note =
                        matches!(obstacle, Obstacle::Gap(_)) && is_small && is_map && !names_pictures;
                    let is_meant = is_named || names_pictures || has_image_header(inventory, file);
                    self.broken.extend((!is_note).then(|| Broken::new(inventory, file, obstacle, is_meant)));
                    continue;
                }
            };
            let is_of_images = table.columns.iter().any(|column| header::is_for_images(&column.name));
            match SideTable::open(inventory, index, options, (file, table), whole) {
                Ok(found) => self.sound.push(found),
                Err(why) => {
                    let is_split = splits::split_called(paths::stem(path)).is_some();
                    if !is_list && (is_split || (is_named && is_of_images)) {
                        let gap = Gap::new(
                            format!("{path} was not followed: no column of it names a picture that is here"),
                            [file],
                        );
                        self.broken.push(Broken::new(inventory, file, gap.into(), true));
                    }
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
        order.sort_by_cached_key(|&place| {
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
        self.chosen.sort_by_key(|&(table, part)| splits::rank(&self.sound[table].parts[part].split));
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
        labelled.sort_by_key(|found| !matches!(found.labels, Some(LabelColumns::One { is_usual: true, .. })));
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

impl Broken {
    fn new(inventory: &Inventory, file: FileId, obstacle: Obstacle, is_meant: bool) -> Self {
        let path = inventory.path(file);
        let why = match (&obstacle, inventory.placeholder(file)) {
            (Obstacle::Gap(gap), _) => gap.what.clone(),
            (_, Some(placeholder)) => format!("{path} is {placeholder}"),
            (Obstacle::Refusal(refusal), _) if refusal.kind == RefusalKind::EmptySplit => {
                format!("{path} has no rows")
            }
            (Obstacle::Refusal(refusal), _) => {
                format!("{path} gives {}", refusal.error.as_printed().trim_end())
            }
        };
        Broken { file, split: splits::split_of_path(path).map(str::to_owned), obstacle, is_meant, why }
    }

    fn note(&self, dataset: &mut Dataset, is_worth_a_word: bool) {
        if self.is_meant && is_worth_a_word {
            dataset.report(ProblemKind::NotFollowed, self.file, self.why.clone());
        }
    }
}

/// A table that has rows.
fn read(inventory: &Inventory, file: FileId) -> Result<Table, Obstacle> {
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
    table.is_ok_and(|table| table.columns.iter().any(|column| header::is_for_images(&column.name)))
}

/// A list of `id name` takes in the lists of `id value` beside it, each as a column under that file's name.
fn with_siblings(inventory: &Inventory, file: FileId, mut table: Table, candidates: &[FileId]) -> Table {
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
