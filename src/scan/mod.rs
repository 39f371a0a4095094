//! Turns a file's bytes into small facts about the file as it is stored.

mod facts;

pub use facts::{FileFacts, Pass, Signature, Status};

/// Never fails: whatever is wrong with the file is a fact about it.
pub fn scan(bytes: &[u8], _name: &str, _pass: Pass) -> FileFacts {
    FileFacts::not_checked(bytes.len() as u64, "its format is not known")
}
