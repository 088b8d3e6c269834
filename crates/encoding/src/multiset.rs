//! Ranks of the arrangements of labels that may repeat.

use crate::combination::{self, binomial};
use crate::{low_bits, ones};

/// The arrangements of given numbers of each label over at most 64 cells.
///
/// Each label in turn chooses its cells among those still free, which makes one combination rank, and
/// those ranks are the digits of the whole.
#[derive(Clone, Debug)]
pub struct Multiset {
    labels: Vec<Label>,
    cells: usize,
    size: u64,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    count: usize,
    choices: u64,
}

impl Multiset {
    /// `None` if there are more than 64 cells, or too many arrangements for 64 bits.
    pub fn new(counts: &[usize]) -> Option<Self> {
        let cells: usize = counts.iter().sum();
        let size = u64::try_from(Self::arrangements(counts)?).ok().filter(|_| cells <= 64)?;
        let mut free = cells;
        let labels = counts.iter().map(|&count| {
            free -= count;
            Label { count, choices: binomial(free + count, count) }
        });
        Some(Self { labels: labels.collect(), cells, size })
    }

    /// The number of arrangements over any number of cells, unless it comes near the end of 128 bits.
    pub fn arrangements(counts: &[usize]) -> Option<u128> {
        let copies = counts.iter().flat_map(|&count| 1..=count as u128);
        copies.zip(1..).try_fold(1_u128, |ways, (copy, cells)| Some(ways.checked_mul(cells)? / copy))
    }

    /// The number of arrangements.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The rank of the arrangement in which `cells_of(label)` has a bit for each cell of that label.
    #[inline(always)]
    pub fn rank(&self, cells_of: impl Fn(usize) -> u64) -> u64 {
        let (mut rank, mut weight, mut free) = (0, 1, low_bits(self.cells));
        // The last label takes what is left.
        for (index, label) in self.labels[..self.labels.len().saturating_sub(1)].iter().enumerate() {
            let cells = cells_of(index);
            for (cell, nth) in ones(cells).zip(1..) {
                rank += weight * binomial((free & ((1 << cell) - 1)).count_ones() as usize, nth);
            }
            weight *= label.choices;
            free &= !cells;
        }
        rank
    }

    /// Calls `place(label, cells)` for each label of the arrangement that has `rank`.
    #[inline]
    pub fn unrank(&self, mut rank: u64, mut place: impl FnMut(usize, u64)) {
        let mut free = low_bits(self.cells);
        for (index, label) in self.labels.iter().enumerate() {
            let chosen = combination::unrank(rank % label.choices, free.count_ones() as usize, label.count);
            let cells =
                ones(free).enumerate().fold(0, |cells, (nth, cell)| cells | (chosen >> nth & 1) << cell);
            place(index, cells);
            rank /= label.choices;
            free &= !cells;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rank_is_a_distinct_arrangement() {
        for (counts, size) in
            [(&[3][..], 1), (&[1, 4, 4], 630), (&[2, 0, 1, 3, 2], 1680), (&[1, 1, 62], 4032)]
        {
            let multiset = Multiset::new(counts).unwrap();
            assert_eq!(multiset.size(), size);
            for rank in 0..size {
                let mut masks = vec![0; counts.len()];
                multiset.unrank(rank, |label, cells| masks[label] = cells);
                assert!(masks.iter().map(|mask| mask.count_ones() as usize).eq(counts.iter().copied()));
                assert_eq!(masks.iter().fold(0, |all, mask| all | mask), low_bits(counts.iter().sum()));
                assert_eq!(multiset.rank(|label| masks[label]), rank);
            }
        }
    }

    #[test]
    fn spaces_past_64_bits_or_cells_have_no_rank() {
        assert!(Multiset::new(&[1; 20]).is_some());
        assert!(Multiset::new(&[1; 21]).is_none());
        assert!(Multiset::new(&[64, 1]).is_none());
    }
}
