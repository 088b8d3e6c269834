//! The places where an iteration turned back, from which the next one starts.
//!
//! A goal is far likelier to lie just beyond a deep node than beyond a shallow one, and is cheaper to look for
//! there, so the deepest go first. The last iteration, which would be most of the work, then ends early.

use std::marker::PhantomData;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use fewest_encoding::cpu::prefetch;
use fewest_space::{Limit, Memory, Pages};

use super::batch::{Entry, Route};
use crate::History;

/// An entry is stored as bytes without padding, which [`Pages`] can hold.
impl<N: Pod> Entry<N> {
    const BYTES: usize = size_of::<N>() + size_of::<[u64; 2]>();

    #[inline(always)]
    fn load(entries: &[u8], place: usize) -> Self {
        let (node, rest) = entries[place * Self::BYTES..][..Self::BYTES].split_at(size_of::<N>());
        let ([route, last], node): ([u64; 2], N) = (pod_read_unaligned(rest), pod_read_unaligned(node));
        Self { node, route: Route(route), history: History(last as u32), left: (last >> 32) as u32 }
    }

    #[inline(always)]
    fn store(&self, entries: &mut [u8], place: usize) {
        let (node, rest) = entries[place * Self::BYTES..][..Self::BYTES].split_at_mut(size_of::<N>());
        node.copy_from_slice(bytes_of(&self.node));
        rest.copy_from_slice(bytes_of(&[
            self.route.0,
            u64::from(self.left) << 32 | u64::from(self.history.0),
        ]));
    }
}

/// Nodes that had moves pruned. Their other moves are marked as refused.
pub(super) struct Fringe<N> {
    memory: Memory,
    pages: Option<Pages<u8>>,
    node: PhantomData<N>,
    count: usize,
    capacity: usize,
    /// Every such node with fewer moves left than this is here.
    horizon: u32,
}

impl<N: Pod> Fringe<N> {
    /// Room for at most `wanted` nodes below `horizon`, in a small part of the free memory.
    pub(super) fn new(wanted: u64, horizon: u32, memory: &Memory) -> Self {
        let capacity = wanted.min(memory.free() / 8 / Entry::<N>::BYTES as u64) as usize;
        Self {
            memory: memory.clone(),
            pages: None,
            node: PhantomData,
            count: 0,
            capacity,
            horizon: if capacity == 0 { 0 } else { horizon },
        }
    }

    fn entries(&self) -> &[u8] {
        self.pages.as_ref().map_or(&[], |pages| &pages[..self.count * Entry::<N>::BYTES])
    }

    fn lefts(&self) -> impl Iterator<Item = u32> {
        self.entries().chunks_exact(Entry::<N>::BYTES).map(|entry| Entry::<N>::load(entry, 0).left)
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

    /// Gives up the nodes of a fringe that is not whole. Its horizon still suits the next one.
    pub(super) fn clear(&mut self) {
        (self.pages, self.count) = (None, 0);
    }

    /// Takes more nodes. Once it is full, it drops the shallowest.
    pub(super) fn extend(&mut self, fresh: &[Entry<N>]) {
        let mut first_unchecked = self.count;
        if self.count + fresh.len() > self.capacity {
            let starts = starts(self.lefts().chain(fresh.iter().map(|entry| entry.left)));
            let kept = starts.partition_point(|&start| start as usize <= self.capacity / 4 * 3) - 1;
            self.lower_horizon(kept as u32);
            first_unchecked = 0;
        }
        if self.reserve(self.count + fresh.len()).is_err() {
            return self.lower_horizon(0);
        }
        let Some(entries) = self.pages.as_deref_mut() else { return };
        let old_count = std::mem::replace(&mut self.count, first_unchecked);
        for place in first_unchecked..old_count {
            let entry = Entry::<N>::load(entries, place);
            entry.store(entries, self.count);
            self.count += usize::from(entry.left < self.horizon);
        }
        for entry in fresh.iter().filter(|entry| entry.left < self.horizon) {
            entry.store(entries, self.count);
            self.count += 1;
        }
    }

    fn reserve(&mut self, count: usize) -> Result<(), Limit> {
        if count.min(self.capacity) > self.pages.as_ref().map_or(0, |pages| pages.len() / Entry::<N>::BYTES) {
            // A large fringe that has overflowed once will fill its room, and growing would only copy it.
            let room = if self.is_whole() || count < 1 << 13 {
                (3 * count).min(self.capacity)
            } else {
                self.capacity
            };
            let mut pages = Pages::zeroed(&self.memory, room as u64 * Entry::<N>::BYTES as u64)?;
            pages[..self.entries().len()].copy_from_slice(self.entries());
            self.pages = Some(pages);
        }
        Ok(())
    }

    /// The places of the nodes, deepest first.
    pub(super) fn order(&self) -> Vec<u32> {
        let (mut starts, mut order) = (starts(self.lefts()), vec![0; self.count]);
        for (place, left) in (0..).zip(self.lefts()) {
            let next = &mut starts[left as usize];
            order[*next as usize] = place;
            *next += 1;
        }
        order
    }

    /// The nodes at `places`, as the next iteration sees them.
    pub(super) fn seeds(&self, places: &[u32]) -> impl Iterator<Item = Entry<N>> {
        const AHEAD: usize = 32;
        let entries = self.entries();
        places.iter().enumerate().map(move |(index, &place)| {
            places
                .get(index + AHEAD)
                .inspect(|&&coming| prefetch(entries, coming as usize * Entry::<N>::BYTES));
            let entry = Entry::load(entries, place as usize);
            Entry { left: entry.left + 2, ..entry }
        })
    }
}

/// For each number of moves left, how many nodes have fewer.
fn starts(lefts: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0];
    for left in lefts {
        starts.resize(starts.len().max(left as usize + 2), 0);
        starts[left as usize + 1] += 1;
    }
    (1..starts.len()).for_each(|left| starts[left] += starts[left - 1]);
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_below_the_horizon_is_kept_deepest_first() {
        let all: Vec<_> = (0..5000)
            .map(|node: u64| Entry {
                node,
                left: (node * node % 47) as u32,
                route: Route::default(),
                history: History::default(),
            })
            .collect();
        for (wanted, bytes) in [(0, 1 << 20), (10, 1 << 20), (700, 1 << 20), (5000, 1 << 20), (5000, 1 << 14)]
        {
            let memory = Memory::new(bytes);
            let mut fringe = Fringe::new(wanted, u32::MAX, &memory);
            all.chunks(99).for_each(|lot| fringe.extend(lot));
            let mut below: Vec<_> = all.iter().map(|entry| (entry.left + 2, entry.node)).collect();
            below.retain(|&(left, _)| left - 2 < fringe.horizon());
            below.sort();
            assert!(fringe.seeds(&fringe.order()).map(|entry| (entry.left, entry.node)).eq(below));
            assert_eq!(fringe.is_whole(), (wanted, bytes) == (5000, 1 << 20));
        }
    }
}
