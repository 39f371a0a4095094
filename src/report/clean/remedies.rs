//! What a clean copy does about each check.

use crate::checks::{Cure, Finding, Severity};

/// In the order in which they are tried: a converted picture may need no leaving out, and of two copies the sound
/// one should stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    TurnUpright,
    ConvertToRgb,
    /// The samples that the files belong to go, with all their files.
    DropSamples,
    DropUnlabelled,
    /// The files go, whether or not they are in a sample.
    DropFiles,
    DropCopies,
}

/// For the checks whose files are at fault whatever the pipeline, or can be mended.
pub fn by_default(check: &str) -> Option<Remedy> {
    Some(match check {
        "exif-ignored" => Remedy::TurnUpright,
        "mixed-channels" | "wrong-channels" | "palette-indices" | "hidden-colour" => Remedy::ConvertToRgb,
        "unreadable-file" | "missing-file" | "damaged-pixels" | "dropped-picture" | "bad-label-row"
        | "unknown-class" | "bad-annotation" | "blank-picture" | "empty-box" | "box-outside-frame"
        | "declared-size" | "missing-mask" | "mask-size" | "mask-channels" | "mask-values"
        | "missing-caption" | "bad-caption" | "blank-field" | "mixed-field" => Remedy::DropSamples,
        "blank-label" => Remedy::DropUnlabelled,
        "empty-class" | "hidden-class" | "orphan-mask" => Remedy::DropFiles,
        "conflicting-labels" | "split-leak" | "exact-duplicates" => Remedy::DropCopies,
        _ => return None,
    })
}

/// For a check that the user has named. `fixes` are those that it may offer.
pub fn when_named(check: &str, fixes: &[Cure]) -> Option<Remedy> {
    by_default(check).or(match check {
        "near-duplicates" => Some(Remedy::DropCopies),
        "missing-labels" => Some(Remedy::DropSamples),
        "orphan-labels" | "side-files" | "unused-broken-picture" | "orphan-caption" | "skipped-pictures" => {
            Some(Remedy::DropFiles)
        }
        _ => fixes.contains(&Cure::LeaveOut).then_some(Remedy::DropSamples),
    })
}

/// Whether a plain `clean` is the thing to do next.
pub fn calls_for_cleaning(finding: &Finding) -> bool {
    by_default(finding.check)
        .is_some_and(|remedy| finding.severity != Severity::Advice || remedy == Remedy::DropCopies)
}
