//! Small folders held in memory, and audits of them.

use batchlens::checks::Severity;
use batchlens::dataset::{Inventory, paths, sidecar};
use batchlens::report::{Audit, Report, ReportedFinding, Verdict};
use batchlens::run::Pipeline;
use batchlens::scan::{Pass, scan};
use image::{DynamicImage, GrayImage, ImageFormat, RgbImage};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const SIZE: (u32, u32) = (64, 48);

/// Files by their paths, in stored order. A path that ends in a slash is an empty folder.
#[derive(Clone, Default)]
pub struct Folder(IndexMap<String, Vec<u8>>);

fn encoded(image: DynamicImage, path: &str) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let is_jpeg = paths::has_extension(path, &["jpg"]);
    image.write_to(&mut bytes, if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png }).unwrap();
    bytes.into_inner()
}

/// Each word, with `#` replaced by 1, 2 and 3 in turn.
fn expanded(paths: &str) -> impl Iterator<Item = String> {
    let numbers = |path: &str| 1..=if path.contains('#') { 3 } else { 1 };
    paths
        .split_whitespace()
        .flat_map(move |path| numbers(path).map(|number| path.replace('#', &number.to_string())))
}

/// A folder of sound pictures, each unlike the others. See `expanded` for the paths.
pub fn pictures(paths: &str) -> Folder {
    Folder::default().sized(paths, SIZE)
}

impl Folder {
    fn with_each(mut self, paths: &str, bytes: impl Fn(&str) -> Vec<u8>) -> Self {
        self.0.extend(expanded(paths).map(|path| (path.clone(), bytes(&path))));
        self
    }

    pub fn with(self, paths: &str, contents: impl AsRef<[u8]>) -> Self {
        self.with_each(paths, |_| contents.as_ref().to_vec())
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.shift_remove(path).unwrap();
        self
    }

    pub fn sized(self, paths: &str, (width, height): (u32, u32)) -> Self {
        self.with_each(paths, |path| {
            let colour = |x: u32, y: u32| {
                let [red, green, blue, ..] =
                    xxh3_64_with_seed(path.as_bytes(), (x / 4 * 999 + y / 4).into()).to_le_bytes();
                image::Rgb([red, green, blue])
            };
            encoded(RgbImage::from_fn(width, height, colour).into(), path)
        })
    }

    /// Gray pictures with these values in turn along each row.
    pub fn masks(self, paths: &str, (width, height): (u32, u32), values: &[u8]) -> Self {
        let mask = GrayImage::from_fn(width, height, |x, y| {
            [values[(y * width + x) as usize % values.len()]].into()
        });
        self.with_each(paths, |path| encoded(mask.clone().into(), path))
    }

    pub fn inventory(&self) -> Inventory {
        let (folders, files): (Vec<String>, Vec<String>) =
            self.0.keys().cloned().partition(|path| path.ends_with('/'));
        let mut inventory = Inventory::new("data", files);
        inventory.empty_folders =
            folders.iter().map(|folder| folder.trim_end_matches('/').to_owned()).collect();
        for file in inventory.ids() {
            let (path, bytes) = self.0.get_key_value(inventory.path(file)).unwrap();
            inventory.set_facts(file, scan(bytes, path, Pass::Pixels));
            if let Some(kept) = sidecar::keep(path, bytes, bytes.len() as u64) {
                inventory.set_sidecar(file, kept.into());
            }
        }
        inventory
    }

    /// Under a Pipeline that any picture gets through, with these fields changed.
    pub fn try_report(&self, fields: Json) -> Result<Report, String> {
        let mut pipeline = json!({
            "loader": "pil-rgb",
            "transforms": [{"op": "Resize", "size": [32, 32]}, {"op": "ToTensor"}],
            "dataloader": {"batch_size": 2},
        });
        pipeline.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let mut audit = Audit::new(self.inventory());
        audit.pipeline = Some(Pipeline::parse(&pipeline.to_string())?);
        Ok((*audit.report()?).clone())
    }

    /// With no options.
    pub fn usual_report(&self) -> Result<Report, String> {
        usual_report(self.inventory())
    }

    pub fn report(&self) -> Report {
        self.try_report(json!({})).unwrap()
    }
}

/// The report's one finding, which must be of this check and severity and name these files.
#[track_caller]
pub fn only(report: &Report, check: &str, severity: Severity, files: &str) -> ReportedFinding {
    let paths = |found: &ReportedFinding| found.files.iter().map(|path| path.to_string()).collect::<Vec<_>>();
    let found: Vec<_> =
        report.findings.iter().map(|found| (&*found.check, found.severity, paths(found))).collect();
    assert_eq!(found, [(check, severity, expanded(files).collect())], "{}", report.text(false));
    report.findings[0].clone()
}

#[track_caller]
pub fn assert_quiet(report: &Report) {
    assert!(report.verdict == Verdict::Passes && report.findings.is_empty(), "{}", report.text(false));
}

/// The notes of a finding, in the order of its files.
pub fn notes(finding: &ReportedFinding) -> Vec<&str> {
    finding.notes.iter().flatten().map(|(_, note)| note.as_str()).collect()
}

/// "train 6, val 3".
pub fn split_sizes(report: &Report) -> String {
    let sizes: Vec<String> =
        report.dataset.splits.iter().map(|split| format!("{} {}", split.name, split.samples)).collect();
    sizes.join(", ")
}

/// Why the report says that a file is skipped.
pub fn why_skipped<'a>(report: &'a Report, path: &str) -> &'a str {
    let group = report.dataset.skipped.iter().find(|group| group.files.iter().any(|file| file == path));
    &group.unwrap_or_else(|| panic!("{path} is not skipped")).why
}

pub fn usual_report(inventory: Inventory) -> Result<Report, String> {
    Ok((*Audit::new(inventory).report()?).clone())
}

/// The verdict must be unknown, over this file.
#[track_caller]
pub fn assert_unknown(report: &Report, path: &str) {
    let is_named =
        report.unmodelled.iter().any(|entry| entry.matters && entry.files.iter().any(|file| file == path));
    assert!(report.verdict == Verdict::Unknown && is_named, "{}", report.text(false));
}
