//! When a fault is certain, when it is a matter of luck, and who is blamed.

use crate::support::{finding, pictures, png, report};
use batchlens::report::Verdict;
use serde_json::{Value as Json, json};

fn flat(dataloader: Json) -> Json {
    json!({"layout": "flat", "loader": "pil", "transforms": [{"op": "ToTensor"}], "dataloader": dataloader})
}

fn with_alpha(count: usize, at: &[usize]) -> crate::support::Files {
    pictures("", count, &at.iter().map(|index| (*index, png("RGBA", 40, 30))).collect::<Vec<_>>())
}

#[test]
fn every_odd_file_is_blamed_and_the_failure_names_the_first() {
    let report = report(&with_alpha(12, &[6, 11]), flat(json!({"batch_size": 4})));
    let failure = report.failure.as_ref().unwrap();
    assert_eq!((report.verdict, failure.step), (Verdict::Crashes, Some(1)));
    assert_eq!(failure.files, ["006.png"]);
    let finding = finding(&report, "mixed-channels");
    assert_eq!(finding.files, ["006.png", "011.png"]);
    assert!(
        finding.message.contains("alpha channel") && finding.message.ends_with("It is not the batch size.")
    );
    assert!(finding.fixes.iter().all(|fix| fix.checked) && finding.fixes.len() == 1);
}

#[test]
fn unlike_samples_pass_where_no_order_can_mix_them() {
    assert_eq!(
        report(&with_alpha(8, &[4, 5, 6, 7]), flat(json!({"batch_size": 4}))).verdict,
        Verdict::Passes
    );
    assert_eq!(report(&with_alpha(8, &[2]), flat(json!({"shuffle": true}))).verdict, Verdict::Passes);
}

#[test]
fn a_bad_file_that_is_always_dropped_is_never_read() {
    let report =
        report(&pictures("", 9, &[(8, b"text".to_vec())]), flat(json!({"batch_size": 4, "drop_last": true})));
    assert_eq!(report.verdict, Verdict::Passes);
}

#[test]
fn an_unknown_order_crashes_only_if_no_order_gets_through() {
    let shuffled = || flat(json!({"batch_size": 4, "shuffle": true}));
    let certain = report(&with_alpha(12, &[0, 1]), shuffled());
    assert_eq!((certain.verdict, certain.failure.unwrap().step), (Verdict::Crashes, None));
    assert_eq!(certain.odds.unwrap().epoch, 1.0);

    // Two of the 70 ways to place four odd files among eight keep them together.
    let lucky = report(&with_alpha(8, &[0, 1, 2, 3]), shuffled());
    assert_eq!(lucky.verdict, Verdict::MayCrash);
    assert!((lucky.odds.unwrap().epoch - 68.0 / 70.0).abs() < 0.01, "{:?}", lucky.odds);
}

#[test]
fn a_file_that_some_epochs_drop_may_crash() {
    let files = pictures("", 9, &[(3, b"text".to_vec())]);
    let unseeded = report(&files, flat(json!({"batch_size": 4, "shuffle": true, "drop_last": true})));
    assert_eq!(unseeded.verdict, Verdict::MayCrash);
    assert!((unseeded.odds.unwrap().epoch - 8.0 / 9.0).abs() < 0.02);
    let seeded = |seed: u32| {
        report(&files, flat(json!({"batch_size": 4, "shuffle": true, "drop_last": true, "seed": seed})))
            .verdict
    };
    let verdicts: Vec<Verdict> = (0..40).map(seeded).collect();
    assert!(
        verdicts.contains(&Verdict::MayCrash)
            && verdicts.contains(&Verdict::Crashes)
            && !verdicts.contains(&Verdict::Passes)
    );
}

#[test]
fn a_rare_random_step_gives_its_exact_odds() {
    let rare = json!({"op": "RandomApply", "transforms": [{"op": "Pad", "padding": 1}], "p": 0.001});
    let pipeline =
        json!({"layout": "flat", "transforms": [rare, {"op": "ToTensor"}], "dataloader": {"batch_size": 4}});
    let report = report(&pictures("", 8, &[]), pipeline);
    let batch_passes = 0.999f64.powi(4) + 0.001f64.powi(4);
    assert_eq!(report.verdict, Verdict::MayCrash);
    assert!((report.odds.unwrap().epoch - (1.0 - batch_passes.powi(2))).abs() < 1e-9);
    assert!(finding(&report, "random-shape").files.is_empty());
}

#[test]
fn a_last_batch_of_one_is_found_in_any_split_and_rank() {
    let files = [pictures("train/a/", 16, &[]), pictures("val/a/", 18, &[])].concat();
    let pipeline = |model: Json| json!({"transforms": [{"op": "ToTensor"}], "dataloader": {"batch_size": 4, "world_size": 2}, "model": model});
    let squeezed = report(&files, pipeline(json!({"squeezes_targets": true})));
    let failure = squeezed.failure.as_ref().unwrap();
    assert_eq!((failure.loader.as_deref(), failure.step), (Some("val"), Some(2)));
    let fixes = &finding(&squeezed, "last-batch").fixes;
    assert_eq!(fixes[0].cost, "Loses 2 samples of val each epoch.");
    assert_eq!(
        fixes.iter().filter(|fix| fix.checked).map(|fix| &fix.title[..]).collect::<Vec<_>>()[2..],
        ["Use batches of 3", "Use batches of 5"]
    );
    // Only training needs more than one value per channel.
    assert_eq!(report(&files, pipeline(json!({"batch_norm": true}))).verdict, Verdict::Passes);
}

#[test]
fn with_no_pipeline_the_usual_recipe_stands_beside_its_alternatives() {
    let report = report(&pictures("a/", 6, &[(1, png("RGBA", 40, 30)), (2, png("RGB", 80, 60))]), Json::Null);
    assert_eq!(report.verdict, Verdict::Passes);
    assert!(report.assumptions[0].contains("ImageNet"));
    assert_eq!(
        report.alternatives.iter().map(|other| other.verdict).collect::<Vec<_>>(),
        [Verdict::Crashes, Verdict::Passes, Verdict::Crashes]
    );
    assert_eq!(
        json!(report.histograms),
        json!({"channels": {"3": 5, "4": 1}, "format": {"PNG": 6}, "size": {"40x30": 5, "80x60": 1}})
    );
}

#[test]
fn what_is_not_modelled_or_not_read_never_passes() {
    let files = pictures("", 4, &[]);
    let unmodelled = report(&files, json!({"transforms": [{"op": "v2.RandomIoUCrop"}, {"op": "ToTensor"}]}));
    assert_eq!(unmodelled.verdict, Verdict::Unknown);
    assert!(unmodelled.unmodelled[0].what.contains("RandomIoUCrop"));
    assert_eq!(report(&files, flat(json!({"batch_size": 8, "drop_last": true}))).verdict, Verdict::Unknown);
}

#[test]
fn each_mistake_in_the_transforms_has_a_checked_cure() {
    let files = pictures("", 6, &[(2, png("L", 40, 30)), (4, png("RGB", 10, 12))]);
    let (crop, tensor) = (json!({"op": "CenterCrop", "size": 8}), json!({"op": "ToTensor"}));
    let normalize = json!({"op": "Normalize", "mean": [0.5, 0.5, 0.5], "std": [0.2, 0.2, 0.2]});
    let cases = [
        ("pil", json!([crop, tensor, normalize]), "wrong-channels", vec!["002.png"]),
        ("pil-rgb", json!([{"op": "RandomCrop", "size": 16}, tensor]), "too-small", vec!["004.png"]),
        ("pil-rgb", json!([tensor]), "mixed-sizes", vec!["004.png"]),
        ("pil-rgb", json!([crop, tensor, tensor]), "wrong-type", vec![]),
        ("pil-rgb", json!([crop, normalize]), "wrong-type", vec![]),
        ("cv2", json!([{"op": "Resize", "size": [8, 8]}, tensor]), "wrong-type", vec![]),
        ("pil-rgb", json!([crop, {"op": "PILToTensor"}, normalize]), "wrong-dtype", vec![]),
        ("pil-rgb", json!([crop]), "uncollatable", vec![]),
    ];
    for (loader, transforms, check, blamed) in cases {
        let report = report(
            &files,
            json!({"loader": loader, "transforms": transforms, "dataloader": {"batch_size": 3}}),
        );
        let finding = finding(&report, check);
        assert_eq!(finding.files, blamed, "{transforms}");
        assert!(
            finding.fixes.first().is_some_and(|fix| fix.checked),
            "{transforms}:\n{}",
            report.text(false)
        );
    }
}

#[test]
fn the_removed_name_scale_runs_with_advice() {
    let report = report(
        &pictures("", 2, &[]),
        json!({"transforms": [{"op": "Scale", "size": 8}, {"op": "ToTensor"}]}),
    );
    assert_eq!(report.verdict, Verdict::Passes);
    assert!(finding(&report, "removed-name").message.contains("Resize"));
}

#[test]
fn a_missing_file_is_named_with_its_near_miss() {
    let mut files = pictures("img/", 3, &[]);
    files.push(("labels.csv".into(), b"file,label\nimg/000.png,a\nimg/001.PNG,b\nimg/002.png,a\n".to_vec()));
    let report = report(&files, json!({"transforms": [{"op": "ToTensor"}]}));
    let finding = finding(&report, "missing-file");
    assert_eq!(finding.files, ["img/001.PNG"]);
    assert!(finding.message.contains("letter case"), "{}", finding.message);
}
