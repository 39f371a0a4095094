//! Findings that a team has chosen not to see. A crash is never among them, so the verdict stays true.

use crate::checks::{Finding, Severity, registry};
use crate::dataset::{FileRef, Glob, Inventory};
use crate::value::wording::{count, number};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Ignore {
    /// Checks to ignore everywhere.
    #[tsify(type = "Check[]")]
    pub checks: Vec<String>,
    /// By a glob or a folder, the checks to ignore there. `*` is all of them.
    #[tsify(type = "Record<string, (Check | \"*\")[]>")]
    pub files: IndexMap<String, Vec<String>>,
}

impl Ignore {
    pub(super) fn check_names(&self) -> Result<(), String> {
        let mut names = self.checks.iter().chain(self.files.values().flatten().filter(|check| *check != "*"));
        let stray = names.find(|name| !registry::NAMES.contains(&name.as_str()));
        stray.map_or(Ok(()), |name| Err(format!("Bad ignore: there is no check \"{name}\".")))
    }

    /// Gives a sentence on what was taken out, if anything was.
    pub(super) fn apply(&self, inventory: &Inventory, findings: &mut Vec<Finding>) -> Option<String> {
        let mut ignored = Vec::new();
        findings.retain_mut(|finding| {
            if finding.severity == Severity::Crash {
                return true;
            }
            let before = finding.files.len();
            let is_kept =
                !self.checks.iter().any(|check| check == finding.check) && self.trim(inventory, finding);
            match if is_kept { before - finding.files.len() } else { before } {
                0 if is_kept => {}
                0 => ignored.push(finding.check.to_owned()),
                files => ignored.push(format!("{} ({})", finding.check, count(files, "file", "files"))),
            }
            is_kept
        });
        (!ignored.is_empty()).then(|| format!("Ignored, as configured: {}.", ignored.join(", ")))
    }

    /// Whether anything is left of the finding. A group of copies goes only when all its files are ignored.
    fn trim(&self, inventory: &Inventory, finding: &mut Finding) -> bool {
        let applies = |checks: &[String]| checks.iter().any(|check| check == "*" || check == finding.check);
        let patterns = self.files.iter().filter(|(_, checks)| applies(checks)).map(|(pattern, _)| pattern);
        let globs: Vec<Glob> =
            patterns.flat_map(|pattern| [Glob::new(pattern), Glob::new(&format!("{pattern}/**"))]).collect();
        let before = finding.files.len();
        if globs.is_empty() || before == 0 {
            return true;
        }
        let counts = |file: &FileRef| !globs.iter().any(|glob| glob.matches(inventory.path_of(file)));
        let mut files: Vec<FileRef> = if finding.groups.is_empty() {
            finding.files.iter().filter(|file| counts(file)).cloned().collect()
        } else {
            finding.groups.retain(|group| group.iter().any(counts));
            finding.groups.concat()
        };
        files.sort_unstable();
        let is_left = |file: &FileRef| files.binary_search(file).is_ok();
        finding.notes.retain(|(file, _)| is_left(file));
        for paths in finding.fixes.iter_mut().filter_map(|fix| fix.files.as_mut()) {
            paths.retain(|path| is_left(&inventory.reference(path)));
        }
        if files.len() < before {
            finding.title += &format!(" (of the files, {} ignored)", number(before - files.len()));
        }
        finding.files = files;
        !finding.files.is_empty()
    }
}
