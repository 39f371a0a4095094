//! A loader's result together with its numbers.

use super::{LoadOptions, Loader, load};
use crate::scan::{self, FileFacts, Pass};
use crate::value::Evaluated;

/// As `load`, with `Contents::Levels` where the file's facts give them.
pub fn load_levels(loader: Loader, facts: &FileFacts, extension: &str, options: LoadOptions) -> Evaluated {
    load(loader, &facts.signature, extension, options)
}

/// As `load`, with `Contents::Data` where we can decode the file as the loader does.
pub fn load_data(loader: Loader, bytes: &[u8], extension: &str, options: LoadOptions) -> Evaluated {
    load(loader, &scan::scan(bytes, "", Pass::Pixels).signature, extension, options)
}
