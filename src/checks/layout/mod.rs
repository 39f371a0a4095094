//! Findings about the way files, tables and labels are laid out.

use super::{Context, Finding};

pub fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}
