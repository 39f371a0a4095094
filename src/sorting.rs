//! One copy of the stable sort for every caller. The standard one is compiled anew for each, at 1 kB of the page's
//! first load.

use std::cmp::Ordering;

pub trait OrderBy<T> {
    /// As `sort_by_cached_key`.
    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key) {
        let keys: Vec<Key> = self.iter().map(key).collect();
        sort(keys.len(), &|one, other| keys[one].cmp(&keys[other]), &mut |one, other| self.swap(one, other));
    }
}

#[inline(never)]
fn sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering, swap: &mut dyn FnMut(usize, usize)) {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|one, other| compare(*one, *other));
    // Each cycle of the permutation is walked once, and marked as done on the way.
    for start in 0..length {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_orders_as_the_standard_sort_does(mut ours: Vec<(u8, u16)>) {
        let mut expected = ours.clone();
        expected.sort_by_key(|(key, _)| key % 5);
        ours.order_by(|(key, _)| key % 5);
        assert_eq!(ours, expected);
    }
}
