//! The registry of checks is whole, and the docs' table is made from it.

use batchlens::checks::registry;
use batchlens::report::explain;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn at(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of every file with one of these extensions, at any depth.
fn text_under(folder: &Path, extensions: &[&str]) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
        _ if path.is_dir() => text_under(&path, extensions),
        Some(extension) if extensions.contains(&extension) => fs::read_to_string(path).unwrap_or_default(),
        _ => String::new(),
    };
    paths.filter(|path| !path.ends_with("registry")).map(text).collect()
}

fn not_named_in(text: &str) -> Vec<&'static str> {
    registry::all().map(|check| check.name).filter(|name| !text.contains(&format!("\"{name}\""))).collect()
}

#[test]
fn every_file_is_listed_and_is_a_check_that_can_be_reported() {
    let files = fs::read_dir(at("src/checks/registry")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: BTreeSet<String> =
        files.filter_map(|name| Some(name.to_str()?.strip_suffix(".md")?.to_owned())).collect();
    assert_eq!(names, registry::all().map(|check| check.name.to_owned()).collect());
    assert!(registry::all().all(|check| !check.severities.is_empty()));
    assert_eq!(not_named_in(&text_under(&at("src/checks"), &["rs"])), [""; 0]);
}

#[test]
fn every_check_has_a_case() {
    assert_eq!(not_named_in(&text_under(&at("tests"), &["rs", "js", "json"])), [""; 0]);
}

#[test]
fn the_docs_table_is_that_of_the_registry() {
    let (path, table) = (at("docs/checks.md"), explain::markdown());
    if fs::read_to_string(&path).ok().as_ref() != Some(&table) {
        fs::write(path, table).unwrap();
        panic!("docs/checks.md was out of date and has been rewritten.");
    }
}
