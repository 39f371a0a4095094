//! Predictions beside the recorded outcomes.

use crate::recording::{RECORDING, Recording};
use batchlens::dataset::paths::extension;
use batchlens::loaders::{LoadOptions, Loader, load, load_data};
use batchlens::report::probe::outcome_json;
use batchlens::scan::{Format, Pass, scan};
use batchlens::value::{Contents, Mode, Value};
use serde_json::Value as Json;

struct Trial<'a> {
    file: String,
    loader: &'a str,
    real: &'a Json,
    predicted: Json,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Grade {
    Exact,
    /// The right exception, with another text.
    OtherMessage,
    Unknown,
    Wrong,
    /// Said to load, though it does not.
    FalseLoad,
}

impl Trial<'_> {
    fn grade(&self) -> Grade {
        let agrees = |pointer: &str| self.predicted.pointer(pointer) == self.real.pointer(pointer);
        if self.predicted.get("unknown").is_some() {
            Grade::Unknown
        } else if ["/none", "/shape", "/dtype", "/mode", "/error/type"].into_iter().all(agrees) {
            if agrees("/error/message") { Grade::Exact } else { Grade::OtherMessage }
        } else if self.predicted.get("shape").is_some() && self.real.get("shape").is_none() {
            Grade::FalseLoad
        } else {
            Grade::Wrong
        }
    }

    fn line(&self) -> String {
        format!(
            "{:?} {} [{}]: {}, really {}",
            self.grade(),
            self.file,
            self.loader,
            self.predicted,
            self.real
        )
    }
}

fn loader_named(name: &str) -> (Loader, LoadOptions) {
    let load_truncated_images = name == "pil-truncated";
    let name = if load_truncated_images { "pil" } else { name };
    (serde_json::from_value(name.into()).unwrap(), LoadOptions { load_truncated_images })
}

fn trials<'a>(
    recording: &'a Recording,
    name: &str,
    how: &str,
    bytes: &[u8],
    results: &[usize],
) -> Vec<Trial<'a>> {
    let facts = scan(bytes, name, Pass::Pixels);
    let trial = |(loader, result): (&'a String, &usize)| {
        let (modelled, options) = loader_named(loader);
        let predicted = outcome_json(&load(modelled, &facts.signature, extension(name), options));
        Trial { file: format!("{name}{how}"), loader, real: &recording.outcomes[*result], predicted }
    };
    recording.loaders.iter().zip(results).map(trial).collect()
}

fn as_saved(recording: &Recording) -> Vec<Trial<'_>> {
    recording
        .files
        .iter()
        .flat_map(|file| trials(recording, &file.name, "", &file.bytes(), &file.results))
        .collect()
}

fn damaged(recording: &Recording) -> Vec<Trial<'_>> {
    let mut all = Vec::new();
    for file in &recording.files {
        let sound = file.bytes();
        for variant in &file.damaged {
            let how = match &variant.write {
                None => format!(" cut at {}", variant.at),
                Some(new) => format!(" with {} of {} at {}", new.len(), new[0], variant.at),
            };
            all.extend(trials(recording, &file.name, &how, &variant.of(&sound), &variant.results));
        }
    }
    all
}

fn lines(trials: &[Trial], grades: &[Grade]) -> Vec<String> {
    trials.iter().filter(|trial| grades.contains(&trial.grade())).map(Trial::line).collect()
}

fn assert_at_most(most: usize, trials: &[Trial], grades: &[Grade]) {
    let found = lines(trials, grades);
    assert!(found.len() <= most, "{} of {} are {grades:?}:\n{}", found.len(), trials.len(), found.join("\n"));
}

/// The misses that docs/accuracy.md lists, by the files that show them.
const KNOWN_MISSES: [&str; 5] =
    ["fractional-sampling.jpg", "bomb.png", "empty-comment.gif", "1.pbm", "1.pnm"];

#[test]
fn each_rule_gives_the_real_outcome_and_message() {
    let (known, others): (Vec<_>, Vec<_>) =
        as_saved(&RECORDING).into_iter().partition(|trial| KNOWN_MISSES.contains(&trial.file.as_str()));
    assert_at_most(0, &others, &[Grade::FalseLoad, Grade::Wrong, Grade::OtherMessage]);
    assert_at_most(5, &others, &[Grade::Unknown]);
    for name in KNOWN_MISSES {
        let is_missed = known.iter().any(|trial| trial.file == name && trial.grade() != Grade::Exact);
        assert!(is_missed, "{name} is no longer a miss");
    }
}

/// Of 13,200 trials. The false loads are of AVIF and JPEG 2000, whose decoders only codecs.test.js has.
#[test]
fn files_that_are_damaged_at_random_are_mostly_predicted() {
    let trials = damaged(&RECORDING);
    for (grade, most) in [(Grade::FalseLoad, 92), (Grade::Wrong, 52), (Grade::Unknown, 310)] {
        assert_at_most(most, &trials, &[grade]);
    }
}

#[test]
fn the_numbers_of_a_lossless_file_are_the_loaders_own() {
    let (mut compared, mut wrong) = (0, Vec::new());
    for file in &RECORDING.files {
        let bytes = file.bytes();
        let facts = scan(&bytes, &file.name, Pass::Pixels);
        let format = facts
            .signature
            .picture()
            .filter(|picture| picture.damage.is_none())
            .map(|picture| picture.format);
        if !matches!(format, Some(Format::Png | Format::Gif | Format::Bmp | Format::Pnm | Format::Tiff)) {
            continue;
        }
        for (name, result) in RECORDING.loaders.iter().zip(&file.results) {
            let (loader, options) = loader_named(name);
            // A bilevel pixel is 255 in Pillow, and 1 in the array that was recorded.
            let (contents, unit) = match load_data(loader, &bytes, extension(&file.name), options) {
                Ok(Value::Pil(image)) => {
                    (image.contents, if image.mode == Mode::Bilevel { 255.0 } else { 1.0 })
                }
                Ok(Value::Array(array)) => (array.contents, 1.0),
                _ => continue,
            };
            if let (Contents::Data(data), Some(real)) =
                (contents, RECORDING.outcomes[*result]["sum"].as_f64())
            {
                let sum: f64 =
                    data.iter().zip(1..).map(|(number, place)| number / unit * f64::from(place)).sum();
                compared += 1;
                wrong.extend((sum != real).then(|| format!("{} [{name}]: {sum}, really {real}", file.name)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(compared > 800, "only {compared} were compared");
}

/// Prints the misses and the score of the recording that `LOADER_RECORDING` names.
#[test]
#[ignore = "needs a recording of other files"]
fn score_another_recording() {
    let recording = Recording::read(std::env::var("LOADER_RECORDING").expect("LOADER_RECORDING is not set"));
    for (what, trials) in [("as saved", as_saved(&recording)), ("damaged", damaged(&recording))] {
        let misses = [Grade::FalseLoad, Grade::Wrong, Grade::Unknown, Grade::OtherMessage];
        println!("{}", lines(&trials, &misses).join("\n"));
        for loader in &recording.loaders {
            let total = trials.iter().filter(|trial| trial.loader == loader).count();
            let [false_loads, wrong, unknown, _] = misses.map(|grade| {
                trials.iter().filter(|trial| trial.loader == loader && trial.grade() == grade).count()
            });
            let right = 100.0 * (total - false_loads - wrong - unknown) as f64 / total as f64;
            println!(
                "{total} {what}, {loader}: {right:.1}% right, {unknown} unknown, {false_loads} false loads"
            );
        }
    }
}
