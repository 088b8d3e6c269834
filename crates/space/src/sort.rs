//! Sorting outside inner loops. The standard sorts are compiled anew for each type and closure, and this one once.

use std::cmp::Ordering;

/// Stable sorts, a few times slower than the standard ones.
pub trait ColdSort<T> {
    /// Sorts by a comparison.
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts by a key.
    fn cold_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.cold_sort_by(|one, other| key(one).cmp(&key(other)));
    }

    /// Sorts.
    fn cold_sort(&mut self)
    where
        T: Ord,
    {
        self.cold_sort_by(T::cmp);
    }
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = order(self.len(), &|one, other| compare(&self[one], &self[other]));
        arrange(order, &mut |one, other| self.swap(one, other));
    }
}

#[inline(never)]
fn order(items: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..items);
    order.sort_by(|&one, &other| compare(one, other));
    order
}

/// Brings to each place the item that `sources` names, a cycle at a time.
#[inline(never)]
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        while sources[place] != first {
            swap(place, sources[place]);
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
}

#[test]
fn it_gives_the_order_of_the_standard_sort() {
    for length in 0..40 {
        let mut items = Vec::from_iter((0..length).map(|place| (place * place * 7 % 11, place)));
        let mut wanted = items.clone();
        wanted.sort_by_key(|&(key, _)| key);
        items.cold_sort_by_key(|&(key, _)| key);
        assert_eq!(items, wanted);
    }
}
