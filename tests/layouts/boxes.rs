//! YOLO and COCO detection.

use crate::support::{
    Folder, SIZE, assert_quiet, assert_unknown, notes, only, pictures, split_sizes, why_skipped,
};
use batchlens::checks::Severity::{Advice, Crash, Silent};
use batchlens::report::Verdict;
use serde_json::{Value as Json, json};

const ROW: &str = "0 0.5 0.5 0.25 0.5\n";
const LABEL: &str = "labels/train/2.txt";
const PICTURE: &str = "images/train/2.png";

pub fn yolo() -> Folder {
    pictures("images/train/#.png images/val/#.png")
        .with("labels/train/#.txt labels/val/#.txt", ROW)
        .with("data.yaml", "path: /content/kites\ntrain: images/train\nval: images/val\nnames: [kite]\n")
}

/// Three pictures with a box each, and whatever `edit` does to their file.
pub fn coco(edit: impl FnOnce(&mut Json)) -> Folder {
    let image = |id| json!({"id": id, "file_name": format!("{id}.png"), "width": SIZE.0, "height": SIZE.1});
    let annotation = |id| json!({"id": id, "image_id": id, "category_id": 7, "bbox": [8, 8, 16, 16]});
    let (images, annotations) = ([1, 2, 3].map(image), [1, 2, 3].map(annotation));
    let mut file =
        json!({"images": images, "annotations": annotations, "categories": [{"id": 7, "name": "kite"}]});
    edit(&mut file);
    pictures("img/#.png").with("coco.json", file.to_string())
}

#[test]
fn a_bad_row_is_named_and_drops_its_picture() {
    for (row, note) in [
        ("0 0.5 0.5 0.25", "line 2 has 4 fields where 5 are needed"),
        ("0 32 24 16 16", "line 2 has 32, but coordinates are fractions of the picture, from 0 to 1"),
        ("0 0,5 0,5 0,2 0,2", "line 2 has \"0,5\", which is no number"),
        ("0.5 0.5 0.5 0.2 0.2", "line 2 has the class 0.5, which is no whole number from 0"),
        ("0 0 0 1 0 1 1", "line 1 is a box among polygons"),
    ] {
        let report = yolo().with(LABEL, format!("{ROW}{row}")).report();
        assert_eq!(notes(&only(&report, "bad-label-row", Silent, LABEL)), [note]);
        assert_eq!(why_skipped(&report, PICTURE), "its label file has a bad row, so Ultralytics drops it");
    }
    only(&yolo().with(LABEL, "1 0.5 0.5 0.2 0.2").report(), "unknown-class", Silent, LABEL);
    only(&yolo().with(LABEL, ROW.repeat(2)).report(), "repeated-box", Advice, LABEL);
}

#[test]
fn labels_and_pictures_without_a_partner() {
    let finding = only(&yolo().without(LABEL).report(), "missing-labels", Advice, PICTURE);
    assert!(notes(&finding).is_empty(), "val's label of that name is no near miss");
    only(&yolo().without(PICTURE).report(), "orphan-labels", Advice, LABEL);
    assert_quiet(&yolo().with(LABEL, "").report());
    let report = yolo().without(LABEL).with("labels/train/2.TXT", ROW).report();
    assert_eq!(notes(&report.findings[0]), ["labels/train/2.TXT exists, in another letter case"]);
}

#[test]
fn pictures_that_ultralytics_passes_over() {
    let finding = only(&yolo().with(PICTURE, "").report(), "dropped-picture", Silent, PICTURE);
    assert!(notes(&finding)[0].contains("empty"));
    assert_eq!(notes(&yolo().sized(PICTURE, (9, 12)).report().findings[0]), ["it is 9x12"]);
    only(
        &yolo().sized("images/train/4.gif", SIZE).report(),
        "skipped-pictures",
        Advice,
        "images/train/4.gif",
    );
}

#[test]
fn a_yaml_that_is_wrong() {
    let with = |yaml: &str| yolo().with("data.yaml", yaml).report();
    only(&with("train: images/train\nval: images/valid\nnc: 1"), "bad-config", Crash, "data.yaml");
    only(
        &with("train: images/train\nval: images/val\nnc: 2\nnames: [kite]"),
        "bad-config",
        Crash,
        "data.yaml",
    );
    let report = with("train: images/train\nval: images/val\nnames: [kite");
    only(&report, "bad-config", Crash, "data.yaml");
    assert_eq!(split_sizes(&report), "train 3, val 3");
}

#[test]
fn a_yaml_path_is_never_repaired() {
    let with = |paths: &str| yolo().with("data.yaml", format!("{paths}\nnc: 1")).report();
    let report = with("train: kites/images/train\nval: images/val");
    assert!(only(&report, "bad-config", Crash, "data.yaml").message.contains("images/train exists, but"));
    only(&with("train: images\\train\nval: images/val"), "bad-config", Crash, "data.yaml");
    only(
        &with("path: ../datasets/kites\ntrain: images/train\nval: images/val"),
        "bad-config",
        Crash,
        "data.yaml",
    );
    assert_quiet(&with("path: ../datasets/data\ntrain: images/train\nval: images/val"));
    assert_unknown(&with("train: images/train\nval: /mnt/other/holdout"), "data.yaml");
    assert_unknown(&with("train: images/train\nval: ../../holdout"), "data.yaml");

    let report = with("train: /mnt/kites/images/train\nval: images/val");
    assert_quiet(&report);
    assert!(report.assumptions.iter().any(|sentence| sentence.contains("is a path on another machine")));
}

#[test]
fn the_default_collate_fails_on_uneven_coco_targets() {
    let uneven = || coco(|file| file["annotations"][1]["image_id"] = json!(1));
    let report = uneven().report();
    assert_eq!(report.failure.unwrap().message, "each element in list of batch should be of equal size");
    let finding = &report.findings[0];
    assert_eq!((&*finding.check, &*finding.files[0]), ("ragged-field", "coco.json"));
    assert!(finding.fixes[0].checked);

    let report = uneven().usual_report().unwrap();
    assert_eq!((report.verdict, report.alternatives[0].verdict), (Verdict::Passes, Verdict::Crashes));
    assert!(report.findings.iter().any(|finding| finding.check == "uneven-targets"));
}

#[test]
fn labels_in_a_folder_that_ultralytics_does_not_look_in() {
    let folder = pictures("images/#.png")
        .with("annotations/#.txt", ROW)
        .with("data.yaml", "train: images\nval: images\nnc: 1");
    let report = folder.report();
    assert_eq!((&*report.findings[0].check, report.findings[0].severity), ("no-labels", Crash));
    let missing = report.findings.iter().find(|finding| finding.check == "missing-labels").unwrap();
    assert_eq!(notes(missing)[0], "annotations/1.txt exists, in another folder");
}

#[test]
fn boxes_that_are_empty_or_leave_the_frame() {
    only(&yolo().with(LABEL, "0 0.5 0.5 0 0.5").report(), "empty-box", Silent, PICTURE);
    only(&yolo().with(LABEL, "0 0.9 0.5 0.5 0.5").report(), "box-outside-frame", Silent, PICTURE);
    let with = |bbox: Json| coco(|file| file["annotations"][1]["bbox"] = bbox).report();
    only(&with(json!([8, 8, 16, -2])), "empty-box", Silent, "img/2.png");
    let finding = only(&with(json!([40, 30, 60, 44])), "box-outside-frame", Silent, "img/2.png");
    assert_eq!(notes(&finding), ["a box of 60x44 at (40, 30), in a picture of 64x48"]);
    assert_quiet(&with(json!([0, 0, 64.4, 48])));
}

#[test]
fn a_box_vanishes_by_the_resize_and_not_by_a_crop() {
    let folder = coco(|file| file["annotations"][1]["bbox"] = json!([8, 8, 1.5, 16]));
    only(&folder.report(), "vanishing-box", Advice, "img/2.png");
    let cropped = json!({"transforms": [{"op": "CenterCrop", "size": 16}, {"op": "ToTensor"}]});
    assert_quiet(&folder.try_report(cropped).unwrap());
}

#[test]
fn coco_entries_that_do_not_fit() {
    let in_lists = |folder: Folder| folder.try_report(json!({"dataloader": {"collate_fn": "list"}})).unwrap();
    let with = |list: &str, field: &str, value: Json| in_lists(coco(|file| file[list][1][field] = value));
    only(&with("images", "width", json!(32)), "declared-size", Silent, "img/2.png");
    only(&with("images", "file_name", json!("4.png")), "missing-file", Crash, "img/4.png");
    for (field, value, check, note) in [
        ("category_id", json!(0), "unknown-class", "annotation 2 has category 0, which is not listed"),
        ("image_id", json!("2"), "bad-annotation", "annotation 2 names image \"2\", which is not listed"),
        ("bbox", json!([]), "bad-annotation", "annotation 2 has no bbox of four numbers"),
        ("id", json!(1), "bad-annotation", "annotation 1 is replaced by a later one with its id"),
    ] {
        let report = with("annotations", field, value);
        assert_eq!((&*report.findings[0].check, notes(&report.findings[0])), (check, vec![note]));
    }
    let unannotated = coco(|file| drop(file["annotations"].as_array_mut().unwrap().pop()));
    let checks: Vec<String> =
        in_lists(unannotated).findings.into_iter().map(|finding| finding.check).collect();
    assert_eq!(checks, ["missing-labels", "uneven-targets"]);
}

#[test]
fn a_coco_file_that_is_cut_short() {
    let report =
        pictures("img/#.png").with("coco.json", r#"{"images": [{"id": 1, "file_name": "1.p"#).report();
    only(&report, "bad-annotation", Crash, "coco.json");
}

#[test]
fn the_default_collate_fails_on_one_longer_polygon_among_even_counts() {
    let with_last = |points: usize| {
        let annotation = |id: usize| {
            let polygon = vec![1; if id == 29 { points } else { 6 }];
            json!({"id": id, "image_id": id / 10 + 1, "category_id": 7, "bbox": [8, 8, 16, 16], "segmentation": [polygon]})
        };
        let folder = coco(|file| file["annotations"] = (0..30).map(annotation).collect());
        folder.try_report(json!({"dataloader": {"batch_size": 3}})).unwrap().verdict
    };
    assert_eq!((with_last(6), with_last(8)), (Verdict::Passes, Verdict::Crashes));
}

#[test]
fn coco_boxes_in_fractions_train_on_nothing() {
    let report = coco(|file| file["annotations"][1]["bbox"] = json!([0.1, 0.2, 0.5, 0.75])).report();
    only(&report, "fractional-box", Silent, "img/2.png");
    assert_quiet(&coco(|file| file["annotations"][1]["bbox"] = json!([0, 0, 12, 12])).report());
}

#[test]
fn a_listed_picture_with_a_space_after_it_is_dropped() {
    let folder = pictures("images/#.jpg images/v.jpg")
        .with("labels/#.txt labels/v.txt", "0 0.5 0.5 0.5 0.5\n")
        .with("data.yaml", "train: train.txt\nval: val.txt\nnames: [cat]\n")
        .with("train.txt", "./images/1.jpg \n./images/2.jpg\n./images/3.jpg \n")
        .with("val.txt", "./images/v.jpg\n");
    let report = folder.report();
    let dropped = report.findings.iter().find(|finding| finding.check == "dropped-picture").unwrap();
    assert_eq!(dropped.files, ["images/1.jpg"]);
    assert_eq!(notes(dropped), ["its line in the list ends in a space"]);
}
