//! From a Pipeline and files to the verdict, its findings and its exports.

mod collate;
mod support;
