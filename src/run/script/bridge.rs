//! Answers the requests of the Python stand-ins. The other end is `python/batchlens/bridge`.

use super::calls::{self, WireCall};
use super::files::{Files, Load, ReadFile};
use super::replay::Replay;
use super::wire::Handles;
use crate::dataset::{FileId, Inventory};
use crate::value::Outcomes;
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Listing,
    Describe(FileId),
    Load(Load),
    Call(WireCall),
    Replay(Replay),
}

pub struct Bridge {
    files: Files,
    handles: Handles,
}

impl Bridge {
    pub fn new(inventory: Inventory, read: ReadFile) -> Self {
        Bridge { files: Files::new(inventory, read), handles: Handles::default() }
    }

    /// The audited files, in the order of their numbers.
    pub fn paths(&self) -> Vec<String> {
        self.files.paths().map(str::to_owned).collect()
    }

    /// JSON in, and `{"Ok": ...}` or `{"Err": "..."}` out.
    pub fn request(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(|error| error.to_string());
        match request.and_then(|request| self.answer(request)) {
            Ok(answer) => format!("{{\"Ok\":{answer}}}"),
            Err(error) => json!({ "Err": error }).to_string(),
        }
    }

    /// The files that hold these bytes.
    pub fn identify(&mut self, bytes: &[u8], name: &str) -> Vec<FileId> {
        self.files.identify(bytes, name)
    }

    fn answer(&mut self, request: Request) -> Result<Json, String> {
        let outcomes: Outcomes = match request {
            Request::Listing => return Ok(self.files.listing()),
            Request::Describe(file) => return Ok(self.files.describe(file)),
            Request::Load(load) => self.files.load(&load).into(),
            Request::Call(call) => {
                calls::evaluate(&call.read(&mut |handle| self.handles.get(handle).cloned())?)
            }
            Request::Replay(replay) => replay.evaluate(&self.handles, &self.files)?,
        };
        Ok(self.handles.write_outcomes(&outcomes))
    }
}
