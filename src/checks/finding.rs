use super::cure::{Cure, with_imports};
use crate::dataset::{FileRef, SharedPath};
use crate::run::{CodeLine, Pipeline};
use crate::value::PyError;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Crash,
    /// Training runs, on wrong data.
    Silent,
    Advice,
}

#[derive(Clone, Debug)]
pub struct Finding {
    /// A stable name, such as `mixed-channels`.
    pub check: &'static str,
    pub severity: Severity,
    /// One short line: "2 files have an alpha channel".
    pub title: String,
    /// The cause and why it hurts, in a few sentences.
    pub message: String,
    /// Every file at fault.
    pub files: Vec<FileRef>,
    /// Files that belong side by side, such as duplicates.
    pub groups: Vec<Vec<FileRef>>,
    /// What is particular to a file: "line 3 has 4 fields".
    pub notes: Vec<(FileRef, String)>,
    pub error: Option<PyError>,
    pub line: Option<CodeLine>,
    /// Least invasive first.
    pub fixes: Vec<Fix>,
}

impl Finding {
    pub fn new(
        check: &'static str,
        severity: Severity,
        title: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Finding {
            check,
            severity,
            title: title.into(),
            message: message.into(),
            files: Vec::new(),
            groups: Vec::new(),
            notes: Vec::new(),
            error: None,
            line: None,
            fixes: Vec::new(),
        }
    }

    pub fn with_files(self, files: impl IntoIterator<Item = FileRef>) -> Self {
        let mut files: Vec<FileRef> = files.into_iter().collect();
        files.sort_unstable();
        files.dedup();
        Finding { files, ..self }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fix {
    /// A stable name, for the fixes that have been run on the real libraries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Cure>,
    pub title: String,
    /// What is given up: distortion, samples lost.
    pub cost: String,
    /// Python to copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub change: Change,
    /// The files that it leaves out, when these are not simply the finding's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string[]")]
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    pub files: Option<Vec<SharedPath>>,
    /// The files that it takes from every split but the held-out one.
    #[serde(skip)]
    pub unlists: Vec<FileRef>,
    /// The simulation was run again with this fix, and the finding was gone.
    pub checked: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    /// The whole Pipeline after the change.
    Pipeline {
        #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        pipeline: Box<Pipeline>,
    },
    /// An edit to one file of the user's project, as a unified diff and as the whole new text.
    Script { file: String, diff: String, text: String },
    /// Leave the finding's files out.
    LeaveOut,
    /// Something that only the user can do.
    Manual,
}

impl Fix {
    pub fn new(title: impl Into<String>, cost: impl Into<String>, change: Change) -> Self {
        let (title, cost) = (title.into(), cost.into());
        Fix { name: None, title, cost, code: None, change, files: None, unlists: Vec::new(), checked: false }
    }

    pub fn named(self, name: Cure) -> Self {
        Fix { name: Some(name), ..self }
    }

    /// Names the fix, and gives it code that runs as it is shown.
    pub fn with_snippet(self, name: Cure, code: &str) -> Self {
        Fix { code: Some(with_imports(code)), ..self.named(name) }
    }

    pub fn leave_out(samples: usize) -> Self {
        let (title, lost) = if samples == 1 {
            ("Leave this file out", "sample")
        } else {
            ("Leave these files out", "samples")
        };
        Fix::new(title, format!("Loses {} {lost}.", crate::value::wording::number(samples)), Change::LeaveOut)
            .named(Cure::LeaveOut)
    }
}

impl super::Context<'_> {
    /// A fix that leaves out these files, and not the finding's. The report fills in its cost and its Pipeline.
    pub fn leave_out(&self, title: &str, files: impl IntoIterator<Item = FileRef>) -> Option<Fix> {
        let mut files: Vec<FileRef> = files.into_iter().collect();
        files.sort_unstable();
        files.dedup();
        files.first()?;
        let paths = files.iter().map(|file| self.inventory.share_path(file)).collect();
        let fix = Fix::leave_out(files.len());
        Some(Fix { title: title.into(), change: Change::Manual, files: Some(paths), ..fix })
    }

    /// The edited Pipeline or, when a script is audited, a change that is left to the user.
    pub fn edit(&self, edit: impl FnOnce(&mut Pipeline)) -> Change {
        let Some(mut pipeline) = self.pipeline.cloned() else { return Change::Manual };
        edit(&mut pipeline);
        Change::Pipeline { pipeline: Box::new(pipeline) }
    }
}
