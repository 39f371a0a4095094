//! The files and settings that can produce a symptom: from the simulation where it predicts the
//! exception, and else from the facts alone, since the user's own pipeline may not have been given.

use super::TraceMatch;
use super::symptom::Symptom;
use crate::checks::{Context, Finding, Severity};
use crate::dataset::{FileId, FileRef, NearMisses, Sample};
use crate::loaders::{self, LoadOptions, Loader};
use crate::report::assemble::paths;
use crate::scan::{Signature, Status};
use crate::value::wording::{count, list, number};
use crate::value::{Stop, Value};
use indexmap::IndexMap;

const MOST_CHANNELS: u64 = 4;
const USUAL_BATCH_SIZES: std::ops::RangeInclusive<usize> = 2..=1024;

pub(super) fn find(
    context: &Context,
    findings: &[Finding],
    exception: &str,
    symptom: Option<&Symptom>,
) -> Vec<TraceMatch> {
    let search = Search { context };
    let by_shape = if let Some(Symptom::Shapes(one, other)) = symptom {
        search.simulated_shapes(one, other)
    } else {
        None
    };
    let predicts = |finding: &&Finding| {
        let same_text = finding
            .error
            .as_ref()
            .is_some_and(|error| exception.ends_with(&error.message) && !error.message.is_empty());
        let by_kind = symptom.is_some_and(|symptom| symptom.checks().contains(&finding.check));
        // An exception that names a file or a size says more than the finding, which lists all of its kind.
        let is_particular =
            matches!(symptom, Some(Symptom::Shapes(..) | Symptom::Channels(_) | Symptom::Missing(Some(_))));
        finding.severity == Severity::Crash && (by_kind || same_text && !is_particular)
    };
    let predicted = findings.iter().filter(predicts).map(|finding| TraceMatch {
        message: format!("{}. {}", finding.title, finding.message),
        files: paths(context.inventory, &finding.files),
        check: Some(finding.check.into()),
    });
    let matches: Vec<TraceMatch> = by_shape.into_iter().chain(predicted).collect();
    match symptom {
        Some(symptom) if matches.is_empty() => search.in_facts(symptom),
        _ => matches,
    }
}

struct Search<'a> {
    context: &'a Context<'a>,
}

/// The channels, height and width of a picture's shape, channels first or last.
fn picture(shape: &[u64]) -> Option<(u64, [u64; 2])> {
    match *shape {
        [height, width] => Some((1, [height, width])),
        [channels, height, width] if channels <= MOST_CHANNELS => Some((channels, [height, width])),
        [height, width, channels] if channels <= MOST_CHANNELS => Some((channels, [height, width])),
        _ => None,
    }
}

/// Whether a stored size is these sides, or becomes them under Resize with one number.
fn can_have_sides(signature: &Signature, [height, width]: [u64; 2]) -> bool {
    let Some((across, down)) = signature.size().map(|(across, down)| (u64::from(across), u64::from(down)))
    else {
        return false;
    };
    if across <= down {
        width <= height && width * down / across.max(1) == height
    } else {
        height <= width && height * across / down.max(1) == width
    }
}

fn setting(message: impl Into<String>) -> TraceMatch {
    TraceMatch { message: message.into(), files: Vec::new(), check: None }
}

impl Search<'_> {
    /// `message` is given the count of files, as in "3 files".
    fn named(&self, files: Vec<FileId>, message: impl FnOnce(String) -> String) -> Option<TraceMatch> {
        let paths = files.iter().map(|file| self.context.inventory.path(*file).to_owned());
        (!files.is_empty()).then(|| TraceMatch {
            message: message(count(files.len(), "file", "files")),
            files: paths.collect(),
            check: None,
        })
    }

    fn files(&self, fits: impl Fn(FileId, &Signature) -> bool) -> Vec<FileId> {
        let inventory = self.context.inventory;
        inventory
            .ids()
            .filter(|file| inventory.facts(*file).is_some_and(|facts| fits(*file, &facts.signature)))
            .collect()
    }

    fn with_channels(&self, channels: u64) -> Vec<FileId> {
        self.files(|_, signature| signature.channels().map(u64::from) == Some(channels))
    }

    /// Of two groups that must both exist to meet in a batch, the smaller.
    fn rarer<T>(one: (T, Vec<FileId>), other: (T, Vec<FileId>)) -> (T, Vec<FileId>) {
        if one.1.len() < other.1.len() { one } else { other }
    }

    fn simulated_shapes(&self, one: &[u64], other: &[u64]) -> Option<TraceMatch> {
        let becoming = |shape: &[u64]| {
            let mut files = Vec::new();
            for loader in &self.context.run.loaders {
                let is_shape =
                    |leaf: &&Value| matches!(leaf, Value::Array(array) if array.shape[..] == *shape);
                let leaves: Vec<Option<usize>> = loader
                    .kinds
                    .iter()
                    .map(|kind| kind.values().find_map(|value| value.leaves().iter().position(is_shape)))
                    .collect();
                let sources = loader.samples.iter().flat_map(|sample| {
                    sample
                        .sources
                        .iter()
                        .filter(|source| leaves[sample.kind as usize] == Some(usize::from(source.leaf)))
                });
                files.extend(sources.filter_map(|source| source.file.id()));
            }
            files.sort_unstable();
            files.dedup();
            (shape.to_vec(), files)
        };
        let (shape, files) = Self::rarer(becoming(one), becoming(other));
        self.named(files, |files| {
            format!("In the simulation, the rarer shape, {shape:?}, comes from {files}.")
        })
    }

    fn mixed_channels(&self, one: u64, other: u64) -> Option<TraceMatch> {
        let (channels, files) =
            Self::rarer((one, self.with_channels(one)), (other, self.with_channels(other)));
        let modes: indexmap::IndexSet<&str> =
            files.iter().filter_map(|file| self.context.inventory.facts(*file)?.signature.mode()).collect();
        let modes = list(&modes.into_iter().collect::<Vec<_>>(), 3);
        self.named(files, |files| {
            format!(
                "The shape with {} comes from {files}, stored as {modes}. Convert to RGB on loading.",
                count(channels as usize, "channel", "channels")
            )
        })
    }

    fn mixed_sides(&self, one: [u64; 2], other: [u64; 2]) -> Option<TraceMatch> {
        let resized = one[0].min(one[1]) == other[0].min(other[1]);
        let having = |sides: [u64; 2]| {
            let exactly = |signature: &Signature| {
                signature.size().is_some_and(|(width, height)| [height, width].map(u64::from) == sides)
            };
            (
                sides,
                self.files(
                    |_, signature| {
                        if resized { can_have_sides(signature, sides) } else { exactly(signature) }
                    },
                ),
            )
        };
        let ([height, width], files) = Self::rarer(having(one), having(other));
        let how = if resized {
            format!(" under Resize({}), which keeps the aspect ratio", height.min(width))
        } else {
            " as stored".to_owned()
        };
        self.named(files, |files| format!("The rarer size, {height} high and {width} wide, is that of {files}{how}. Crop or resize to one size."))
    }

    /// The images that differ from most in some respect.
    fn unusual<T: std::hash::Hash + Eq>(&self, respect: impl Fn(&Signature) -> Option<T>) -> Vec<FileId> {
        let inventory = self.context.inventory;
        let mut counts = IndexMap::<T, usize>::new();
        for value in inventory.ids().filter_map(|file| respect(&inventory.facts(file)?.signature)) {
            *counts.entry(value).or_default() += 1;
        }
        let usual = counts.into_iter().rev().max_by_key(|(_, files)| *files).map(|(value, _)| value);
        self.files(|_, signature| respect(signature).is_some_and(|value| Some(value) != usual))
    }

    fn raising_in_pillow(&self, phrases: &[&str]) -> Vec<FileId> {
        self.files(|_, signature| match loaders::load(Loader::Pil, signature, "", LoadOptions::default()) {
            Err(Stop::Raises(error)) => phrases.iter().any(|phrase| error.message.contains(phrase)),
            _ => false,
        })
    }

    fn unreadable(&self, path: Option<&str>) -> Vec<TraceMatch> {
        let inventory = self.context.inventory;
        let bad = self.files(|file, signature| {
            let is_bad = signature.status() == Status::NotImage
                || signature.status() == Status::Damaged && signature.size().is_none();
            is_bad
                && (path.is_none()
                    || inventory.sidecar(file).is_none()
                    || is_named(inventory.path(file), path))
        });
        let (named, others) = bad.into_iter().partition(|file| is_named(inventory.path(*file), path));
        let named = self.named(named, |_| "The traceback names this file, and it is no image.".into());
        let next = if named.is_some() {
            "will fail next, if the Dataset lists them"
        } else {
            "can cause it, if the Dataset lists them"
        };
        named
            .into_iter()
            .chain(self.named(others, |files| {
                format!(
                    "Not readable as images: {files}, which {next}. Setting num_workers=0 does not cure it."
                )
            }))
            .collect()
    }

    fn missing(&self, path: &str) -> Option<TraceMatch> {
        let inventory = self.context.inventory;
        let tails =
            || std::iter::once(path).chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
        let is_listed = |sample: &&Sample| {
            matches!(sample.image, FileRef::Missing(_))
                && is_named(inventory.path_of(&sample.image), Some(path))
        };
        let near = NearMisses::new(inventory);
        let near =
            tails().find_map(|tail| near.find(tail)).map(|near| format!(" {}.", near.describe(inventory)));
        if let Some(file) = tails().find_map(|tail| inventory.find(tail)) {
            return self.named(vec![file], |_| {
                "The file exists in this folder, so the path before it is wrong.".into()
            });
        }
        let listed = self
            .context
            .dataset
            .samples()
            .find(is_listed)
            .map(|sample| inventory.path_of(&sample.image).to_owned());
        (listed.is_some() || near.is_some()).then(|| TraceMatch {
            files: listed.into_iter().collect(),
            ..setting(format!("The file is not in this folder.{}", near.unwrap_or_default()))
        })
    }

    fn batches_of_one(&self) -> Vec<TraceMatch> {
        let sizes = |split: &crate::dataset::Split| {
            let samples = split.samples.len();
            let sizes: Vec<String> =
                USUAL_BATCH_SIZES.filter(|size| *size < samples && samples % size == 1).map(number).collect();
            let message = format!(
                "The {} of {} leave a last batch of one with a batch size of {}. drop_last=True cures it.",
                count(samples, "sample", "samples"),
                split.name,
                list(&sizes, 16).replace(" and ", " or ")
            );
            (!sizes.is_empty()).then(|| setting(message))
        };
        self.context.dataset.splits.iter().filter_map(sizes).collect()
    }

    fn blank_cells(&self) -> Vec<FileId> {
        let is_blank = |cell: &Value| matches!(cell, Value::Float(number) if number.is_nan());
        let has_blank =
            |sample: &Sample| sample.extras.iter().any(|extras| extras.fields.iter().any(is_blank));
        self.context
            .dataset
            .splits
            .iter()
            .filter(|split| split.samples.iter().any(has_blank))
            .filter_map(|split| split.table)
            .collect()
    }

    fn in_facts(&self, symptom: &Symptom) -> Vec<TraceMatch> {
        let inventory = self.context.inventory;
        let found = match symptom {
            Symptom::Shapes(one, other) => {
                let Some(((one_channels, one_sides), (channels, sides))) = picture(one).zip(picture(other))
                else {
                    return Vec::new();
                };
                let by_channels =
                    (one_channels != channels).then(|| self.mixed_channels(one_channels, channels));
                let by_sides = (one_sides != sides).then(|| self.mixed_sides(one_sides, sides));
                return by_channels.into_iter().chain(by_sides).flatten().collect();
            }
            Symptom::Lengths(one, other) if *one.max(other) <= MOST_CHANNELS => {
                self.mixed_channels(*one, *other)
            }
            Symptom::Lengths(..) | Symptom::SomeShapes => {
                let ratio = |signature: &Signature| {
                    signature.size().map(|(width, height)| u64::from(width) * 1000 / u64::from(height.max(1)))
                };
                let channels = self.named(self.unusual(Signature::channels), |files| format!("Other channels than most: {files}. They cause it unless every image is converted to RGB."));
                let sizes = self.named(self.unusual(ratio), |files| format!("Another aspect ratio than most: {files}. They cause it unless a crop, or Resize with a pair, gives all one size."));
                return channels
                    .filter(|_| *symptom == Symptom::SomeShapes)
                    .into_iter()
                    .chain(sizes)
                    .collect();
            }
            Symptom::Channels(channels) => self.named(self.with_channels(*channels), |files| {
                format!(
                    "Stored with {}: {files}. Convert to RGB on loading.",
                    count(*channels as usize, "channel", "channels")
                )
            }),
            Symptom::Unreadable(path) => return self.unreadable(path.as_deref()),
            Symptom::NoneSample => self.named(
                self.files(|file, signature| {
                    matches!(signature.status(), Status::Damaged | Status::NotImage)
                        && inventory.sidecar(file).is_none()
                }),
                |files| format!("Damaged or no image: {files}."),
            ),
            Symptom::Truncated => self
                .named(self.raising_in_pillow(&["runcated", "broken data stream"]), |files| {
                    format!("Pillow raises this on {files}.")
                }),
            Symptom::TooManyPixels => self.named(self.raising_in_pillow(&["decompression bomb"]), |files| {
                format!("Pillow raises this on {files}.")
            }),
            Symptom::Missing(path) => path.as_deref().and_then(|path| self.missing(path)),
            Symptom::SmallerThan(height, width) => {
                let small = self.files(|_, signature| {
                    signature
                        .size()
                        .is_some_and(|(across, down)| u64::from(across) < *width || u64::from(down) < *height)
                });
                self.named(small, |files| {
                    format!(
                        "Stored smaller than the crop: {files}. Resize first, or pass pad_if_needed=True."
                    )
                })
            }
            Symptom::BatchOfOne => return self.batches_of_one(),
            Symptom::BlankField => self.named(self.blank_cells(), |_| {
                "This table has blank cells. Read it with keep_default_na=False.".into()
            }),
            Symptom::NoToTensor => Some(setting("No file is at fault: end the transforms with ToTensor.")),
            Symptom::ToTensorTwice => Some(setting(
                "No file is at fault: remove the second ToTensor, or the one after a loader that gives tensors.",
            )),
            Symptom::TargetOutOfRange(Some(target)) => {
                let holds = |file: FileId| {
                    inventory
                        .facts(file)
                        .and_then(|facts| facts.levels.as_ref())
                        .is_some_and(|levels| levels.iter().any(|level| u64::from(*level) == *target))
                };
                self.named(self.files(|file, _| holds(file)), |files| {
                    format!("Masks that hold the value {target}: {files}.")
                })
            }
            Symptom::TargetOutOfRange(None) | Symptom::RaggedField | Symptom::EmptyClass => None,
        };
        found.into_iter().collect()
    }
}

/// Whether a path from the user's machine ends in this one.
fn is_named(file: &str, path: Option<&str>) -> bool {
    path.and_then(|path| path.strip_suffix(file))
        .is_some_and(|before| before.is_empty() || before.ends_with('/'))
}
