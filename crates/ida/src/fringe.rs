//! Node ordering (Powley and Korf, 1991): the places where an iteration turned back, from which the next one starts.
//!
//! A goal is far likelier to lie just beyond a deep node than beyond a shallow one, and is cheaper to look for
//! there, so the deepest go first. The last iteration, which would be most of the work, then ends early.

use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_space::{Length, Limit, Memory, Pages};

use crate::{Ended, Informed, Searcher, Subtree};

pub(crate) const LONGEST_ROUTE: Length = 250;
/// Routes go to the shared fringe in lots of about this many bytes.
const LOT: usize = 1 << 11;

/// What a kernel keeps of a node at which it turns back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    /// Nothing, since its heuristic tells no node from another.
    None,
    /// The moves to it. They serve for a guess, before the iteration itself.
    Routes,
    /// The node and its pruned moves, so that a fringe that has them all can stand in for the start. Every move must
    /// change the heuristic by exactly 1.
    Nodes {
        /// The size of a record, whose first four bytes count the moves that were left.
        bytes: usize,
    },
}

/// Some records of a fringe, deepest first.
pub struct Seeds<'a> {
    records: &'a [u8],
    bytes: usize,
    places: &'a [u32],
    rise: u32,
}

impl Seeds<'_> {
    /// Each record, with the moves that are left there now.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &[u8])> {
        const AHEAD: usize = 32;
        self.places.iter().enumerate().map(|(index, &place)| {
            self.places
                .get(index + AHEAD)
                .inspect(|&&coming| prefetch(self.records, coming as usize * self.bytes));
            let record = &self.records[place as usize * self.bytes..][..self.bytes];
            (left(record) + self.rise, record)
        })
    }
}

#[inline(always)]
fn left(record: &[u8]) -> u32 {
    bytemuck::pod_read_unaligned(&record[..4])
}

/// Records of one size.
pub(crate) struct Fringe {
    memory: Memory,
    pages: Option<Pages<u8>>,
    bytes: usize,
    count: usize,
    capacity: usize,
    /// Every node with fewer moves left than this is here.
    horizon: u32,
}

impl Fringe {
    /// Room for at most `wanted` records below `horizon`, in a small part of the free memory.
    pub(crate) fn new(bytes: usize, wanted: u64, horizon: u32, memory: &Memory) -> Self {
        let capacity = wanted.min(memory.free() / 8 / bytes as u64) as usize;
        let horizon = if capacity == 0 { 0 } else { horizon };
        Self { memory: memory.clone(), pages: None, bytes, count: 0, capacity, horizon }
    }

    pub(crate) fn none(memory: &Memory) -> Self {
        Self::new(4, 0, 0, memory)
    }

    fn records(&self) -> &[u8] {
        self.pages.as_ref().map_or(&[], |pages| &pages[..self.count * self.bytes])
    }

    pub(crate) fn horizon(&self) -> u32 {
        self.horizon
    }

    pub(crate) fn has_room(&self) -> bool {
        self.capacity > 0
    }

    /// Whether searching from here is a whole iteration.
    pub(crate) fn is_whole(&self) -> bool {
        self.horizon == u32::MAX
    }

    /// Notes that nodes with `left` moves left, or more, may be missing.
    pub(crate) fn lower_horizon(&mut self, left: u32) {
        self.horizon = self.horizon.min(left);
    }

    /// Gives up the records of a fringe that is not whole. Its horizon still suits the next one.
    pub(crate) fn take(&mut self) -> Self {
        let (count, capacity) = (std::mem::take(&mut self.count), std::mem::take(&mut self.capacity));
        Self { memory: self.memory.clone(), pages: self.pages.take(), count, capacity, ..*self }
    }

    /// Takes more records. Once it is full, it drops the shallowest.
    pub(crate) fn extend(&mut self, fresh: &[u8]) {
        let (bytes, mut first_unchecked) = (self.bytes, self.count);
        if self.count + fresh.len() / bytes > self.capacity {
            let starts = starts(self.records().chunks_exact(bytes).chain(fresh.chunks_exact(bytes)));
            let kept = starts.partition_point(|&start| start as usize <= self.capacity / 4 * 3) - 1;
            self.lower_horizon(kept as u32);
            first_unchecked = 0;
        }
        if self.reserve(self.count + fresh.len() / bytes).is_err() {
            return self.lower_horizon(0);
        }
        let Some(records) = self.pages.as_deref_mut() else { return };
        for place in first_unchecked..std::mem::replace(&mut self.count, first_unchecked) {
            if left(&records[place * bytes..]) < self.horizon {
                records.copy_within(place * bytes..(place + 1) * bytes, self.count * bytes);
                self.count += 1;
            }
        }
        for record in fresh.chunks_exact(bytes).filter(|record| left(record) < self.horizon) {
            records[self.count * bytes..][..bytes].copy_from_slice(record);
            self.count += 1;
        }
    }

    fn reserve(&mut self, count: usize) -> Result<(), Limit> {
        if count.min(self.capacity) * self.bytes > self.pages.as_ref().map_or(0, |pages| pages.len()) {
            // A large fringe that has overflowed once will fill its room, and growing would only copy it.
            let is_growing = self.is_whole() || count < 1 << 13;
            let room = if is_growing { (3 * count).min(self.capacity) } else { self.capacity };
            let mut pages = Pages::zeroed(&self.memory, (room * self.bytes) as u64)?;
            pages[..self.count * self.bytes].copy_from_slice(self.records());
            self.pages = Some(pages);
        }
        Ok(())
    }

    /// The places of the records, deepest first.
    pub(crate) fn order(&self) -> Vec<u32> {
        let records = self.records().chunks_exact(self.bytes);
        let (mut starts, mut order) = (starts(records.clone()), vec![0; self.count]);
        for (place, record) in (0..).zip(records) {
            let next = &mut starts[left(record) as usize];
            order[*next as usize] = place;
            *next += 1;
        }
        order
    }

    /// The records at `places`, for a threshold that is higher by `rise`.
    pub(crate) fn seeds<'a>(&'a self, places: &'a [u32], rise: u32) -> Seeds<'a> {
        Seeds { records: self.records(), bytes: self.bytes, places, rise }
    }
}

/// For each number of moves left, how many records have fewer.
fn starts<'a>(records: impl Iterator<Item = &'a [u8]>) -> Vec<u32> {
    let mut starts = vec![0];
    for left in records.map(left) {
        starts.resize(starts.len().max(left as usize + 2), 0);
        starts[left as usize + 1] += 1;
    }
    (1..starts.len()).for_each(|left| starts[left] += starts[left - 1]);
    starts
}

/// The size of a route's record, which has two bytes for each move.
pub(crate) fn route_bytes(threshold: Length) -> usize {
    4 + 2 * threshold as usize
}

impl Searcher<'_> {
    /// Keeps the route to a position that overshot `by` so much: the moves to its parent, and one more.
    #[inline(never)]
    pub(crate) fn keep_route(&mut self, moves: &[usize], step: usize, by: Length) {
        self.overshot(by);
        // One that overshoots by more than others would be pruned again.
        if self.overshoot != Some(by) || moves.iter().fold(step, |all, step| all | step) > u16::MAX.into() {
            return;
        }
        let (first, left) = (self.routes.len(), self.threshold() as u32 - moves.len() as u32 - 1);
        self.routes.resize(first + route_bytes(self.threshold()), 0);
        self.routes[first..][..4].copy_from_slice(&left.to_ne_bytes());
        for (bytes, &step) in
            self.routes[first + 4..].as_chunks_mut().0.iter_mut().zip(moves.iter().chain([&step]))
        {
            *bytes = (step as u16).to_ne_bytes();
        }
        if self.routes.len() >= LOT {
            self.hand_in_routes();
        }
    }

    pub(crate) fn hand_in_routes(&mut self) {
        let routes = std::mem::take(&mut self.routes);
        self.hand_in(&routes);
    }
}

/// Searches below each route, to which it moves by way of the position that it shares with the last.
pub(crate) fn search_routes(
    start: &impl Informed,
    seeds: &Seeds<'_>,
    searcher: &mut Searcher<'_>,
) -> Result<(), Ended> {
    let (mut position, mut moves, mut undos) = (start.clone(), Vec::new(), Vec::new());
    for (left, record) in seeds.iter() {
        let (left, steps) = (Length::from(left), record[4..].as_chunks().0);
        let route = steps[..(searcher.threshold() - left) as usize]
            .iter()
            .map(|&step| u16::from_ne_bytes(step).into());
        let shared =
            route.clone().zip(&moves).take_while(|(step, last): &(usize, &usize)| step == *last).count();
        for (step, undo) in moves.drain(shared..).zip(undos.drain(shared..)).rev() {
            position.undo(step, undo);
        }
        accelerated(
            #[inline(always)]
            || {
                for step in route.skip(shared) {
                    moves.push(step);
                    undos.push(position.apply(step));
                    while position.look_up(Length::MAX) {}
                }
            },
        );
        searcher.count(0, moves.len() - shared)?;
        if position.heuristic(left).is_some_and(|heuristic| heuristic <= left) {
            position.search(
                &Subtree { moves: &moves, history: searcher.automaton().history(&moves), left },
                searcher,
            )?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_below_the_horizon_is_kept_deepest_first() {
        let all: Vec<[u32; 2]> = (0..5000).map(|node| [node * node % 47, node]).collect();
        for (wanted, bytes) in [(0, 1 << 20), (10, 1 << 20), (700, 1 << 20), (5000, 1 << 20), (5000, 1 << 14)]
        {
            let mut fringe = Fringe::new(8, wanted, u32::MAX, &Memory::new(bytes));
            all.chunks(99).for_each(|lot| fringe.extend(bytemuck::cast_slice(lot)));
            let below = all.iter().filter(|[left, _]| *left < fringe.horizon());
            let mut below: Vec<_> = below.map(|&[left, node]| (left + 2, node)).collect();
            below.sort();
            let order = fringe.order();
            assert!(fringe.seeds(&order, 2).iter().map(|(now, record)| (now, left(&record[4..]))).eq(below));
            assert_eq!(fringe.is_whole(), (wanted, bytes) == (5000, 1 << 20));
        }
    }
}
