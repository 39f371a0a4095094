//! The dataset's YAML.

use super::labels::MOST_CLASSES;
use crate::dataset::text::Text;
use crate::dataset::{FileId, FileRef, Inventory, LayoutOptions, paths, splits, yaml};
use yaml_rust2::Yaml;

#[derive(Default)]
pub struct Config {
    pub file: Option<FileId>,
    pub classes: Option<Vec<String>>,
    /// How many numbers follow the box in each row of a pose dataset.
    pub keypoint_fields: Option<usize>,
    /// The folder that the entries start from.
    base: String,
    /// Each split's folders and lists, as written.
    entries: Vec<(String, Vec<String>)>,
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}

fn scalars(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().filter_map(scalar).collect(),
        Yaml::Hash(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|(number, _)| scalar(number).and_then(|number| number.parse::<u32>().ok()));
            entries.into_iter().filter_map(|(_, name)| scalar(name)).collect()
        }
        one => scalar(one).into_iter().collect(),
    }
}

fn lines(inventory: &Inventory, file: FileId) -> Vec<String> {
    let text = Text::decode(inventory.sidecar(file).unwrap_or_default()).text;
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// A path written for another machine: the longest ending of it that exists here.
fn locate(base: &str, written: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let written = paths::normalize(written);
    let endings = std::iter::successors(Some(written.as_str()), |path| Some(path.split_once('/')?.1));
    let mut candidates =
        endings.flat_map(|ending| [paths::normalize(&paths::join(base, ending)), ending.to_owned()]);
    candidates.find(|path| exists(path))
}

impl Config {
    /// From the shallowest YAML that names classes and a train split; else from a `classes.txt`.
    pub fn find(inventory: &Inventory) -> Config {
        let mut candidates: Vec<FileId> = inventory
            .ids()
            .filter(|&file| paths::has_extension(inventory.path(file), &["yaml", "yml"]))
            .collect();
        candidates.sort_by_key(|&file| inventory.path(file).matches('/').count());
        candidates.into_iter().find_map(|file| Config::parse(inventory, file)).unwrap_or_else(|| {
            let list = inventory.ids().find(|&file| paths::name(inventory.path(file)) == "classes.txt");
            Config {
                classes: list.map(|file| lines(inventory, file)).filter(|names| !names.is_empty()),
                ..Config::default()
            }
        })
    }

    fn parse(inventory: &Inventory, file: FileId) -> Option<Config> {
        let document = yaml::document(&Text::decode(inventory.sidecar(file)?).text).ok()?;
        let numbered = document["nc"]
            .as_i64()
            .map(|count| (0..count.min(MOST_CLASSES.into())).map(|class| class.to_string()).collect());
        let classes = Some(scalars(&document["names"])).filter(|names| !names.is_empty()).or(numbered)?;
        let entries = ["train", "val", "test"].map(|split| (split.to_owned(), scalars(&document[split])));
        let home = paths::parent(inventory.path(file));
        let base = scalar(&document["path"])
            .and_then(|path| locate(home, &path, |folder| !folder.is_empty() && inventory.is_folder(folder)));
        let shape = [0, 1]
            .map(|axis| document["kpt_shape"][axis].as_i64().and_then(|side| usize::try_from(side).ok()));
        (!entries[0].1.is_empty()).then(|| Config {
            file: Some(file),
            classes: Some(classes),
            keypoint_fields: shape[0].zip(shape[1]).map(|(points, numbers)| points.saturating_mul(numbers)),
            base: base.unwrap_or_else(|| home.to_owned()),
            entries: entries.into_iter().filter(|(_, places)| !places.is_empty()).collect(),
        })
    }

    /// Each split's pictures, or nothing when neither the user nor a YAML names a split that is here.
    pub fn splits(
        &self,
        inventory: &Inventory,
        options: &LayoutOptions,
    ) -> Result<Vec<(String, Vec<FileRef>)>, String> {
        if let Some(named) = splits::named(options)? {
            let list = |(name, path): (String, String)| match pictures(inventory, "", &path) {
                Some(found) => Ok((name, found)),
                None => Err(format!("splits.{name}: there is no folder or list \"{path}\"")),
            };
            return named.into_iter().map(list).collect();
        }
        let list = |(name, places): &(String, Vec<String>)| {
            let found: Vec<FileRef> =
                places.iter().filter_map(|place| pictures(inventory, &self.base, place)).flatten().collect();
            (!found.is_empty()).then(|| (name.clone(), found))
        };
        Ok(self.entries.iter().filter_map(list).collect())
    }
}

/// The pictures below a folder, or those that a text file lists, sorted.
fn pictures(inventory: &Inventory, base: &str, place: &str) -> Option<Vec<FileRef>> {
    let place = locate(base, place, |path| inventory.is_folder(path) || inventory.find(path).is_some())?;
    let Some(list) = inventory.find(&place) else {
        return Some(inventory.pictures(&place).map(FileRef::Present).collect());
    };
    let home = paths::parent(&place);
    let to_path = |line: &String| {
        locate(home, line, |path| inventory.find(path).is_some())
            .unwrap_or_else(|| paths::normalize(&paths::join(home, line)))
    };
    let mut listed: Vec<String> =
        lines(inventory, list).iter().filter(|line| paths::has_image_extension(line)).map(to_path).collect();
    listed.sort_unstable();
    Some(listed.iter().map(|path| inventory.reference(path)).collect())
}
