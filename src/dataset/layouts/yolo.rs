//! Ultralytics YOLO: a text file of boxes for each picture, and a YAML that names splits and classes.

mod config;
mod labels;
mod listing;

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, NearMisses, ProblemKind, Sample,
    SampleExtras, Split, paths,
};
use crate::scan::Status;
use crate::value::PyError;
use config::Config;

const EXTENSIONS: [&str; 13] =
    ["jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp", "avif", "heic", "heif", "jp2", "dng", "mpo"];
const SMALLEST_SIDE: u32 = 10;
const HELP: &str = "See https://docs.ultralytics.com/datasets for dataset formatting guidance.";

/// The last `images` folder becomes `labels`; without one, the label lies beside the picture.
fn label_path(picture: &str) -> String {
    let stem = format!("/{}", paths::without_extension(picture));
    let moved = stem.rsplit_once("/images/").map(|(above, below)| format!("{above}/labels/{below}"));
    format!("{}.txt", &moved.unwrap_or(stem)[1..])
}

/// Whether the pictures have label files, or there is a YAML and the label files lie somewhere else.
pub fn is_likely(inventory: &Inventory) -> bool {
    let label = |picture| inventory.find(&label_path(inventory.path(picture)));
    let is_filled = |&file: &FileId| inventory.sidecar(file).is_some_and(|bytes| !bytes.is_empty());
    let has_rows = |file: &FileId| labels::has_rows(inventory, *file);
    let found: Vec<FileId> = super::spread(inventory).filter_map(label).filter(is_filled).collect();
    found.iter().filter(|file| has_rows(file)).count() * 2 > found.len()
        || (Config::find(inventory).is_some() && inventory.ids().any(|file| has_rows(&file)))
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Yolo);
    let config = Config::find(inventory).unwrap_or_else(|| Config::without_yaml(inventory, &mut dataset));
    let listed = listing::splits(inventory, options, &config, &mut dataset)?;
    let near = NearMisses::new(inventory);
    let mut reader = Reader { inventory, config: &config, near, dataset, used: Vec::new() };
    let splits: Vec<Split> = listed.into_iter().map(|(split, files)| reader.fill(split, files)).collect();
    let Reader { mut dataset, used, .. } = reader;
    dataset.splits = splits;

    let numbered = dataset.samples().flat_map(Sample::boxes).map(|found| found.class + 1).max().unwrap_or(0);
    let classes = config.classes.clone().unwrap_or_else(|| config::numbered_classes(numbered));
    dataset.splits.iter_mut().for_each(|split| split.classes.clone_from(&classes));
    for orphan in super::orphans(inventory, inventory.ids(), used) {
        if labels::has_rows(inventory, orphan) {
            dataset.report(ProblemKind::OrphanLabels, orphan, "");
        }
    }
    dataset.skip_rest("in none of the splits", inventory.pictures(""));
    dataset.assumptions.push(match config.file {
        Some(file) => format!("Ultralytics lists the pictures and labels from {}.", inventory.path(file)),
        None => "Pictures and labels are paired as Ultralytics pairs them; no YAML names the splits.".into(),
    });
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

    fn fill(&mut self, mut split: Split, files: Vec<FileRef>) -> Split {
        let (pictures, others): (Vec<FileRef>, Vec<FileRef>) = files
            .into_iter()
            .partition(|file| paths::has_extension(self.inventory.path_of(file), &EXTENSIONS));
        self.dataset
            .skip_pictures("Ultralytics does not take this extension", others.iter().filter_map(FileRef::id));
        let labels: Vec<FileId> = pictures.iter().filter_map(|picture| self.label_of(picture)).collect();
        let may_lack_labels = split.name == "test" && labels.is_empty();
        split.samples = pictures.iter().filter_map(|picture| self.sample(picture, may_lack_labels)).collect();

        if let Some(first) = pictures.first().filter(|_| split.error.is_none()) {
            let label = paths::join(&self.inventory.root, &label_path(self.inventory.path_of(first)));
            let cache = format!("{}.cache", paths::parent(&label));
            if split.samples.is_empty() {
                let error = PyError::new("RuntimeError", format!("No valid images found in {cache}."));
                split.error = Some((error, pictures));
            } else if split.name == "train" && labels.is_empty() {
                split.error = Some((PyError::value(format!("No labels found in {cache}. {HELP}")), pictures));
            }
        }
        self.used.extend(labels);
        split
    }

    /// `None` for a picture that Ultralytics drops.
    fn sample(&mut self, picture: &FileRef, may_lack_labels: bool) -> Option<Sample> {
        let path = self.inventory.path_of(picture);
        if let Some(why) = self.unfit(picture) {
            self.dataset.report_on(ProblemKind::DroppedPicture, picture.clone(), why);
            self.dataset.skip("too small or no picture, so Ultralytics drops it", picture.id());
            return None;
        }
        let label = self.label_of(picture);
        if label.is_none() && !may_lack_labels {
            let note = self.near.note(&label_path(path));
            self.dataset.report_on(ProblemKind::MissingLabels, picture.clone(), note);
        }
        let read = |label| labels::read(self.inventory, label, self.config, &mut self.dataset);
        let Some(boxes) = label.map_or(Some(Vec::new()), read) else {
            self.dataset.skip("its label file has a bad row, so Ultralytics drops it", picture.id());
            return None;
        };
        let extras = Some(Box::new(SampleExtras { boxes, ..SampleExtras::default() }));
        Some(Sample { image: picture.clone(), label: None, extras })
    }

    fn unfit(&self, picture: &FileRef) -> Option<String> {
        let Some(file) = picture.id() else {
            let near = self.near.note(self.inventory.path_of(picture));
            return Some(if near.is_empty() { "it is listed, but does not exist".into() } else { near });
        };
        let signature = &self.inventory.facts(file)?.signature;
        match signature.size() {
            Some((width, height)) => {
                (width.min(height) < SMALLEST_SIDE).then(|| format!("it is {width}x{height}"))
            }
            None if signature.status() == Status::NotChecked => None,
            None => Some(signature.problem().map(|problem| format!("it is {problem}")).unwrap_or_default()),
        }
    }
}
