//! Class folders, as ImageFolder and Hugging Face read them.

use crate::support::{Folder, assert_quiet, only, pictures, why_skipped};
use batchlens::checks::Severity::{Advice, Crash, Silent};
use serde_json::json;

#[test]
fn skipped_files_are_listed_with_their_reasons() {
    let report = pictures("a/#.png b/#.png a/4.gif b/4.jfif cover.png").with("a/notes.md", "").report();
    only(&report, "skipped-pictures", Advice, "a/4.gif b/4.jfif");
    assert_eq!(why_skipped(&report, "a/4.gif"), "ImageFolder does not take this extension");
    assert_eq!(why_skipped(&report, "a/notes.md"), "ImageFolder does not take this extension");
    assert_eq!(why_skipped(&report, "cover.png"), "not inside a class folder");
}

#[test]
fn a_hidden_folder_is_a_class() {
    let pets = pictures("a/#.png b/#.png");
    only(
        &pets.clone().with(".ipynb_checkpoints/n.ipynb", "{}").report(),
        "empty-class",
        Crash,
        ".ipynb_checkpoints/n.ipynb",
    );
    only(&pictures("a/#.png b/#.png .trash/1.png").report(), "hidden-class", Silent, ".trash/1.png");
    let finding = only(&pets.with("c/", "").report(), "empty-class", Crash, "");
    assert!(finding.message.contains("nothing to read in c."));
}

#[test]
fn a_class_missing_from_a_split_shifts_the_later_labels() {
    let report = pictures("train/a/#.png train/b/#.png train/c/#.png val/a/#.png val/c/#.png").report();
    let finding = only(&report, "shifted-labels", Silent, "val/c/#.png");
    assert!(
        finding.message.contains("val lacks b. So c is label 2 in train but 1 in val"),
        "{}",
        finding.message
    );
}

#[test]
fn a_missing_last_class_shifts_nothing() {
    let report = pictures("train/a/#.png train/b/#.png val/a/#.png val/b/1.png val/z/1.png").report();
    assert!(only(&report, "missing-class", Advice, "val/z/1.png").message.contains("train lacks z"));
}

#[test]
fn imbalance_names_the_small_classes() {
    let many = |count| (0..count).map(|number| format!("a/{number}.png ")).collect::<String>();
    let finding = only(&pictures(&(many(21) + "b/#.png")).report(), "class-imbalance", Advice, "b/#.png");
    assert_eq!(finding.title, "The largest class in train is 7 times the smallest");
    assert_quiet(&pictures(&(many(21) + "b/#.png b/1#.png")).report());
}

#[test]
fn hugging_face_guesses_cost_files_and_labels() {
    let report = |paths| pictures(paths).try_report(json!({"layout": "hugging-face"})).unwrap();
    let dropped = report("car/#.png train/#.png");
    only(&dropped, "outside-guessed-splits", Silent, "car/#.png");
    assert_eq!(why_skipped(&dropped, "car/1.png"), "outside the splits that were guessed from the names");
    only(&report("a/#.png b/#.png b/young/1.png"), "labels-not-inferred", Silent, "b/young/1.png");
    only(&report("train/train_a/1.png train/b/#.png"), "listed-twice", Silent, "train/train_a/1.png");
}

#[test]
fn what_hugging_face_makes_of_blank_rows_and_stray_zips() {
    let report = |folder: Folder| folder.usual_report().unwrap();
    let described = |rows| pictures("1.png").with("metadata.csv", format!("file_name,text\n1.png,a\n{rows}"));
    only(&report(described(",b\n")), "blank-picture", Silent, "metadata.csv");
    only(&report(described("").with("more.zip", "junk")), "bad-archive", Crash, "more.zip");
}
