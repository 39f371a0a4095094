//! WebDataset shards, in which consecutive members that share a key make a sample.

mod fields;

pub use fields::decoding_error;

use crate::dataset::archive::{TarFault, stored_name};
use crate::dataset::{
    Dataset, FileId, Inventory, Layout, LayoutOptions, Obstacle, ProblemKind, Refusal, RefusalKind, Sample,
    Split, conventions, paths, splits,
};
use crate::sorting::OrderBy;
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
    /// What ends the reading of the shard here.
    refusal: Option<Refusal>,
}

fn is_shard(path: &str) -> bool {
    SHARD_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// The shard that a path goes through, or is. Empty for any other, as when the audited source is itself the one shard.
fn shard_of(path: &str) -> &str {
    let mut starts = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
    starts.find(|start| is_shard(start)).unwrap_or_default()
}

pub fn evidence(inventory: &Inventory) -> Option<String> {
    let is_member = |file: FileId| {
        let has_label =
            || inventory.find(&format!("{}.cls", paths::without_extension(inventory.path(file)))).is_some();
        !shard_of(inventory.path(file)).is_empty() || (is_shard(&inventory.root) && has_label())
    };
    let has_no_picture = inventory.pictures("").next().is_none();
    let is_likely =
        super::holds_for_most(inventory, is_member) || (has_no_picture && inventory.ids().any(is_member));
    is_likely.then(|| "the files lie in tar shards".to_owned())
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
    shards.values_mut().for_each(|members| members.order_by(|&file| inventory.listing_position(file)));
    let mut labels = Vec::new();
    for (name, names) in split_shards(options, &shards)? {
        let mut split = Split::named(&name);
        let groups: Vec<Group> =
            names.iter().flat_map(|shard| group(inventory, shard, &shards[shard], &mut dataset)).collect();
        report_partial(&groups, &mut dataset);
        labels.push(add_samples(inventory, &groups, &mut split, &mut dataset));
        dataset.splits.push(split);
    }
    conventions::number_labels(&mut dataset.splits, &labels);
    dataset.skip_rest("not decoded by WebDataset, or outside the splits", inventory.pictures(""));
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
    dataset: &mut Dataset,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let itself = inventory.find(shard);
    for &file in members.iter().filter(|&&file| Some(file) != itself) {
        let member = stored_name(paths::relative(inventory.path(file), shard));
        let Some((key, field)) = key_and_field(member) else {
            dataset.skip("its name gives WebDataset no key", [file]);
            continue;
        };
        let field = field.to_lowercase();
        match groups.last_mut().filter(|group| group.key == key) {
            None => groups.push(Group { key, members: vec![(field, file)], refusal: None }),
            Some(group) if group.field(&field).is_none() => group.members.push((field, file)),
            Some(group) => {
                let refusal =
                    Refusal::new(RefusalKind::RepeatedField, repeated_field(member, &field, group), []);
                group.refusal.get_or_insert(refusal).files.push(crate::dataset::FileRef::Present(file));
            }
        }
    }
    match itself.and_then(|file| fault(inventory, file)) {
        // The sample in hand is never finished.
        Some(Obstacle::Refusal(refusal)) => {
            groups.pop_if(|group| group.refusal.is_none());
            groups.push(Group { key: "", members: Vec::new(), refusal: Some(refusal) });
        }
        Some(Obstacle::Gap(gap)) => dataset.add_gap(gap),
        None if TarFault::of(inventory, shard) == Some(TarFault::EndsEarly) => {
            let note = format!("it stops after {}", wording::count(groups.len(), "sample", "samples"));
            itself.into_iter().for_each(|file| dataset.report(ProblemKind::ShortShard, file, note.clone()));
        }
        None => {}
    }
    groups
}

/// A shard is listed beside its members only if it could not be read to its end.
fn fault(inventory: &Inventory, shard: FileId) -> Option<Obstacle> {
    let kind = RefusalKind::BrokenShard;
    match TarFault::of(inventory, inventory.path(shard)) {
        Some(fault) => {
            Some(Refusal::new(kind, PyError::new("ReadError", fault.read_error()?), [shard]).into())
        }
        None => inventory.contents(shard, kind).err(),
    }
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
    fields::is_decoded_as_picture(field) || paths::has_image_extension(&format!(".{field}"))
}

/// A sample is partial when it lacks a field that at least a quarter of the keys have.
fn report_partial(groups: &[Group], dataset: &mut Dataset) {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for kind in groups.iter().flat_map(Group::kinds) {
        *counts.entry(kind).or_default() += 1;
    }
    let usual: BTreeSet<&str> =
        counts.into_iter().filter(|(_, count)| count * 4 >= groups.len()).map(|(kind, _)| kind).collect();
    for group in groups.iter().filter(|group| group.refusal.is_none()) {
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

/// Gives each sample's label. A caption is carried when every sample has one.
fn add_samples(
    inventory: &Inventory,
    groups: &[Group],
    split: &mut Split,
    dataset: &mut Dataset,
) -> Vec<Option<String>> {
    let has_captions =
        groups.iter().filter(|group| group.picture().is_some()).all(|group| group.field("txt").is_some());
    split.columns = if has_captions { vec!["txt".to_owned()] } else { Vec::new() };
    let mut labels = Vec::new();
    for group in groups {
        let first = group.refusal.iter().flat_map(|refusal| &refusal.files).filter_map(|file| file.id());
        let Some(image) = group
            .picture()
            .into_iter()
            .chain(group.members.iter().map(|(_, file)| *file))
            .chain(first)
            .next()
        else {
            continue;
        };
        let (mut sample, mut label) = (Sample::of(image), None);
        group.refusal.iter().for_each(|refusal| sample.refuse(refusal.clone()));
        for (field, file) in &group.members {
            if is_picture_field(field) {
                if !fields::is_decoded_as_picture(field) {
                    dataset.add_gap(crate::dataset::Gap::new(
                        format!(
                            "what your code does with .{field} members, which WebDataset leaves as bytes"
                        ),
                        [*file],
                    ));
                } else if *file != image {
                    sample.extras_mut().more_pictures.push(crate::dataset::FileRef::Present(*file));
                }
                continue;
            }
            match (field.as_str(), fields::decode(inventory, field, *file)) {
                ("cls", Ok(Some(Value::Int(number)))) => label = Some(number.to_string()),
                ("txt", Ok(Some(caption))) if has_captions => sample.extras_mut().fields = vec![caption],
                (_, Err(obstacle)) => dataset.hinder(&mut sample, obstacle),
                _ => {}
            }
        }
        if group.picture().is_some() || sample.refusal().is_some() {
            split.samples.push(sample);
            labels.push(label);
        }
    }
    labels
}
