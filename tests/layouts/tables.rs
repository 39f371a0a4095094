//! Tables as people save them.

use crate::support::{Folder, assert_quiet, notes, only, pictures, split_sizes, why_skipped};
use batchlens::checks::Severity::{Advice, Crash, Silent};
use batchlens::dataset::{Dataset, LayoutOptions};
use serde_json::json;

const CLEAN: &str = "file,label,weight\nimg/1.png,café,1.5\nimg/2.png,dog,2.5\nimg/3.png,café,3.5\n";

fn listed(name: &str, table: impl AsRef<[u8]>) -> Folder {
    pictures("img/#.png").with(name, table)
}

/// Each sample's path, class and further cells.
fn samples(folder: &Folder) -> Vec<String> {
    let inventory = folder.inventory();
    let dataset = Dataset::build(&inventory, &LayoutOptions::default()).unwrap();
    let split = &dataset.splits[0];
    let describe = |sample: &batchlens::dataset::Sample| {
        let class = sample.label.map(|label| &split.classes[label as usize]);
        let fields = sample.extras.as_ref().map(|extras| &extras.fields);
        format!("{} {class:?} {fields:?}", inventory.path_of(&sample.image))
    };
    split.samples.iter().map(describe).collect()
}

#[test]
fn harmless_forms_give_the_clean_result_and_no_finding() {
    let lines = [(1, "café", 1.5), (2, "dog", 2.5), (3, "café", 3.5)]
        .map(|(number, label, weight)| json!({"file": format!("img/{number}.png"), "label": label, "weight": weight}));
    for (name, table) in [
        ("t.csv", CLEAN.replace('\n', "\r\n")),
        ("t.csv", CLEAN.replace('\n', "\r")),
        ("t.csv", CLEAN.replace('\n', "\n\n")),
        ("t.csv", CLEAN.replace("file,label", "File Name,LABEL")),
        ("t.csv", CLEAN.replace("dog", "\"dog\"")),
        ("t.csv", CLEAN.replace("img/", "")),
        ("t.csv", CLEAN.replace("img/", "/kaggle/input/pets/img/")),
        ("t.csv", CLEAN.replace("img/", "").replace(".png", "")),
        ("t.tsv", CLEAN.replace(',', "\t")),
        ("t.jsonl", lines.iter().map(|line| format!("{line}\r\n")).collect()),
        ("t.jsonl", lines.iter().map(|line| format!("{line}\r")).collect()),
        ("t.json", json!(lines).to_string()),
    ] {
        let folder = listed(name, &table);
        assert_eq!(samples(&folder), samples(&listed("t.csv", CLEAN)), "{table}");
        assert_quiet(&folder.report());
    }
}

#[test]
fn forms_that_trip_a_reader_give_the_clean_result_and_their_cause() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let semicolons = CLEAN.replace(',', ";").replace(".5", ",5");
    for (table, cause) in [
        (format!("\u{feff}{CLEAN}").into_bytes(), "encoding=\"utf-8-sig\""),
        (utf16, "encoding=\"utf-16\""),
        (semicolons.clone().into(), "sep=\";\""),
        (format!("sep=;\n{semicolons}").into(), "skiprows=1"),
        (CLEAN.replace(',', "\t").into(), "sep=\"\\t\""),
        (format!("Shelter photos,,\nExported in May,,\n,,\n{CLEAN}").into(), "skiprows=3"),
        (CLEAN.replace("\nimg/2", "\n,,\nimg/2").into(), "Line 3 holds only delimiters"),
        (CLEAN.replace("img/", "img\\").into(), "Line 2 has backslashes"),
        (CLEAN.replace("2.png", "2.png ").into(), "Line 3 has a space around"),
        (CLEAN.replace(",label", ", label").into(), "The header \" label\""),
        (format!("```csv\n{CLEAN}```\n").into(), "Line 1 is a Markdown code fence"),
        (CLEAN.replace("weight\n", "weight\n,,kg\n").into(), "Line 2 gives units"),
        (CLEAN.replace("weight\n", "weight\n(path),-,[kg]\n").into(), "skiprows=[1]"),
        (format!("{CLEAN}Total,,7.5\n").into(), "skipfooter=1"),
        (CLEAN.replace(".5\n", ".5,\n").into(), "Line 2 has 4 fields"),
    ] {
        let folder = listed("t.csv", &table);
        assert_eq!(samples(&folder), samples(&listed("t.csv", CLEAN)), "{cause}");
        let finding = only(&folder.report(), "table-format", Advice, "t.csv");
        assert!(finding.message.contains(cause), "{cause}: {}", finding.message);
    }
}

#[test]
fn forms_that_no_reader_takes_as_they_were_meant_are_its_exception() {
    for (table, exception, cause) in [
        (CLEAN.chars().map(|letter| letter as u8).collect(), "UnicodeDecodeError", "encoding=\"cp1252\""),
        (CLEAN.replace("2.5", "2.5,x").into_bytes(), "ParserError", "Line 3 has 4 fields"),
        (CLEAN.replace("dog", "\"dog").into_bytes(), "ParserError", "A quote opens on line 3"),
    ] {
        let report = listed("t.csv", table).report();
        assert!(only(&report, "unreadable-table", Crash, "t.csv").message.contains(cause), "{cause}");
        assert_eq!(report.failure.unwrap().kind, exception);
    }
}

#[test]
fn a_first_row_with_a_word_among_numbers_is_still_a_sample() {
    let by_stem = CLEAN.replace("img/", "").replace(".png", "");
    for table in [CLEAN, &by_stem] {
        assert_eq!(split_sizes(&listed("t.csv", table.replace("1.5", "heavy")).report()), "train 3");
    }
    let nameless = listed("t.csv", CLEAN.replace("img/1.png,café,1.5", ",café,heavy")).report();
    only(&nameless, "unreadable-table", Crash, "t.csv");
}

#[test]
fn a_class_that_is_spelt_in_two_ways_is_named() {
    for label in ["CAFÉ", "café.", "cafe\u{301}"] {
        let report = listed("t.csv", CLEAN.replace("dog", label)).report();
        let finding = only(&report, "respelt-class", Advice, "img/2.png");
        assert_eq!(notes(&finding), [format!("\"{label}\", where others have \"café\"")]);
    }
    assert_quiet(&listed("t.csv", CLEAN.replace("café", "a").replace("dog", "A")).report());
    only(&pictures("cat/#.png Cat/4.png dog/#.png").report(), "respelt-class", Advice, "Cat/4.png");
}

#[test]
fn a_box_that_lacks_a_number_is_named() {
    let table = |cell| format!("file,xmin,ymin,xmax,ymax\n1.png,1,2,30,40\n2.png,1,2,{cell},40\n3.png,,,,\n");
    assert_quiet(&listed("t.csv", table("30")).report());
    for cell in ["", "NaN", "#REF!"] {
        let finding = only(&listed("t.csv", table(cell)).report(), "bad-annotation", Silent, "t.csv");
        assert_eq!(notes(&finding), ["line 3 has no box of four numbers"]);
    }
}

#[test]
fn a_missing_file_is_given_its_near_miss() {
    for (written, existing, how) in [
        ("img/a.png", "img/A.png", "in another letter case"),
        ("img/a.jpg", "img/a.png", "with another extension"),
        ("img/a.png", "img/a.png.png", "with another extension"),
        ("img/\u{e9}.png", "img/e\u{301}.png", "with its accents in another Unicode form"),
        ("img/7.png", "img/007.png", "with other leading zeros"),
        ("img/a.png", "old/a.png", "in another folder"),
    ] {
        let folder =
            pictures(&format!("img/#.png {existing}")).with("t.csv", format!("{CLEAN}{written},dog,1\n"));
        let report = folder.report();
        assert_eq!(
            notes(&only(&report, "missing-file", Crash, written)),
            [format!("{existing} exists, {how}")]
        );
        assert_eq!(why_skipped(&report, existing), "no row of the table names it");
    }
}

#[test]
fn a_blank_file_name_blames_the_table() {
    let finding =
        only(&listed("t.csv", CLEAN.replace("img/2.png", "")).report(), "unreadable-table", Crash, "t.csv");
    assert_eq!(finding.message, "Line 3 has no file name.");
}

#[test]
fn json_lines_are_read_past_a_comment_and_pythons_own_numbers() {
    let table = "// exported\n{\"file\": \"1.png\", \"x\": -Infinity}\n{\"file\": \"2.png\", \"x\": NaN}\n";
    let report = listed("t.jsonl", table).report();
    assert_eq!(split_sizes(&report), "train 2");
    assert!(only(&report, "table-format", Advice, "t.jsonl").message.contains("Line 1 is no JSON object"));
}

#[test]
fn a_blank_label_is_named_by_its_line() {
    let report = listed("t.csv", CLEAN.replace("dog", "")).report();
    assert_eq!(notes(&only(&report, "blank-label", Silent, "t.csv")), ["no label on line 3"]);
    assert_eq!(report.dataset.splits[0].class_counts, [2], "the other rows keep their labels");
    only(&listed("t.csv", CLEAN.replace("dog", "n/a")).report(), "blank-label", Silent, "t.csv");
}

#[test]
fn splits_come_from_a_column_or_from_the_tables_names() {
    let by_column = listed("t.csv", "file,split\n1.png,valid\n2.png,train\n3.png,train\n").report();
    assert_eq!(split_sizes(&by_column), "train 2, val 1");
    let by_name =
        listed("train.txt", "img/1.png 0\nimg/2.png 0\n").with("test.txt", "img/3.png 0\n").report();
    assert_eq!(split_sizes(&by_name), "train 2, test 1");
    assert_quiet(&by_name);
}

#[test]
fn names_are_found_in_their_class_folders_or_across_parts() {
    let table = "image_id,label\na1,cat\na2,cat\na3,cat\nb1,dog\nb2,dog\nb3,dog\n";
    for (paths, pattern) in [
        ("cat/a#.png dog/b#.png", "{label}/{image_id}.png"),
        ("part1/a#.png part2/b#.png", "**/{image_id}.png"),
    ] {
        let report = pictures(paths).with("t.csv", table).report();
        assert_quiet(&report);
        assert_eq!(report.assumptions[0], format!("Each row of t.csv names a picture as {pattern}."));
    }
}

#[test]
fn metadata_that_hugging_face_refuses() {
    let folder = pictures("#.png").with("metadata.csv", "file_name;text\n1.png;a\n2.png;b\n3.png;c\n");
    let finding = only(&folder.report(), "bad-metadata", Crash, "metadata.csv");
    assert!(finding.message.contains("not separated by commas"), "{}", finding.message);
}
