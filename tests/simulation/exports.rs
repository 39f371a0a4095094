//! What leaves the core keeps a user's text as text.

use crate::support::{Files, audit, pictures, png};
use batchlens::report::export::ExportKind;
use serde_json::{Value as Json, json};

const HOSTILE: &str = "=<img src=x onerror=alert(1)>\x1b[2J.png";

fn files() -> Files {
    let mut files = pictures("", 3, &[]);
    files.push((HOSTILE.into(), png("RGBA", 40, 30)));
    let table = format!(
        "file,label,\"\"\"\"\"\"\"note\"\n000.png,cat,=1+1\n001.png,dog,-3 dogs\n002.png,cat,plain\n{HOSTILE},dog,x\n"
    );
    files.push(("labels.csv".into(), table.into_bytes()));
    files
}

fn export(kind: ExportKind) -> String {
    let pipeline = json!({"loader": "pil", "transforms": [{"op": "ToTensor"}], "sample": {"container": "dict"}, "dataloader": {"batch_size": 4}, "exclude": ["002.png"]});
    audit(&files(), pipeline).export(kind).unwrap()
}

#[test]
fn the_manifest_says_what_to_keep_and_why_not() {
    let rows: Vec<Json> =
        export(ExportKind::ManifestJsonl).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = json!({"version": 1, "path": "000.png", "split": "train", "label": "cat", "width": 40, "height": 30, "mode": "RGB", "keep": true, "reason": null, "fields": {"\"\"\"note": "=1+1"}, "label_number": 0});
    first.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&rows[0][key], value, "{key}"));
    assert_eq!((&rows[2]["keep"], &rows[2]["reason"]), (&json!(false), &json!("left out")));
    assert_eq!((&rows[3]["path"], &rows[3]["reason"]), (&json!(HOSTILE), &json!("mixed-channels")));
}

#[test]
fn no_csv_cell_is_a_formula() {
    let text = export(ExportKind::ManifestCsv);
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((&rows[0][9], &rows[1][9], &rows[3][0]), ("'=1+1", "'-3 dogs", &*format!("./{HOSTILE}")));
}

#[test]
fn names_stay_text_in_html_python_and_the_terminal() {
    let html = export(ExportKind::ReportHtml);
    assert!(html.contains("=&lt;img src=x") && !html.contains("<img") && !html.contains("<script"));
    assert!(export(ExportKind::DatasetPy).contains(r#"["\"\"\"note"]"#));
    let text = audit(
        &files(),
        json!({"loader": "pil", "transforms": [{"op": "ToTensor"}], "dataloader": {"batch_size": 4}}),
    )
    .latest_report()
    .unwrap()
    .text(false);
    assert!(text.contains(r"\u{1b}[2J.png") && !text.contains('\x1b'));
}
