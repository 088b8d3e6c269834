//! Sorts lists that are no longer than a puzzle has cells.

/// A stable sort by binary insertion. The standard sorts are compiled anew for each closure, at many times its size.
pub(crate) fn sort_short<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(T) -> K) {
    for next in 1..items.len() {
        let item = items[next];
        let place = items[..next].partition_point(|&earlier| key(earlier) <= key(item));
        items.copy_within(place..next, place + 1);
        items[place] = item;
    }
}
