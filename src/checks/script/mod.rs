//! Findings about the user's script, other than exceptions.

use super::{Context, Finding};

pub fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}
