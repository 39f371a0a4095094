//! Advice on the Pipeline itself.

use super::{Context, Finding, Severity};

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let _ = context;
    let _ = Severity::Advice;
    Vec::new()
}
