//! Internal to fewest: perfect hashes, bit shuffles and CPU dispatch.

pub mod combination;
pub mod cpu;
mod lanes;
mod multiset;
pub mod permutation;
mod shuffle;
pub mod sparse;
mod transpose;
pub mod two_bit;
pub mod union_find;
pub mod vector;

pub use lanes::Lanes;
pub use multiset::Multiset;
pub use shuffle::BitShuffle;
pub use transpose::transpose;
pub use vector::equal_bytes;

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The same for some words, of which the first has the lowest bits.
#[inline]
pub fn ones_of(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(word, &bits)| ones(bits).map(move |bit| 64 * word + bit))
}

/// A word whose lowest `count` bits are set, for any count up to 64.
#[inline]
pub const fn low_bits(count: usize) -> u64 {
    ((1_u128 << count) - 1) as u64
}
