//! Datasets in the shapes that people publish them in. What their owners would expect is model-labelled.

use crate::support::{Folder, SIZE, notes, only, pictures};
use batchlens::checks::Severity::{Advice, Crash, Silent};
use batchlens::dataset::Layout::{self, Flat, ImageFolder, LabelMe, Masks, Table, Voc, Yolo};
use batchlens::report::Verdict;
use serde_json::json;

/// `splits` is as in "train 6/2, test 3/0": each one's samples, and its classes.
#[track_caller]
fn assert_read(folder: Folder, layout: Layout, splits: &str) {
    let report = folder.usual_report().unwrap();
    let found = report
        .dataset
        .splits
        .iter()
        .map(|split| format!("{} {}/{}", split.name, split.samples, split.classes.len()));
    let is_sound =
        report.verdict == Verdict::Passes && report.findings.iter().all(|finding| finding.severity == Advice);
    let found = (report.dataset.layout, found.collect::<Vec<_>>().join(", "), is_sound);
    assert_eq!(found, (layout, splits.to_owned(), true), "{}", report.text(false));
}

/// The line for 1, 2 and 3 in place of `#`, for each line.
fn rows(lines: &str) -> String {
    lines.lines().flat_map(|line| ["1", "2", "3"].map(|number| line.replace('#', number) + "\n")).collect()
}

pub fn voc_xml(class: &str) -> String {
    format!(
        "<annotation><size><width>64</width><height>48</height></size><object><name>{class}</name>\
         <bndbox><xmin>4</xmin><ymin>4</ymin><xmax>40</xmax><ymax>30</ymax></bndbox></object></annotation>"
    )
}

#[test]
fn split_lists() {
    let pets = || pictures("images/cat/c#.png images/dog/d#.png images/cat/vc.png images/dog/vd.png");
    for (train, val, train_rows, val_rows) in [
        ("train.txt", "val.txt", rows("cat/c#\ndog/d#"), "cat/vc\ndog/vd"),
        ("TrainImages.txt", "ValImages.txt", rows("cat/c#.png\ndog/d#.png"), "cat/vc.png\ndog/vd.png"),
        (
            "lists/train1.txt",
            "lists/val1.txt",
            rows("/cat/c#.png  0\n/dog/d#.png  1"),
            "/cat/vc.png 0\n/dog/vd.png 1",
        ),
        ("kind_train.txt", "kind_val.txt", rows("c# Maine Coon\nd# Pug"), "vc Maine Coon\nvd Pug"),
        (
            "train_list.txt",
            "val_list.txt",
            format!("# A list\nid label\n{}", rows("c# 0\nd# 1")),
            "id label\nvc 0\nvd 1",
        ),
        ("train.csv", "val.csv", rows("c#\nd#"), "vc\nvd"),
    ] {
        assert_read(pets().with(train, train_rows).with(val, val_rows), Table, "train 6/2, val 2/2");
    }
}

#[test]
fn a_lists_first_line_is_a_sample() {
    let listed = || pictures("img/a.png img/b.png img/c.png").with("train.txt", "a\nb\nc\n");
    only(&listed().with("img/a.png", "").usual_report().unwrap(), "unreadable-file", Crash, "img/a.png");
    only(&listed().without("img/a.png").usual_report().unwrap(), "missing-file", Crash, "img/a.png");
}

#[test]
fn partition_tables() {
    let faces = || pictures("img/a#.png img/b#.png img/c#.png");
    let read = |name, table: String, splits| assert_read(faces().with(name, table), Table, splits);
    read("eval_partition.txt", rows("a#.png 0\nb#.png 1\nc#.png 2"), "train 3/0, val 3/0, test 3/0");
    read(
        "t.csv",
        format!("file,is_valid\n{}", rows("a#.png,False\nb#.png,False\nc#.png,True")),
        "train 6/0, val 3/0",
    );
    read(
        "t.csv",
        format!("file,y,usage\n{}", rows("a#.png,0,Training\nb#.png,1,Training\nc#.png,0,Test")),
        "train 6/2, test 3/2",
    );
    let by_id = pictures("images/a/#.png images/b/#.png")
        .with("images.txt", rows("1# a/#.png\n2# b/#.png"))
        .with("train_test_split.txt", "11 1\n12 1\n13 0\n21 1\n22 1\n23 0\n");
    assert_read(by_id, Table, "train 4/2, test 2/2");
    let all_and_test = faces()
        .with("labels.csv", format!("file,label\n{}", rows("a#.png,x\nb#.png,y\nc#.png,x")))
        .with("test.txt", rows("c#.png"));
    assert_read(all_and_test, Table, "train 6/2, test 3/2");
}

#[test]
fn label_columns() {
    let read = |header: &str, lines: &str, splits| {
        assert_read(
            pictures("img/a#.png img/b#.png").with("t.csv", format!("{header}\n{}", rows(lines))),
            Table,
            splits,
        )
    };
    read("lesion_id,image_id,finding,age,sex", "l1,a#,mel,4#,f\nl2,b#,nv,5#,m", "train 6/2");
    read("id_code,has_cactus", "a#,0\nb#,1", "train 6/2");
    read("image,MEL,NV,BCC", "a#,1.0,0.0,0.0\nb#,0.0,1.0,0.0", "train 6/2");
    read("image,score", "a#,0.#\nb#,1.#", "train 6/0");
    read("image,caption", "a#.png,A cat #\na#.png,The cat #\nb#.png,A dog #", "train 9/0");
    read("image,tag", "a#,cat\na#,indoors\nb#,dog\nb#,outdoors", "train 6/2");
    let mapped =
        pictures("img/a#.png").with("train.csv", rows("a#.png")).with("label_map.json", r#"{"0": "cat"}"#);
    assert_read(mapped, Table, "train 3/0");
    let by_name = json!({"a1.png": "cat", "a2.png": "dog", "a3.png": "cat"});
    assert_read(pictures("a#.png").with("labels.json", by_name.to_string()), Table, "train 3/2");
}

#[test]
fn a_table_of_boxes() {
    let boxed = |last: &str| {
        let lines = rows("a#.png,cat,1,1,20,20\na#.png,dog,5,5,30,30");
        pictures("train/a#.png")
            .with("train/_annotations.csv", format!("filename,class,xmin,ymin,xmax,ymax\n{lines}{last}"))
    };
    assert_read(boxed(""), Table, "train 3/2");
    only(&boxed("a2.png,cat,9,9,9,20").usual_report().unwrap(), "empty-box", Silent, "train/a2.png");
}

#[test]
fn a_split_without_class_folders() {
    let train = |more: &str| pictures(&format!("train/cat/#.png train/dog/#.png {more}"));
    assert_read(train("test/unknown/#.png"), ImageFolder, "train 6/2, test 3/0");
    let solution = "ImageId,label\nv1,cat\nv2,dog\nv3,cat\n";
    assert_read(train("val/v#.png").with("val_solution.csv", solution), ImageFolder, "train 6/2, val 3/2");
    let wrapped = train("val/images/v#.png").with("val/notes.csv", solution).usual_report().unwrap();
    only(&wrapped, "labelled-by-table", Silent, "val/notes.csv");
}

#[test]
fn loose_pictures() {
    assert_read(pictures("train/cat.#.png train/dog.#.png test1/#.png"), Flat, "train 6/2, test 3/0");
    assert_read(pictures("IMG_000#.png DSC_000#.png"), Flat, "train 6/0");
    assert_read(pictures("trainA/#.png trainB/#.png testA/1.png testB/1.png"), Flat, "train 6/0, test 2/0");
    assert_read(
        pictures("cat/train/#.png cat/test/1.png dog/train/#.png dog/test/1.png"),
        Flat,
        "train 6/2, test 2/2",
    );
    let cars = pictures("training/image_2/#.png testing/image_2/#.png")
        .with("training/label_2/#.txt", "Car 0.0 0 -1.5 587 173 614 200");
    assert_read(cars, Flat, "train 3/0, test 3/0");
    let drones = pictures("train/images/#.png").with("train/annotations/#.txt", "684,8,273,116,0,0,0,0");
    assert_read(drones, Flat, "train 3/0");
}

#[test]
fn side_files_are_samples_only_for_a_pipeline_that_says_flat() {
    let folder = pictures("#.png").with("README.md Thumbs.db", "hello");
    only(&folder.usual_report().unwrap(), "side-files", Advice, "README.md Thumbs.db");
    only(
        &folder.try_report(json!({"layout": "flat"})).unwrap(),
        "unreadable-file",
        Crash,
        "README.md Thumbs.db",
    );
}

#[test]
fn masks_with_lists_or_in_a_tree_of_their_own() {
    let pets = pictures("images/Pug_#.png images/Bengal_#.png")
        .masks("annotations/trimaps/Pug_#.png annotations/trimaps/Bengal_#.png", SIZE, &[1, 2, 3])
        .with("annotations/xmls/Pug_#.xml", voc_xml("dog"))
        .with(
            "annotations/list.txt",
            format!("#Image CLASS-ID SPECIES\n{}", rows("Pug_# 1 2 1\nBengal_# 2 1 1")),
        )
        .with("annotations/trainval.txt", "Pug_1 1 2 1\nPug_2 1 2 1\nBengal_1 2 1 1\nBengal_2 2 1 1\n")
        .with("annotations/test.txt", "Pug_3 1 2 1\nBengal_3 2 1 1\n");
    assert_read(pets, Masks, "train 4/2, test 2/2");
    let screws = pictures("train/good/#.png test/good/#.png test/bent/#.png").masks(
        "ground_truth/bent/#_mask.png",
        SIZE,
        &[0, 1],
    );
    assert_read(screws, Masks, "train 3/0, test 6/0");
}

#[test]
fn darknet_lists() {
    let folder = pictures("obj/a#.png obj/b#.png")
        .with("obj/a#.txt obj/b#.txt", "1 0.5 0.5 0.2 0.2")
        .with("obj.names", "cat\ndog\n")
        .with("train.txt", rows("data/obj/a#.png"))
        .with("valid.txt", rows("data/obj/b#.png"));
    assert_read(folder, Yolo, "train 3/2, val 3/2");
}

#[test]
fn pascal_voc() {
    let voc = || {
        pictures("JPEGImages/a#.png JPEGImages/b#.png")
            .with("Annotations/a#.xml", voc_xml("dog"))
            .with("Annotations/b#.xml", voc_xml("cat"))
            .with("ImageSets/Main/train.txt", "a1\na2\nb1\nb2\n")
            .with("ImageSets/Main/val.txt", "a3\nb3\n")
            .with("ImageSets/Main/trainval.txt", rows("a#\nb#"))
    };
    assert_read(voc(), Voc, "train 4/2, val 2/2");
    let edited =
        |old, new| voc().with("Annotations/a1.xml", voc_xml("dog").replace(old, new)).usual_report().unwrap();
    only(&edited(">40<", ">4<"), "empty-box", Silent, "JPEGImages/a1.png");
    only(&edited(">40<", ">90<"), "box-outside-frame", Silent, "JPEGImages/a1.png");
    only(&edited(">64<", ">640<"), "declared-size", Silent, "JPEGImages/a1.png");
    let finding = only(&edited(">40<", "><"), "bad-annotation", Silent, "Annotations/a1.xml");
    assert_eq!(notes(&finding), ["object 1 has no bndbox of four numbers"]);
    only(
        &voc().without("Annotations/a1.xml").usual_report().unwrap(),
        "missing-file",
        Crash,
        "Annotations/a1.xml",
    );
}

#[test]
fn labelme() {
    let file = |points| json!({"shapes": [{"label": "cat", "shape_type": "polygon", "points": points}], "imagePath": "1.png", "imageData": "AAAA"});
    let folder = || pictures("#.png").with("#.json", file(json!([[2, 2], [30, 2], [9, 30]])).to_string());
    assert_read(folder(), LabelMe, "train 3/1");
    let outside = folder().with("2.json", file(json!([[2, 2], [99, 2], [9, 30]])).to_string());
    only(&outside.usual_report().unwrap(), "box-outside-frame", Silent, "2.png");
    only(&folder().with("2.json", "{").usual_report().unwrap(), "bad-annotation", Crash, "2.json");
}

#[test]
fn a_second_column_of_pictures_is_opened_too() {
    let pairs = pictures("dark/a#.png lit/b#.png")
        .with("train.csv", format!("image,target\n{}", rows("dark/a#.png,lit/b#.png")));
    assert_read(pairs.clone(), Table, "train 3/0");
    only(&pairs.without("lit/b2.png").usual_report().unwrap(), "missing-file", Crash, "lit/b2.png");
}

#[test]
fn folders_and_columns_that_are_no_classes() {
    assert_read(
        pictures("set_train_HR/#.png set_train_LR/X2/#.png set_valid_HR/1.png"),
        Flat,
        "train 6/0, val 1/0",
    );
    assert_read(
        pictures("part_A/train/#.png part_A/test/1.png part_B/train/#.png part_B/test/1.png"),
        Flat,
        "train 6/0, test 2/0",
    );
    let numbered = "cat/a1 1\ncat/a2 2\ncat/a3 3\ndog/b1 4\ndog/b2 5\ndog/b3 6\n";
    assert_read(pictures("img/cat/a#.png img/dog/b#.png").with("train.txt", numbered), Table, "train 6/2");
    assert_read(
        pictures("train/#.png val/#.png").masks("trainannot/#.png valannot/#.png", SIZE, &[0, 1]),
        Masks,
        "train 3/0, val 3/0",
    );
    let vessels = pictures("images/#.png").masks("mask/#_mask.png 1st_manual/#_manual1.png", SIZE, &[0, 1]);
    assert_read(vessels.with("boxes.json", r#"{"1": {"bbox": []}}"#), Masks, "train 3/0");
}
