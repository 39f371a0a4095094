//! The text of one of the user's files, for the cures that edit it.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Debug, Deserialize)]
pub struct SourceFile {
    /// Within the project.
    pub file: String,
    /// For a notebook, its code cells one after another.
    pub text: String,
    pub is_entry: bool,
    pub lines_run: FxHashSet<u32>,
    /// The whole file, if it is a notebook.
    notebook: Option<String>,
}

impl SourceFile {
    /// The whole file with `text` in place of its own. A notebook's cells must keep their lengths in lines.
    pub fn with_text(&self, text: String) -> Option<String> {
        let Some(notebook) = &self.notebook else { return Some(text) };
        if text.lines().count() != self.text.lines().count() {
            return None;
        }
        let mut notebook: Json = serde_json::from_str(notebook).ok()?;
        let mut lines = self.text.lines().zip(text.lines());
        for cell in notebook["cells"].as_array_mut()?.iter_mut().filter(|cell| cell["cell_type"] == "code") {
            let source: String = match &cell["source"] {
                Json::Array(parts) => parts.iter().filter_map(Json::as_str).collect(),
                other => other.as_str()?.to_owned(),
            };
            let edited = |line| lines.next().map_or(line, |(old, new)| if old == new { line } else { new });
            let source = source.trim_end_matches('\n').split('\n').map(edited).collect::<Vec<_>>().join("\n");
            cell["source"] = source.split_inclusive('\n').collect();
        }
        serde_json::to_string_pretty(&notebook).ok()
    }
}
