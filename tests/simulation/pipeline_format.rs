//! A bad Pipeline names its field, and a saved one opens whole.

use batchlens::run::{Pipeline, presets};

#[test]
fn an_error_names_the_field_at_fault() {
    let cases = [
        ("{", "not valid JSON"),
        ("[]", "expected an object"),
        (r#"{"transform": []}"#, r#"transform: unknown field. Did you mean "transforms"?"#),
        (r#"{"version": 2}"#, "version: this batchlens reads version 1"),
        (r#"{"layout": "folders"}"#, "layout: unknown value"),
        (r#"{"loader": "opencv"}"#, "loader: unknown value"),
        (r#"{"dataloader": {"batch_size": 0}}"#, "dataloader.batch_size: must be at least 1"),
        (r#"{"dataloader": {"batch_size": "8"}}"#, "dataloader.batch_size: invalid type"),
        (r#"{"dataloader": {"batchsize": 8}}"#, "dataloader.batchsize: unknown field"),
        (r#"{"dataloader": {"world_size": 0}}"#, "dataloader.world_size"),
        (r#"{"transforms": [{"op": "ToTensor"}, {"op": "Resise"}]}"#, "transforms[1].op"),
        (r#"{"transforms": [{"op": "Resize"}]}"#, "transforms[0].size"),
    ];
    for (text, expected) in cases {
        let error = Pipeline::parse(text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_pipeline_without_a_version_is_version_one_and_may_start_with_a_bom() {
    assert_eq!(
        Pipeline::parse("\u{feff}{\"dataloader\": {\"seed\": null}}\r\n").unwrap(),
        Pipeline { version: 1, ..Pipeline::default() }
    );
}

#[test]
fn what_we_save_opens_unchanged() {
    for pipeline in presets().into_iter().map(|preset| preset.pipeline).chain([Pipeline::usual()]) {
        assert_eq!(Pipeline::parse(&serde_json::to_string(&pipeline).unwrap()).unwrap(), pipeline);
    }
}
