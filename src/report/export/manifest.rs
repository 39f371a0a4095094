//! A row for each sample and each skipped file: what it is, and whether to train on it.

use crate::checks::{Context, Finding, Severity};
use crate::dataset::{FileRef, Sample, Split};
use crate::value::Value;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value as Json;

const MANIFEST_VERSION: u32 = 1;

#[derive(Serialize)]
struct Row<'a> {
    version: u32,
    path: &'a str,
    split: Option<&'a str>,
    label: Option<&'a str>,
    width: Option<u32>,
    height: Option<u32>,
    mode: Option<&'a str>,
    keep: bool,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mask: Option<&'a str>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    fields: IndexMap<&'a str, Json>,
}

fn for_each_row<'a>(context: &Context<'a>, findings: &'a [Finding], mut write: impl FnMut(Row<'a>)) {
    let inventory = context.inventory;
    let excluded: FxHashSet<&str> =
        context.pipeline.iter().flat_map(|pipeline| &pipeline.exclude).map(String::as_str).collect();
    let mut blamed = FxHashMap::<&FileRef, &str>::default();
    for finding in findings.iter().rev().filter(|finding| finding.severity == Severity::Crash) {
        // A fault in a table's cell is noted on the row's picture.
        let rows = finding.notes.iter().map(|(file, _)| file).filter(|_| finding.check != "ragged-field");
        blamed.extend(finding.files.iter().chain(rows).map(|file| (file, finding.check)));
    }
    let row = |path: &'a str, file: &FileRef, reason: Option<&'a str>| {
        let signature = file.id().and_then(|id| inventory.facts(id)).map(|facts| &facts.signature);
        let (width, height) = signature.and_then(|signature| signature.size()).unzip();
        let mode = signature.and_then(|signature| signature.mode());
        Row {
            version: MANIFEST_VERSION,
            path,
            split: None,
            label: None,
            width,
            height,
            mode,
            keep: reason.is_none(),
            reason,
            mask: None,
            fields: IndexMap::new(),
        }
    };
    for split in &context.dataset.splits {
        for sample in &split.samples {
            let at_fault = std::iter::once(&sample.image)
                .chain(sample.mask())
                .find_map(|file| blamed.get(file).copied());
            let reason = sample.is_excluded(inventory, &excluded).then_some("left out").or(at_fault);
            write(Row {
                split: Some(&split.name),
                label: sample.label.map(|label| split.classes[label as usize].as_str()),
                mask: sample.mask().map(|mask| inventory.path_of(mask)),
                fields: fields(split, sample),
                ..row(inventory.path_of(&sample.image), &sample.image, reason)
            });
        }
    }
    for group in &context.dataset.skipped {
        group
            .files
            .iter()
            .for_each(|file| write(row(inventory.path(*file), &FileRef::Present(*file), Some(&group.why))));
    }
}

fn fields<'a>(split: &'a Split, sample: &Sample) -> IndexMap<&'a str, Json> {
    let cells = sample.extras.iter().flat_map(|extras| &extras.fields);
    split.columns.iter().map(String::as_str).zip(cells.map(json)).collect()
}

fn json(cell: &Value) -> Json {
    match cell {
        Value::Bool(value) => (*value).into(),
        Value::Int(value) => (*value).into(),
        Value::Float(value) => value.0.into(),
        Value::Str(text) => text.as_str().into(),
        Value::List(items) | Value::Tuple(items) => items.iter().map(json).collect(),
        Value::Dict(entries) => entries
            .iter()
            .filter_map(|(key, item)| Some((json(key).as_str()?.to_owned(), json(item))))
            .collect(),
        _ => Json::Null,
    }
}

pub(super) fn json_lines(context: &Context, findings: &[Finding]) -> String {
    let mut text = String::new();
    for_each_row(context, findings, |row| {
        text += &(serde_json::to_string(&row).expect("a row serialises") + "\n")
    });
    text
}

/// A spreadsheet runs a cell that starts like a formula. `guard` goes before such a cell.
fn inert(text: &str, guard: &str) -> String {
    let is_formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r'])
        && text.parse::<f64>().is_err();
    if is_formula { format!("{guard}{text}") } else { text.to_owned() }
}

pub(super) fn csv(context: &Context, findings: &[Finding]) -> String {
    let columns: IndexSet<&str> =
        context.dataset.splits.iter().flat_map(|split| &split.columns).map(String::as_str).collect();
    let has_masks = context.dataset.samples().any(|sample| sample.mask().is_some());
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: Vec<String>| writer.write_record(cells).expect("writing to memory cannot fail");
    let own = ["path", "split", "label", "width", "height", "mode", "keep", "reason", "version", "mask"];
    let further = columns
        .iter()
        .map(|name| if own.contains(name) { format!("fields.{name}") } else { inert(name, "'") });
    write(
        own[..own.len() - usize::from(!has_masks)]
            .iter()
            .map(|name| (*name).to_owned())
            .chain(further)
            .collect(),
    );
    for_each_row(context, findings, |row| {
        let text = |cell: Option<&str>| inert(cell.unwrap_or_default(), "'");
        let side = |side: Option<u32>| side.map(|side| side.to_string()).unwrap_or_default();
        // "./" leaves a path pointing at the same file.
        let mut cells = vec![
            inert(row.path, "./"),
            text(row.split),
            text(row.label),
            side(row.width),
            side(row.height),
            text(row.mode),
        ];
        cells.extend([row.keep.to_string(), text(row.reason), row.version.to_string()]);
        cells.extend(has_masks.then(|| inert(row.mask.unwrap_or_default(), "./")));
        cells.extend(columns.iter().map(|name| match row.fields.get(name) {
            None | Some(Json::Null) => String::new(),
            Some(Json::String(cell)) => text(Some(cell)),
            Some(cell) => cell.to_string(),
        }));
        write(cells);
    });
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
