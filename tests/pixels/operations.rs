use crate::support::{bytes, distance, raster, recording};
use batchlens::pixels::Filter;

#[test]
fn resizes_equal_pillows() {
    let filters = [
        ("NEAREST", Filter::Nearest),
        ("BOX", Filter::Box),
        ("BILINEAR", Filter::Bilinear),
        ("HAMMING", Filter::Hamming),
        ("BICUBIC", Filter::Bicubic),
        ("LANCZOS", Filter::Lanczos),
    ];
    for line in recording("resizes") {
        let (mode, input) = raster(&line["input"]);
        for (name, filter) in filters {
            for (_, real) in line["results"][name].as_array().unwrap().iter().map(raster) {
                let ours = input.resize_as(mode, real.width, real.height, filter);
                assert_eq!(
                    distance(&ours, &real),
                    Some(0),
                    "{mode:?} {name} to {}x{}",
                    real.width,
                    real.height
                );
            }
        }
    }
}

#[test]
fn conversions_are_within_one_level_of_pillows() {
    let mut wrong = Vec::new();
    for line in recording("conversions") {
        let (from, input) = raster(&line["input"]);
        let palette = bytes(&line["palette"]);
        for (to, real) in line["results"].as_array().unwrap().iter().map(raster) {
            let ours = input.convert(from, to, Some(palette.as_chunks().0));
            let off = ours.and_then(|ours| distance(&ours, &real));
            if off.is_none_or(|off| off > 1) {
                wrong.push(format!("{from:?} to {to:?}: {off:?}"));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}
