//! What a layout makes of the files.

use super::{FileId, FileRef, Layout, Problem, ProblemKind};
use crate::value::{PyError, Value};

#[derive(Clone, Debug)]
pub struct Dataset {
    pub layout: Layout,
    pub splits: Vec<Split>,
    /// Files that the layout's real loader would pass over.
    pub skipped: Vec<Skipped>,
    /// How the files were taken to be read, as sentences for the report.
    pub assumptions: Vec<String>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default)]
pub struct Split {
    /// Usually "train", "val" or "test"; a dataset without splits is all "train".
    pub name: String,
    /// In the order that gives their label numbers.
    pub classes: Vec<String>,
    /// In the real Dataset's order.
    pub samples: Vec<Sample>,
    /// False when that order is the file system's, as `os.listdir` gives it.
    pub order_known: bool,
    /// The table that names the samples, and the columns behind `SampleExtras::fields`.
    pub table: Option<FileId>,
    pub columns: Vec<String>,
    /// What building the real Dataset would raise, and the files at fault.
    pub error: Option<(PyError, Vec<FileRef>)>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub image: FileRef,
    /// An index into the split's classes. Every sample of a split has one, or none has.
    pub label: Option<u32>,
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
    pub(super) fn of(file: FileId) -> Self {
        Sample { image: FileRef::Present(file), label: None, extras: None }
    }

    pub(super) fn with_fields(self, fields: Vec<Value>) -> Self {
        let extras =
            (!fields.is_empty()).then(|| Box::new(SampleExtras { fields, ..SampleExtras::default() }));
        Sample { extras, ..self }
    }

    pub fn boxes(&self) -> &[BoundingBox] {
        self.extras.as_ref().map_or(&[], |extras| &extras.boxes)
    }

    pub fn mask(&self) -> Option<&FileRef> {
        self.extras.as_ref()?.mask.as_ref()
    }
}

impl Split {
    pub(super) fn named(name: &str) -> Self {
        Split { name: name.to_owned(), order_known: true, ..Split::default() }
    }
}

impl Dataset {
    pub(super) fn empty(layout: Layout) -> Self {
        Dataset {
            layout,
            splits: Vec::new(),
            skipped: Vec::new(),
            assumptions: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.splits.iter().flat_map(|split| &split.samples)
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
        let used = self.samples().flat_map(|sample| [Some(&sample.image), sample.mask()]).flatten();
        let skipped = self.skipped.iter().flat_map(|group| group.files.iter().copied());
        let mut accounted: Vec<FileId> = used.filter_map(FileRef::id).chain(skipped).collect();
        accounted.sort_unstable();
        self.skip(why, files.into_iter().filter(|file| accounted.binary_search(file).is_err()));
    }

    pub(super) fn report(&mut self, kind: ProblemKind, file: FileId, note: impl Into<String>) {
        self.report_on(kind, FileRef::Present(file), note);
    }

    pub(super) fn report_on(&mut self, kind: ProblemKind, file: FileRef, note: impl Into<String>) {
        self.problems.push(Problem { kind, file, note: note.into() });
    }
}
