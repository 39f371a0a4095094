//! Which layout and splits a folder is taken for.

use crate::support::{Folder, SIZE, assert_quiet, pictures, split_sizes, why_skipped};
use batchlens::dataset::Layout;
use serde_json::json;

#[track_caller]
fn assert_clean(folder: Folder, layout: Layout, splits: &str) {
    let report = folder.report();
    assert_eq!((report.dataset.layout, &*split_sizes(&report)), (layout, splits), "{}", report.text(false));
    assert_quiet(&report);
}

#[test]
fn a_clean_dataset_of_each_layout_is_known_and_quiet() {
    let rows = "1.png,cat\n2.png,dog\n3.png,cat\n";
    assert_clean(pictures("cat/#.png dog/#.png"), Layout::ImageFolder, "train 6");
    assert_clean(pictures("#.png"), Layout::Flat, "train 3");
    assert_clean(
        pictures("img/#.png").with("labels.csv", format!("file,label\n{rows}")),
        Layout::Table,
        "train 3",
    );
    let described = pictures("train/#.png test/#.png")
        .with("train/metadata.csv test/metadata.csv", format!("file_name,text\n{rows}"));
    assert_clean(described, Layout::HuggingFace, "train 3, test 3");
    assert_clean(pictures("#.png").with("#.txt", "a kite"), Layout::Captions, "train 3");
    assert_clean(pictures("10_kite/#.png").with("10_kite/#.txt", "a kite"), Layout::Captions, "train 3");
    assert_clean(crate::partners::masked(), Layout::Masks, "train 6");
    assert_clean(crate::boxes::yolo(), Layout::Yolo, "train 3, val 3");
    assert_clean(crate::boxes::coco(|_| ()), Layout::Coco, "train 3");
    let shard = |folder: Folder, key: &str| {
        folder.sized(&format!("{key}.png"), SIZE).with(&format!("{key}.cls"), "0")
    };
    let shards = ["train-0.tar/a", "train-0.tar/b", "val-0.tar/a"].into_iter().fold(Folder::default(), shard);
    assert_clean(shards, Layout::WebDataset, "train 2, val 1");
}

#[test]
fn splits_are_known_by_their_folders() {
    let splits = |paths, expected| assert_clean(pictures(paths), Layout::ImageFolder, expected);
    splits(
        "pets/Training/a/#.png pets/Training/b/#.png pets/valid/a/1.png pets/valid/b/1.png",
        "train 6, val 2",
    );
    splits("seg_train/seg_train/a/#.png seg_train/seg_train/b/#.png seg_pred/#.png", "train 6");
    splits("train/a/#.png train/b/#.png test/#.png", "train 6, test 3");
    splits("car/#.png train/#.png", "train 6");
    assert_clean(pictures("train/#.png test/1.png"), Layout::Flat, "train 3, test 1");
}

#[test]
fn class_folders_are_not_taken_for_something_else() {
    let classes = |folder: Folder| assert_clean(folder, Layout::ImageFolder, "train 6");
    let pets = || pictures("cat/#.png dog/#.png");
    classes(pictures("mask/#.png no_mask/#.png"));
    classes(pictures("Mask/#.png NoMask/#.png"));
    classes(pictures("label_0/#.png label_1/#.png"));
    classes(pictures("0_cat/#.png 1_dog/#.png"));
    classes(pictures("input/#.png target/#.png"));
    classes(
        pets().with("labels.txt classes.txt", "cat\ndog\n").with("cat/1.txt README.md", "from the shelter"),
    );
    classes(pets().with("history.csv", "epoch,loss\n1,0.9\n2,0.5\n3,0.4\n"));
    classes(pets().with("scores.csv", "id,accuracy\n1,0.9\n2,0.5\n3,0.4\n"));
    classes(pets().with("mistakes.csv", "file,predicted\ncat/1.png,dog\n"));
    classes(pets().with("sample_submission.csv", "file,label\n1.png,0\n2.png,0\n3.png,0\n"));
    classes(
        pets().with("config.yaml", "train: cat\nval: dog\nnc: 2\n").with("index.json", r#"{"0": "cat"}"#),
    );
}

#[test]
fn masks_are_paired_as_public_datasets_name_them() {
    let paired = |images, masks, splits| {
        assert_clean(pictures(images).masks(masks, SIZE, &[0, 1]), Layout::Masks, splits)
    };
    paired("s_#.png", "s_#_mask.png", "train 3");
    paired("train/#.png val/#.png", "train_labels/#_L.png val_labels/#_L.png", "train 3, val 3");
    paired(
        "leftImg8bit/val/ulm_#_leftImg8bit.png",
        "gtFine/val/ulm_#_gtFine_color.png gtFine/val/ulm_#_gtFine_labelIds.png",
        "val 3",
    );
    paired(
        "JPEGImages/a#.png JPEGImages/b#.png",
        "SegmentationClass/a1.png SegmentationObject/a1.png",
        "train 1",
    );
    paired("images/#.png", "gt/#.png", "train 3");
    paired("train/images/#.png test/images/#.png", "train/masks/#.png", "train 3, test 3");
}

#[test]
fn the_report_says_how_it_read_the_folder() {
    let report = pictures("train/cat/#.png train/dog/1.png val/cat/1.png val/dog/#.png").report();
    assert_eq!(
        report.dataset.reading,
        "Read as \"Class folders (ImageFolder)\", because the pictures lie in folders such as train/cat/ and train/dog/; \
         it could also be \"Hugging Face imagefolder\"."
    );
    assert_eq!(report.dataset.splits[1].class_counts, [1, 3]);
    assert!(report.text(false).contains("train, 4 samples: cat (3) and dog (1)"));
}

#[test]
fn the_user_overrides_the_layout_and_the_splits() {
    let folder = pictures("a/#.png b/#.png b/old/1.jpg").with("a/#.txt b/#.txt", "a kite");
    let report = folder
        .try_report(json!({"layout": "flat", "glob": "*.png", "splits": {"fit": "a", "check": "b"}}))
        .unwrap();
    assert_eq!(split_sizes(&report), "fit 3, check 3");
    assert_eq!(why_skipped(&report, "b/old/1.jpg"), "not matched by *.png");
}

#[test]
fn an_option_that_cannot_be_met_is_named() {
    let folder = pictures("a/#.png").with("t.csv", "file,kind\n1.png,x\n");
    for (options, expected) in [
        (json!({"splits": {"val": "b"}, "layout": "image-folder"}), "splits.val: there is no folder \"b\""),
        (json!({"glob": "*.gif"}), "glob: no file matches"),
        (json!({"layout": "yolo", "glob": "*"}), "glob: only the \"flat\" layout"),
        (json!({"table": "u.csv"}), "table: there is no file \"u.csv\""),
        (json!({"label_column": "y"}), "label_column: t.csv has no column \"y\", only file and kind"),
        (json!({"layout": "masks"}), "layout: no picture has a mask"),
        (json!({"layout": "coco"}), "layout: no JSON file has"),
    ] {
        let error = folder.try_report(options).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}
