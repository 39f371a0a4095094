//! Pictures with segmentation masks. Partners have the same path but for words such as "images" and "mask".

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, NearMisses, ProblemKind, Sample,
    SampleExtras, Split, paths, splits,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// These also name the wanted picture of a pair, as in denoising.
const TARGET_WORDS: [&str; 4] = ["gt", "groundtruth", "target", "targets"];
const MASK_WORDS: [&str; 17] = [
    "mask",
    "masks",
    "label",
    "labels",
    "annotation",
    "annotations",
    "ann",
    "seg",
    "segmentation",
    "segmentations",
    "segmentationclass",
    "trimaps",
    "matte",
    "gtfine",
    "labelids",
    "annot",
    "segmentationobject",
];
const IMAGE_WORDS: [&str; 15] = [
    "photo",
    "photos",
    "picture",
    "pictures",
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

fn is_mask_word(word: &str) -> bool {
    paths::is_one_of(word, &MASK_WORDS) || paths::is_one_of(word, &TARGET_WORDS)
}

fn mask_words(path: &str) -> usize {
    words(path).filter(|word| is_mask_word(word)).count()
}

/// What a picture and its mask have in common.
fn key(path: &str) -> String {
    let is_shared = |word: &&str| !is_mask_word(word) && !paths::is_one_of(word, &IMAGE_WORDS);
    words(paths::without_extension(path)).filter(is_shared).collect::<Vec<_>>().join("/")
}

/// A mask's key without a last word that tells its kind, such as "color".
fn kindless(key: &str) -> Option<&str> {
    key.rsplit_once('/').filter(|(_, kind)| kind.chars().all(char::is_alphabetic)).map(|(rest, _)| rest)
}

struct Pairs {
    pictures: Vec<FileId>,
    mask_of: FxHashMap<FileId, FileId>,
    /// Masks whose name is that of no picture.
    strays: Vec<FileId>,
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
    let keyed = |files: &[FileId]| -> Vec<(String, FileId)> {
        files.iter().map(|&file| (key(inventory.path(file)), file)).collect()
    };
    let (picture_keys, mask_keys) = (keyed(&pictures), keyed(&masks));
    let exact = mask_keys.iter().map(|(key, mask)| (key.as_str(), *mask));
    let loose = mask_keys.iter().filter_map(|(key, mask)| Some((kindless(key)?, *mask)));
    // Of those with one key, the first is kept.
    let by_key: FxHashMap<&str, FileId> = exact.chain(loose).rev().collect();
    let mask_of =
        picture_keys.iter().filter_map(|(key, picture)| Some((*picture, *by_key.get(&**key)?))).collect();
    let known: FxHashSet<&str> = picture_keys.iter().map(|(key, _)| key.as_str()).collect();
    let is_stray = |key: &str| !known.contains(key) && !kindless(key).is_some_and(|key| known.contains(key));
    let strays = mask_keys.iter().filter(|(key, _)| is_stray(key)).map(|(_, mask)| *mask).collect();
    Pairs { pictures, mask_of, strays }
}

pub fn is_likely(inventory: &Inventory) -> bool {
    if !super::spread(inventory).any(|picture| mask_words(inventory.path(picture)) > 0) {
        return false;
    }
    let is_photo = |&&mask: &&FileId| {
        !words(inventory.path(mask)).any(|word| paths::is_one_of(word, &MASK_WORDS))
            && inventory.facts(mask).and_then(|facts| facts.signature.channels()) >= Some(3)
    };
    let Pairs { pictures, mask_of, strays } = pair(inventory);
    mask_of.len() > strays.len()
        && mask_of.len() * 10 >= pictures.len()
        && mask_of.values().filter(is_photo).count() * 2 < mask_of.len()
}

/// Where a picture's mask would be, going by another pair.
fn mask_path(inventory: &Inventory, picture: FileId, (other, mask): (FileId, FileId)) -> String {
    let [stem, other] = [picture, other].map(|file| paths::stem(inventory.path(file)));
    let mask = inventory.path(mask);
    paths::join(paths::parent(mask), &paths::name(mask).replacen(other, stem, 1))
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let Pairs { pictures, mask_of, strays } = pair(inventory);
    let Some((&picture, &mask)) = mask_of.iter().min() else {
        return Err("layout: no picture has a mask; expected images/ beside masks/, or names such as 1.jpg and 1_mask.png".into());
    };
    let mut dataset = Dataset::empty(Layout::Masks);
    let near = NearMisses::new(inventory);
    for (name, mut pictures) in splits::assign(inventory, options, pictures)? {
        let example = pictures.iter().find_map(|picture| Some((*picture, *mask_of.get(picture)?)));
        let masked = pictures.iter().filter(|picture| mask_of.contains_key(picture)).count();
        // Where few have a mask, as in Pascal VOC, those few are the dataset. A test split may have none.
        if masked > 0 && masked * 4 < pictures.len() {
            let unmasked = pictures.extract_if(.., |picture| !mask_of.contains_key(picture));
            dataset.skip("like most of the pictures, it has no mask", unmasked);
        }
        let mut split = Split::named(&name);
        for picture in pictures {
            let mask = mask_of.get(&picture).map(|&mask| FileRef::Present(mask));
            if let (None, Some(example)) = (&mask, example) {
                dataset.report(
                    ProblemKind::MissingMask,
                    picture,
                    near.note(&mask_path(inventory, picture, example)),
                );
            }
            let extras = mask.is_some().then(|| Box::new(SampleExtras { mask, ..SampleExtras::default() }));
            split.samples.push(Sample { extras, ..Sample::of(picture) });
        }
        dataset.splits.push(split);
    }
    let orphans = super::orphans(inventory, strays, mask_of.into_values().collect());
    for &orphan in &orphans {
        dataset.report(ProblemKind::OrphanMask, orphan, "");
    }
    dataset.skip("a mask without a picture", orphans);
    dataset.skip_rest("outside the splits, or a further kind of mask", inventory.pictures(""));
    let (picture, mask) = (inventory.path(picture), inventory.path(mask));
    dataset.assumptions.push(format!("Pictures and masks are paired by name, as {picture} is with {mask}."));
    Ok(dataset)
}
