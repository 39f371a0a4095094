//! New splits, class by class, with each group of look-alikes kept on one side.

use super::draft::{Changes, essence};
use super::listings::{self, Rows};
use crate::checks::{Context, quality};
use crate::dataset::{FileId, FileRef, Layout, Sample, Split, paths, yolo_config};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const NAMES: [&str; 3] = ["train", "val", "test"];

/// Each sample with its old split and its new one.
type Assigned<'a> = Vec<(&'a Split, &'a Sample, &'static str)>;

pub fn check_shares(shares: &[f64]) -> Result<(), String> {
    let are_sound = (2..=NAMES.len()).contains(&shares.len())
        && shares.iter().all(|share| share.is_finite() && *share > 0.0);
    are_sound
        .then_some(())
        .ok_or_else(|| "A split needs two or three shares over 0, such as 80/10/10 or 90/10.".into())
}

/// The changes, and the essence of each sample as it should then be read.
pub fn changes(context: &Context, shares: &[f64], seed: u32) -> Result<(Changes, Vec<String>), String> {
    let assigned = assign(context, shares, seed)?;
    let names = &NAMES[..shares.len()];
    let changes = match context.dataset.layout {
        Layout::ImageFolder => class_folders(context, &assigned)?,
        Layout::Yolo => yolo(context, &assigned, names),
        Layout::Table | Layout::Coco => tables(context, &assigned, names)?,
        other => {
            return Err(format!(
                "New splits are made for class folders, tables, YOLO and COCO, and not for \"{}\".",
                other.title()
            ));
        }
    };
    let essences =
        assigned.iter().map(|(split, sample, name)| essence(context.inventory, name, split, sample));
    Ok((changes, essences.collect()))
}

fn assign<'a>(context: &Context<'a>, shares: &[f64], seed: u32) -> Result<Assigned<'a>, String> {
    let mut samples: Vec<(&Split, &Sample)> = context
        .dataset
        .splits
        .iter()
        .flat_map(|split| split.samples.iter().map(move |sample| (split, sample)))
        .collect();
    // A YAML may name one folder for both train and val.
    let mut seen = FxHashSet::default();
    samples.retain(|(split, sample)| split.table.is_some() || seen.insert(&sample.image));
    let alike = quality::look_alikes(context);
    let leader: FxHashMap<FileId, FileId> =
        alike.iter().flat_map(|group| group.iter().map(|file| (*file, group[0]))).collect();
    let mut groups = IndexMap::<FileRef, Vec<usize>>::new();
    let mut frequency = FxHashMap::<&str, usize>::default();
    let classes = |place: usize| {
        let (split, sample) = samples[place];
        sample.classes().filter_map(move |class| split.classes.get(class as usize)).map(String::as_str)
    };
    for (place, (_, sample)) in samples.iter().enumerate() {
        let first = sample.image.id().and_then(|file| leader.get(&file)).map(|file| FileRef::Present(*file));
        groups.entry(first.unwrap_or(sample.image.clone())).or_default().push(place);
        classes(place).for_each(|class| *frequency.entry(class).or_default() += 1);
    }
    // By contents, so that the draw does not hang on names. Large groups go first, while there is room for them.
    groups.sort_by_cached_key(|file, members| {
        let hash = file.id().and_then(|file| context.inventory.facts(file)).map_or(0, |facts| facts.hash);
        (std::cmp::Reverse(members.len()), xxh3_64_with_seed(&hash.to_le_bytes(), seed.into()))
    });
    let mut strata = IndexMap::<Option<&str>, Vec<&[usize]>>::new();
    for members in groups.values() {
        let rarest =
            members.iter().flat_map(|place| classes(*place)).min_by_key(|class| (frequency[class], *class));
        strata.entry(rarest).or_default().push(members);
    }
    let mut names = vec![NAMES[0]; samples.len()];
    for (class, groups) in strata {
        if groups.len() < shares.len() && context.dataset.layout == Layout::ImageFolder {
            return Err(format!(
                "{} has too few distinct pictures for {} splits, and ImageFolder would then number the classes differently in each.",
                class.unwrap_or("The unlabelled part"),
                shares.len()
            ));
        }
        let total = groups.iter().map(|members| members.len()).sum::<usize>() as f64;
        let mut room: Vec<f64> =
            shares.iter().map(|share| share / shares.iter().sum::<f64>() * total).collect();
        let mut is_empty = vec![true; shares.len()];
        for (dealt, members) in groups.iter().enumerate() {
            // The last groups go to any split that has none yet.
            let must_fill = groups.len() - dealt <= is_empty.iter().filter(|empty| **empty).count();
            let open = (0..shares.len()).rev().filter(|split| !must_fill || is_empty[*split]);
            let split = open.max_by(|one, other| room[*one].total_cmp(&room[*other])).unwrap_or(0);
            (room[split], is_empty[split]) = (room[split] - members.len() as f64, false);
            members.iter().for_each(|place| names[*place] = NAMES[split]);
        }
    }
    if let Some(name) = NAMES[..shares.len()].iter().find(|name| !names.contains(name)) {
        return Err(format!("There are too few distinct pictures to give {name} any."));
    }
    Ok(samples.into_iter().zip(names).map(|((split, sample), name)| (split, sample, name)).collect())
}

/// Leaves out every file below the top folder. Left where they are, they would be taken for classes or splits.
fn only_top_files(context: &Context) -> Changes {
    let inventory = context.inventory;
    let below = inventory.ids().filter(|file| inventory.path(*file).contains('/'));
    Changes { moves: below.map(|file| (file, None)).collect(), ..Changes::default() }
}

/// A path without its extension that no earlier file has, in any letter case.
fn unique(taken: &mut FxHashSet<String>, folder: &str, path: &str) -> String {
    let wanted = paths::join(folder, paths::stem(path));
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.clone())
        .chain(numbered)
        .find(|name| taken.insert(name.to_lowercase()))
        .expect("numbers do not run out")
}

fn class_folders(context: &Context, assigned: &Assigned) -> Result<Changes, String> {
    let (mut changes, mut taken) = (only_top_files(context), FxHashSet::default());
    for (split, sample, name) in assigned {
        let (Some(file), Some(label)) = (sample.image.id(), sample.label) else {
            return Err(format!(
                "The pictures in {} have no class, so they cannot be split class by class.",
                split.name
            ));
        };
        let path = context.inventory.path(file);
        let stem = unique(&mut taken, &format!("{name}/{}", split.classes[label as usize]), path);
        changes.moves.insert(file, Some(format!("{stem}.{}", paths::extension(path))));
    }
    Ok(changes)
}

fn yolo(context: &Context, assigned: &Assigned, names: &[&str]) -> Changes {
    let inventory = context.inventory;
    let (mut changes, mut taken) = (only_top_files(context), FxHashSet::default());
    for (_, sample, name) in assigned {
        let Some(file) = sample.image.id() else { continue };
        let stem = unique(&mut taken, name, inventory.path(file));
        changes.moves.insert(file, Some(format!("images/{stem}.{}", inventory.extension(file))));
        let label = sample.extras.as_ref().and_then(|extras| extras.annotation);
        changes.moves.extend(label.map(|label| (label, Some(format!("labels/{stem}.txt")))));
    }
    let names_of = |classes: &[String]| format!("names: {}\n", serde_json::Value::from(classes)).into_bytes();
    let config = yolo_config(inventory);
    let rest = config.and_then(|file| inventory.whole(file)).map_or_else(
        || names_of(&context.dataset.splits[0].classes),
        |yaml| listings::without_keys(yaml, &["path", "train", "val", "validation", "test", "download"]),
    );
    changes.moves.extend(config.map(|file| (file, None)));
    let places: String = names.iter().map(|name| format!("\n{name}: images/{name}")).collect();
    let path = config.map_or("data.yaml", |file| paths::name(inventory.path(file)));
    changes.written.insert(path.to_owned(), [rest.trim_ascii_end(), places.as_bytes(), b"\n"].concat());
    changes
}

/// The pictures stay where they are, and the one table becomes one for each split.
fn tables(context: &Context, assigned: &Assigned, names: &[&str]) -> Result<Changes, String> {
    let (inventory, dataset) = (context.inventory, context.dataset);
    let [split @ Split { table: Some(table), .. }] = &dataset.splits[..] else {
        return Err(
            "This dataset has splits already, in tables or annotation files that batchlens does not merge."
                .into(),
        );
    };
    let path = inventory.path(*table);
    let mut changes = Changes::default();
    changes.moves.insert(*table, None);
    for name in names {
        let mut rows = Rows::default();
        for (_, sample, its_split) in assigned {
            if its_split == name { &mut rows.kept } else { &mut rows.gone }.insert(sample.row);
        }
        let text =
            listings::without_rows(inventory, dataset.layout, *table, split.image_column.as_deref(), &rows);
        let prefix = if dataset.layout == Layout::Coco { "instances_" } else { "" };
        let part = paths::join(paths::parent(path), &format!("{prefix}{name}.{}", paths::extension(path)));
        if inventory.find(&part).is_some_and(|other| other != *table) {
            return Err(format!("The new split's table would take the place of {part}."));
        }
        changes.written.insert(part, text.map_err(|why| format!("{path} cannot be rewritten: {why}."))?);
    }
    Ok(changes)
}
