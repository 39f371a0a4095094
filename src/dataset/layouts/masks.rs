//! Pictures with segmentation masks. Partners have the same path but for words such as "images" and "mask".

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, NearMisses, ProblemKind, conventions, paths,
    splits,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// These also name the wanted picture of a pair, as in denoising.
const TARGET_WORDS: [&str; 7] = ["gt", "groundtruth", "ground", "truth", "target", "targets", "manual"];
const MASK_WORDS: [&str; 22] = [
    "trimap",
    "gtcoarse",
    "pedmasks",
    "semantic",
    "segmap",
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
const IMAGE_WORDS: [&str; 19] = [
    "pngimages",
    "jpg",
    "jpeg",
    "png",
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

/// A split's word and a mask's may be run together, as in `trainannot`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    let parted = runs.flat_map(|run| {
        let mut halves = splits::WORDS
            .iter()
            .flat_map(|(_, words)| *words)
            .filter_map(|word| Some((*word, run.strip_prefix(word)?)));
        <[&str; 2]>::from(halves.find(|(_, rest)| is_mask_word(rest)).unwrap_or((run, "")))
    });
    parted.filter(|word| !word.is_empty())
}

fn is_mask_word(word: &str) -> bool {
    paths::is_one_of(word, &MASK_WORDS) || paths::is_one_of(word, &TARGET_WORDS)
}

pub fn is_image_word(word: &str) -> bool {
    paths::is_one_of(word, &IMAGE_WORDS)
}

pub fn is_named_as_mask(path: &str) -> bool {
    mask_words(path) > 0
}

fn mask_words(path: &str) -> usize {
    words(path).filter(|word| is_mask_word(word)).count()
}

/// What a picture and its mask have in common.
fn key(path: &str) -> String {
    let is_shared = |word: &&str| !is_mask_word(word) && !is_image_word(word);
    words(paths::without_extension(path)).filter(is_shared).collect::<Vec<_>>().join("/")
}

/// A mask's key without a last word that tells its kind, such as "color".
fn kindless(key: &str) -> Option<&str> {
    key.rsplit_once('/').filter(|(_, kind)| kind.chars().all(char::is_alphabetic)).map(|(rest, _)| rest)
}

/// A picture's key without its split, for masks that are kept in one tree beside all the splits.
fn splitless(key: &str) -> String {
    key.split('/').filter(|word| splits::split_called(word).is_none()).collect::<Vec<_>>().join("/")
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
    let find = |key: &String| by_key.get(key.as_str()).or_else(|| by_key.get(splitless(key).as_str()));
    let mask_of: FxHashMap<FileId, FileId> =
        picture_keys.iter().filter_map(|(key, picture)| Some((*picture, *find(key)?))).collect();
    let known: FxHashSet<String> =
        picture_keys.iter().flat_map(|(key, _)| [key.clone(), splitless(key)]).collect();
    let is_stray = |key: &str| !known.contains(key) && !kindless(key).is_some_and(|key| known.contains(key));
    let strays = mask_keys.iter().filter(|(key, _)| is_stray(key)).map(|(_, mask)| *mask).collect();
    Pairs { pictures, mask_of, strays }
}

fn has_mask_words(inventory: &Inventory) -> bool {
    super::spread(inventory).any(|picture| is_named_as_mask(inventory.path(picture)))
}

/// The pictures that are no other picture's mask.
pub fn photos(inventory: &Inventory) -> Vec<FileId> {
    let pairs = has_mask_words(inventory).then(|| pair(inventory)).filter(|pairs| !pairs.mask_of.is_empty());
    pairs.map_or_else(|| inventory.pictures("").collect(), |pairs| pairs.pictures)
}

/// How many pictures have a mask.
pub fn covered(inventory: &Inventory) -> usize {
    pair(inventory).mask_of.len()
}

pub fn evidence(inventory: &Inventory) -> Option<String> {
    if !has_mask_words(inventory) {
        return None;
    }
    let is_photo = |&&mask: &&FileId| {
        !words(inventory.path(mask)).any(|word| paths::is_one_of(word, &MASK_WORDS))
            && inventory.facts(mask).and_then(|facts| facts.signature.channels()) >= Some(3)
    };
    let Pairs { pictures, mask_of, strays } = pair(inventory);
    // A whole folder of masks that are named in another way is a further kind, and speaks against nothing.
    let orphans = super::orphans(inventory, strays, mask_of.values().copied().collect());
    let is_likely = mask_of.len() > orphans.len()
        && mask_of.len() * 10 >= pictures.len()
        && mask_of.values().filter(is_photo).count() * 2 < mask_of.len();
    let (picture, mask) = mask_of.iter().min().filter(|_| is_likely)?;
    Some(format!("{} is named as the mask of {}", inventory.path(*mask), inventory.path(*picture)))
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
    let mask_for = |image: &FileRef| mask_of.get(&image.id()?).copied();
    let mut is_optional = false;
    for (mut split, is_listed) in conventions::assign(inventory, options, pictures, &mut dataset)? {
        let example =
            split.samples.iter().find_map(|sample| Some((sample.image.id()?, mask_for(&sample.image)?)));
        let masked = split.samples.iter().filter(|sample| mask_for(&sample.image).is_some()).count();
        // Where training has no masks, they mark anomalies, and a folder of sound pictures needs none.
        is_optional |= split.name == "train" && masked == 0;
        // Where few have a mask, as in Pascal VOC, those few are the dataset. A test split may have none.
        if masked > 0 && masked * 4 < split.samples.len() && !is_listed && !is_optional {
            let unmasked = split.samples.extract_if(.., |sample| mask_for(&sample.image).is_none());
            dataset.skip(
                "like most of the pictures, it has no mask",
                unmasked.filter_map(|sample| sample.image.id()),
            );
        }
        let folder = |image: &FileRef| Some(paths::parent(inventory.path(image.id()?)));
        let with_masks: FxHashSet<&str> = split
            .samples
            .iter()
            .filter(|sample| mask_for(&sample.image).is_some())
            .filter_map(|sample| folder(&sample.image))
            .collect();
        for sample in &mut split.samples {
            let needs_mask =
                !is_optional || folder(&sample.image).is_some_and(|folder| with_masks.contains(folder));
            match (mask_for(&sample.image), sample.image.id().zip(example)) {
                (Some(mask), _) => sample.extras_mut().mask = Some(FileRef::Present(mask)),
                (None, Some((picture, example))) if needs_mask => {
                    dataset.report(
                        ProblemKind::MissingMask,
                        picture,
                        near.note(&mask_path(inventory, picture, example)),
                    );
                }
                _ => {}
            }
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
