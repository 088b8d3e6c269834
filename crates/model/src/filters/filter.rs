//! The positions at one distance from the goal, as a Bloom filter of their hashes.
//!
//! A filter never misses a position that was entered, so no answer rests on a hash. All the bits of a hash are in one
//! word, so a probe is one read.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fewest_space::Pages;

/// Where a filter of some size keeps the bits of a hash.
#[derive(Clone, Copy)]
pub(crate) struct FilterShape {
    pub(crate) words: u64,
    /// The last two bits come from this far up the hash. With few bits an entry it is 0, so that they are the first two.
    shift: u32,
}

impl FilterShape {
    pub(crate) fn new(entries: f64, bits_each: f64) -> Self {
        Self { words: (entries * bits_each / 64.0) as u64 + 64, shift: if bits_each < 6.0 { 0 } else { 12 } }
    }

    #[inline(always)]
    pub(crate) fn word(self, key: u64) -> usize {
        ((u128::from(key) * u128::from(self.words)) >> 64) as usize
    }

    #[inline(always)]
    pub(crate) fn bits(self, key: u64) -> u64 {
        let two = |key: u64| 1 << (key % 64) | 1 << ((key >> 6) % 64);
        two(key) | two(key >> self.shift)
    }
}

/// A finished filter.
pub(crate) struct Filter {
    pub(crate) layout: FilterShape,
    pub(crate) words: Pages<u64>,
    /// Roughly the share of all hashes that pass.
    pub(crate) passing_share: f64,
}

impl Filter {
    pub(crate) fn new(layout: FilterShape, words: Pages<u64>) -> Self {
        let (sample, bits) = (&words[..words.len().min(1024)], if layout.shift == 0 { 2 } else { 4 });
        let passing: f64 = sample.iter().map(|word| (f64::from(word.count_ones()) / 64.0).powi(bits)).sum();
        Self { layout, passing_share: passing / sample.len() as f64, words }
    }

    /// Sets bits of a word of a filter that is being filled. Most are set already, and a read is far cheaper.
    #[inline(always)]
    pub(crate) fn enter(word: &AtomicU64, bits: u64) {
        if bits & !word.load(Relaxed) != 0 {
            word.fetch_or(bits, Relaxed);
        }
    }

    pub(crate) fn may_hold(&self, key: u64) -> bool {
        self.layout.bits(key) & !self.words[self.layout.word(key)] == 0
    }
}
