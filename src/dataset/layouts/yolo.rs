//! Ultralytics YOLO: a text file of boxes for each picture, and a YAML that names splits and classes.

mod config;
mod labels;

use crate::dataset::text::Text;
use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample, SampleExtras, Split,
    paths, splits,
};
use config::Config;

/// The last `images` folder becomes `labels`; without one, the label lies beside the picture.
fn label_path(picture: &str) -> String {
    let stem = format!("/{}", paths::without_extension(picture));
    let moved = stem.rsplit_once("/images/").map(|(above, below)| format!("{above}/labels/{below}"));
    format!("{}.txt", &moved.unwrap_or(stem)[1..])
}

pub fn is_likely(inventory: &Inventory) -> bool {
    let label = |picture| inventory.sidecar(inventory.find(&label_path(inventory.path(picture)))?);
    let texts: Vec<_> =
        super::spread(inventory).filter_map(label).filter(|bytes| !bytes.is_empty()).collect();
    let with_rows = texts.iter().filter(|bytes| labels::starts_with_row(&Text::decode(bytes).text)).count();
    with_rows * 2 > texts.len()
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let config = Config::find(inventory);
    let mut dataset = Dataset::empty(Layout::Yolo);
    let listed = config.splits(inventory, options)?;
    let by_folder = || -> Result<Vec<_>, String> {
        let assigned = splits::assign(inventory, options, inventory.pictures(""))?;
        Ok(assigned
            .into_iter()
            .map(|(name, files)| (name, files.into_iter().map(FileRef::Present).collect()))
            .collect())
    };
    let mut used = Vec::new();
    for (name, pictures) in if listed.is_empty() { by_folder()? } else { listed } {
        let mut split = Split::named(&name);
        let label_of = |picture: &FileRef| inventory.find(&label_path(inventory.path_of(picture)));
        let may_lack_labels = name == "test" && pictures.iter().all(|picture| label_of(picture).is_none());
        for image in pictures {
            let label = label_of(&image);
            used.extend(label);
            if let Some(picture) = image.id().filter(|_| label.is_none() && !may_lack_labels) {
                dataset.report(ProblemKind::MissingLabels, picture, "");
            }
            match label
                .map_or(Some(Vec::new()), |label| labels::read(inventory, label, &config, &mut dataset))
            {
                Some(boxes) => {
                    let extras = Some(Box::new(SampleExtras { boxes, ..SampleExtras::default() }));
                    split.samples.push(Sample { image, label: None, extras });
                }
                None => dataset.skip("its label file has a bad row, so Ultralytics drops it", image.id()),
            }
        }
        dataset.splits.push(split);
    }
    let numbered = dataset.samples().flat_map(Sample::boxes).map(|found| found.class + 1).max().unwrap_or(0);
    let classes =
        config.classes.clone().unwrap_or_else(|| (0..numbered).map(|class| class.to_string()).collect());
    dataset.splits.iter_mut().for_each(|split| split.classes.clone_from(&classes));

    let has_rows = |&file: &FileId| {
        inventory.extension(file) == "txt"
            && inventory.sidecar(file).is_some_and(|bytes| labels::starts_with_row(&Text::decode(bytes).text))
    };
    for orphan in super::orphans(inventory, inventory.ids(), used).into_iter().filter(has_rows) {
        dataset.report(ProblemKind::OrphanLabels, orphan, "");
    }
    dataset.skip_rest("in none of the splits", inventory.pictures(""));
    dataset.assumptions.push(match config.file {
        Some(file) => {
            format!("Pictures and labels are listed as Ultralytics lists them from {}.", inventory.path(file))
        }
        None => {
            "Pictures and labels are paired as Ultralytics pairs them; no YAML names the splits.".to_owned()
        }
    });
    Ok(dataset)
}
