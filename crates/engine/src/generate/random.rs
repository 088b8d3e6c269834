//! Random choices that are the same on every machine and in every release.
//!
//! Only the ChaCha8 stream comes from a library, since libraries are free to change how they sample.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

/// A stream of choices.
pub struct SeededRandom(ChaCha8Rng);

impl SeededRandom {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A uniform number below `bound`, which is not 0.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let draw = self.0.next_u64();
            if draw < u64::MAX - u64::MAX % bound {
                return (draw % bound) as usize;
            }
        }
    }

    /// Puts `items` in a uniform order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
