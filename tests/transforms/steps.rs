//! Reading a step, and the page that lists them.

use batchlens::ops::torchvision::{Transform, catalogue};
use serde_json::{Value as Json, json};

#[test]
fn every_step_of_the_catalogue_parses_with_its_examples() {
    for entry in catalogue() {
        let required = entry.parameters.iter().filter(|parameter| parameter.required);
        let mut step: Json =
            required.map(|parameter| (parameter.name.clone(), parameter.example.clone())).collect();
        step["op"] = entry.op.into();
        assert!(Transform::parse(&step).is_ok(), "{step}: {:?}", Transform::parse(&step));
    }
}

#[test]
fn the_manual_lists_every_step_with_its_arguments() {
    let manual = std::fs::read_to_string("docs/transforms.md").unwrap();
    for entry in catalogue() {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{}` ", entry.op)));
        let row = row.unwrap_or_else(|| panic!("{} is not listed", entry.op));
        assert!(entry.parameters.iter().all(|parameter| row.contains(&parameter.name)), "{row}");
    }
}

#[test]
fn a_bad_step_is_refused_with_its_field() {
    let cases = [
        (json!({ "op": "Resise", "size": 9 }), "op: there is no step \"Resise\"; did you mean \"Resize\"?"),
        (json!({ "op": "Resize" }), "size: "),
        (json!({ "op": "Resize", "size": "large" }), "size: "),
        (json!({ "op": "Resize", "size": 9, "max": 9 }), "max: "),
        (json!({ "op": "A.Resize", "size": 9 }), "op: "),
        (
            json!({ "op": "Compose", "transforms": [{ "op": "CenterCrop", "size": -1 }] }),
            "transforms[0].size: ",
        ),
    ];
    for (step, start) in cases {
        let refusal = Transform::parse(&step).unwrap_err();
        assert!(refusal.starts_with(start), "{step}: {refusal}");
    }
}

#[test]
fn a_removed_name_runs_as_its_successor() {
    let scale = Transform::parse(&json!({ "op": "Scale", "size": 9 })).unwrap();
    assert_eq!((scale.label().as_str(), scale.removed().unwrap().name), ("Resize(9)", "Scale"));
}
