//! Ultralytics YOLO: a text file of boxes for each picture, and a YAML that names splits and classes.

mod config;
mod labels;
mod listing;
mod pictures;

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, NearMisses, Obstacle, ProblemKind, Refusal,
    RefusalKind, Sample, Split, paths,
};
use crate::value::PyError;
use config::Config;

const HELP: &str = "See https://docs.ultralytics.com/datasets for dataset formatting guidance.";

/// The last `images` folder becomes `labels`; without one, the label lies beside the picture.
pub fn label_path(picture: &str) -> String {
    let stem = format!("/{}", paths::without_extension(picture));
    let moved = stem.rsplit_once("/images/").map(|(above, below)| format!("{above}/labels/{below}"));
    format!("{}.txt", &moved.unwrap_or(stem)[1..])
}

/// The pictures have label files; or there is a YAML, and label files or Ultralytics' folders.
pub fn evidence(inventory: &Inventory) -> Option<String> {
    let label = |picture| inventory.find(&label_path(inventory.path(picture)));
    let has_rows = |file: &FileId| labels::has_rows(inventory, *file);
    let found: Vec<FileId> =
        super::spread(inventory).filter_map(label).filter(|&file| !inventory.head(file).is_empty()).collect();
    let is_labelled = found.iter().filter(|file| has_rows(file)).count() * 2 > found.len();
    let has_folder = |name| {
        let mut paths = inventory
            .ids()
            .map(|file| paths::parent(inventory.path(file)))
            .chain(inventory.empty_folders.iter().map(String::as_str));
        paths.any(|path| path.split('/').any(|folder| folder == name))
    };
    match config::find(inventory) {
        Some((file, has_keys))
            if is_labelled
                || has_folder("labels")
                || (has_keys && (has_folder("images") || inventory.ids().any(|file| has_rows(&file)))) =>
        {
            Some(format!("of {} and the labels beside it", inventory.path(file)))
        }
        _ => {
            is_labelled.then(|| "the pictures have text files with a class and four numbers a row".to_owned())
        }
    }
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Yolo);
    let yaml = config::find(inventory).map(|(file, _)| file);
    let (config, obstacle) = match yaml.map(|file| Config::read(inventory, file)) {
        Some(Ok(config)) => (config, None),
        other => (Config::without_yaml(inventory), other.and_then(Result::err)),
    };
    let mut listed = listing::splits(inventory, options, &config, &mut dataset)?;
    if let Some(obstacle) = obstacle {
        listed.resize_with(listed.len().max(1), || (Split::named("train"), Vec::new()));
        listed[0].0.obstacle = Some(obstacle);
    }
    let near = NearMisses::new(inventory);
    let mut reader = Reader { inventory, config: &config, near, dataset, used: Vec::new() };
    let splits: Vec<Split> = listed.into_iter().map(|(split, files)| reader.fill(split, files)).collect();
    let Reader { mut dataset, used, .. } = reader;
    // Training never looks at the test split, so what is wrong with that stops nothing.
    for split in splits {
        match split.refusal().filter(|_| split.name == "test" && options.splits.is_none()) {
            Some(refusal) => {
                let note = format!("its test split gives {}", refusal.error.as_printed());
                yaml.into_iter()
                    .for_each(|yaml| dataset.report(ProblemKind::NotFollowed, yaml, note.clone()));
            }
            None => dataset.splits.push(split),
        }
    }

    let numbered = dataset.samples().flat_map(Sample::boxes).map(|found| found.class + 1).max().unwrap_or(0);
    let classes = config.classes.clone().unwrap_or_else(|| config::numbered_classes(numbered));
    dataset.splits.iter_mut().for_each(|split| split.classes.clone_from(&classes));
    for orphan in super::orphans(inventory, inventory.ids(), used) {
        if labels::has_rows(inventory, orphan) {
            dataset.report(ProblemKind::OrphanLabels, orphan, "");
        }
    }
    dataset.skip_rest("in none of the splits", inventory.pictures(""));
    dataset.assumptions.insert(
        0,
        match yaml {
            Some(file) => format!("Ultralytics lists the pictures and labels from {}.", inventory.path(file)),
            None => {
                "Pictures and labels are paired as Ultralytics pairs them; no YAML names the splits.".into()
            }
        },
    );
    Ok(dataset)
}

struct Reader<'a> {
    inventory: &'a Inventory,
    config: &'a Config,
    near: NearMisses<'a>,
    dataset: Dataset,
    /// The label files that a picture has led to.
    used: Vec<FileId>,
}

impl Reader<'_> {
    fn label_of(&self, picture: &FileRef) -> Option<FileId> {
        self.inventory.find(&label_path(self.inventory.path_of(picture)))
    }

    fn fill(&mut self, mut split: Split, pictures: Vec<FileRef>) -> Split {
        let labels: Vec<FileId> = pictures.iter().filter_map(|picture| self.label_of(picture)).collect();
        let is_test = split.name == "test";
        let mut has_label_file = false;
        for picture in &pictures {
            if let Some(why) = pictures::why_dropped(self.inventory, &self.near, picture, is_test) {
                self.dataset.report_on(ProblemKind::DroppedPicture, picture.clone(), why);
                self.dataset.skip("Ultralytics finds it corrupt, and drops it", picture.id());
                continue;
            }
            has_label_file |= self.label_of(picture).is_some();
            split.samples.extend(self.sample(picture, is_test && labels.is_empty()));
        }
        if let Some(first) = pictures.first() {
            let label = self.inventory.full_path(&label_path(self.inventory.path_of(first)));
            let cache = format!("{}.cache", paths::without_extension(paths::parent(&label)));
            let refuse = |kind, error| Refusal { files: pictures.clone(), ..Refusal::new(kind, error, []) };
            if split.samples.is_empty() {
                split.stop(refuse(
                    RefusalKind::AllDropped,
                    PyError::runtime(format!("No valid images found in {cache}.")),
                ));
            } else if split.name == "train" && !has_label_file {
                split.stop(refuse(
                    RefusalKind::NoLabelFiles,
                    PyError::value(format!("No labels found in {cache}. {HELP}")),
                ));
            }
        }
        if let Some(refusal) = self.config.flip_refusal.clone().filter(|_| split.name == "train") {
            split.stop(refusal);
        }
        self.used.extend(labels);
        split
    }

    /// `None` where its label file makes Ultralytics drop the picture.
    fn sample(&mut self, picture: &FileRef, may_lack_labels: bool) -> Option<Sample> {
        let mut sample = Sample::new(picture.clone());
        let Some(label) = self.label_of(picture) else {
            if !may_lack_labels {
                let note = self.near.note(&label_path(self.inventory.path_of(picture)));
                self.dataset.report_on(ProblemKind::MissingLabels, picture.clone(), note);
            }
            return Some(sample);
        };
        sample.extras_mut().annotation = Some(label);
        let boxes = match self.inventory.contents(label, RefusalKind::AllDropped) {
            Ok(bytes) => labels::read(label, bytes, self.config, &mut self.dataset),
            Err(Obstacle::Gap(gap)) => {
                self.dataset.add_gap(gap);
                Some(Vec::new())
            }
            Err(Obstacle::Refusal(refusal)) => {
                self.dataset.report(ProblemKind::BadLabelRow, label, refusal.error.as_printed());
                None
            }
        };
        if boxes.is_none() {
            self.dataset.skip("its label file has a bad row, so Ultralytics drops it", picture.id());
        }
        sample.extras_mut().boxes = boxes?;
        Some(sample)
    }
}

/// The YAML that names the splits, if there is one.
pub fn config_file(inventory: &Inventory) -> Option<FileId> {
    config::find(inventory).map(|(file, _)| file)
}
