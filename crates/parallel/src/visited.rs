//! Sets of states that several threads fill at once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest_encoding::cpu::prefetch;
use fewest_space::{Lease, Limit, Memory, Ranked, Space};

pub(crate) trait Visited<S: Space>: Sync {
    /// Children are listed this many at a time and then looked up, which lets their reads overlap.
    const BATCH: usize;

    /// Makes the lease cover a set of `states`.
    fn cover(&self, space: &S, states: usize, lease: &mut Lease) -> Result<(), Limit>;

    /// Adds the states of `batch`, and leaves in it those that were new.
    fn keep_fresh(&self, space: &S, batch: &mut Vec<S::State>);
}

/// A bit for each rank.
pub(crate) struct Bits<'a>(pub(crate) &'a [AtomicU64]);

impl<S: Ranked> Visited<S> for Bits<'_> {
    const BATCH: usize = 1024;

    fn cover(&self, _: &S, _: usize, _: &mut Lease) -> Result<(), Limit> {
        Ok(())
    }

    #[inline(always)]
    fn keep_fresh(&self, space: &S, batch: &mut Vec<S::State>) {
        const AHEAD: usize = 32;
        let mut kept = 0;
        for first in (0..batch.len()).step_by(AHEAD) {
            let mut ranks = [0; AHEAD];
            for (rank, state) in ranks.iter_mut().zip(&batch[first..]) {
                *rank = space.rank(state);
                prefetch(self.0, (*rank / 64) as usize);
            }
            for (rank, index) in ranks.into_iter().zip(first..batch.len()) {
                let (word, bit) = (&self.0[(rank / 64) as usize], 1 << (rank % 64));
                if word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0 {
                    batch.swap(kept, index);
                    kept += 1;
                }
            }
        }
        batch.truncate(kept);
    }
}

/// The number of words in a [`Bits`] of `ranks`, if that is a fair part of the free memory.
pub(crate) fn affordable_words(ranks: u64, memory: &Memory) -> Option<u64> {
    (ranks / 8 <= memory.free() / 2).then_some(ranks.div_ceil(64))
}
