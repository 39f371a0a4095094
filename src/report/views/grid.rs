//! One page of the files that match a filter, in order.

use super::filter::{Filter, severities};
use super::text;
use crate::checks::quality::{self, Measure};
use crate::checks::{Context, Finding, Severity};
use crate::dataset::FileRef;
use crate::value::Float;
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
    /// How many files match.
    pub total: u32,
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
    let severity = |file: &FileRef| match file {
        FileRef::Present(id) => severities[*id as usize],
        FileRef::Missing(_) => findings
            .iter()
            .filter(|finding| finding.files.contains(file))
            .map(|finding| finding.severity)
            .min(),
    };
    let ranks = ranks(context, sort.by, &severities);
    let rank = |file: &FileRef| ranks[file.id()? as usize];
    let mut files = filter.matches(context, findings);
    files.sort_by_cached_key(|file| {
        let rank = rank(file).map(|rank| Float::from(if sort.descending { -rank } else { rank }));
        (rank.is_none(), rank)
    });
    let tiles = files.iter().skip(offset).take(limit).map(|file| Tile {
        path: context.inventory.path_of(file).to_owned(),
        caption: match (sort.by, rank(file)) {
            (SortKey::Bytes, Some(bytes)) => text::bytes(bytes as u64),
            (SortKey::Score(_), Some(score)) => format!("Score {score:.2}"),
            _ => text::summary(context.inventory, file),
        },
        severity: severity(file),
    });
    Grid { total: files.len() as u32, tiles: tiles.collect() }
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
