//! Every check, each in a file of its own: a header, what it finds, why that hurts, and what to do.
//!
//! `batchlens explain`, `docs/checks.md`, the TypeScript union and the names that a gate takes all come from here.

use super::{Cure, Severity};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

#[derive(Clone, Debug)]
pub struct Check {
    pub name: &'static str,
    /// Several where the harm depends on the pipeline.
    pub severities: Vec<Severity>,
    pub fixes: Vec<Cure>,
    pub finds: String,
    pub why: String,
    pub remedy: String,
}

macro_rules! registry {
    ($($name:literal)*) => {
        /// Apart from the texts, which the page then need not load.
        pub const NAMES: &[&str] = &[$($name),*];
        const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!($name, ".md")))),*];

        #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
        const UNION: &str = concat!("export type Check =", $(" | \"", $name, "\""),*, ";");
    };
}

registry! {
    "bad-annotation" "bad-archive" "bad-caption" "bad-config" "bad-label-row" "bad-metadata" "bad-parquet"
    "batch-of-one" "binary-mask" "blank-field" "blank-label" "blank-picture" "blurry" "box-outside-frame"
    "broken-shard" "caught-exception" "class-imbalance" "clipped-values" "conflicting-labels" "damaged-pixels"
    "dark" "declared-size" "dropped-picture" "empty-box" "empty-class" "empty-split" "exact-duplicates"
    "exif-ignored" "fractional-box" "frames-dropped" "gray" "hidden-class" "hidden-colour" "labelled-by-table"
    "labels-not-inferred" "last-batch" "light" "listed-twice" "lossy-mask" "lost-samples" "low-information"
    "mask-channels" "mask-interpolated" "mask-scaled" "mask-size" "mask-values" "missing-caption"
    "missing-class" "missing-file" "missing-labels" "missing-mask" "mixed-channels" "mixed-dtypes"
    "mixed-field" "mixed-sizes" "model-channels" "nan-target" "near-duplicates" "no-class-folders" "no-labels"
    "no-shared-class" "none-sample" "not-followed" "odd-aspect" "odd-size" "orphan-caption" "orphan-labels"
    "orphan-mask" "outlier" "outside-guessed-splits" "packed-indices" "pairs-out-of-line" "pairs-out-of-step"
    "palette-indices" "partial-sample" "ragged-field" "random-shape" "removed-name" "repeated-box"
    "repeated-field" "repeated-samples" "replaced-file" "respelt-class" "rewritten-jpeg" "same-order"
    "sample-error" "setup-error" "shared-transform" "shifted-labels" "short-shard" "side-files"
    "skipped-pictures" "split-leak" "step-error" "table-format" "target-out-of-range" "target-shape"
    "too-small" "uncollatable" "undecodable-field" "uneven-targets" "unknown-class" "unmatched-exclude"
    "unreadable-file" "unreadable-table" "unused-broken-picture" "vanishing-box" "wrong-channels"
    "wrong-class" "wrong-dtype" "wrong-extension" "wrong-type"
}

pub fn all() -> impl Iterator<Item = Check> {
    FILES.iter().map(|(name, text)| Check::parse(name, text))
}

/// An error names the nearest check.
pub fn find(name: &str) -> Result<Check, String> {
    if let Some((name, text)) = FILES.iter().find(|(known, _)| *known == name) {
        return Ok(Check::parse(name, text));
    }
    let nearest = FILES.iter().map(|(known, _)| (strsim::levenshtein(known, name), *known)).min();
    let hint =
        nearest.filter(|(distance, _)| *distance <= 3).map(|(_, known)| format!(" Did you mean {known}?"));
    Err(format!("There is no check \"{name}\".{} `batchlens explain` lists them.", hint.unwrap_or_default()))
}

impl Check {
    fn parse(name: &'static str, text: &str) -> Self {
        let mut paragraphs = text.split("\n\n");
        let header = paragraphs.next().unwrap_or_default();
        let mut next = || paragraphs.next().expect("a check has three paragraphs").trim().replace('\n', " ");
        let (finds, why, remedy) = (next(), next(), next());
        Check {
            name,
            severities: listed(header, "severity: "),
            fixes: listed(header, "fixes: "),
            finds,
            why,
            remedy,
        }
    }
}

fn listed<T: DeserializeOwned>(header: &str, key: &str) -> Vec<T> {
    let words = header.lines().filter_map(|line| line.strip_prefix(key)).flat_map(|line| line.split(", "));
    let parse = |word: &str| -> Result<T, value::Error> { T::deserialize(word.into_deserializer()) };
    words.map(|word| parse(word).expect("a check's header names what exists")).collect()
}
