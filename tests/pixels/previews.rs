use crate::support::{bytes, distance, jpeg, png, raster, recording, scene};
use batchlens::loaders::Loader;
use batchlens::report::pictures::{PreviewPlan, PreviewStep, preview, thumbnail};
use image::DynamicImage;
use serde_json::{Value as Json, json};

fn steps(file: &[u8], transforms: Json) -> Vec<PreviewStep> {
    let transforms = serde_json::from_value(transforms).unwrap();
    let plan = PreviewPlan { loader: Loader::Pil, load_truncated_images: false, transforms, scripted: false };
    preview(file, "cat/a.png", &plan).unwrap()
}

fn note(step: &PreviewStep) -> &str {
    step.note.as_deref().unwrap_or_default()
}

#[test]
fn steps_are_drawn_within_one_level_of_torchvisions() {
    let mut wrong = Vec::new();
    for (number, line) in recording("previews").iter().enumerate() {
        for result in line["results"].as_array().unwrap() {
            let drawn = steps(&bytes(&line["png"]), json!([result["step"]]));
            assert_eq!(drawn[0].image, Some(raster(&line["loaded"]).1));
            let off = drawn[1].image.as_ref().and_then(|ours| distance(ours, &raster(&result["shown"]).1));
            if off.is_none_or(|off| off > 1) {
                wrong.push(format!("line {number}, {}: {off:?}", drawn[1].label));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_tensor_is_drawn_as_its_picture_and_stretched_once_normalised() {
    let normalize = json!({"op": "Normalize", "mean": [0.5], "std": [0.25]});
    let drawn = steps(&png(&scene(0)), json!([{"op": "Resize", "size": 24}, {"op": "ToTensor"}, normalize]));
    assert!(drawn[1].image.is_some());
    assert_eq!(drawn[2].image, drawn[1].image);
    assert!(drawn[2].shape.contains("3, 24, 32"), "{}", drawn[2].shape);
    assert!(drawn[3].image.is_some() && note(&drawn[3]).contains("black to white"));
}

#[test]
fn a_step_that_raises_is_the_last() {
    let drawn = steps(&png(&scene(0)), json!([{"op": "RandomCrop", "size": 999}, {"op": "ToTensor"}]));
    assert_eq!(drawn.len(), 2);
    assert!(drawn[1].failed && note(&drawn[1]).starts_with("ValueError: Required crop size"));

    let drawn = steps(b"not a picture", json!([{"op": "ToTensor"}]));
    assert!(drawn.len() == 1 && drawn[0].failed && note(&drawn[0]).contains("cat/a.png"));
}

#[test]
fn a_step_that_is_not_rendered_says_so_and_keeps_its_shape() {
    let drawn = steps(&png(&scene(0)), json!([{"op": "ElasticTransform"}]));
    assert_eq!(drawn[1].image, None);
    assert!(note(&drawn[1]).starts_with("Not rendered") && drawn[1].shape.contains("320"));
}

#[test]
fn a_thumbnail_fits_its_square_and_shows_the_picture() {
    let small = thumbnail(&jpeg(&scene(0), 95), 40).unwrap();
    assert_eq!((small.width, small.height, small.channels), (40, 30, 4));
    let expected = scene(0).thumbnail(40, 30).into_rgba8();
    assert!(small.data.iter().zip(expected.as_raw()).all(|(ours, theirs)| ours.abs_diff(*theirs) < 12));
}

#[test]
fn a_thumbnail_keeps_alpha_and_is_never_enlarged_or_empty() {
    let clear = thumbnail(&png(&DynamicImage::new_luma_a8(3, 2)), 64).unwrap();
    assert_eq!((clear.width, clear.height, clear.data), (3, 2, vec![0; 24]));
    let sliver = thumbnail(&png(&DynamicImage::new_rgb8(500, 1)), 50).unwrap();
    assert_eq!((sliver.width, sliver.height), (50, 1));
    assert_eq!(thumbnail(b"<html>", 64), None);
}
