//! Classes that differ between splits, are not meant as classes, or are far from balanced.

use super::{NO_COST, Wording};
use crate::checks::{Change, Context, Cure, Finding, Fix, Severity};
use crate::dataset::{FileRef, paths, split_in};
use crate::run::{LoaderRun, SampleRun};
use crate::sorting::OrderBy;
use crate::value::unicode::nfc;
use crate::value::wording;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// The largest class must be this many times the smallest, and have this many samples, to be worth a word.
const IMBALANCE: usize = 5;
const FEWEST_IN_LARGEST: usize = 20;

/// One split's classes, and the class of each picture or box in it.
struct Labelled<'a> {
    name: &'a str,
    classes: Cow<'a, [String]>,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    file: &'a FileRef,
    /// An index into the split's classes.
    class: usize,
    /// The number that the model is given, which a script may have remapped.
    label: usize,
}

pub fn check(context: &Context) -> Vec<Finding> {
    let splits = if context.pipeline.is_some() { from_dataset(context) } else { from_loaders(context) };
    let Some((train, others)) = splits.split_first() else { return Vec::new() };
    let mut findings: Vec<Finding> = hidden(&splits).into_iter().collect();
    for other in others {
        if other.classes.iter().any(|class| train.classes.contains(class)) {
            let has_boxes = || context.dataset.samples().any(|sample| !sample.boxes().is_empty());
            let unshared = unshared(train, other).filter(|_| !has_boxes());
            findings.extend(unshared.or_else(|| shifted(train, other)).or_else(|| missing(train, other)));
        } else {
            findings.extend(unshared(train, other));
        }
    }
    findings.extend(respelt(&splits));
    findings.extend(imbalance(train));
    findings
}

fn from_dataset<'a>(context: &Context<'a>) -> Vec<Labelled<'a>> {
    let excluded = super::excluded(context);
    let splits = context.dataset.splits.iter().map(|split| {
        let kept = split.samples.iter().filter(|sample| !sample.is_excluded(context.inventory, &excluded));
        let members = kept.flat_map(|sample| {
            sample.classes().map(|label| Member {
                file: &sample.image,
                class: label as usize,
                label: label as usize,
            })
        });
        Labelled { name: &split.name, classes: (&split.classes).into(), members: members.collect() }
    });
    splits.filter(|split| !split.members.is_empty()).collect()
}

/// The loader that trains comes first.
fn from_loaders<'a>(context: &Context<'a>) -> Vec<Labelled<'a>> {
    let mut loaders: Vec<&LoaderRun> = context.run.loaders.iter().filter(|loader| loader.rank == 0).collect();
    loaders.order_by(|loader| !loader.trains);
    let labelled = |loader: &'a LoaderRun| {
        if loader.classes.is_empty() {
            return by_folder(context, loader);
        }
        let numbers: FxHashMap<&str, usize> = loader.classes.iter().map(String::as_str).zip(0..).collect();
        let member = |sample: &'a SampleRun| {
            let file = &sample.sources.first()?.file;
            let label = sample.label.map(|label| label as usize);
            let mut folders = paths::parent(context.inventory.path_of(file)).rsplit('/');
            let class = folders
                .find_map(|folder| numbers.get(folder).copied())
                .or(label.filter(|label| *label < numbers.len()))?;
            Some(Member { file, class, label: label.unwrap_or(class) })
        };
        let members = loader.samples.iter().filter_map(member).collect();
        Some(Labelled { name: &loader.name, classes: (&loader.classes).into(), members })
    };
    loaders.into_iter().filter_map(labelled).filter(|split| !split.members.is_empty()).collect()
}

/// The classes of a Dataset that does not name them: its folders, if each has a label of its own.
fn by_folder<'a>(context: &Context<'a>, loader: &'a LoaderRun) -> Option<Labelled<'a>> {
    let locate = |sample: &'a SampleRun| {
        let file = &sample.sources.first()?.file;
        Some((sample.label? as usize, paths::name(paths::parent(context.inventory.path_of(file))), file))
    };
    let located: Vec<(usize, &str, &FileRef)> = loader.samples.iter().filter_map(locate).collect();
    let pairs: BTreeSet<(usize, &str)> = located.iter().map(|&(label, folder, _)| (label, folder)).collect();
    let labels: BTreeSet<usize> = pairs.iter().map(|(label, _)| *label).collect();
    let places: FxHashMap<&str, usize> = pairs.iter().map(|(_, folder)| *folder).zip(0..).collect();
    // With one file in each folder, the labels may be mere indices.
    let is_class_folders = pairs.len() > 1 && located.len() >= pairs.len() * 2;
    if !is_class_folders || labels.len() < pairs.len() || places.len() < pairs.len() {
        return None;
    }
    let members =
        located.into_iter().map(|(label, folder, file)| Member { file, class: places[folder], label });
    let classes = pairs.iter().map(|(_, folder)| (*folder).to_owned()).collect();
    Some(Labelled { name: &loader.name, classes, members: members.collect() })
}

impl Labelled<'_> {
    fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.classes.len()];
        self.members.iter().for_each(|member| counts[member.class] += 1);
        counts
    }

    /// The classes that have samples here and none in `other`.
    fn only_here(&self, other: &Labelled) -> Vec<&str> {
        let theirs: FxHashMap<&String, usize> = other.classes.iter().zip(other.counts()).collect();
        let is_ours_alone = |(class, count): &(&String, usize)| {
            *count > 0 && theirs.get(class).is_none_or(|count| *count == 0)
        };
        self.classes
            .iter()
            .zip(self.counts())
            .filter(is_ours_alone)
            .map(|(class, _)| class.as_str())
            .collect()
    }

    fn files(&self, is_chosen: impl Fn(&Member) -> bool) -> impl Iterator<Item = FileRef> {
        self.members.iter().filter(move |member| is_chosen(member)).map(|member| member.file.clone())
    }
}

/// "val has no fox, and train has no wolf."
fn differences(train: &Labelled, other: &Labelled) -> Option<String> {
    let lacks = |lacking: &Labelled, having: &Labelled| {
        let classes = having.only_here(lacking);
        (!classes.is_empty()).then(|| format!("{} lacks {}", lacking.name, wording::list(&classes, 5)))
    };
    let parts: Vec<String> = lacks(other, train).into_iter().chain(lacks(train, other)).collect();
    (!parts.is_empty()).then(|| parts.join(", and "))
}

/// A test split may be meant for other classes, as in retrieval; a validation split that scores a classifier is not.
fn unshared(train: &Labelled, other: &Labelled) -> Option<Finding> {
    let (ours, theirs) = (train.only_here(other), other.only_here(train));
    let is_disjoint = theirs.len() == other.counts().iter().filter(|count| **count > 0).count();
    (split_in(other.name) == Some("val") && is_disjoint).then_some(())?;
    let message = format!(
        "{} has {}, and {} has {}. Every picture there is scored against a class that was never learnt, or that \
         has its number by chance.",
        train.name,
        wording::list(&ours, 5),
        other.name,
        wording::list(&theirs, 5)
    );
    let title = format!("{} shares no class with {}", other.name, train.name);
    let cure = Fix::new(
        "Sort its pictures into the training classes, under the same names",
        NO_COST,
        Change::Manual,
    );
    Some(
        Finding::new("no-shared-class", Severity::Silent, title, message)
            .with_files(other.files(|_| true))
            .with_fixes([cure]),
    )
}

fn shifted(train: &Labelled, other: &Labelled) -> Option<Finding> {
    if train.classes == other.classes {
        return None;
    }
    let trained: FxHashMap<&String, usize> =
        train.members.iter().map(|member| (&train.classes[member.class], member.label)).collect();
    let trained_as = |member: &Member| {
        trained.get(&other.classes[member.class]).copied().filter(|label| *label != member.label)
    };
    let (first, label) = other.members.iter().find_map(|member| Some((member, trained_as(member)?)))?;
    let cause = differences(train, other).map(|differences| format!(": {differences}")).unwrap_or_default();
    let message = format!(
        "Each split numbers only the classes that it finds{cause}. So {} is label {label} in {} but {} in {}, and \
         these pictures are scored against the wrong class.",
        other.classes[first.class], train.name, first.label, other.name
    );
    let finding = Finding::new(
        "shifted-labels",
        Severity::Silent,
        format!("Labels in {} do not match those in {}", other.name, train.name),
        message,
    );
    let renumber = Fix::new("Number every split by the training split's classes", "Loses samples of classes that training lacks.", Change::Manual)
        .with_snippet(Cure::RenumberClasses,
            "val.samples = [\n    (path, train.class_to_idx[val.classes[label]])\n    for path, label in val.samples\n    \
             if val.classes[label] in train.class_to_idx\n]",
        );
    Some(finding.with_files(other.files(|member| trained_as(member).is_some())).with_fixes([renumber]))
}

fn missing(train: &Labelled, other: &Labelled) -> Option<Finding> {
    let untrained = other.only_here(train);
    // A split with fewer samples than there are classes cannot have them all.
    if untrained.is_empty() && other.members.len() < train.classes.len() {
        return None;
    }
    let message = format!(
        "No label is shifted, but {}. A class is learnt and measured only where it has samples.",
        differences(train, other)?
    );
    let finding = Finding::new(
        "missing-class",
        Severity::Advice,
        format!("{} and {} have different classes", train.name, other.name),
        message,
    );
    let is_untrained: Vec<bool> =
        other.classes.iter().map(|class| untrained.contains(&class.as_str())).collect();
    Some(finding.with_files(other.files(|member| is_untrained[member.class])))
}

fn hidden(splits: &[Labelled]) -> Option<Finding> {
    let is_hidden = |class: &String| paths::is_clutter(class) && class.contains(char::is_alphabetic);
    let files = splits.iter().flat_map(|split| split.files(|member| is_hidden(&split.classes[member.class])));
    let files: Vec<FileRef> = files.collect();
    let class = splits
        .iter()
        .flat_map(|split| split.classes.iter())
        .find(|class| is_hidden(class))
        .filter(|_| !files.is_empty())?;
    let message = format!(
        "Every subfolder becomes a class, and {class} holds pictures. It takes a label number, which moves the \
         classes that sort after it, and the model needs one more output."
    );
    let finding = Finding::new(
        "hidden-class",
        Severity::Silent,
        format!("The hidden folder {class} is a class"),
        message,
    );
    Some(finding.with_files(files).with_fixes([Fix::new(
        "Move the hidden folder out of the dataset",
        NO_COST,
        Change::Manual,
    )]))
}

/// Classes whose names differ only as a slip of typing would. The commonest spelling is taken to be right.
fn respelt(splits: &[Labelled]) -> Option<Finding> {
    let word = |class: &str| nfc(class.trim().trim_end_matches('.')).to_lowercase();
    let mut notes = Vec::new();
    for split in splits {
        let (classes, counts) = (&split.classes, split.counts());
        let mut commonest = FxHashMap::<String, usize>::default();
        for (class, name) in classes.iter().enumerate() {
            let best = commonest.entry(word(name)).or_insert(class);
            if counts[class] > counts[*best] {
                *best = class;
            }
        }
        let usual: Vec<&String> = classes.iter().map(|name| &classes[commonest[&word(name)]]).collect();
        for &Member { file, class, .. } in &split.members {
            let (name, usual) = (&classes[class], usual[class]);
            // A dataset of letters has both cases on purpose.
            if name != usual && name.chars().count() > 1 {
                notes.push((file.clone(), format!("\"{name}\", where others have \"{usual}\"")));
            }
        }
    }
    let wording = Wording {
        check: "respelt-class",
        severity: Severity::Advice,
        title: (
            "picture has a class that is spelt in two ways",
            "pictures have a class that is spelt in two ways",
        ),
        message: "The names differ only in letter case, Unicode form, spaces or a full stop, and each becomes a class of its own.",
        cure: ("Use one spelling", NO_COST),
    };
    wording.finding(notes)
}

fn imbalance(train: &Labelled) -> Option<Finding> {
    let counts = train.counts();
    let present = || {
        train.classes.iter().zip(&counts).filter(|(class, count)| **count > 0 && !paths::is_clutter(class))
    };
    let (largest, &most) = present().max_by_key(|(_, count)| **count)?;
    let (smallest, &fewest) = present().min_by_key(|(_, count)| **count)?;
    if most < FEWEST_IN_LARGEST || most < fewest * IMBALANCE {
        return None;
    }
    let message = format!(
        "{largest} has {} and {smallest} has {}. A model can score well while it neglects the small classes, whose files are listed.",
        wording::count(most, "example", "examples"),
        wording::number(fewest)
    );
    let title = format!(
        "The largest class in {} is {} times the smallest",
        train.name,
        wording::number(most / fewest)
    );
    let weigh = Fix::new(
        "Weight the loss, or sample with WeightedRandomSampler",
        "Rare pictures count for more, and are overfitted sooner.",
        Change::Manual,
    );
    let finding = Finding::new("class-imbalance", Severity::Advice, title, message);
    Some(
        finding
            .with_files(train.files(|member| counts[member.class] * IMBALANCE <= most))
            .with_fixes([weigh]),
    )
}
