//! What a layout notices while it reads. `checks::layout` explains each kind.

use super::FileRef;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub file: FileRef,
    /// What is particular to this file, if anything: "line 3 has 4 fields".
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProblemKind {
    /// We read the table, but a reader with its default settings would not, or not rightly.
    TableFormat,
    /// A file that describes the dataset is broken or leads nowhere, in a part that training does not read.
    NotFollowed,
    BlankLabel,
    BlankPicture,
    /// A split that ImageFolder would take for one class, and that a table labels.
    LabelledByTable,
    SideFile,
    SkippedExtension,
    OutsideGuessedSplits,
    ListedTwice,
    LabelsNotInferred,
    MissingCaption,
    BadCaption,
    OrphanCaption,
    MissingMask,
    OrphanMask,
    MissingLabels,
    OrphanLabels,
    DroppedPicture,
    BadLabelRow,
    UnknownClass,
    RepeatedBox,
    BadAnnotation,
    PartialSample,
    ShortShard,
}
