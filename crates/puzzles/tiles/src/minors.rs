//! The five tiles whose order picks a state's bit within a word.
//!
//! Call the last five tiles minor, and the rest major. A move takes one tile past a few others in the order
//! of the tiles. If that tile is major, the minor order stays, and words move whole. If it is minor, the
//! major order stays, and each word has its bits rearranged in the same way. Five tiles have 120 orders;
//! taking the last two as twins leaves 60, which nearly fill a word.

use fewest_encoding::BitShuffle;
use fewest_encoding::permutation::{self, factorial, place_after};

/// The most minor tiles.
pub(super) const MINORS: usize = 5;

/// The bit of the minor tiles that stand at `places`.
pub(super) fn bit_of(places: &[u8]) -> usize {
    let relative = &mut [0; MINORS][..places.len()];
    for (relative, place) in relative.iter_mut().zip(places) {
        *relative = places.iter().filter(|&other| other < place).count() as u8;
    }
    permutation::rank(relative) as usize / 2
}

/// The rearrangement for each move among `count` minor tiles, at `from * MINORS + to`. Result bit `b` is
/// taken from the bit that the move leads to from `b`.
pub(super) fn shuffles(count: usize) -> Vec<BitShuffle> {
    let shuffle = |from: usize, to: usize| {
        BitShuffle::new(std::array::from_fn(|bit| {
            if from.max(to) >= count || bit as u64 >= factorial(count) / 2 {
                return bit as u8;
            }
            let places = &mut [0; MINORS][..count];
            permutation::unrank(2 * bit as u64, places);
            places.iter_mut().for_each(|place| *place = place_after(*place, from as u8, to as u8));
            (permutation::rank(places) / 2) as u8
        }))
    };
    (0..MINORS * MINORS).map(|index| shuffle(index / MINORS, index % MINORS)).collect()
}

/// How many bits of `mask` lie below `place`.
#[inline(always)]
pub(super) fn count_below(mask: u32, place: usize) -> usize {
    (mask & ((1 << place) - 1)).count_ones() as usize
}
