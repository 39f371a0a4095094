//! Never a false "passes": not for damaged files, nor for those whose data we cannot decode.

use crate::recording::{RECORDING, file};
use batchlens::dataset::Inventory;
use batchlens::report::{Audit, Report, Verdict};
use batchlens::run::Pipeline;
use batchlens::scan::{Pass, scan};
use serde_json::{Value as Json, json};

fn report(files: &[(&str, Vec<u8>)], pass: Pass, pipeline: Json) -> Report {
    let mut inventory = Inventory::new("data", files.iter().map(|(path, _)| path.to_string()).collect());
    for (path, bytes) in files {
        inventory.set_facts(inventory.find(path).unwrap(), scan(bytes, path, pass));
    }
    let mut audit = Audit::new(inventory);
    audit.pipeline = Some(Pipeline::parse(&pipeline.to_string()).unwrap());
    (*audit.report().unwrap()).clone()
}

fn one_by_one(layout: &str) -> Json {
    json!({"layout": layout, "loader": "pil-rgb", "transforms": [{"op": "ToTensor"}]})
}

fn mixed_folder() -> Vec<(&'static str, Vec<u8>)> {
    ["RGB.avif", "avif-named.jpg", "RGB.jp2", "lzma.tif", "arithmetic.jpg", "type-3-8-bit.png"]
        .map(|name| (name, file(name)))
        .into()
}

fn unmodelled_files(report: &Report) -> Vec<Vec<String>> {
    report.unmodelled.iter().filter(|entry| entry.matters).map(|entry| entry.files.clone()).collect()
}

#[test]
fn undecoded_files_are_listed_by_format_and_make_the_verdict_unknown() {
    let report = report(&mixed_folder(), Pass::Pixels, one_by_one("flat"));
    assert_eq!(report.verdict, Verdict::Unknown);
    assert_eq!(
        unmodelled_files(&report),
        [vec!["RGB.avif", "avif-named.jpg"], vec!["RGB.jp2"], vec!["arithmetic.jpg"], vec!["lzma.tif"]]
    );
    assert!(report.summary.contains("AVIF"), "{}", report.summary);
}

#[test]
fn a_quick_audit_assumes_that_they_decode_and_says_so() {
    let report = report(&[("a.avif", file("RGB.avif"))], Pass::Structure, one_by_one("flat"));
    assert_eq!((report.verdict, report.checked), (Verdict::Passes, Pass::Structure));
    assert!(report.assumptions.iter().any(|sentence| sentence.contains("assumed to decode")));
}

#[test]
fn a_crash_that_their_structure_shows_is_still_predicted() {
    let pipeline = json!({"layout": "flat", "loader": "torchvision", "transforms": []});
    let report = report(&[("a.jpg", file("avif-named.jpg"))], Pass::Pixels, pipeline);
    assert_eq!((report.verdict, report.unmodelled.len()), (Verdict::Crashes, 0));
}

#[test]
fn one_that_the_pipeline_never_opens_does_not_count() {
    let files = [("cat/a.png", file("type-3-8-bit.png")), ("cat/b.avif", file("RGB.avif"))];
    assert_eq!(report(&files, Pass::Pixels, one_by_one("image-folder")).verdict, Verdict::Passes);
}

#[test]
fn an_undecoded_mask_counts() {
    let files = [("images/a.png", file("type-3-8-bit.png")), ("masks/a.tif", file("lzma.tif"))];
    assert_eq!(unmodelled_files(&report(&files, Pass::Pixels, one_by_one("masks"))), [["masks/a.tif"]]);
}

#[test]
fn no_damaged_copy_on_which_a_loader_really_fails_is_said_to_pass() {
    let (mut failures, mut false_passes) = (0, Vec::new());
    for sound in &RECORDING.files {
        for copy in &sound.damaged {
            let files = [(sound.name.as_str(), copy.of(&sound.bytes()))];
            for (loader, result) in RECORDING.loaders.iter().zip(&copy.results) {
                if RECORDING.outcomes[*result].get("shape").is_some() || loader == "pil-truncated" {
                    continue;
                }
                failures += 1;
                let steps =
                    if loader.starts_with("torchvision") { json!([]) } else { json!([{"op": "ToTensor"}]) };
                let pipeline = json!({"layout": "flat", "loader": loader, "transforms": steps});
                if report(&files, Pass::Pixels, pipeline).verdict == Verdict::Passes {
                    false_passes.push(format!("{} damaged at {} [{loader}]", sound.name, copy.at));
                }
            }
        }
    }
    assert!(failures > 1000 && false_passes.is_empty(), "of {failures}:\n{}", false_passes.join("\n"));
}
