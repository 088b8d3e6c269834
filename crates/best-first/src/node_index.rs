//! Finds the node of a state: by its hash while the search is small for its space, and then by its rank.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Limit, Memory, Pages};

/// Node numbers, and the slots for them, must fit 32 bits.
pub(crate) const MOST_NODES: usize = 1 << 31;
/// Up to this many nodes stay in the cache.
pub(crate) const CACHED_NODES: usize = 1 << 14;
const FEWEST_SLOTS: u64 = 256;
/// A slot for every rank costs less time than hashing, once it takes at most this many times the slots.
const RANKS_PER_SLOT: u64 = 64;

pub(crate) enum NodeIndex {
    /// Open addressing. A slot is the top half of a hash above one more than a node's number, or 0.
    Hashed(Pages<u64>),
    /// For each rank, one more than its node's number, or 0.
    Ranked(Pages<u32>),
}

#[inline(always)]
fn home(hash: u64, slots: usize) -> usize {
    ((hash >> 32 << 32) >> (u64::BITS - slots.trailing_zeros())) as usize
}

/// The node that `is_it`, or else the free slot where it belongs.
#[inline(always)]
fn probe(slots: &[u64], hash: u64, is_it: impl Fn(u32) -> bool) -> Result<u32, usize> {
    let mut at = home(hash, slots.len());
    while slots[at] != 0 {
        if (slots[at] ^ hash) >> 32 == 0 && is_it(slots[at] as u32 - 1) {
            return Ok(slots[at] as u32 - 1);
        }
        at = (at + 1) & (slots.len() - 1);
    }
    Err(at)
}

impl NodeIndex {
    pub(crate) fn new(memory: &Memory) -> Result<Self, Limit> {
        Pages::zeroed(memory, FEWEST_SLOTS).map(Self::Hashed)
    }

    /// Makes room for `nodes`, of which `known` gives the ranks so far if the space has that many `ranks`.
    pub(crate) fn make_room(
        &mut self,
        nodes: usize,
        ranks: Option<u64>,
        known: impl Iterator<Item = u64>,
        memory: &Memory,
    ) -> Result<(), Limit> {
        let Self::Hashed(old) = self else { return Ok(()) };
        if nodes <= old.len() / 2 {
            return Ok(());
        }
        let slots = (2 * nodes as u64).next_power_of_two();
        let dense = ranks.filter(|&ranks| ranks <= slots * RANKS_PER_SLOT && ranks <= memory.free() / 16);
        if let Some(mut numbers) = dense.and_then(|ranks| Pages::zeroed(memory, ranks).ok()) {
            known.zip(1..).for_each(|(rank, number)| numbers[rank as usize] = number);
            *self = Self::Ranked(numbers);
            return Ok(());
        }
        let mut pages = Pages::zeroed(memory, slots)?;
        let new = &mut *pages;
        for &slot in old.iter().filter(|&&slot| slot != 0) {
            let mut at = home(slot, new.len());
            while new[at] != 0 {
                at = (at + 1) & (new.len() - 1);
            }
            new[at] = slot;
        }
        *old = pages;
        Ok(())
    }

    /// `key` is a hash or a rank, as the index is.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        match self {
            Self::Hashed(slots) => prefetch(slots, home(key, slots.len())),
            Self::Ranked(numbers) => prefetch(numbers, key as usize),
        }
    }

    /// Whether a node under a hash `is_it`, for several threads to ask at once.
    #[inline(always)]
    pub(crate) fn has(&self, hash: u64, is_it: impl Fn(u32) -> bool) -> bool {
        matches!(self, Self::Hashed(slots) if probe(slots, hash, is_it).is_ok())
    }

    /// The node under `key` that `is_it`. If there is none, `fresh` is entered, if given.
    #[inline(always)]
    pub(crate) fn find(&mut self, key: u64, is_it: impl Fn(u32) -> bool, fresh: Option<u32>) -> Option<u32> {
        let entry = fresh.map(|node| node + 1);
        let slots = match self {
            Self::Hashed(slots) => &mut **slots,
            Self::Ranked(numbers) => {
                let number = &mut numbers[key as usize];
                let found = number.checked_sub(1);
                *number = found.map_or(entry.unwrap_or(0), |_| *number);
                return found;
            }
        };
        probe(slots, key, is_it)
            .map_err(|at| slots[at] = entry.map_or(0, |entry| key >> 32 << 32 | u64::from(entry)))
            .ok()
    }
}
