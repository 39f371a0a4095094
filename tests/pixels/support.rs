use base64::Engine;
use batchlens::dataset::{Inventory, SharedPath};
use batchlens::pixels::Raster;
use batchlens::report::{Audit, Report, ReportedFinding};
use batchlens::run::Pipeline;
use batchlens::scan::{Pass, scan};
use batchlens::value::Mode;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value as Json, json};

pub type Files = Vec<(String, Vec<u8>)>;

pub fn recorded_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/recordings/pixels/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn recording(name: &str) -> Vec<Json> {
    let bytes = recorded_file(&format!("{name}.jsonl"));
    let lines: Vec<Json> =
        serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect();
    assert!(!lines.is_empty());
    lines
}

pub fn bytes(text: &Json) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(text.as_str().unwrap()).unwrap()
}

pub fn raster(recorded: &Json) -> (Mode, Raster) {
    let mode = Mode::from_name(recorded["mode"].as_str().unwrap()).unwrap();
    let [width, height] = ["width", "height"].map(|side| recorded[side].as_u64().unwrap() as u32);
    (mode, Raster { width, height, channels: mode.bands(), data: bytes(&recorded["data"]) })
}

/// The largest difference in gray levels; `None` for rasters of different shapes.
pub fn distance(a: &Raster, b: &Raster) -> Option<u8> {
    let largest = a.data.iter().zip(&b.data).map(|(a, b)| a.abs_diff(*b)).max();
    largest.filter(|_| (a.width, a.height, a.channels) == (b.width, b.height, b.channels))
}

/// One of five unrelated pictures with the texture of a photo.
pub fn scene(number: u32) -> DynamicImage {
    image::load_from_memory(&recorded_file(&format!("scenes/sound-{number}.jpg"))).unwrap()
}

pub fn png(picture: &DynamicImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn jpeg(picture: &DynamicImage, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)).unwrap();
    bytes
}

pub fn files<const N: usize>(named: [(&str, Vec<u8>); N]) -> Files {
    named.map(|(path, bytes)| (path.to_owned(), bytes)).into()
}

pub fn audit_with(files: &Files, pipeline: Json) -> Audit {
    let mut inventory = Inventory::new("data", files.iter().map(|(path, _)| path.clone()).collect());
    for (path, bytes) in files {
        inventory.set_facts(inventory.find(path).unwrap(), scan(bytes, path, Pass::Pixels));
    }
    let mut audit = Audit::new(inventory);
    audit.pipeline = Some(Pipeline::parse(&pipeline.to_string()).unwrap());
    audit
}

pub fn audit(files: &Files) -> Audit {
    audit_with(files, json!({"transforms": [{"op": "Resize", "size": [32, 32]}, {"op": "ToTensor"}]}))
}

pub fn finding<'a>(report: &'a Report, check: &str) -> Option<&'a ReportedFinding> {
    report.findings.iter().find(|finding| finding.check == check)
}

pub fn flagged(report: &Report, check: &str) -> Vec<SharedPath> {
    finding(report, check).map(|finding| finding.files.clone()).unwrap_or_default()
}
