//! Nothing vanishes: a file that describes the dataset and cannot be read is named, and the verdict is no "passes".

use crate::boxes::{coco, yolo};
use crate::conventions::voc_xml;
use crate::support::{Folder, assert_unknown, only, pictures, usual_report};
use batchlens::checks::Severity::{Advice, Crash, Silent};
use batchlens::dataset::{Inventory, Layout, sidecar};
use batchlens::report::{Report, Verdict};
use batchlens::scan::{FileFacts, scan_head};

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 4096\n";

/// A sound dataset, the file that describes it, and that file's start.
fn described() -> Vec<(Folder, Layout, &'static str, &'static str)> {
    let loose = || pictures("img/#.png");
    let listed = pictures("img/#.png img/v#.png").with("train.txt", "1\n2\n3\n");
    let voc = loose().with("xml/#.xml", voc_xml("cat")).with("train.txt", "1\n2\n").with("val.txt", "3\n");
    vec![
        (yolo(), Layout::Yolo, "data.yaml", "train: images/train\nval: ["),
        (coco(|_| ()), Layout::Coco, "coco.json", r#"{"images": [{"id": 1, "file_name": "1.png"}"#),
        (pictures("#.png"), Layout::HuggingFace, "metadata.csv", "file_name,text\n1.png,\"a"),
        (pictures("#.png"), Layout::HuggingFace, "metadata.jsonl", r#"{"file_name": "1.png""#),
        (loose(), Layout::Table, "labels.csv", "file,label\n1.png,a\n2.png,\"b"),
        (loose(), Layout::Table, "train.jsonl", "{\"file\": \"1.png\"}\n{\"file\": "),
        (listed, Layout::Table, "val.txt", "v1\nv"),
        (voc, Layout::Voc, "xml/2.xml", "<annotation><object>"),
    ]
}

#[track_caller]
fn assert_blamed(report: &Report, layout: Layout, path: &str) {
    let blames = report
        .findings
        .iter()
        .any(|found| found.severity == Crash && found.files.iter().any(|file| &**file == path));
    assert!(
        report.verdict == Verdict::Crashes && blames && report.dataset.layout == layout,
        "{path}\n{}",
        report.text(false)
    );
}

/// The folder with other facts for one file, of which the scan kept `head` or nothing.
fn with_facts(folder: &Folder, path: &str, facts: FileFacts, head: Option<&str>) -> Inventory {
    let whole = folder.clone().with(path, "").inventory();
    let mut inventory = Inventory::new("data", whole.ids().map(|file| whole.path(file).to_owned()).collect());
    for file in whole.ids().filter(|&file| whole.path(file) != path) {
        inventory.set_facts(file, whole.facts(file).unwrap().clone());
        whole.sidecar(file).into_iter().for_each(|bytes| inventory.set_sidecar(file, bytes.into()));
    }
    let file = inventory.find(path).unwrap();
    if let Some(head) = head {
        inventory.set_sidecar(file, sidecar::keep(path, head.as_bytes(), facts.bytes).unwrap().into());
    }
    inventory.set_facts(file, facts);
    inventory
}

#[test]
fn a_file_that_is_empty_or_only_a_pointer() {
    for (folder, layout, path, _) in described() {
        for contents in ["", LFS_POINTER] {
            assert_blamed(&folder.clone().with(path, contents).usual_report().unwrap(), layout, path);
        }
    }
}

#[test]
fn a_file_that_is_cut_short() {
    for (folder, layout, path, start) in described().into_iter().filter(|(_, _, path, _)| *path != "val.txt")
    {
        assert_blamed(&folder.with(path, start).usual_report().unwrap(), layout, path);
    }
}

#[test]
fn a_file_that_may_not_be_read() {
    for (folder, layout, path, _) in described() {
        let report = usual_report(with_facts(&folder, path, FileFacts::unreadable("EACCES"), None)).unwrap();
        assert_blamed(&report, layout, path);
        assert_eq!(report.failure.unwrap().kind, "PermissionError");
    }
}

#[test]
fn a_file_over_our_limit() {
    for (folder, _, path, start) in described() {
        let facts = scan_head(start.as_bytes(), 1300 << 20, path);
        assert_unknown(&usual_report(with_facts(&folder, path, facts, Some(start))).unwrap(), path);
    }
}

#[test]
fn a_table_of_a_header_alone() {
    let report = |name, header| pictures("#.png").with(name, header).usual_report().unwrap();
    assert_blamed(&report("metadata.csv", "file_name,text\n"), Layout::HuggingFace, "metadata.csv");
    assert_blamed(&report("pets.csv", "image,label\n"), Layout::Table, "pets.csv");
}

#[test]
fn a_table_that_cannot_be_followed() {
    let report = |name, table| pictures("img/a#.png").with(name, table).usual_report().unwrap();
    assert_unknown(&report("train.csv", "key,label\nx,cat\ny,dog\n"), "train.csv");
    assert_unknown(&report("annotations.json", r#"{"regions": {"a1": []}}"#), "annotations.json");
    assert_unknown(&report("pets.csv", LFS_POINTER), "pets.csv");
    only(&report("pets.csv", "file\nx1.png\nx2.png\nx3.png\n"), "missing-file", Crash, "x#.png");
}

#[test]
fn image_folder_reads_no_table() {
    let report = pictures("cat/#.png dog/#.png").with("labels.csv", "").usual_report().unwrap();
    only(&report, "not-followed", Advice, "labels.csv");
}

#[test]
fn yaml_aliases_that_explode() {
    let level = |level: u8| format!("l{level}: &l{level} [{}]\n", format!("*l{}, ", level - 1).repeat(9));
    let bomb: String = (1..12).map(level).collect();
    let yaml = format!("l0: &l0 [x]\n{bomb}train: images/train\nval: images/val\nnames: *l11\n");
    assert_unknown(&yolo().with("data.yaml", yaml).usual_report().unwrap(), "data.yaml");
}

#[test]
fn a_split_that_is_empty_or_has_other_classes() {
    let train = || pictures("train/cat/#.png train/dog/#.png");
    only(&train().with("val/", "").usual_report().unwrap(), "no-class-folders", Crash, "");
    only(&pictures("train/#.png").with("val/", "").usual_report().unwrap(), "empty-split", Crash, "");
    let empty = coco(|file| *file = serde_json::json!({"images": [], "annotations": []}));
    assert_blamed(&empty.usual_report().unwrap(), Layout::Coco, "coco.json");
    let renamed = pictures("train/cat/#.png train/dog/#.png val/Cat/1.png val/Dog/1.png");
    only(&renamed.usual_report().unwrap(), "no-shared-class", Silent, "val/Cat/1.png val/Dog/1.png");
}

#[test]
fn unused_pictures_are_counted_and_a_broken_one_is_advice() {
    let folder = pictures("img/#.png img/spare.png")
        .with("img/bad.png", "")
        .with("t.csv", "file\n1.png\n2.png\n3.png\n");
    let report = folder.usual_report().unwrap();
    assert_eq!(report.summary, "All 3 samples get through. 2 pictures are in no sample.");
    only(&report, "unused-broken-picture", Advice, "img/bad.png");
}

#[test]
fn a_folder_without_pictures_is_bad_input() {
    let error = Folder::default().with("README.md train.py", "hello").usual_report().err().unwrap();
    assert_eq!(error, "data holds no pictures, only README.md and train.py.");
}
