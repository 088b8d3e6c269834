//! Ranks of the words that have a given number of set bits, in ascending order.

use crate::{low_bits, ones};

static PASCAL: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n < 65 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The number of ways to choose `k` of `n`, both at most 64.
#[inline]
pub fn binomial(n: usize, k: usize) -> u64 {
    PASCAL[n][k]
}

/// How many smaller words have as many set bits.
#[inline]
pub fn rank(word: u64) -> u64 {
    ones(word).zip(1..).map(|(bit, nth)| binomial(bit, nth)).sum()
}

/// The word of `width` bits, `count` of them set, that has `rank`.
#[inline]
pub fn unrank(mut rank: u64, width: usize, mut count: usize) -> u64 {
    let mut word = 0;
    for bit in (0..width).rev() {
        let below = binomial(bit, count);
        let set = rank >= below;
        word |= u64::from(set) << bit;
        rank -= below * u64::from(set);
        count -= usize::from(set);
    }
    word
}

/// Every word of `width` bits with `count` set, in order of rank.
pub fn all(width: usize, count: usize) -> impl Iterator<Item = u64> {
    let next = |&word: &u64| {
        // Carry the lowest run of ones up by one, and drop the rest of that run to the bottom.
        let carried = word.checked_add(word & word.wrapping_neg())?;
        Some(carried | (word ^ carried).checked_shr(word.trailing_zeros() + 2).unwrap_or(0))
    };
    std::iter::successors(Some(low_bits(count)), next).take(binomial(width, count) as usize)
}

/// [`rank`] in two table reads, for words of up to 32 bits with a fixed number set.
///
/// The high half decides how many bits the low half has, so the two halves' shares simply add.
#[derive(Clone, Debug)]
pub struct SplitRank {
    low_width: u32,
    low: Box<[u32]>,
    high: Box<[u32]>,
}

impl SplitRank {
    /// Tables for `count` bits among `width`.
    pub fn new(width: usize, count: usize) -> Self {
        let low_width = width / 2;
        let high_share = |high: u64| match count.checked_sub(high.count_ones() as usize) {
            Some(in_low) if in_low <= low_width => rank(high << low_width | low_bits(in_low)) as u32,
            _ => 0,
        };
        Self {
            low_width: low_width as u32,
            low: (0..1 << low_width).map(|low| rank(low) as u32).collect(),
            high: (0..1 << (width - low_width)).map(high_share).collect(),
        }
    }

    /// The rank of a word that has the right number of bits.
    #[inline(always)]
    pub fn rank(&self, word: u32) -> u32 {
        self.high[(word >> self.low_width) as usize] + self.low[word as usize & (self.low.len() - 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_word_has_its_place() {
        for width in 0..=13 {
            for count in 0..=width {
                let split = SplitRank::new(width, count);
                let words: Vec<u64> =
                    (0..1 << width).filter(|word: &u64| word.count_ones() == count as u32).collect();
                assert_eq!(all(width, count).collect::<Vec<_>>(), words);
                for (place, &word) in (0..).zip(&words) {
                    assert_eq!((rank(word), unrank(place, width, count)), (place, word));
                    assert_eq!(u64::from(split.rank(word as u32)), place);
                }
            }
        }
    }

    #[test]
    fn the_widest_words_fit() {
        let last = u64::MAX << 32;
        assert_eq!(rank(last), binomial(64, 32) - 1);
        assert_eq!(unrank(rank(last), 64, 32), last);
        assert_eq!(all(64, 1).last(), Some(1 << 63));
    }
}
