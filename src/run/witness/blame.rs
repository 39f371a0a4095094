//! Which file each field of a real sample came from, and why an exception was raised.

use super::evidence::Seen;
use super::files::{FileNumber, Files};
use super::forms::{MOST_FIELDS, Quantity, is_plane};
use super::suspects::Guilt;
use super::wire::Raised;
use crate::dataset::paths;
use crate::scan::{Colour, Picture, Status};
use crate::value::{Cause, Value};
use rustc_hash::FxHashSet;

/// Which leaves of a form are pictures, each with whether it has one channel, and which are not.
#[derive(Default)]
pub struct Leaves {
    planes: Vec<(u16, bool)>,
    others: Vec<u16>,
}

impl Leaves {
    pub fn of(form: &Value) -> Self {
        let is_flat = |leaf: &Value| match leaf {
            Value::Pil(image) => image.mode.bands() == 1,
            Value::Array(array) => array.shape.iter().filter(|side| **side > 1).count() == 2,
            _ => false,
        };
        let mut leaves = Leaves::default();
        for (number, leaf) in (0..u16::MAX).zip(form.leaves()) {
            if is_plane(leaf) {
                leaves.planes.push((number, is_flat(leaf)))
            } else {
                leaves.others.push(number)
            }
        }
        leaves.others.truncate(MOST_FIELDS);
        leaves
    }

    /// Whether a plane of one channel stands beside another picture, as a mask does.
    pub fn has_flat_partner(&self) -> bool {
        self.planes.len() > 1 && self.planes.iter().any(|(_, is_flat)| *is_flat)
    }

    /// Pictures go to planes in the order of their reading, those of one channel last. The other leaves
    /// come from the sample's label files, else from the Dataset's table.
    pub fn sources(
        &self,
        read: &[FileNumber],
        table: Option<FileNumber>,
        files: &Files,
    ) -> Vec<(u16, FileNumber)> {
        let is_label =
            |file: &FileNumber| files.is_sidecar(*file) && paths::extension(files.path(*file)) != "npy";
        let (labels, mut pictures): (Vec<FileNumber>, Vec<FileNumber>) =
            read.iter().partition(|file| is_label(file));
        let mut planes = self.planes.clone();
        pictures
            .sort_by_key(|file| files.picture(*file).is_some_and(|picture| picture.colour.channels() == 1));
        planes.sort_by_key(|(_, is_flat)| *is_flat);
        let mut sources = Vec::new();
        // With more pictures than planes, the first plane is made of several.
        let merged = pictures.len().saturating_sub(planes.len());
        for (position, file) in pictures.iter().enumerate() {
            sources.push((planes.get(position.saturating_sub(merged)).map_or(0, |plane| plane.0), *file));
        }
        sources.extend(
            planes.iter().skip(pictures.len()).filter_map(|plane| Some((plane.0, *pictures.last()?))),
        );
        sources.sort_by_key(|(leaf, _)| *leaf);
        let tables = if labels.is_empty() { Vec::from_iter(table) } else { labels };
        let others = if self.others.is_empty() { &[u16::MAX][..] } else { &self.others };
        sources.extend(others.iter().flat_map(|leaf| tables.iter().map(|file| (*leaf, *file))));
        sources
    }
}

/// What the samples that got through have read.
#[derive(Default)]
pub struct Precedents<'a> {
    modes: FxHashSet<(Colour, u8)>,
    least_sides: Option<(u32, u32)>,
    extensions: FxHashSet<&'a str>,
    /// Whether one looked for a file that is not there.
    pub lacks_files: bool,
}

impl<'a> Precedents<'a> {
    pub fn of<'b>(passed: impl Iterator<Item = &'b Seen>, files: &'a Files) -> Self {
        let mut precedents = Precedents::default();
        for read in passed.flat_map(|seen| &seen.reads) {
            precedents.lacks_files |= read.handling.is_absent;
            let Some(picture) = files.picture(read.file) else {
                precedents.extensions.insert(paths::extension(files.path(read.file)));
                continue;
            };
            precedents.modes.insert((picture.colour, picture.bits));
            let (width, height) = precedents.least_sides.get_or_insert((picture.width, picture.height));
            (*width, *height) = (picture.width.min(*width), picture.height.min(*height));
        }
        precedents
    }

    fn has_new_mode(&self, picture: &Picture) -> bool {
        !self.modes.is_empty() && !self.modes.contains(&(picture.colour, picture.bits))
    }

    fn is_smaller(&self, picture: &Picture) -> bool {
        self.least_sides.is_some_and(|(width, height)| picture.width < width || picture.height < height)
    }

    /// Why a sample that read these files raises, and which of them are behind it.
    pub fn explain(&self, error: &Raised, read: &[FileNumber], files: &Files) -> (Cause, Vec<FileNumber>) {
        let last = Vec::from_iter(read.last().copied());
        if error.ending.is_some() {
            return (Cause::EndsProcess, last);
        }
        let those = |holds: &dyn Fn(FileNumber) -> bool| -> Vec<FileNumber> {
            read.iter().copied().filter(|file| holds(*file)).collect()
        };
        let is_broken = |file| {
            let is_sound = files.facts(file).is_none_or(|facts| facts.signature.status() == Status::Image);
            let is_usual = self.extensions.contains(paths::extension(files.path(file)));
            files.is_missing(file) || !is_sound && !is_usual
        };
        let suspects = [
            (Cause::Unreadable, those(&is_broken)),
            (Cause::Channels, those(&|file| files.picture(file).is_some_and(|one| self.has_new_mode(one)))),
        ];
        let labels = those(&|file| files.is_sidecar(file));
        let sizes: FxHashSet<_> =
            read.iter().filter_map(|file| files.facts(*file)?.signature.size()).collect();
        let is_small = read.iter().any(|file| files.picture(*file).is_some_and(|one| self.is_smaller(one)));
        match suspects.into_iter().find(|(_, files)| !files.is_empty()) {
            Some(found) => found,
            None if is_small && labels.is_empty() && sizes.len() == 1 => (Cause::TooSmall, read.to_vec()),
            None if !labels.is_empty() => (Cause::Annotation, labels),
            // A file of a format that is no picture to us is not unreadable for that.
            None if read.iter().any(|file| files.picture(*file).is_none()) => {
                (Cause::Annotation, read.to_vec())
            }
            None if error.kind == "TypeError" && self.modes.is_empty() => (Cause::WrongType, read.to_vec()),
            None => (Cause::Other, read.to_vec()),
        }
    }
}

/// By the function of torch's that raised, and by what sets the guilty sample apart.
pub fn step_cause(error: &Raised, guilt: Option<&Guilt>) -> Cause {
    let has = |wanted: fn(Quantity) -> bool| {
        guilt.is_some_and(|guilt| guilt.figures.iter().any(|one| wanted(one.of)))
    };
    match (error.function.as_str(), error.kind.as_str()) {
        ("_verify_batch_size", _) => Cause::SingleValue,
        ("cross_entropy" | "nll_loss", "IndexError") => Cause::TargetOutOfRange,
        (
            "cross_entropy" | "nll_loss" | "binary_cross_entropy" | "binary_cross_entropy_with_logits",
            "ValueError",
        ) => Cause::TargetShape,
        ("_conv_forward", _) if has(|of| of == Quantity::Side(0)) => Cause::Channels,
        _ => Cause::Other,
    }
}

/// The files behind the leaves in which a guilty sample stands out. Classes come before sizes and shades.
pub fn guilty_files(guilt: &Guilt, sources: &[(u16, FileNumber)]) -> Vec<FileNumber> {
    let behind = |wanted: fn(Quantity) -> bool| {
        let stands_out =
            |leaf: u16| guilt.figures.iter().any(|figure| figure.leaf == leaf && wanted(figure.of));
        let files: Vec<FileNumber> =
            sources.iter().filter(|source| stands_out(source.0)).map(|source| source.1).collect();
        (!files.is_empty()).then_some(files)
    };
    let found = behind(|of| matches!(of, Quantity::Integer | Quantity::Class)).or_else(|| behind(|_| true));
    // Its picture is like those that the step took, which leaves its labels or its mask.
    found.unwrap_or_else(|| Vec::from_iter(sources.last().map(|source| source.1)))
}
