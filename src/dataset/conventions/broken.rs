//! A table or list that cannot be read or followed.

use crate::dataset::{Dataset, FileId, Inventory, Obstacle, ProblemKind, RefusalKind, splits};

/// A file that would be a table of the pictures, if it could be read.
pub struct Broken {
    pub file: FileId,
    pub split: Option<String>,
    pub obstacle: Obstacle,
    /// Whether its name or its first rows show that it is meant as one.
    pub is_meant: bool,
    pub why: String,
}

impl Broken {
    pub fn new(inventory: &Inventory, file: FileId, obstacle: Obstacle, is_meant: bool) -> Self {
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

    pub fn note(&self, dataset: &mut Dataset, is_worth_a_word: bool) {
        if self.is_meant && is_worth_a_word {
            dataset.report(ProblemKind::NotFollowed, self.file, self.why.clone());
        }
    }
}
