//! From the files that a finding blames to whole samples, and from those to changes that take them out.

use super::draft::{Changes, essence};
use super::listings::{self, PictureNames, Rows};
use super::record::Entry;
use super::remedies::Remedy;
use crate::checks::quality::role_by_name;
use crate::checks::{Context, Cure, Finding};
use crate::dataset::{FileId, FileRef, Layout, Sample, Split, paths, yolo_label_path};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// A reason, and what is particular to the file.
pub type Why = (String, String);

pub struct Dropping<'a> {
    context: &'a Context<'a>,
    /// By their places in `Dataset::samples`.
    samples: IndexMap<usize, Why>,
    /// Files that are in no sample, or go whatever else uses them.
    files: IndexMap<FileRef, Why>,
    /// How many leaked pictures stay, since they could leave a split only by leaving the held-out one too.
    pub inseparable: usize,
}

fn files_of(sample: &Sample) -> impl Iterator<Item = FileRef> {
    sample
        .pictures()
        .cloned()
        .chain(sample.extras.as_ref().and_then(|extras| extras.annotation).map(FileRef::Present))
}

impl<'a> Dropping<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Dropping { context, samples: IndexMap::new(), files: IndexMap::new(), inseparable: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.samples.is_empty() && self.files.is_empty()
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    /// The name of a split that would lose all its samples.
    pub fn emptied_split(&self) -> Option<&'a str> {
        let mut end = 0;
        self.context.dataset.splits.iter().find_map(|split| {
            let mut places = end..end + split.samples.len();
            end = places.end;
            (!places.is_empty() && places.all(|place| self.samples.contains_key(&place)))
                .then_some(split.name.as_str())
        })
    }

    pub fn absorb(&mut self, other: Dropping) {
        for (sample, why) in other.samples {
            self.samples.entry(sample).or_insert(why);
        }
        for (file, why) in other.files {
            self.files.entry(file).or_insert(why);
        }
    }

    pub fn add_finding(&mut self, finding: &Finding, remedy: Remedy) {
        let (inventory, dataset) = (self.context.inventory, self.context.dataset);
        if remedy == Remedy::DropUnlabelled {
            let has_labels = dataset
                .splits
                .iter()
                .flat_map(|split| std::iter::repeat_n(split.has_labels(), split.samples.len()));
            let blank = dataset
                .samples()
                .zip(has_labels)
                .enumerate()
                .filter(|(_, (sample, has))| *has && sample.label.is_none());
            return self.samples.extend(
                blank.map(|(place, _)| (place, (finding.check.into(), "its label is blank".into()))),
            );
        }
        let leave_out = finding.fixes.iter().find(|fix| fix.name == Some(Cure::LeaveOut));
        let mut blamed: Vec<FileRef> = match leave_out.and_then(|fix| fix.files.as_ref()) {
            Some(paths) => paths.iter().map(|path| inventory.reference(path)).collect(),
            None if remedy == Remedy::DropCopies && leave_out.is_none() => Vec::new(),
            None => finding.files.clone(),
        };
        let unlisted = finding.fixes.iter().flat_map(|fix| &fix.unlists);
        let unlisted: FxHashSet<&FileRef> = unlisted.collect();
        blamed.extend(finding.files.iter().filter(|file| unlisted.contains(file)).cloned());
        let mut details: FxHashMap<&FileRef, String> =
            finding.notes.iter().map(|(file, note)| (file, note.clone())).collect();
        let is_blamed: FxHashSet<&FileRef> = blamed.iter().collect();
        for group in &finding.groups {
            let Some(kept) = group.iter().find(|file| !is_blamed.contains(file)) else { continue };
            details.extend(group.iter().map(|file| (file, format!("a copy of {}", inventory.path_of(kept)))));
        }
        let why = |file: &FileRef| (finding.check.to_owned(), details.get(file).cloned().unwrap_or_default());
        self.add_files(
            blamed.iter().map(|file| (file.clone(), why(file))).collect(),
            remedy == Remedy::DropFiles,
        );
        self.keep_held_out(&unlisted);
    }

    /// A file that several splits hold stays in the one that is held out. It stays in the others too, unless each has
    /// a table or a list of its own to lose it from.
    fn keep_held_out(&mut self, unlisted: &FxHashSet<&FileRef>) {
        let mut holders = FxHashMap::<&FileRef, Vec<_>>::default();
        for (place, (split, sample)) in
            self.all_samples().filter(|(_, (_, sample))| unlisted.contains(&sample.image))
        {
            holders.entry(&sample.image).or_default().push((
                role_by_name(&split.name, false),
                split,
                sample,
                place,
            ));
        }
        let (mut kept, mut kept_files) = (FxHashSet::default(), FxHashSet::default());
        for held in holders.values() {
            let highest = held.iter().map(|(role, ..)| *role).max();
            let (staying, going): (Vec<_>, Vec<_>) =
                held.iter().copied().partition(|(role, ..)| Some(*role) == highest);
            if going.is_empty() {
                continue;
            }
            let is_own = |list: &FileId| staying.iter().all(|(_, split, ..)| !split.lists.contains(list));
            let can_part = going.iter().all(|(_, split, ..)| {
                split.table.is_some() || (!split.lists.is_empty() && split.lists.iter().all(is_own))
            });
            for (_, _, sample, place) in if can_part { &staying } else { held } {
                kept.insert(*place);
                kept_files.extend(files_of(sample));
            }
            self.inseparable += usize::from(!can_part);
        }
        self.samples.retain(|place, _| !kept.contains(place));
        self.files.retain(|file, _| !kept_files.contains(file));
    }

    /// Each with its place.
    fn all_samples(&self) -> impl Iterator<Item = (usize, (&'a Split, &'a Sample))> + use<'a> {
        let splits = self.context.dataset.splits.iter();
        splits.flat_map(|split| split.samples.iter().map(move |sample| (split, sample))).enumerate()
    }

    /// Without `even_sidecars`, a table or an annotation file goes only with a sample of its own.
    pub fn add_files(&mut self, mut blamed: IndexMap<FileRef, Why>, even_sidecars: bool) {
        let (inventory, dataset) = (self.context.inventory, self.context.dataset);
        // Ultralytics has dropped some pictures already, so those are in no sample. Each still goes with its labels.
        let mut pairs = Vec::new();
        for picture in inventory.pictures("").filter(|_| dataset.layout == Layout::Yolo) {
            let Some(label) = inventory.find(&yolo_label_path(inventory.path(picture))) else { continue };
            let pair = [picture, label].map(FileRef::Present);
            pairs
                .extend(pair.iter().find_map(|file| blamed.get(file)).map(|why| (pair.clone(), why.clone())));
        }
        for ([picture, label], why) in pairs {
            blamed.insert(picture, why.clone());
            self.files.insert(label, why);
        }
        let tables: FxHashSet<FileId> = dataset.splits.iter().filter_map(|split| split.table).collect();
        blamed.retain(|file, _| file.id().is_none_or(|file| !tables.contains(&file)));
        let mut claimed = FxHashSet::default();
        for (place, sample) in dataset.samples().enumerate() {
            let refused_for = sample.refusal().into_iter().flat_map(|refusal| refusal.files.iter().cloned());
            for file in files_of(sample).chain(refused_for) {
                let Some(why) = blamed.get(&file) else { continue };
                self.samples.entry(place).or_insert(why.clone());
                claimed.insert(file);
            }
        }
        let is_sidecar = |file: &FileRef| file.id().is_some_and(|file| inventory.sidecar(file).is_some());
        self.files.extend(
            blamed
                .into_iter()
                .filter(|(file, _)| even_sidecars || claimed.contains(file) || !is_sidecar(file)),
        );
    }

    /// The changes, the essence of each sample that should be left, and an entry for each file or row that goes.
    pub fn changes(mut self) -> Result<(Changes, Vec<String>, Vec<Entry>), String> {
        let (inventory, dataset) = (self.context.inventory, self.context.dataset);
        let survivors = || {
            self.all_samples()
                .filter(|(place, _)| !self.samples.contains_key(place))
                .map(|(_, sample)| sample)
        };
        let still_used: FxHashSet<FileRef> = survivors().flat_map(|(_, sample)| files_of(sample)).collect();
        let expected =
            survivors().map(|(split, sample)| essence(inventory, &split.name, split, sample)).collect();
        self.files.retain(|file, _| !still_used.contains(file));

        let mut entries = Vec::new();
        let mut tables = IndexMap::<FileId, (Option<&str>, Rows)>::new();
        let mut unlisted = FxHashMap::<FileId, FxHashSet<&FileRef>>::default();
        for (place, (split, sample)) in self.all_samples() {
            let why = self.samples.get(&place);
            if let Some(table) = split.table {
                let (_, rows) =
                    tables.entry(table).or_insert((split.image_column.as_deref(), Rows::default()));
                if why.is_some() { &mut rows.gone } else { &mut rows.kept }.insert(sample.row);
            }
            let Some(why) = why else { continue };
            for file in files_of(sample).filter(|file| !still_used.contains(file)) {
                self.files.entry(file).or_insert(why.clone());
            }
            if !still_used.contains(&sample.image) {
                continue;
            }
            for &listing in split.table.iter().chain(&split.lists) {
                let part = split.table.map_or("the line".into(), |_| format!("row {},", sample.row + 1));
                let detail = format!("only {part} of {}", inventory.path_of(&sample.image));
                entries.push(Entry {
                    path: inventory.path(listing).to_owned(),
                    reason: why.0.clone(),
                    detail,
                });
            }
            split.lists.iter().for_each(|list| unlisted.entry(*list).or_default().extend(sample.pictures()));
        }
        self.files.retain(|file, _| file.id().is_none_or(|file| !tables.contains_key(&file)));
        let mut changes = Changes::default();
        changes.moves.extend(self.files.keys().filter_map(FileRef::id).map(|file| (file, None)));
        for (table, (image_column, rows)) in tables.iter().filter(|(_, (_, rows))| !rows.gone.is_empty()) {
            let path = inventory.path(*table);
            let text = listings::without_rows(inventory, dataset.layout, *table, *image_column, rows);
            changes
                .written
                .insert(path.to_owned(), text.map_err(|why| format!("{path} cannot be rewritten: {why}."))?);
        }
        for (file, text) in
            self.lists(&still_used, &unlisted).into_iter().filter(|(file, _)| !tables.contains_key(file))
        {
            changes.written.insert(inventory.path(file).to_owned(), text);
        }
        let entry = |(file, (reason, detail)): (FileRef, Why)| Entry {
            path: inventory.path_of(&file).to_owned(),
            reason,
            detail,
        };
        entries.extend(self.files.into_iter().map(entry));
        Ok((changes, expected, entries))
    }

    /// The text files that list pictures, where some of those go. `unlisted` ones go from that list alone.
    fn lists(
        &self,
        in_samples: &FxHashSet<FileRef>,
        unlisted: &FxHashMap<FileId, FxHashSet<&FileRef>>,
    ) -> Vec<(FileId, Vec<u8>)> {
        let inventory = self.context.inventory;
        let names_without = |unlisted: &FxHashSet<&FileRef>| {
            let gone = self.files.keys().map(|file| (file, true));
            let others = in_samples.iter().map(|file| (file, unlisted.contains(file)));
            let pictures = gone.chain(others).map(|(file, goes)| (inventory.path_of(file), goes));
            PictureNames::new(pictures.filter(|(path, _)| paths::has_image_extension(path)))
        };
        let names = names_without(&FxHashSet::default());
        let is_free = |file: FileRef| !in_samples.contains(&file) && !self.files.contains_key(&file);
        let texts = inventory.ids().filter(|file| {
            unlisted.contains_key(file)
                || (inventory.extension(*file) == "txt" && is_free(FileRef::Present(*file)))
        });
        let shortened = |file| {
            let own = unlisted.get(&file).map(names_without);
            let names = own.as_ref().unwrap_or(&names);
            let text = inventory.whole(file).filter(|text| names.is_list(text))?;
            Some((file, names.without_gone(text))).filter(|(_, shorter)| shorter.len() < text.len())
        };
        texts.filter_map(shortened).collect()
    }
}
