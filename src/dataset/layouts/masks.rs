//! Pictures with segmentation masks. Partners have the same path but for words such as "images" and "mask".

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample, SampleExtras, Split,
    paths, splits,
};
use rustc_hash::FxHashMap;

const MASK_WORDS: [&str; 20] = [
    "mask",
    "masks",
    "label",
    "labels",
    "annotation",
    "annotations",
    "ann",
    "gt",
    "groundtruth",
    "seg",
    "segmentation",
    "segmentations",
    "segmentationclass",
    "trimaps",
    "matte",
    "gtfine",
    "labelids",
    "annot",
    "target",
    "targets",
];
const IMAGE_WORDS: [&str; 11] = [
    "image",
    "images",
    "img",
    "imgs",
    "jpegimages",
    "leftimg8bit",
    "sat",
    "rgb",
    "input",
    "inputs",
    "frames",
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn mask_words(path: &str) -> usize {
    words(path).filter(|word| paths::is_one_of(word, &MASK_WORDS)).count()
}

/// What a picture and its mask have in common.
fn key(path: &str) -> String {
    let is_shared =
        |word: &&str| !paths::is_one_of(word, &MASK_WORDS) && !paths::is_one_of(word, &IMAGE_WORDS);
    words(paths::without_extension(path)).filter(is_shared).collect::<Vec<_>>().join("/")
}

struct Pairs {
    pictures: Vec<FileId>,
    mask_of: FxHashMap<FileId, FileId>,
    masks: Vec<FileId>,
}

fn pair(inventory: &Inventory) -> Pairs {
    // A folder above both, such as `segmentation/`, gives the pictures a mask word too.
    let counts: Vec<(FileId, usize)> =
        inventory.pictures("").map(|file| (file, mask_words(inventory.path(file)))).collect();
    let fewest = counts.iter().map(|(_, count)| *count).min();
    let having = |is_mask| {
        counts.iter().filter(move |(_, count)| (Some(*count) > fewest) == is_mask).map(|(file, _)| *file)
    };
    let (pictures, masks): (Vec<FileId>, Vec<FileId>) = (having(false).collect(), having(true).collect());
    let mut by_key: FxHashMap<String, FileId> = FxHashMap::default();
    for &mask in &masks {
        by_key.entry(key(inventory.path(mask))).or_insert(mask);
    }
    let partner = |&picture: &FileId| Some((picture, *by_key.get(&key(inventory.path(picture)))?));
    let mask_of = pictures.iter().filter(|_| !masks.is_empty()).filter_map(partner).collect();
    Pairs { pictures, mask_of, masks }
}

pub fn is_likely(inventory: &Inventory) -> bool {
    if !super::spread(inventory).any(|picture| mask_words(inventory.path(picture)) > 0) {
        return false;
    }
    let Pairs { pictures, mask_of, masks } = pair(inventory);
    mask_of.len() * 2 > masks.len() && mask_of.len() * 10 >= pictures.len()
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let Pairs { pictures, mask_of, masks } = pair(inventory);
    let Some((&picture, &mask)) = mask_of.iter().min() else {
        return Err("layout: no picture has a mask; expected images/ beside masks/, or names such as 1.jpg and 1_mask.png".into());
    };
    let mut dataset = Dataset::empty(Layout::Masks);
    for (name, pictures) in splits::assign(inventory, options, pictures)? {
        // A test split may well have no masks at all.
        let is_annotated = pictures.iter().any(|picture| mask_of.contains_key(picture));
        let mut split = Split::named(&name);
        for picture in pictures {
            let mask = mask_of.get(&picture).map(|&mask| FileRef::Present(mask));
            if mask.is_none() && is_annotated {
                dataset.report(ProblemKind::MissingMask, picture, "");
            }
            let extras = mask.is_some().then(|| Box::new(SampleExtras { mask, ..SampleExtras::default() }));
            split.samples.push(Sample { extras, ..Sample::of(picture) });
        }
        dataset.splits.push(split);
    }
    let orphans = super::orphans(inventory, masks, mask_of.into_values().collect());
    for &orphan in &orphans {
        dataset.report(ProblemKind::OrphanMask, orphan, "");
    }
    dataset.skip("a mask without a picture", orphans);
    dataset.skip_rest("outside the splits, or a further kind of mask", inventory.pictures(""));
    let (picture, mask) = (inventory.path(picture), inventory.path(mask));
    dataset.assumptions.push(format!("Pictures and masks are paired by name, as {picture} is with {mask}."));
    Ok(dataset)
}
