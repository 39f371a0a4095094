//! The annotation lists that a detection loader hands to the collate function.

use crate::dataset::Outline;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// So many values are spelt out. By then the targets differ enough to fail a batch, if any do.
const MOST_VALUES: usize = 100_000;

pub(super) struct Targets<'a> {
    outlines: &'a [Outline],
    values: Vec<Value>,
    spent: usize,
    by_outlines: FxHashMap<&'a [u32], usize>,
    /// The latest with each number of annotations.
    by_count: FxHashMap<usize, usize>,
}

impl<'a> Targets<'a> {
    pub fn new(outlines: &'a [Outline]) -> Self {
        Targets {
            outlines,
            values: Vec::new(),
            spent: 0,
            by_outlines: FxHashMap::default(),
            by_count: FxHashMap::default(),
        }
    }

    /// Equal for targets that collate alike.
    pub fn id(&mut self, target: &'a [u32]) -> usize {
        let is_spent = self.spent > MOST_VALUES;
        let stand_in = self.by_count.get(&target.len()).filter(|_| is_spent);
        if let Some(&known) = self.by_outlines.get(target).or(stand_in) {
            return known;
        }
        let annotation = |&outline: &u32| {
            if is_spent { Value::Dict(Vec::new()) } else { self.outlines[outline as usize].to_value() }
        };
        let value = Value::List(target.iter().map(annotation).collect());
        self.spent += value.leaves().len();
        self.by_outlines.insert(target, self.values.len());
        self.by_count.insert(target.len(), self.values.len());
        self.values.push(value);
        self.values.len() - 1
    }

    pub fn value(&self, id: usize) -> Value {
        self.values[id].clone()
    }
}
