//! Findings about what loaders silently do to a file.

use super::{Context, Finding};

pub fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}
