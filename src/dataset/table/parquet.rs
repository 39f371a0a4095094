//! A Parquet file's rows, which reach the core as JSON Lines under a line that describes the columns.

use super::{Table, TableFault, json as records};
use crate::dataset::json::{self, as_list, as_text, field};
use crate::value::{PyError, Value};

pub struct Schema {
    /// Each column's name and type, of which "image" is a picture's.
    pub columns: Vec<(String, String)>,
    /// The features that Hugging Face saved with it.
    features: Value,
}

impl Schema {
    pub fn read(bytes: &[u8]) -> Result<Schema, TableFault> {
        let first = json::parse(bytes.split(|byte| *byte == b'\n').next().unwrap_or_default());
        let about = first.as_ref().ok().and_then(|line| field(line, "parquet"));
        let about = about.ok_or_else(|| TableFault::Limit("it was not opened as Parquet".into()))?;
        if let Some(why) = field(about, "error").and_then(as_text) {
            return Err(match field(about, "ours") {
                Some(Value::Bool(false)) => TableFault::Raises(PyError::new(
                    "ArrowInvalid",
                    format!("Could not open Parquet input source: {why}"),
                )),
                _ => TableFault::Limit(why.to_owned()),
            });
        }
        let column = |column: &Value| {
            let text = |key| Some(as_text(field(column, key)?)?.to_owned());
            text("name").zip(text("type"))
        };
        let features =
            ["huggingface", "info", "features"].iter().try_fold(about, |value, key| field(value, key));
        Ok(Schema {
            columns: field(about, "columns").map_or(&[][..], as_list).iter().filter_map(column).collect(),
            features: features.cloned().unwrap_or(Value::None),
        })
    }

    pub fn picture_columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|(_, kind)| kind == "image").map(|(name, _)| name.as_str())
    }

    /// The names behind a ClassLabel column's numbers.
    pub fn class_names(&self, column: &str) -> Option<Vec<String>> {
        let names = field(field(&self.features, column)?, "names")?;
        as_list(names).iter().map(|name| as_text(name).map(str::to_owned)).collect()
    }
}

pub(super) fn read(text: &str) -> Result<Table, TableFault> {
    Schema::read(text.as_bytes())?;
    records::read_lines(text, 1)
}
