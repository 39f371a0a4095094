use crate::pixels::PixelStats;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, tsify::Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Pass {
    Structure,
    Pixels,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    pub bytes: u64,
    /// XXH3 of the bytes.
    pub hash: u64,
    /// `Pixels` once a pixel pass has nothing to add.
    pub checked: Pass,
    pub signature: Arc<Signature>,
    pub stats: Option<PixelStats>,
    /// The distinct stored values of a one-channel picture that has few, as a mask does.
    pub levels: Option<Box<[u16]>>,
}

/// Everything that decides what a loader does with a file. Files that share one are simulated once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    status: Status,
    problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Image,
    Damaged,
    NotImage,
    /// The system would not give us its bytes.
    Unreadable,
    /// Over a limit, or our decoder trapped or stalled on it.
    NotChecked,
}

impl Signature {
    pub fn status(&self) -> Status {
        self.status
    }

    /// What is wrong with the file or what it really is, as a phrase: "an HTML page".
    pub fn problem(&self) -> Option<String> {
        self.problem.clone()
    }

    /// Pillow's name for the format.
    pub fn format(&self) -> Option<&'static str> {
        None
    }

    /// Stored width and height.
    pub fn size(&self) -> Option<(u32, u32)> {
        None
    }

    /// Channels as stored; a palette is one.
    pub fn channels(&self) -> Option<u8> {
        None
    }
}

impl FileFacts {
    pub fn not_checked(bytes: u64, why: &str) -> Self {
        Self::without_contents(bytes, Status::NotChecked, why)
    }

    /// `code` is the system's: ENOENT, EACCES, ELOOP, or FIFO for a file that is not regular.
    pub fn unreadable(code: &str) -> Self {
        Self::without_contents(0, Status::Unreadable, code)
    }

    fn without_contents(bytes: u64, status: Status, problem: &str) -> Self {
        let signature = Arc::new(Signature { status, problem: Some(problem.to_owned()) });
        FileFacts { bytes, hash: 0, checked: Pass::Pixels, signature, stats: None, levels: None }
    }
}
