use crate::support::{bytes, raster, recording};
use batchlens::pixels::Raster;
use batchlens::scan::{Details, Pass, jpeg, scan};
use proptest::prelude::*;

/// As the pixel pass calls it: only for a file whose header it accepts.
fn reduced(file: &[u8], reduction: u8) -> Option<Raster> {
    let facts = scan(file, "a.jpg", Pass::Structure);
    let picture = facts.signature.picture().filter(|picture| picture.pixels() < 1 << 20)?;
    let Details::Jpeg(details) = &picture.details else { return None };
    jpeg::reduced::decode(file, details, reduction).map(|stored| stored.into_raster())
}

#[test]
fn a_reduced_jpeg_is_close_to_the_means_of_pillows_pixels() {
    for line in recording("reductions") {
        for reduction in [2, 4, 8] {
            let case = format!("{} reduced by {reduction}", line["options"]);
            let ours = reduced(&bytes(&line["jpeg"]), reduction).expect(&case);
            let (_, real) = raster(&line["results"][reduction.to_string()]);
            assert_eq!((ours.width, ours.height, ours.channels), (real.width, real.height, real.channels));
            let errors = ours.data.iter().zip(&real.data).map(|(a, b)| f32::from(a.abs_diff(*b)));
            let mean_error = errors.sum::<f32>() / real.data.len() as f32;
            // Subsampled chroma is twice as coarse as the result.
            let allowed = if line["options"]["subsampling"].as_u64() > Some(0) { 4.0 } else { 2.0 };
            assert!(mean_error < allowed, "{case}: off by {mean_error}");
        }
    }
}

#[test]
fn data_that_is_too_short_or_too_long_is_left_to_the_general_decoder() {
    for line in recording("reductions") {
        let file = bytes(&line["jpeg"]);
        let (data, ending) = file.split_at(file.len() - 2);
        let short = [&data[..data.len() - 9], ending].concat();
        let long = [data, &[0x55; 9], ending].concat();
        for damaged in [data, &short, &long] {
            assert_eq!(reduced(damaged, 4), None, "{}", line["options"]);
        }
    }
}

proptest! {
    #[test]
    fn changed_bytes_give_a_whole_picture_or_none(
        line in prop::sample::select(recording("reductions")),
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
        reduction in prop::sample::select(vec![2, 4, 8]),
    ) {
        let mut file = bytes(&line["jpeg"]);
        for (place, byte) in changes {
            *place.get_mut(&mut file) = byte;
        }
        if let Some(raster) = reduced(&file, reduction) {
            prop_assert_eq!(raster.data.len(), raster.pixel_count() * usize::from(raster.channels));
        }
    }
}
