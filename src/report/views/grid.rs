//! One page of the files that match a filter, in order.

use super::filter::{Filter, severities};
use super::{pairs, text};
use crate::checks::quality::{self, Measure};
use crate::checks::{Context, Finding, Severity};
use crate::dataset::FileRef;
use crate::sorting::OrderBy;
use crate::value::Float;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Sort {
    pub by: SortKey,
    pub descending: bool,
}

/// Files that tie, or lack the property, stay in the order of their paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SortKey {
    /// Files in the gravest findings first.
    #[default]
    Severity,
    Path,
    Bytes,
    Pixels,
    Aspect,
    /// The worst first.
    Score(Measure),
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Grid {
    /// How many tiles there are in all.
    pub total: u32,
    /// Whether each two tiles are a pair, as for a finding of duplicates. A file may then have several.
    pub paired: bool,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Tile {
    pub path: String,
    /// The size and mode, what the file is instead of a picture, or the value that it is sorted by.
    pub caption: String,
    /// Of the gravest finding that names it.
    pub severity: Option<Severity>,
}

pub fn page(
    context: &Context,
    findings: &[Finding],
    filter: &Filter,
    sort: Sort,
    offset: usize,
    limit: usize,
) -> Grid {
    let severities = severities(context.inventory, findings);
    let mut of_missing: FxHashMap<&FileRef, Severity> = FxHashMap::default();
    for finding in findings {
        for file in finding.files.iter().filter(|file| file.id().is_none()) {
            let gravest = of_missing.entry(file).or_insert(finding.severity);
            *gravest = finding.severity.min(*gravest);
        }
    }
    let severity = |file: &FileRef| match file {
        FileRef::Present(id) => severities[*id as usize],
        FileRef::Missing(_) => of_missing.get(file).copied(),
    };
    let ranks = ranks(context, sort.by, &severities);
    let rank = |file: &FileRef| match file.id() {
        Some(id) => ranks[id as usize],
        None => {
            severity(file).filter(|_| sort.by == SortKey::Severity).map(|severity| (severity as u8).into())
        }
    };
    let mut files = filter.matches(context, findings);
    files.order_by(|file| {
        let rank = rank(file).map(|rank| Float::from(if sort.descending { -rank } else { rank }));
        (rank.is_none(), rank)
    });
    let groups = filter.finding.and_then(|index| findings.get(index as usize)).map(|finding| &finding.groups);
    let pairs = groups
        .filter(|groups| !groups.is_empty())
        .map(|groups| pairs::in_order_of(groups, &files))
        .filter(|pairs| !pairs.is_empty());
    let paired = pairs.is_some();
    let files = pairs.unwrap_or(files);
    let path = |position: usize| context.inventory.path_of(&files[position]);
    let tiles = files.iter().enumerate().skip(offset).take(limit).map(|(position, file)| Tile {
        path: path(position).to_owned(),
        caption: match (sort.by, rank(file)) {
            (SortKey::Bytes, Some(bytes)) => text::bytes(bytes as u64),
            (SortKey::Score(_), Some(score)) => format!("Score {score:.2}"),
            _ if paired => pairs::differences(&[path(position), path(position ^ 1)]).swap_remove(0),
            _ => text::summary(context.inventory, file),
        },
        severity: severity(file),
    });
    Grid { total: files.len() as u32, paired, tiles: tiles.collect() }
}

/// The number that each file, by its id, is sorted by.
fn ranks(context: &Context, key: SortKey, severities: &[Option<Severity>]) -> Vec<Option<f64>> {
    let inventory = context.inventory;
    let facts = inventory.ids().map(|file| inventory.facts(file));
    let sizes = facts.clone().map(|facts| {
        let (width, height) = facts?.signature.size()?;
        Some((f64::from(width), f64::from(height)))
    });
    match key {
        SortKey::Severity => {
            let gravity = |severity: &Option<Severity>| severity.map_or(u8::MAX, |severity| severity as u8);
            severities.iter().map(|severity| Some(gravity(severity).into())).collect()
        }
        SortKey::Path => inventory.ids().map(|file| Some(file.into())).collect(),
        SortKey::Bytes => facts.map(|facts| Some(facts?.bytes as f64)).collect(),
        SortKey::Pixels => sizes.map(|size| size.map(|(width, height)| width * height)).collect(),
        SortKey::Aspect => sizes.map(|size| size.map(|(width, height)| width / height)).collect(),
        SortKey::Score(measure) => {
            quality::scores(context, measure).into_iter().map(|score| score.map(f64::from)).collect()
        }
    }
}
