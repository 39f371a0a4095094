//! WebDataset shards, in which consecutive members that share a key make a sample.

use crate::dataset::text::Text;
use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, ProblemKind, Sample, Split, paths, splits,
};
use crate::value::{PyError, Value, wording};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const SHARD_ENDINGS: [&str; 3] = [".tar", ".tar.gz", ".tgz"];
const PICTURE: &str = "a picture";

/// The members of one sample, by their fields.
struct Group<'a> {
    key: &'a str,
    members: Vec<(String, FileId)>,
}

fn is_shard(path: &str) -> bool {
    SHARD_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// The shard that a path goes through; empty when the audited source is itself the one shard.
fn shard_of(path: &str) -> &str {
    path.match_indices('/')
        .map(|(slash, _)| &path[..slash])
        .find(|folder| is_shard(folder))
        .unwrap_or_default()
}

pub fn is_likely(inventory: &Inventory) -> bool {
    let has_label = |picture| {
        inventory.find(&format!("{}.cls", paths::without_extension(inventory.path(picture)))).is_some()
    };
    // One archive alone is a shard by its .cls files, or by a name such as train-000017.tar.
    let mut words = paths::name(&inventory.root).split(['-', '_', '.']);
    let is_numbered =
        words.any(|word| word.len() >= 4 && word.starts_with("00") && word.parse::<u32>().is_ok());
    super::holds_for_most(inventory, |picture| {
        !shard_of(inventory.path(picture)).is_empty()
            || (is_shard(&inventory.root) && (is_numbered || has_label(picture)))
    })
}

/// A member's key and field: its name up to and after the first dot. `None` for one that is passed over.
fn key_and_field(member: &str) -> Option<(&str, &str)> {
    let top = member.split('/').next().unwrap_or_default();
    let (folder, name) = (paths::parent(member), paths::name(member));
    let is_metadata = top.len() >= 4 && top.starts_with("__") && top.ends_with("__");
    // A hidden file's key is its folder, when that has no dot of its own.
    let is_keyless = name.starts_with('.') && (folder.is_empty() || paths::name(folder).contains('.'));
    let dot = member.len() - name.len() + name.find('.').filter(|_| !is_metadata && !is_keyless)?;
    Some((&member[..dot], &member[dot + 1..]))
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::WebDataset);
    let mut shards: IndexMap<&str, Vec<FileId>> = IndexMap::new();
    for file in inventory.ids() {
        shards.entry(shard_of(inventory.path(file))).or_default().push(file);
    }
    if shards.len() > 1 {
        dataset.skip("in no shard", shards.shift_remove("").unwrap_or_default());
    }
    shards.values_mut().for_each(|members| members.sort_by_key(|&file| inventory.listing_position(file)));
    for (name, names) in split_shards(options, &shards)? {
        let mut split = Split::named(&name);
        let groups: Vec<Group> = names
            .iter()
            .flat_map(|shard| group(inventory, shard, &shards[shard], &mut split, &mut dataset))
            .collect();
        report_partial(&groups, &mut dataset);
        add_samples(inventory, &groups, &mut split);
        dataset.splits.push(split);
    }
    number_classes(&mut dataset);
    dataset.skip_rest("not its sample's first picture, or outside the splits", inventory.pictures(""));
    dataset.assumptions.push(
        "WebDataset reads the shards in the order of their names, and decodes pictures as \"pil\".".into(),
    );
    Ok(dataset)
}

fn split_shards<'a>(
    options: &LayoutOptions,
    shards: &IndexMap<&'a str, Vec<FileId>>,
) -> Result<Vec<(String, Vec<&'a str>)>, String> {
    let Some(named) = splits::named(options)? else {
        let members = |(name, _): (&str, _)| {
            let is_member = |shard: &&str| splits::split_of_path(shard).unwrap_or("train") == name;
            (name.to_owned(), shards.keys().copied().filter(is_member).collect::<Vec<_>>())
        };
        return Ok(splits::WORDS.into_iter().map(members).filter(|(_, shards)| !shards.is_empty()).collect());
    };
    let starting = |(name, start): (String, String)| {
        let found: Vec<&str> = shards.keys().copied().filter(|shard| shard.starts_with(&start)).collect();
        if found.is_empty() {
            Err(format!("splits.{name}: no shard's path starts with \"{start}\""))
        } else {
            Ok((name, found))
        }
    };
    named.into_iter().map(starting).collect()
}

fn group<'a>(
    inventory: &'a Inventory,
    shard: &str,
    members: &[FileId],
    split: &mut Split,
    dataset: &mut Dataset,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for &file in members {
        let member = paths::relative(inventory.path(file), shard);
        let Some((key, field)) = key_and_field(member) else {
            dataset.skip("its name gives WebDataset no key", [file]);
            continue;
        };
        let field = field.to_lowercase();
        match groups.last_mut().filter(|group| group.key == key) {
            None => groups.push(Group { key, members: vec![(field, file)] }),
            Some(group) if group.field(&field).is_none() => group.members.push((field, file)),
            Some(group) => {
                let error = repeated_field(member, &field, group);
                split.error.get_or_insert((error, Vec::new())).1.push(FileRef::Present(file));
            }
        }
    }
    groups
}

fn repeated_field(member: &str, field: &str, group: &Group) -> PyError {
    let mut keys: Vec<&str> = group.members.iter().map(|(field, _)| field.as_str()).collect();
    keys.insert(1, "__local_path__");
    PyError::value(format!(
        "{member}: duplicate file name in tar file {field} dict_keys(['__key__', '__url__', '{}'])",
        keys.join("', '")
    ))
}

impl Group<'_> {
    fn field(&self, name: &str) -> Option<FileId> {
        self.members.iter().find(|(field, _)| field == name).map(|(_, file)| *file)
    }

    fn picture(&self) -> Option<FileId> {
        self.members.iter().find(|(field, _)| is_picture_field(field)).map(|(_, file)| *file)
    }

    /// Its fields, with pictures of any format counted as one.
    fn kinds(&self) -> BTreeSet<&str> {
        self.members.iter().map(|(field, _)| if is_picture_field(field) { PICTURE } else { field }).collect()
    }
}

fn is_picture_field(field: &str) -> bool {
    paths::has_image_extension(&format!(".{field}"))
}

/// A sample is partial when it lacks a field that at least a quarter of the keys have.
fn report_partial(groups: &[Group], dataset: &mut Dataset) {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for kind in groups.iter().flat_map(Group::kinds) {
        *counts.entry(kind).or_default() += 1;
    }
    let usual: BTreeSet<&str> =
        counts.into_iter().filter(|(_, count)| count * 4 >= groups.len()).map(|(kind, _)| kind).collect();
    for group in groups {
        let lacking: Vec<&str> = usual.difference(&group.kinds()).copied().collect();
        if !lacking.is_empty() {
            dataset.report(
                ProblemKind::PartialSample,
                group.members[0].1,
                format!("its sample lacks {}", wording::list(&lacking, 4)),
            );
        }
    }
}

/// A label or caption is carried when every sample has one.
fn add_samples(inventory: &Inventory, groups: &[Group], split: &mut Split) {
    let pictured = || groups.iter().filter_map(|group| Some((group, group.picture()?)));
    let text = |group: &Group, field| Some(Text::decode(inventory.sidecar(group.field(field)?)?).text);
    let label = |group: &Group| text(group, "cls")?.trim().parse::<u32>().ok();
    let has_labels = pictured().all(|(group, _)| label(group).is_some());
    let has_captions = pictured().all(|(group, _)| group.field("txt").is_some());
    split.columns = if has_captions { vec!["txt".to_owned()] } else { Vec::new() };
    for (group, picture) in pictured() {
        let caption = has_captions.then(|| Value::Str(text(group, "txt").unwrap_or_default().into_owned()));
        let sample = Sample { label: label(group).filter(|_| has_labels), ..Sample::of(picture) };
        split.samples.push(sample.with_fields(caption.into_iter().collect()));
    }
}

/// Turns the stored numbers, which may have gaps, into places among the classes.
fn number_classes(dataset: &mut Dataset) {
    let numbers: BTreeSet<u32> = dataset.samples().filter_map(|sample| sample.label).collect();
    let numbers: Vec<u32> = numbers.into_iter().collect();
    for split in &mut dataset.splits {
        split.classes = numbers.iter().map(u32::to_string).collect();
        for label in split.samples.iter_mut().filter_map(|sample| sample.label.as_mut()) {
            *label = numbers.partition_point(|number| number < label) as u32;
        }
    }
}
