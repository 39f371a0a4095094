//! COCO detection: one JSON file of images, annotations and categories for each split.

use crate::dataset::table::{self, Locator, PictureIndex, Table};
use crate::dataset::text::Text;
use crate::dataset::{
    BoundingBox, Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample,
    SampleExtras, Split, paths, splits,
};
use crate::value::PyError;
use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Document {
    images: Vec<Image>,
    #[serde(default)]
    annotations: Vec<Annotation>,
    #[serde(default)]
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Image {
    id: Id,
    file_name: String,
    #[serde(default)]
    width: Json,
    #[serde(default)]
    height: Json,
}

#[derive(Deserialize)]
struct Annotation {
    id: Option<Id>,
    image_id: Option<Id>,
    category_id: Option<Id>,
    bbox: Option<Bounds>,
}

#[derive(Deserialize)]
struct Category {
    id: Id,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Bounds {
    Numbers([f32; 4]),
    Other(serde::de::IgnoredAny),
}

/// As in Python, 1 and 1.0 are one id, and "1" is another.
#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(from = "Json")]
enum Id {
    Number(i64),
    Text(String),
}

impl From<Json> for Id {
    fn from(id: Json) -> Self {
        let whole = id.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        match id.as_i64().or(whole) {
            Some(number) => Id::Number(number),
            None => Id::Text(id.as_str().map_or_else(|| id.to_string(), str::to_owned)),
        }
    }
}

fn shown(id: Option<&Id>) -> String {
    match id {
        Some(Id::Number(number)) => number.to_string(),
        Some(Id::Text(text)) => format!("\"{text}\""),
        None => "(none)".to_owned(),
    }
}

fn candidates(inventory: &Inventory) -> impl Iterator<Item = FileId> {
    let has_keys = |bytes: &[u8]| {
        let text = Text::decode(bytes).text;
        let has = |key: &str| memmem::find(text.as_bytes(), key.as_bytes()).is_some();
        // A file that is cut short may end before its annotations.
        has("\"images\"")
            && has("\"file_name\"")
            && (has("\"annotations\"") || !text.trim_end().ends_with(['}', ']']))
    };
    inventory.ids().filter(move |&file| {
        paths::has_extension(inventory.path(file), &["json"]) && inventory.sidecar(file).is_some_and(has_keys)
    })
}

pub fn is_likely(inventory: &Inventory) -> bool {
    candidates(inventory).next().is_some()
}

/// Each split's file. Of several for one split, COCO's own `instances_*` is the one with the boxes.
fn files(inventory: &Inventory, options: &LayoutOptions) -> Result<Vec<(String, FileId)>, String> {
    if let Some(named) = splits::named(options)? {
        let find = |(name, path): (String, String)| {
            let file = inventory
                .find(&path)
                .or_else(|| candidates(inventory).find(|file| inventory.under(&path).contains(file)));
            file.map(|file| (name.clone(), file))
                .ok_or_else(|| format!("splits.{name}: there is no COCO file at \"{path}\""))
        };
        return named.into_iter().map(find).collect();
    }
    let split_of = |file| splits::split_of_path(inventory.path(file));
    let mut found: Vec<(&str, FileId)> =
        candidates(inventory).map(|file| (split_of(file).unwrap_or("train"), file)).collect();
    found.sort_by_key(|&(split, file)| {
        (splits::rank(split), split_of(file).is_none(), !inventory.path(file).contains("instances"))
    });
    found.dedup_by_key(|(split, _)| *split);
    if found.is_empty() {
        return Err("layout: no JSON file has COCO's \"images\" and \"annotations\"".to_owned());
    }
    Ok(found.into_iter().map(|(split, file)| (split.to_owned(), file)).collect())
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Coco);
    let index = PictureIndex::new(inventory);
    for (name, file) in files(inventory, options)? {
        let split = Reader { file, dataset: &mut dataset }.split(inventory, &index, &name)?;
        dataset.splits.push(split);
    }
    dataset.skip_rest("no COCO file lists it", inventory.pictures(""));
    Ok(dataset)
}

struct Reader<'a> {
    file: FileId,
    dataset: &'a mut Dataset,
}

impl Reader<'_> {
    fn report(&mut self, kind: ProblemKind, note: String) {
        self.dataset.report(kind, self.file, note);
    }

    fn split(&mut self, inventory: &Inventory, index: &PictureIndex, name: &str) -> Result<Split, String> {
        let path = inventory.path(self.file);
        let decoded = Text::decode(inventory.sidecar(self.file).unwrap_or_default());
        let document: Document = match table::parse_json(&decoded.text) {
            Ok(document) => document,
            Err(why) if why.is_data() => return Err(format!("layout: {path} is no COCO file: {why}")),
            Err(why) => {
                let error =
                    (PyError::new("JSONDecodeError", why.to_string()), vec![FileRef::Present(self.file)]);
                return Ok(Split { error: Some(error), ..Split::named(name) });
            }
        };
        let names = document.images.iter().map(|image| image.file_name.as_str());
        let table = Table::of_column("file_name", names, &decoded);
        let rows: Vec<usize> = table.rows().collect();
        let locator = index.locator(&table, &[0], &rows, paths::parent(path), name);
        let locator = locator.unwrap_or_else(|| Locator::beside(paths::parent(path), 0));
        for note in table.stumbling_blocks(path, Some(0)) {
            self.report(ProblemKind::TableFormat, note);
        }
        let mut samples = self.samples(&document.images, |row| index.file(&locator, &table, row));
        let classes = self.add_boxes(&document, &mut samples);
        let pattern = locator.describe(&table);
        let assumption = format!("torchvision's CocoDetection reads {path}, and its pictures as {pattern}.");
        self.dataset.assumptions.push(assumption);
        Ok(Split { classes, samples: samples.into_values().collect(), ..Split::named(name) })
    }

    /// In the order of their ids, as CocoDetection has them.
    fn samples(&mut self, images: &[Image], picture: impl Fn(usize) -> FileRef) -> BTreeMap<Id, Sample> {
        let mut samples = BTreeMap::new();
        for (row, image) in images.iter().enumerate() {
            let side = |side: &Json| side.as_f64().map(|pixels| pixels as u32);
            let extras = SampleExtras {
                declared_size: side(&image.width).zip(side(&image.height)),
                ..SampleExtras::default()
            };
            if samples
                .insert(
                    image.id.clone(),
                    Sample { image: picture(row), label: None, extras: Some(extras.into()) },
                )
                .is_some()
            {
                self.report(
                    ProblemKind::BadAnnotation,
                    format!("two images have the id {}, so the first is lost", shown(Some(&image.id))),
                );
            }
        }
        samples
    }

    /// Gives the classes that the boxes count in.
    fn add_boxes(&mut self, document: &Document, samples: &mut BTreeMap<Id, Sample>) -> Vec<String> {
        let mut categories: Vec<&Category> = document.categories.iter().collect();
        categories.sort_by_key(|category| &category.id);
        let by_id: FxHashMap<&Id, &Annotation> = document
            .annotations
            .iter()
            .filter_map(|annotation| Some((annotation.id.as_ref()?, annotation)))
            .collect();
        // A file of captions has no categories, and no boxes either.
        let has_boxes = document.annotations.iter().any(|annotation| annotation.bbox.is_some());
        for listed in document.annotations.iter().filter(|_| has_boxes) {
            let which = || format!("annotation {}", shown(listed.id.as_ref()));
            // pycocotools finds a picture's annotation ids, and then looks each id up.
            let annotation = listed.id.as_ref().map_or(listed, |id| by_id[id]);
            if !std::ptr::eq(annotation, listed) {
                self.report(
                    ProblemKind::BadAnnotation,
                    format!("{} is replaced by a later one with its id", which()),
                );
            }
            let (image, category) = (listed.image_id.as_ref(), annotation.category_id.as_ref());
            let extras = image.and_then(|id| samples.get_mut(id)?.extras.as_mut());
            let class = category.and_then(|id| categories.binary_search_by_key(&id, |known| &known.id).ok());
            match (extras, class, &annotation.bbox) {
                (None, ..) => self.report(
                    ProblemKind::BadAnnotation,
                    format!("{} names image {}, which is not listed", which(), shown(image)),
                ),
                (_, None, _) => self.report(
                    ProblemKind::UnknownClass,
                    format!("{} has category {}, which is not listed", which(), shown(category)),
                ),
                (Some(extras), Some(class), Some(Bounds::Numbers(bounds))) => {
                    extras.boxes.push(BoundingBox { class: class as u32, bounds: *bounds, relative: false });
                }
                _ => self
                    .report(ProblemKind::BadAnnotation, format!("{} has no bbox of four numbers", which())),
            }
        }
        let unannotated = samples.values().filter(|sample| has_boxes && sample.boxes().is_empty());
        for picture in unannotated.filter_map(|sample| sample.image.id()) {
            self.dataset.report(ProblemKind::MissingLabels, picture, "");
        }
        categories
            .iter()
            .map(|category| category.name.clone().unwrap_or_else(|| shown(Some(&category.id))))
            .collect()
    }
}
