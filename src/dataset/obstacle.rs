//! What stops a split or a sample from being read: the real loader's exception, or a limit of ours.

use super::{FileId, FileRef};
use crate::value::PyError;

#[derive(Clone, Debug)]
pub enum Obstacle {
    Refusal(Refusal),
    Gap(Gap),
}

/// An exception that the layout's loader raises over the way the files are kept.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub kind: RefusalKind,
    pub error: PyError,
    pub files: Vec<FileRef>,
    /// Sentences on this instance, if the kind does not say it all.
    pub detail: String,
}

/// Something that we did not read or could not follow, which makes the verdict unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub what: String,
    pub files: Vec<FileRef>,
}

/// `checks::layout` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    NoClassFolders,
    EmptyClass,
    EmptySplit,
    EmptyGuessedSplit,
    UnreadableTable,
    NoFileNameColumn,
    MixedMetadata,
    BadMetadata,
    BadArchive,
    BadParquet,
    BadConfig,
    SplitNotFound,
    NoLabelFiles,
    AllDropped,
    UnreadableAnnotations,
    UnindexableAnnotations,
    MissingAnnotation,
    BadCaption,
    RepeatedField,
    UndecodableField,
    BrokenShard,
}

impl Refusal {
    pub fn new(kind: RefusalKind, error: PyError, files: impl IntoIterator<Item = FileId>) -> Self {
        Refusal {
            kind,
            error,
            files: files.into_iter().map(FileRef::Present).collect(),
            detail: String::new(),
        }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Refusal { detail: detail.into(), ..self }
    }

    /// A shuffling DataLoader's refusal of a Dataset without samples.
    pub fn no_samples(files: impl IntoIterator<Item = FileId>) -> Self {
        let error = PyError::value("num_samples should be a positive integer value, but got num_samples=0");
        Refusal::new(RefusalKind::EmptySplit, error, files)
    }
}

impl Gap {
    pub fn new(what: impl Into<String>, files: impl IntoIterator<Item = FileId>) -> Self {
        Gap { what: what.into(), files: files.into_iter().map(FileRef::Present).collect() }
    }
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        Obstacle::Refusal(refusal)
    }
}

impl From<Gap> for Obstacle {
    fn from(gap: Gap) -> Self {
        Obstacle::Gap(gap)
    }
}
