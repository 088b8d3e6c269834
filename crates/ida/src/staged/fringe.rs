//! The places where an iteration turned back, from which the next one starts.
//!
//! A goal is far likelier to lie just beyond a deep node than beyond a shallow one, and is cheaper to look for
//! there, so the deepest go first. The last iteration, which would be most of the work, then ends early.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Lease, Memory};

use super::batch::Entry;

/// Nodes that had moves pruned. Their other moves are marked as refused.
pub(super) struct Fringe<N> {
    entries: Vec<Entry<N>>,
    /// Every such node with fewer moves left than this is here.
    horizon: u32,
    capacity: usize,
    _lease: Lease,
}

impl<N: Copy> Fringe<N> {
    /// Room for at most `wanted` nodes, in a small part of the free memory.
    pub(super) fn new(wanted: u64, horizon: u32, memory: &Memory) -> Self {
        let entry_bytes = 2 * size_of::<Entry<N>>() as u64;
        let (capacity, mut lease) = (wanted.min(memory.free() / 8 / entry_bytes), memory.empty_lease());
        let capacity = lease.grow_to(capacity * entry_bytes).map_or(0, |()| capacity as usize);
        // A fringe that has overflowed once will fill its room, and growing would only copy it.
        let entries = Vec::with_capacity(if horizon == u32::MAX { 0 } else { capacity });
        Self { entries, horizon: if capacity == 0 { 0 } else { horizon }, capacity, _lease: lease }
    }

    pub(super) fn horizon(&self) -> u32 {
        self.horizon
    }

    /// Whether searching from here is a whole iteration.
    pub(super) fn is_whole(&self) -> bool {
        self.horizon == u32::MAX
    }

    /// Notes that nodes with `left` moves left, or more, may be missing.
    pub(super) fn lower_horizon(&mut self, left: u32) {
        self.horizon = self.horizon.min(left);
    }

    /// Takes more nodes. Once it is full, it drops the shallowest.
    pub(super) fn extend(&mut self, entries: &[Entry<N>]) {
        if self.entries.len() + entries.len() > self.capacity {
            let starts = starts(self.entries.iter().chain(entries));
            let kept = starts.partition_point(|&start| start as usize <= self.capacity / 4 * 3) - 1;
            self.lower_horizon(kept as u32);
            self.entries.retain(|entry| entry.left < self.horizon);
        }
        self.entries.extend(entries.iter().filter(|entry| entry.left < self.horizon));
    }

    /// The places of the nodes, deepest first.
    pub(super) fn order(&self) -> Vec<u32> {
        let (mut starts, mut order) = (starts(self.entries.iter()), vec![0; self.entries.len()]);
        for (place, entry) in (0..).zip(&self.entries) {
            let next = &mut starts[entry.left as usize];
            order[*next as usize] = place;
            *next += 1;
        }
        order
    }

    /// The nodes at `places`, as the next iteration sees them.
    pub(super) fn seeds(&self, places: &[u32]) -> impl Iterator<Item = Entry<N>> {
        const AHEAD: usize = 32;
        places.iter().enumerate().map(move |(index, &place)| {
            places.get(index + AHEAD).inspect(|&&coming| prefetch(&self.entries, coming as usize));
            let entry = self.entries[place as usize];
            Entry { left: entry.left + 2, ..entry }
        })
    }
}

/// For each number of moves left, how many nodes have fewer.
fn starts<'a, N: 'a>(entries: impl Iterator<Item = &'a Entry<N>>) -> Vec<u32> {
    let mut starts = vec![0];
    for entry in entries {
        starts.resize(starts.len().max(entry.left as usize + 2), 0);
        starts[entry.left as usize + 1] += 1;
    }
    (1..starts.len()).for_each(|left| starts[left] += starts[left - 1]);
    starts
}
