//! A row for each sample and each skipped file: what it is, and whether to train on it.

use super::files::{FileTable, Scores};
use crate::checks::quality::Measure;
use crate::checks::{Context, Cure, Finding, Severity};
use crate::dataset::{Dataset, FileRef, Layout, Sample, Split};
use crate::report::name_of;
use crate::scan::Status;
use crate::value::Value;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value as Json;

const MANIFEST_VERSION: u32 = 1;

#[derive(Default, Serialize)]
pub(super) struct Row<'a> {
    version: u32,
    pub path: &'a str,
    split: Option<&'a str>,
    label: Option<&'a str>,
    width: Option<u32>,
    height: Option<u32>,
    mode: Option<&'a str>,
    pub keep: bool,
    pub reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask: Option<&'a str>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    fields: IndexMap<&'a str, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label_number: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boxes: Option<Vec<LabelledBox<'a>>>,
    findings: Vec<&'a str>,
    scores: Scores,
}

#[derive(Serialize)]
struct LabelledBox<'a> {
    label: &'a str,
    label_number: i64,
    /// Left, top, width and height.
    bbox: [f32; 4],
    /// Whether those are fractions of the picture, and not pixels.
    relative: bool,
}

impl Row<'_> {
    /// What it takes to load the sample.
    pub fn essentials(&self) -> Json {
        let Ok(Json::Object(mut row)) = serde_json::to_value(self) else {
            unreachable!("a row is an object")
        };
        row.retain(|key, _| {
            ["path", "split", "label_number", "mask", "boxes", "fields"].contains(&key.as_str())
        });
        row.into()
    }
}

/// The number that the layout's real loader gives a class.
pub(super) fn number_of(split: &Split, class: u32) -> i64 {
    split.class_numbers.get(class as usize).copied().unwrap_or(class.into())
}

pub(super) fn has_boxes(dataset: &Dataset) -> bool {
    matches!(dataset.layout, Layout::Yolo) || dataset.samples().any(|sample| !sample.boxes().is_empty())
}

/// The files that a crash is put down to, each with its check. A sound picture is not lost over its size, or when
/// most are like it: then the pipeline is what needs changing.
fn blamed<'a>(context: &Context, findings: &'a [Finding]) -> FxHashMap<&'a FileRef, &'a str> {
    let is_sound = |file: &FileRef| {
        file.id()
            .and_then(|file| context.inventory.facts(file))
            .is_some_and(|facts| facts.signature.status() == Status::Image)
    };
    let mut blamed = FxHashMap::default();
    for finding in findings.iter().rev().filter(|finding| finding.severity == Severity::Crash) {
        let offers = |cures: &[Cure]| {
            finding.fixes.iter().any(|fix| fix.name.is_some_and(|name| cures.contains(&name)))
        };
        let is_about_size = ["mixed-sizes", "too-small", "random-shape"].contains(&finding.check);
        // A fault in a table's cell is noted on the row's picture.
        let rows = finding.notes.iter().map(|(file, _)| file).filter(|_| offers(&[Cure::LeaveOut]));
        let files: IndexSet<&FileRef> = finding.files.iter().chain(rows).collect();
        let is_common =
            files.iter().filter(|file| is_sound(file)).count() * 2 > context.dataset.samples().count();
        let at_fault = files.into_iter().filter(|file| !(is_sound(file) && (is_about_size || is_common)));
        blamed.extend(at_fault.map(|file| (file, finding.check)));
    }
    blamed
}

fn row_of<'a>(
    context: &Context<'a>,
    table: &FileTable<'a>,
    file: &'a FileRef,
    reason: Option<&'a str>,
) -> Row<'a> {
    Row { path: context.inventory.path_of(file), ..without_path(context, table, file, reason) }
}

fn without_path<'a>(
    context: &Context<'a>,
    table: &FileTable<'a>,
    file: &FileRef,
    reason: Option<&'a str>,
) -> Row<'a> {
    let signature = file.id().and_then(|id| context.inventory.facts(id)).map(|facts| &facts.signature);
    let (width, height) = signature.and_then(|signature| signature.size()).unzip();
    Row {
        version: MANIFEST_VERSION,
        width,
        height,
        mode: signature.and_then(|signature| signature.mode()),
        keep: reason.is_none(),
        reason,
        findings: table.checks(file).to_vec(),
        scores: table.scores(file),
        ..Row::default()
    }
}

pub(super) fn for_each_sample<'a>(
    context: &Context<'a>,
    findings: &'a [Finding],
    write: impl FnMut(Row<'a>),
) {
    samples(context, findings, &FileTable::new(context, findings), write);
}

fn samples<'a>(
    context: &Context<'a>,
    findings: &'a [Finding],
    table: &FileTable<'a>,
    mut write: impl FnMut(Row<'a>),
) {
    let (inventory, excluded, blamed) = (context.inventory, context.excluded(), blamed(context, findings));
    let has_boxes = has_boxes(context.dataset);
    for split in &context.dataset.splits {
        let has_labels = split.has_labels();
        let labelled = |found: &crate::dataset::BoundingBox| LabelledBox {
            label: split.classes.get(found.class as usize).map_or("", String::as_str),
            label_number: number_of(split, found.class),
            bbox: found.bounds,
            relative: found.relative,
        };
        for sample in &split.samples {
            let annotation =
                sample.extras.as_ref().and_then(|extras| extras.annotation).map(FileRef::Present);
            let files = || sample.pictures().chain(&annotation);
            let at_fault = files().find_map(|file| blamed.get(file).copied());
            let is_blank = has_labels && sample.label.is_none();
            let reason = sample
                .is_excluded(inventory, &excluded)
                .then_some("left out")
                .or(at_fault)
                .or(is_blank.then_some("blank-label"));
            write(Row {
                split: Some(&split.name),
                label: sample.label.map(|label| split.classes[label as usize].as_str()),
                label_number: sample.label.map(|label| number_of(split, label)),
                mask: sample.mask().map(|mask| inventory.path_of(mask)),
                boxes: has_boxes.then(|| sample.boxes().iter().map(labelled).collect()),
                fields: fields(split, sample),
                findings: files()
                    .flat_map(|file| table.checks(file))
                    .copied()
                    .collect::<IndexSet<_>>()
                    .into_iter()
                    .collect(),
                ..row_of(context, table, &sample.image, reason)
            });
        }
    }
}

fn for_each_row<'a>(context: &Context<'a>, findings: &'a [Finding], mut write: impl FnMut(Row<'a>)) {
    let table = FileTable::new(context, findings);
    samples(context, findings, &table, &mut write);
    for (file, why) in
        context.dataset.skipped.iter().flat_map(|group| group.files.iter().map(|file| (*file, &group.why)))
    {
        write(Row {
            path: context.inventory.path(file),
            ..without_path(context, &table, &FileRef::Present(file), Some(why))
        });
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
    let has_boxes = has_boxes(context.dataset);
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: Vec<String>| writer.write_record(cells).expect("writing to memory cannot fail");
    let own = ["path", "split", "label", "width", "height", "mode", "keep", "reason", "version", "mask"];
    let further = columns.iter().map(|name| {
        if own.contains(name) || ["label_number", "findings", "boxes"].contains(name) {
            format!("fields.{name}")
        } else {
            inert(name, "'")
        }
    });
    write(
        own[..own.len() - usize::from(!has_masks)]
            .iter()
            .map(|name| (*name).to_owned())
            .chain(further)
            .chain(["label_number", "findings"].map(str::to_owned))
            .chain(Measure::ALL.map(|measure| format!("scores.{}", name_of(&measure))))
            .chain(has_boxes.then(|| "boxes".to_owned()))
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
        cells.extend([
            row.label_number.map(|number| number.to_string()).unwrap_or_default(),
            row.findings.join(" "),
        ]);
        cells.extend(
            Measure::ALL.map(|measure| row.scores.get(&measure).map(f32::to_string).unwrap_or_default()),
        );
        cells.extend(has_boxes.then(|| {
            row.boxes.map(|boxes| serde_json::to_string(&boxes).expect("boxes serialise")).unwrap_or_default()
        }));
        write(cells);
    });
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
