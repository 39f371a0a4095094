//! What a layout makes of the files.

use super::{
    FileId, FileRef, Gap, Inventory, Layout, Obstacle, Outline, Problem, ProblemKind, Refusal, Spot,
};
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Dataset {
    pub layout: Layout,
    /// Why it was taken for that layout, as a clause; `None` if the user said so.
    pub evidence: Option<String>,
    /// Other layouts whose signs are there too.
    pub could_be: Vec<Layout>,
    pub splits: Vec<Split>,
    /// Files that the layout's real loader would pass over.
    pub skipped: Vec<Skipped>,
    /// How the files were taken to be read, as sentences for the report.
    pub assumptions: Vec<String>,
    pub problems: Vec<Problem>,
    /// What was not read, beside what stops a whole split.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, Default)]
pub struct Split {
    /// Usually "train", "val" or "test"; a dataset without splits is all "train".
    pub name: String,
    /// In the order that gives their label numbers.
    pub classes: Vec<String>,
    /// The number that the annotations give each class, where that is not its place.
    pub class_numbers: Vec<i64>,
    /// In the real Dataset's order.
    pub samples: Vec<Sample>,
    /// False when that order is the file system's, as `os.listdir` gives it.
    pub order_known: bool,
    /// The table or COCO file that names the samples, and the columns behind `SampleExtras::fields`.
    pub table: Option<FileId>,
    pub columns: Vec<String>,
    /// Without a `table`: the text files that name all the samples, one to a line.
    pub lists: Vec<FileId>,
    /// The headers under which the real reader gives the picture and the label.
    pub image_column: Option<String>,
    /// The names of a sample's further pictures, where each has a column to itself.
    pub further_image_columns: Vec<String>,
    pub label_column: Option<String>,
    /// The distinct forms of the annotations in `SampleExtras::target`.
    pub outlines: Vec<Outline>,
    /// Why the real Dataset cannot be built, or we cannot say what it holds.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub image: FileRef,
    /// An index into the split's classes. In a split that has labels, `None` is a blank one.
    pub label: Option<u32>,
    /// From 0: its first row in the split's table, or its place among a COCO file's images.
    pub row: u32,
    pub extras: Option<Box<SampleExtras>>,
}

#[derive(Clone, Debug, Default)]
pub struct SampleExtras {
    /// One for each of the split's columns, as the real reader gives it: a blank cell is NaN.
    pub fields: Vec<Value>,
    pub mask: Option<FileRef>,
    pub boxes: Vec<BoundingBox>,
    /// The width and height that the annotations say the picture has.
    pub declared_size: Option<(u32, u32)>,
    /// Its own label, caption or annotation file.
    pub annotation: Option<FileId>,
    /// Further pictures that the loader decodes with it.
    pub more_pictures: Vec<FileRef>,
    /// The annotations that the loader hands over as they are, as indices into the split's outlines.
    pub target: Option<Vec<u32>>,
    /// What the loader raises on reaching it, whatever its picture.
    pub refusal: Option<Box<Refusal>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingBox {
    /// An index into the split's classes.
    pub class: u32,
    /// Left, top, width and height.
    pub bounds: [f32; 4],
    /// Whether the bounds are fractions of the picture, and not pixels.
    pub relative: bool,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub why: String,
    pub files: Vec<FileId>,
}

impl BoundingBox {
    /// Left, top, width and height in a picture of this width and height.
    pub fn in_pixels(&self, (width, height): (u32, u32)) -> [f32; 4] {
        let (across, down) = if self.relative { (width as f32, height as f32) } else { (1.0, 1.0) };
        let [left, top, width, height] = self.bounds;
        [left * across, top * down, width * across, height * down]
    }
}

impl Sample {
    pub(super) fn new(image: FileRef) -> Self {
        Sample { image, label: None, row: 0, extras: None }
    }

    pub(super) fn of(file: FileId) -> Self {
        Sample::new(FileRef::Present(file))
    }

    pub(super) fn extras_mut(&mut self) -> &mut SampleExtras {
        self.extras.get_or_insert_default()
    }

    pub(super) fn with_fields(mut self, fields: Vec<Value>) -> Self {
        if !fields.is_empty() {
            self.extras_mut().fields = fields;
        }
        self
    }

    /// The first refusal is the one that is raised.
    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.extras_mut().refusal.get_or_insert(refusal.into());
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.extras.as_ref()?.refusal.as_deref()
    }

    /// Every file that is opened as a picture for it, its own first.
    pub fn pictures(&self) -> impl Iterator<Item = &FileRef> {
        let more = self.extras.iter().flat_map(|extras| extras.mask.iter().chain(&extras.more_pictures));
        std::iter::once(&self.image).chain(more)
    }

    pub fn boxes(&self) -> &[BoundingBox] {
        self.extras.as_ref().map_or(&[], |extras| &extras.boxes)
    }

    /// Its label, and the class of each of its boxes.
    pub fn classes(&self) -> impl Iterator<Item = u32> {
        self.label.into_iter().chain(self.boxes().iter().map(|found| found.class))
    }

    pub fn target(&self) -> Option<&[u32]> {
        self.extras.as_ref()?.target.as_deref()
    }

    pub fn mask(&self) -> Option<&FileRef> {
        self.extras.as_ref()?.mask.as_ref()
    }
}

impl Split {
    pub(super) fn named(name: &str) -> Self {
        Split { name: name.to_owned(), order_known: true, ..Split::default() }
    }

    pub(super) fn stopped(name: &str, obstacle: impl Into<Obstacle>) -> Self {
        Split { obstacle: Some(obstacle.into()), ..Split::named(name) }
    }

    /// The first obstacle is the one that is met.
    pub(super) fn stop(&mut self, obstacle: impl Into<Obstacle>) {
        self.obstacle.get_or_insert(obstacle.into());
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let Some(Obstacle::Refusal(refusal)) = &self.obstacle { Some(refusal) } else { None }
    }

    /// For each class, how many of these samples, or of their boxes, have it.
    pub fn class_counts<'a>(&self, samples: impl Iterator<Item = &'a Sample>) -> Vec<u32> {
        let mut counts = vec![0; self.classes.len()];
        samples.flat_map(Sample::classes).for_each(|class| counts[class as usize] += 1);
        counts
    }

    pub fn has_labels(&self) -> bool {
        self.samples.iter().any(|sample| sample.label.is_some())
    }
}

impl Dataset {
    pub(super) fn empty(layout: Layout) -> Self {
        Dataset {
            layout,
            evidence: None,
            could_be: Vec::new(),
            splits: Vec::new(),
            skipped: Vec::new(),
            assumptions: Vec::new(),
            problems: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.splits.iter().flat_map(|split| &split.samples)
    }

    /// "Read as "YOLO detection", because ...".
    pub fn reading(&self) -> String {
        let title = self.layout.title();
        let Some(evidence) = &self.evidence else { return format!("Read as \"{title}\", as was asked.") };
        let others: Vec<String> =
            self.could_be.iter().map(|layout| format!("\"{}\"", layout.title())).collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!("; it could also be {}", others.join(" or "))
        };
        format!("Read as \"{title}\", because {evidence}{others}.")
    }

    /// Those of whole splits, then those of single samples.
    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        self.splits.iter().filter_map(Split::refusal).chain(self.samples().filter_map(Sample::refusal))
    }

    /// By file: whether some sample opens it as a picture.
    pub(super) fn used(&self, inventory: &Inventory) -> Vec<bool> {
        let mut is_used = vec![false; inventory.ids().len()];
        let pictures = self.samples().flat_map(Sample::pictures).filter_map(FileRef::id);
        pictures.for_each(|file| is_used[file as usize] = true);
        is_used
    }

    /// The pictures that no sample opens. None is known to be so while a split cannot be listed.
    pub fn unused_pictures(&self, inventory: &Inventory) -> Vec<FileId> {
        if self.splits.iter().any(|split| split.obstacle.is_some()) {
            return Vec::new();
        }
        let is_used = self.used(inventory);
        inventory.ids().filter(|&file| !is_used[file as usize] && inventory.holds_picture(file)).collect()
    }

    pub(super) fn assume(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.assumptions.contains(&sentence) {
            self.assumptions.push(sentence);
        }
    }

    /// Files that share a reason share a gap.
    pub(super) fn add_gap(&mut self, gap: Gap) {
        const MOST_REASONS: usize = 20;
        let is_full = self.gaps.len() == MOST_REASONS;
        match self.gaps.iter_mut().rev().find(|known| is_full || known.what == gap.what) {
            Some(known) => known.files.extend(gap.files),
            None => self.gaps.push(gap),
        }
    }

    /// For an obstacle to one sample alone.
    pub(super) fn hinder(&mut self, sample: &mut Sample, obstacle: Obstacle) {
        match obstacle {
            Obstacle::Refusal(refusal) => sample.refuse(refusal),
            Obstacle::Gap(gap) => self.add_gap(gap),
        }
    }

    pub(super) fn skip(&mut self, why: &str, files: impl IntoIterator<Item = FileId>) {
        let mut files = files.into_iter().peekable();
        match self.skipped.iter_mut().find(|group| group.why == why) {
            Some(group) => group.files.extend(files),
            None if files.peek().is_none() => {}
            None => self.skipped.push(Skipped { why: why.to_owned(), files: files.collect() }),
        }
    }

    /// Skips pictures that the loader passes over for their extension, which is worth a finding.
    pub(super) fn skip_pictures(&mut self, why: &str, pictures: impl IntoIterator<Item = FileId>) {
        for picture in pictures {
            self.report(ProblemKind::SkippedExtension, picture, "");
            self.skip(why, [picture]);
        }
    }

    /// Skips whichever of `files` is in no sample and has not been skipped for another reason.
    pub(super) fn skip_rest(&mut self, why: &str, files: impl IntoIterator<Item = FileId>) {
        let used = self.samples().flat_map(Sample::pictures);
        let skipped = self.skipped.iter().flat_map(|group| group.files.iter().copied());
        let mut accounted: Vec<FileId> = used.filter_map(FileRef::id).chain(skipped).collect();
        accounted.sort_unstable();
        self.skip(why, files.into_iter().filter(|file| accounted.binary_search(file).is_err()));
    }

    pub(super) fn report(&mut self, kind: ProblemKind, file: FileId, note: impl Into<String>) {
        self.report_on(kind, FileRef::Present(file), note);
    }

    pub(super) fn report_on(&mut self, kind: ProblemKind, file: FileRef, note: impl Into<String>) {
        self.problems.push(Problem { kind, file, note: note.into(), spots: Vec::new(), picture: None });
    }

    pub(super) fn report_at(
        &mut self,
        kind: ProblemKind,
        file: FileId,
        spots: impl IntoIterator<Item = Spot>,
        note: String,
    ) {
        let (file, spots) = (FileRef::Present(file), spots.into_iter().collect());
        self.problems.push(Problem { kind, file, note, spots, picture: None });
    }
}
