//! Ranks of permutations of `0..n`, for `n` up to [`LONGEST`].

/// The longest permutation whose rank fits 64 bits.
pub const LONGEST: usize = 20;

/// `n!`, for `n` up to [`LONGEST`].
pub const fn factorial(n: usize) -> u64 {
    if n < 2 { 1 } else { n as u64 * factorial(n - 1) }
}

/// The place of a permutation in dictionary order.
///
/// Each item gives one digit: how many later items are smaller.
#[inline(always)]
pub fn rank(items: &[u8]) -> u64 {
    let (mut rank, mut used) = (0, 0_u32);
    for (place, &item) in items.iter().enumerate() {
        let digit = u32::from(item) - (used & ((1 << item) - 1)).count_ones();
        rank = rank * (items.len() - place) as u64 + u64::from(digit);
        used |= 1 << item;
    }
    rank
}

/// Writes the permutation that has `rank`.
#[inline]
pub fn unrank(mut rank: u64, items: &mut [u8]) {
    for (radix, item) in (1..).zip(items.iter_mut().rev()) {
        *item = (rank % radix) as u8;
        rank /= radix;
    }
    // The unused items, five bits each; taking one closes the gap.
    let mut unused = (0..LONGEST as u128).rev().fold(0, |list, item| list << 5 | item);
    for item in items {
        let shift = 5 * u32::from(*item);
        *item = (unused >> shift) as u8 & 31;
        unused = unused & ((1 << shift) - 1) | unused >> (shift + 5) << shift;
    }
}

/// Writes the permutation of the given parity whose rank, halved, is `half`.
///
/// Ranks `2h` and `2h + 1` differ by an exchange of the last two items, so one of them has each parity.
#[inline]
pub fn unrank_halved(half: u64, odd: bool, items: &mut [u8]) {
    unrank(half * 2, items);
    if items.len() >= 2 && is_odd(items) != odd {
        items.swap(items.len() - 2, items.len() - 1);
    }
}

/// Whether distinct items below 64 have an odd number of inversions.
#[inline(always)]
pub fn is_odd(items: &[u8]) -> bool {
    // A population count's parity is linear, so one count serves for all items.
    let (mut seen, mut larger_before) = (0_u64, 0);
    for &item in items {
        larger_before ^= seen >> item;
        seen |= 1 << item;
    }
    larger_before.count_ones() % 2 == 1
}

/// Where the item at `place` ends up when the one at `from` is taken out and put back at `to`.
#[inline(always)]
pub fn place_after(place: u8, from: u8, to: u8) -> u8 {
    let without = place - u8::from(place > from);
    if place == from { to } else { without + u8::from(without >= to) }
}

/// Whether sorting a permutation of `0..n`, of any length, takes an odd number of exchanges.
pub fn takes_odd_exchanges(items: impl Iterator<Item = usize>) -> bool {
    let (mut items, mut is_odd) = (Vec::from_iter(items), false);
    for place in 0..items.len() {
        while let home = items[place]
            && home != place
        {
            items.swap(place, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_every_permutation_in_dictionary_order() {
        for length in 0..=8 {
            let mut previous: Option<Vec<u8>> = None;
            for wanted in 0..factorial(length) {
                let mut items = vec![0; length];
                unrank(wanted, &mut items);
                let mut sorted = items.clone();
                sorted.sort();
                assert!(sorted.into_iter().eq(0..length as u8));
                assert_eq!(rank(&items), wanted);
                assert!(previous.replace(items.clone()).is_none_or(|previous| previous < items));
            }
        }
    }

    #[test]
    fn halved_ranks_cover_each_parity() {
        for half in 0..factorial(7) / 2 {
            for odd in [false, true] {
                let mut items = [0; 7];
                unrank_halved(half, odd, &mut items);
                let inversions: usize = (0..7).map(|i| (i..7).filter(|&j| items[i] > items[j]).count()).sum();
                assert_eq!((rank(&items) / 2, inversions % 2 == 1), (half, odd));
            }
        }
    }

    #[test]
    fn the_last_rank_of_the_longest_permutation_fits() {
        let mut items = [0; LONGEST];
        unrank(factorial(LONGEST) - 1, &mut items);
        assert!(items.into_iter().eq((0..LONGEST as u8).rev()));
        assert_eq!(rank(&items), factorial(LONGEST) - 1);
    }
}
