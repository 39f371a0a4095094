//! Whatever is done to a file, it gives facts, and every loader has an answer for them.

use crate::recording::RECORDING;
use batchlens::loaders::{LoadOptions, Loader, load_data, load_levels};
use batchlens::scan::{Pass, Status, scan};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// A changed header can claim millions of pixels, which are slow to decode without optimisation.
const MOST_PIXELS: u64 = 1 << 16;

fn examine(bytes: &[u8]) {
    if batchlens::scan::pixels_in_header(bytes) > MOST_PIXELS {
        return;
    }
    let (structure, facts) = (scan(bytes, "file", Pass::Structure), scan(bytes, "file", Pass::Pixels));
    assert_eq!((facts.bytes, facts.checked), (bytes.len() as u64, Pass::Pixels));
    assert_eq!(structure.signature.size(), facts.signature.size());
    assert_eq!(facts.signature.status() == Status::Image, facts.signature.problem().is_none());
    if structure.checked == Pass::Pixels {
        assert_eq!(structure.signature, facts.signature);
    }
    let forgiving = LoadOptions { load_truncated_images: true };
    for loader in Loader::ALL {
        drop(load_levels(loader, &facts, "tif", LoadOptions::default()));
    }
    drop(load_data(Loader::ALL[bytes.len() % Loader::ALL.len()], bytes, "png", forgiving));
}

#[test]
fn every_prefix_of_a_sound_file_gives_facts() {
    for file in RECORDING.files.iter().filter(|file| !file.damaged.is_empty()) {
        let bytes = file.bytes();
        (0..bytes.len()).for_each(|length| examine(&bytes[..length]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_mutation_gives_facts(
        file in any::<Index>(),
        writes in prop::collection::vec((any::<Index>(), prop_oneof![Just(0), Just(0xFF), any::<u8>()], 1..5_usize), 1..5),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let mut bytes = file.get(&RECORDING.files).bytes();
        let places = bytes.len() + 1;
        for (at, value, run) in writes {
            bytes.iter_mut().skip(at.index(places)).take(run).for_each(|byte| *byte = value);
        }
        bytes.truncate(cut.map_or(places, |cut| cut.index(places)));
        examine(&bytes);
    }

    #[test]
    fn any_splice_of_two_files_gives_facts(files in any::<[Index; 2]>(), places in any::<[Index; 2]>()) {
        let [first, second] = files.map(|file| file.get(&RECORDING.files).bytes());
        examine(&[&first[..places[0].index(first.len() + 1)], &second[places[1].index(second.len() + 1)..]].concat());
    }
}
