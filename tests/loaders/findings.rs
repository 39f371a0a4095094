//! What loading does silently is reported when the pipeline suffers it, and only then.

use crate::recording::file;
use batchlens::checks::Severity;
use batchlens::dataset::Inventory;
use batchlens::report::{Audit, ReportedFinding};
use batchlens::run::Pipeline;
use batchlens::scan::{Pass, scan};
use serde_json::{Value as Json, json};

const CHECKS: [&str; 8] = [
    "packed-indices",
    "damaged-pixels",
    "clipped-values",
    "palette-indices",
    "exif-ignored",
    "hidden-colour",
    "frames-dropped",
    "wrong-extension",
];

/// The findings on a flat folder of recorded files, loaded one to a batch.
fn findings(names: &[&str], loader: &str, transforms: Json) -> Vec<ReportedFinding> {
    let mut inventory = Inventory::new("data", names.iter().map(ToString::to_string).collect());
    for name in names {
        inventory.set_facts(inventory.find(name).unwrap(), scan(&file(name), name, Pass::Pixels));
    }
    let mut audit = Audit::new(inventory);
    let pipeline = json!({"layout": "flat", "loader": loader, "transforms": transforms});
    audit.pipeline = Some(Pipeline::parse(&pipeline.to_string()).unwrap());
    let report = audit.report().unwrap();
    report.findings.iter().filter(|finding| CHECKS.contains(&finding.check.as_str())).cloned().collect()
}

fn usual_steps(loader: &str) -> Json {
    if loader.starts_with("torchvision") { json!([]) } else { json!([{"op": "ToTensor"}]) }
}

#[test]
fn each_harm_is_found_with_the_loaders_that_do_it() {
    for (check, name, harmful, harmless) in [
        ("damaged-pixels", "zeroed.jpg", "pil-rgb", None),
        ("damaged-pixels", "cut-then-end.jpg", "cv2", None),
        ("clipped-values", "type-0-16-bit.png", "pil-rgb", Some("cv2")),
        ("palette-indices", "type-3-8-bit.png", "pil", Some("pil-rgb")),
        ("palette-indices", "type-3-8-bit.png", "torchvision", Some("imageio")),
        ("exif-ignored", "orientation-6.jpg", "pil-rgb", Some("cv2")),
        ("exif-ignored", "orientation-3.jpg", "cv2-unchanged", Some("cv2-gray")),
        ("hidden-colour", "type-6-8-bit.png", "pil-rgb", Some("pil")),
        ("hidden-colour", "type-6-8-bit.png", "cv2", Some("cv2-unchanged")),
        ("frames-dropped", "animated.gif", "pil-rgb", Some("torchvision")),
    ] {
        let found = |loader| findings(&["RGB.jpg", name], loader, usual_steps(loader));
        let [finding] = &found(harmful)[..] else { panic!("{name}: {:?}", found(harmful)) };
        assert_eq!((&finding.check[..], finding.severity), (check, Severity::Silent));
        assert_eq!(finding.files, [name]);
        assert!(finding.fixes.iter().any(|fix| fix.checked), "{name}");
        assert!(harmless.is_none_or(|loader| found(loader).is_empty()), "{name}");
    }
}

#[test]
fn what_does_no_harm_is_not_reported() {
    for (name, loader) in
        [("no-end.jpg", "cv2"), ("clear-over-white.png", "pil-rgb"), ("gray-ramp.png", "pil")]
    {
        assert!(findings(&[name], loader, usual_steps(loader)).is_empty(), "{name}");
    }
    assert_eq!(findings(&["clear-over-black.png"], "pil-rgb", usual_steps("pil"))[0].check, "hidden-colour");
}

#[test]
fn decode_image_scrambles_indices_of_under_eight_bits() {
    assert_eq!(findings(&["type-3-4-bit.png"], "torchvision", json!([]))[0].check, "packed-indices");
    assert!(findings(&["type-3-4-bit.png"], "torchvision-rgb", json!([])).is_empty());
}

#[test]
fn a_later_step_can_undo_a_harm_or_do_it() {
    let checks = |name, step| -> Vec<String> {
        findings(&[name], "pil", json!([step, {"op": "ToTensor"}]))
            .into_iter()
            .map(|found| found.check)
            .collect()
    };
    let to_rgb = json!({"op": "convert", "mode": "RGB"});
    assert_eq!(checks("orientation-6.jpg", json!({"op": "exif_transpose"})), [""; 0]);
    assert_eq!(checks("type-3-8-bit.png", to_rgb.clone()), [""; 0]);
    assert_eq!(checks("type-0-16-bit.png", to_rgb.clone()), ["clipped-values"]);
    assert_eq!(checks("type-6-8-bit.png", to_rgb), ["hidden-colour"]);
}

#[test]
fn the_first_cure_is_an_edit_that_was_simulated() {
    for name in ["orientation-6.jpg", "type-3-8-bit.png"] {
        let fix = findings(&[name], "pil", usual_steps("pil")).remove(0).fixes.remove(0);
        assert!(fix.checked && fix.code.is_some() && !fix.cost.is_empty(), "{fix:?}");
    }
}

#[test]
fn an_extension_that_lies_is_advice() {
    let names = ["RGB.jpg", "jpeg-named.JPG", "jpeg-named.txt", "png-named.jpg"];
    let [finding] = &findings(&names, "pil-rgb", usual_steps("pil"))[..] else { panic!() };
    assert_eq!((&finding.check[..], finding.severity), ("wrong-extension", Severity::Advice));
    assert_eq!(finding.notes.as_ref().unwrap()["png-named.jpg"], "it is in PNG format");
    assert_eq!(finding.files, ["png-named.jpg"]);
}

#[test]
fn sound_files_of_every_kind_give_a_quiet_report() {
    let names =
        ["CMYK.jpg", "two-pictures.jpg", "orientation-0.jpg", "still.gif", "type-2-16-bit.png", "RGB.avif"];
    for loader in ["pil-rgb", "cv2"] {
        assert!(findings(&names, loader, usual_steps(loader)).is_empty());
    }
}
