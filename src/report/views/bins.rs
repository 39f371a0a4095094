//! Sorts files into the bins of a chart, so that the rarest value keeps a bin of its own.

use crate::dataset::FileId;
use crate::value::wording::number;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Past this many categories, those between the commonest and the rarest share a bin.
const MOST_CATEGORIES: usize = 120;
/// Up to this many distinct numbers, each has a bin.
const MOST_EXACT_NUMBERS: usize = 6;

#[derive(Default)]
pub struct Bins {
    pub labels: Vec<String>,
    /// A file and its bin. A file that serves several samples may stand here several times.
    pub members: Vec<(FileId, u32)>,
}

impl Bins {
    /// A bin for each distinct key, commonest first.
    pub fn of_categories<K: Clone + Hash + Ord>(
        keys: impl Iterator<Item = (FileId, K)>,
        label: impl Fn(&K) -> String,
    ) -> Bins {
        let keys: Vec<(FileId, K)> = keys.collect();
        let mut counts: FxHashMap<&K, usize> = FxHashMap::default();
        for (_, key) in &keys {
            *counts.entry(key).or_default() += 1;
        }
        let mut ranked: Vec<(&K, usize)> = counts.into_iter().collect();
        ranked.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));

        let end = MOST_CATEGORIES / 2;
        let merged = if ranked.len() > MOST_CATEGORIES + 1 { end..ranked.len() - end } else { 0..0 };
        let mut labels = Vec::new();
        let mut bin_of: FxHashMap<&K, u32> = FxHashMap::default();
        for (rank, (key, _)) in ranked.into_iter().enumerate() {
            if !merged.contains(&rank) {
                labels.push(label(key));
            } else if rank == merged.start {
                labels.push(format!("{} others", number(merged.len())));
            }
            bin_of.insert(key, labels.len() as u32 - 1);
        }
        Bins { labels, members: keys.iter().map(|(file, key)| (*file, bin_of[key])).collect() }
    }

    /// A bin for each distinct key, in the keys' order.
    pub fn of_ordered<K: Copy + Ord>(
        keys: impl Iterator<Item = (FileId, K)>,
        label: impl Fn(K) -> String,
    ) -> Bins {
        let keys: Vec<(FileId, K)> = keys.collect();
        let distinct = distinct(keys.iter().map(|&(_, key)| key));
        let bin_of = |key| distinct.partition_point(|&other| other < key) as u32;
        let members = keys.iter().map(|&(file, key)| (file, bin_of(key))).collect();
        Bins { labels: distinct.iter().map(|&key| label(key)).collect(), members }
    }

    /// A bin for each number when they are few, and else for each doubling that holds any.
    pub fn of_numbers(values: impl Iterator<Item = (FileId, u32)>) -> Bins {
        let values: Vec<(FileId, u32)> = values.collect();
        if distinct(values.iter().map(|&(_, value)| value)).len() <= MOST_EXACT_NUMBERS {
            return Bins::of_ordered(values.into_iter(), |value| number(value as usize));
        }
        let doublings = values.into_iter().map(|(file, value)| (file, value.checked_ilog2()));
        Bins::of_ordered(doublings, |doubling| match doubling {
            None => "0".into(),
            Some(0) => "1".into(),
            Some(power) => format!("{}–{}", number(1 << power), number((u32::MAX >> (31 - power)) as usize)),
        })
    }
}

fn distinct<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<K> {
    let mut keys: Vec<K> = keys.collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
