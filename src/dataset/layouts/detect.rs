//! The choice of a layout. Once the evidence points to one, its faults are its findings: no other is tried.

use super::{
    captions, coco, flat, hugging_face, image_folder, labelme, masks, parquet, read, table, voc, webdataset,
    yolo,
};
use crate::dataset::conventions::SideTables;
use crate::dataset::table::PictureIndex;
use crate::dataset::{Dataset, FileId, Inventory, Layout, LayoutOptions};
use crate::sorting::OrderBy;
use crate::value::wording;

/// What speaks for a layout, as a clause that can follow "because".
type Evidence = fn(&Inventory) -> Option<String>;

/// The most telling first.
const SIGNS: [(Layout, Evidence); 9] = [
    (Layout::WebDataset, webdataset::evidence),
    (Layout::Parquet, parquet::evidence),
    (Layout::Yolo, yolo::evidence),
    (Layout::Coco, coco::evidence),
    (Layout::HuggingFace, hugging_face::evidence),
    (Layout::Voc, voc::evidence),
    (Layout::LabelMe, labelme::evidence),
    (Layout::Masks, masks::evidence),
    (Layout::Captions, captions::evidence),
];

pub fn detect(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut signs: Vec<(Layout, String)> =
        SIGNS.iter().filter_map(|(layout, evidence)| Some((*layout, evidence(inventory)?))).collect();
    // Boxes for a part of the pictures are a supplement to masks for more of them.
    if signs.first().is_some_and(|(layout, _)| *layout == Layout::Voc)
        && signs.iter().any(|(layout, _)| *layout == Layout::Masks)
        && masks::covered(inventory) > voc::covered(inventory)
    {
        signs.order_by(|(layout, _)| *layout != Layout::Masks);
    }
    let class_folders = image_folder::evidence(inventory, options);
    if signs.is_empty() {
        signs.extend(
            coco::evidence_of_broken_file(inventory, class_folders.is_some()).map(|why| (Layout::Coco, why)),
        );
    }
    let (mut dataset, evidence) = match signs.first() {
        Some((layout, evidence)) => (read(*layout, inventory, options)?, evidence.clone()),
        None => by_convention(inventory, options, class_folders.clone())?,
    };
    dataset.could_be.extend(signs.iter().map(|(layout, _)| *layout));
    if class_folders.is_some() && signs.is_empty() {
        dataset.could_be.extend([Layout::ImageFolder, Layout::HuggingFace]);
    }
    dataset.could_be.extend((dataset.layout == Layout::HuggingFace).then_some(Layout::Table));
    dataset.could_be.retain(|layout| *layout != dataset.layout);
    Ok(Dataset { evidence: Some(evidence), ..dataset })
}

/// Tables, class folders or loose pictures.
fn by_convention(
    inventory: &Inventory,
    options: &LayoutOptions,
    class_folders: Option<String>,
) -> Result<(Dataset, String), String> {
    let index = PictureIndex::new(inventory);
    let names_folders = options
        .splits
        .iter()
        .flatten()
        .any(|(_, path)| path != "." && inventory.is_folder(&crate::dataset::paths::normalize(path)));
    let tables =
        if names_folders { SideTables::default() } else { SideTables::find(inventory, &index, options)? };
    let files = tables.evidence();
    if !files.is_empty() && (class_folders.is_none() || tables.outweighs_folders(&index)) {
        let evidence = format!("of {}", listed(inventory, &files));
        return Ok((table::from_tables(inventory, options, &tables), evidence));
    }
    if let Some(evidence) = class_folders {
        let mut dataset = image_folder::read_beside(inventory, options, &tables)?;
        dataset.could_be.extend(tables.chosen().next().map(|_| Layout::Table));
        return Ok((dataset, evidence));
    }
    let mut dataset = flat::read_pictures(inventory, options)?;
    tables.broken_splits(&mut dataset);
    Ok((dataset, "no class folder, table or annotation file was found".into()))
}

pub fn listed(inventory: &Inventory, files: &[FileId]) -> String {
    wording::list(&files.iter().map(|&file| inventory.path(file)).collect::<Vec<_>>(), 3)
}
