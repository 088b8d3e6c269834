//! The marks of a breadth-first search, in two bits a rank.
//!
//! A rank is unseen, in the current layer, in the next one, or done. The two layer codes change places at each
//! depth, so nothing is rewritten between layers. Marks only ever gain bits, so threads need only an OR.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::cpu::prefetch;
use crate::ones;

/// The ranks in a word.
pub const RANKS_PER_WORD: u64 = 32;
/// The code of a rank that no layer has reached.
pub const UNSEEN: u64 = 0;
/// The code of a rank that has been expanded.
pub const DONE: u64 = 3;

const LOW_BITS: u64 = u64::MAX / 3;

/// The code of the layer at `depth`.
#[inline(always)]
pub fn code_at(depth: u64) -> u64 {
    1 << (depth % 2)
}

/// The place of the word that holds `rank`, and `code` at the rank's bits.
#[inline(always)]
pub fn locate(rank: u64, code: u64) -> (usize, u64) {
    ((rank / RANKS_PER_WORD) as usize, code << shift_of(rank))
}

/// The low bit of each rank of a word that has `code`.
#[inline(always)]
pub fn having(word: u64, code: u64) -> u64 {
    let different = word ^ (code * LOW_BITS);
    !(different | different >> 1) & LOW_BITS
}

/// The ranks whose low bits are given, of the word at `place`.
#[inline(always)]
pub fn ranks_in(place: usize, low_bits: u64) -> impl Iterator<Item = u64> {
    ones(low_bits).map(move |bit| place as u64 * RANKS_PER_WORD + bit as u64 / 2)
}

#[inline(always)]
fn shift_of(rank: u64) -> u64 {
    rank % RANKS_PER_WORD * 2
}

/// Marks that several threads share.
#[derive(Clone, Copy, Debug)]
pub struct Marks<'a>(pub &'a [AtomicU64]);

impl Marks<'_> {
    /// The code of a rank.
    #[inline(always)]
    pub fn code(self, rank: u64) -> u64 {
        self.0[(rank / RANKS_PER_WORD) as usize].load(Relaxed) >> shift_of(rank) & DONE
    }

    /// The low bit of each rank that has `code`, in the word at `place`.
    #[inline(always)]
    pub fn having(self, place: usize, code: u64) -> u64 {
        having(self.0[place].load(Relaxed), code)
    }

    /// Adds `code` to a rank's bits, and tells whether it had none of them.
    #[inline(always)]
    pub fn mark(self, rank: u64, code: u64) -> bool {
        let (place, bits) = locate(rank, code);
        self.0[place].fetch_or(bits, Relaxed) & bits == 0
    }

    /// Asks the CPU to load a rank's word.
    #[inline(always)]
    pub fn prefetch(self, rank: u64) {
        prefetch(self.0, (rank / RANKS_PER_WORD) as usize);
    }

    /// Drops the ranks that have been seen, without a branch on what is read.
    #[inline(always)]
    pub fn keep_unseen(self, ranks: &mut Vec<u64>) {
        let (batch, mut kept) = (ranks.as_mut_slice(), 0);
        for index in 0..batch.len() {
            let rank = batch[index];
            batch[kept] = rank;
            kept += usize::from(self.code(rank) == UNSEEN);
        }
        ranks.truncate(kept);
    }
}
