//! The annotation lists that a detection loader hands to the collate function.

use crate::dataset::Outline;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// So many values are spelt out. By then the targets differ enough to fail a batch, if any do.
const MOST_VALUES: usize = 10_000;
/// Of a target's annotations, the first is spelt out, and those at so many places where its like differ.
const MOST_PLACES: usize = 2;

pub(super) struct Targets<'a> {
    outlines: &'a [Outline],
    /// By the number of annotations: the first such target, and the places at which others differ from it.
    variety: FxHashMap<usize, (&'a [u32], Vec<usize>)>,
    values: Vec<Value>,
    spent: usize,
    by_outlines: FxHashMap<&'a [u32], usize>,
    /// The latest with each number of annotations.
    by_count: FxHashMap<usize, usize>,
}

impl<'a> Targets<'a> {
    pub fn new(outlines: &'a [Outline], targets: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut variety = FxHashMap::default();
        for target in targets {
            let (first, places) = variety.entry(target.len()).or_insert((target, Vec::new()));
            let differing = (1..target.len()).find(|&place| target[place] != first[place]);
            places.extend(differing.filter(|place| places.len() < MOST_PLACES && !places.contains(place)));
        }
        let (by_outlines, by_count) = Default::default();
        Targets { outlines, variety, values: Vec::new(), spent: 0, by_outlines, by_count }
    }

    /// Equal for targets that collate alike.
    pub fn id(&mut self, target: &'a [u32]) -> usize {
        let is_spent = self.spent > MOST_VALUES;
        let stand_in = self.by_count.get(&target.len()).filter(|_| is_spent);
        if let Some(&known) = self.by_outlines.get(target).or(stand_in) {
            return known;
        }
        let is_spelt = |place| place == 0 || self.variety[&target.len()].1.contains(&place);
        let annotation = |(place, &outline): (usize, &u32)| match !is_spent && is_spelt(place) {
            true => self.outlines[outline as usize].to_value(),
            false => Value::Dict(Vec::new()),
        };
        let value = Value::List(target.iter().enumerate().map(annotation).collect());
        self.spent += value.leaves().len() + target.len();
        self.by_outlines.insert(target, self.values.len());
        self.by_count.insert(target.len(), self.values.len());
        self.values.push(value);
        self.values.len() - 1
    }

    pub fn value(&self, id: usize) -> Value {
        self.values[id].clone()
    }
}
