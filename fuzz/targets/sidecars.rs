//! A whole folder in one input, and the other files that a user hands over with it.
//!
//! Each file starts with `MARK` and a line with its path. A picture's name with no contents stands for a sound picture.
//! A name that starts with `@` is no file of the folder, but the input or the request of that name.

#![cfg_attr(not(test), no_main)]

use batchlens::dataset::{Inventory, Spot, paths, sidecar};
use batchlens::embedding::Model;
use batchlens::report::clean::{CleanOptions, Cleaner};
use batchlens::report::diff::{Diff, Version};
use batchlens::report::excerpt::{Mark, TextQuery, excerpt};
use batchlens::report::export::ExportKind;
use batchlens::report::facts_file::{self, MAGIC};
use batchlens::report::gate::{Config, FailOn, Gate, GateFormat};
use batchlens::report::saved::SavedReport;
use batchlens::report::{Audit, traceback};
use batchlens::run::Pipeline;
use batchlens::scan::{FileFacts, Pass, scan};
use batchlens::session::Session;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| run(input));

const MARK: &[u8] = b"\n==> ";

type Files<'a> = BTreeMap<&'a str, &'a [u8]>;

/// A picture that differs from the others in colour and size is the fault that most findings start from.
static PICTURES: LazyLock<[FileFacts; 2]> = LazyLock::new(|| {
    [image::DynamicImage::new_rgb8(64, 48), image::DynamicImage::new_luma8(40, 50)].map(|picture| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        scan(bytes.get_ref(), "", Pass::Structure)
    })
});

pub fn run(input: &[u8]) {
    let (named, files): (Files, Files) = parts(input).partition(|(path, _)| path.starts_with('@'));
    let text = |name: &str| named.get(name).map(|bytes| String::from_utf8_lossy(bytes));
    drop(text("@config").map(|text| Config::parse("config", &text)));
    drop(text("@layout").map(|text| Pipeline::parse_layout(&text)));
    text("@report").inspect(|text| read_report(text));
    named.get("@facts").inspect(|bytes| read_facts(bytes));
    named.get("@cache").inspect(|bytes| read_cache(bytes, &files));
    if let (Some(config), Some(header)) = (named.get("@model"), named.get("@weights")) {
        drop(Model::read(config, &[&(header.len() as u64).to_le_bytes(), *header].concat(), 1 << 30));
    }

    let mut audit = Audit::new(inventory(&files, named.contains_key("@large")));
    audit.pipeline = text("@pipeline").and_then(|text| Pipeline::parse(&text).ok());
    let Ok(report) = audit.report() else { return };
    assert!(!report.text(false).is_empty());
    if let Some((text, (context, findings))) = text("@traceback").zip(audit.latest()) {
        drop(traceback::trace(&context, findings, &text));
    }
    if named.contains_key("@show") {
        files.iter().filter(|(_, bytes)| !bytes.is_empty()).for_each(|(path, bytes)| show(path, bytes));
        for kind in [ExportKind::ManifestCsv, ExportKind::DatasetPy, ExportKind::ReportHtml] {
            drop(audit.export(kind));
        }
    }
    if let Some(request) = named.get("@clean") {
        let split = if request.is_empty() { Vec::new() } else { vec![1.0, 1.0] };
        let cleaner = Cleaner::new(audit, CleanOptions { split, ..CleanOptions::default() });
        drop(cleaner.and_then(|mut cleaner| cleaner.advance()));
    }
}

fn parts(input: &[u8]) -> impl Iterator<Item = (&str, &[u8])> {
    let marks: Vec<usize> = memchr::memmem::find_iter(input, MARK).chain([input.len()]).collect();
    (1..marks.len()).filter_map(move |index| {
        let part = &input[marks[index - 1] + MARK.len()..marks[index]];
        let mut halves = part.splitn(2, |byte| *byte == b'\n');
        let path = str::from_utf8(halves.next()?).ok()?;
        let is_listable =
            path.split('/').all(|name| !matches!(name, "" | "." | "..") && !name.contains('\0'));
        is_listable.then(|| (path, halves.next().unwrap_or_default()))
    })
}

/// With `as_large`, JSON is streamed as a large COCO file is, and of the rest only a head is kept.
fn inventory(files: &Files, as_large: bool) -> Inventory {
    let mut inventory = Inventory::new("data", files.keys().map(|path| path.to_string()).collect());
    for (file, (path, bytes)) in inventory.ids().zip(files) {
        let facts = if bytes.is_empty() && paths::is_picture(path) {
            let picture = &PICTURES[usize::from(path.ends_with("png"))];
            FileFacts { hash: xxh3_64(paths::name(path).as_bytes()), ..picture.clone() }
        } else {
            scan(&bytes[..bytes.len().min(16)], path, Pass::Structure)
        };
        inventory.set_facts(file, facts);
        if as_large && path.ends_with(".json") {
            inventory.set_sidecar(file, sidecar::digest_coco(&mut &**bytes).into());
        } else if let Some(kept) = sidecar::keep(path, bytes, bytes.len() as u64 + u64::from(as_large)) {
            inventory.set_sidecar(file, kept.into());
        }
    }
    inventory
}

fn show(path: &str, bytes: &[u8]) {
    let items = ["annotations", "object"].map(|list| Spot::Item(list.into(), 0));
    let spots = [Spot::Syntax, Spot::Line(2), Spot::Row(1)].into_iter().chain(items);
    let marks = spots.map(|spot| Mark { spot, note: "here".into() }).collect();
    drop(excerpt(bytes, &TextQuery { path: path.into(), marks }));
}

fn read_report(text: &str) {
    let Ok(report) = SavedReport::parse("report", text) else { return };
    let baseline =
        SavedReport { findings: report.findings.iter().skip(1).cloned().collect(), ..report.clone() };
    let gate =
        Gate::new(report.clone(), &FailOn::parse(&["advice".into()]).unwrap(), Some(&baseline), "data");
    for format in [GateFormat::GitHub, GateFormat::Markdown, GateFormat::JUnit] {
        drop(gate.format(format));
    }
    let [before, after] = [baseline, report].map(|report| Version { report, inventory: None });
    drop(Diff::between(&before, &after).text(false));
}

/// A body with its true length and checksum, so that it is parsed.
fn sealed(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u64).to_le_bytes(), &xxh3_64(body).to_le_bytes(), body].concat()
}

/// The first byte is the format's version.
fn read_facts(bytes: &[u8]) {
    let Some((version, body)) = bytes.split_first() else { return };
    let file = [MAGIC.as_slice(), &u32::from(*version).to_le_bytes(), &sealed(body)].concat();
    let Ok(inventory) = facts_file::inventory(&file) else { return };
    inventory.ids().filter_map(|file| inventory.facts(file)).for_each(|facts| drop(facts.describe()));
}

fn read_cache(body: &[u8], files: &Files) {
    let mut session = Session::default();
    session.list("data", files.keys().copied(), &[], &[]);
    [sealed(body).as_slice(), body].concat().chunks(100).for_each(|piece| session.recall(piece));
    assert_eq!(session.stamps().len(), files.len());
}
