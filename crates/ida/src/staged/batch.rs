//! Depth-first search that takes a batch of nodes from its stack at a time.
//!
//! A plain search waits for memory at every table read. Here each step is a loop over the whole batch,
//! without a branch on what is read: list the moves, begin their look-ups, finish them and keep the
//! survivors, do the same in the second view, and push what is left. So dozens of reads overlap.
//!
//! The stack stays sorted, with the first sequence in move order on top. When a goal turns up, all below it
//! is dropped, and only nodes that could give an earlier solution remain. A node carries just its first 32
//! moves; the rest are found by searching again from there, which costs next to nothing.

use std::collections::BTreeSet;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use fewest_encoding::cpu::accelerated;

use super::Staged;
use super::candidates::{BATCH, Candidates};
use crate::{Automaton, Ended, History, Searcher};

/// Nodes go to the shared fringe in lots of this many.
const LOT: usize = 8 * BATCH;

/// The first 32 moves to a node, two bits each.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackedRoute(u64);

impl PackedRoute {
    pub(super) fn of(moves: &[usize]) -> Self {
        (0..).zip(moves).fold(Self::default(), |route, (depth, &step)| route.with(depth, step))
    }

    #[inline(always)]
    fn with(self, depth: u32, step: usize) -> Self {
        Self(self.0 | (step as u64).unbounded_shl(2 * depth))
    }

    fn steps(self) -> impl Iterator<Item = usize> {
        (0..32).map(move |depth| (self.0 >> (2 * depth) & 3) as usize)
    }
}

/// A node that waits to be expanded.
#[derive(Clone, Copy)]
pub(super) struct Entry<N> {
    pub(super) node: N,
    pub(super) route: PackedRoute,
    pub(super) history: History,
    pub(super) left: u32,
}

/// An entry as a record of the fringe.
impl<N: Pod> Entry<N> {
    pub(super) const BYTES: usize = 16 + size_of::<N>();

    #[inline(always)]
    fn store(&self, record: &mut [u8]) {
        record[..8].copy_from_slice(bytes_of(&[self.left, self.history.0]));
        record[8..16].copy_from_slice(bytes_of(&self.route.0));
        record[16..].copy_from_slice(bytes_of(&self.node));
    }

    #[inline(always)]
    pub(super) fn load((left, record): (u32, &[u8])) -> Self {
        let (history, route) =
            (History(pod_read_unaligned(&record[4..8])), PackedRoute(pod_read_unaligned(&record[8..16])));
        Self { node: pod_read_unaligned(&record[16..Self::BYTES]), route, history, left }
    }
}

/// A search whose routes begin at `base`.
pub(super) struct Batch<'a, S: Staged> {
    pub(super) space: &'a S,
    pub(super) base: S::Node,
    /// The moves to the base, and the number that are left there.
    pub(super) above: &'a [usize],
    pub(super) left: u32,
}

impl<S: Staged> Batch<'_, S> {
    /// Searches below `seeds`. With one seed a solution can be the first in move order.
    #[inline(never)]
    pub(super) fn search(
        &self,
        seeds: &mut dyn Iterator<Item = Entry<S::Node>>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), Ended> {
        let mut known = BTreeSet::new();
        searcher.overshot(2);
        let first = accelerated(
            #[inline(always)]
            || self.run(seeds, &mut known, searcher),
        )?;
        first.map_or(Ok(()), |route| self.follow(route, searcher))
    }

    /// Hands in the solutions that begin with a route.
    #[cold]
    fn follow(&self, route: PackedRoute, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        let (mut node, mut moves, mut left) = (self.base, self.above.to_vec(), self.left);
        for step in route.steps().take(left as usize) {
            (node, left) = (self.space.child(&node, step), left - 1);
            moves.push(step);
        }
        if left == 0 {
            return searcher.solution(&moves, searcher.threshold());
        }
        let rest = Entry {
            node,
            route: PackedRoute::default(),
            history: searcher.automaton().history(&moves),
            left,
        };
        Batch { space: self.space, base: node, above: &moves, left }
            .search(&mut Some(rest).into_iter(), searcher)
    }

    /// Follows the route of each goal on the stack, unless it is `known`.
    #[cold]
    fn follow_all(
        &self,
        stack: &[Entry<S::Node>],
        known: &mut BTreeSet<PackedRoute>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), Ended> {
        for goal in stack.iter().rev().filter(|entry| entry.left == 0) {
            if known.insert(goal.route) {
                self.follow(goal.route, searcher)?;
            }
        }
        Ok(())
    }

    /// Returns the route of the first solution in move order, if that is the one wanted.
    #[inline(always)]
    fn run(
        &self,
        seeds: &mut dyn Iterator<Item = Entry<S::Node>>,
        known: &mut BTreeSet<PackedRoute>,
        searcher: &mut Searcher<'_>,
    ) -> Result<Option<PackedRoute>, Ended> {
        let Some(first) = seeds.next() else { return Ok(None) };
        let (mut stack, mut height, mut best) = (vec![first; 4 * BATCH], 1, None);
        let bytes = Entry::<S::Node>::BYTES;
        let (mut lot, mut gathered) = (vec![0; (LOT + BATCH) * bytes], 0);
        let (mut moves, automaton) = (Candidates::new(first), searcher.automaton());
        loop {
            while height < BATCH
                && let Some(seed) = seeds.next()
            {
                stack[height] = seed;
                height += 1;
            }
            if height == 0 {
                searcher.hand_in(&lot[..gathered * bytes]);
                return Ok(best);
            }
            let taken = height.min(BATCH);
            height -= taken;
            moves.list(self.space, &stack[height..][..taken]);
            searcher.count(taken, moves.count)?;
            moves.prune::<0>(self.space);
            if S::VIEWS == 2 {
                moves.prune::<1>(self.space);
            }
            if stack.len() < height + moves.count {
                stack.resize(2 * (height + moves.count), first);
            }
            let nearest = self.push(automaton, &mut moves, &mut stack[height..]);
            height += moves.count;
            let horizon = searcher.horizon;
            for (parent, &pruned) in moves.parents[..taken].iter().zip(&moves.pruned) {
                if parent.left < horizon {
                    // The moves that have made a child are marked as refused.
                    Entry { history: parent.history.refusing(!pruned), ..*parent }
                        .store(&mut lot[gathered * bytes..][..bytes]);
                    gathered += usize::from(pruned != 0);
                }
            }
            if gathered >= LOT {
                searcher.hand_in(&lot[..std::mem::take(&mut gathered) * bytes]);
            }
            if nearest != 0 {
                continue;
            }
            if !searcher.wants_first() {
                // A goal has no room for a rise, so it leaves the stack without children.
                self.follow_all(&stack[..height], known, searcher)?;
            } else if let Some(goal) = stack[..height].iter().rposition(|entry| entry.left == 0) {
                best = Some(stack[goal].route);
                stack.copy_within(goal + 1..height, 0);
                height -= goal + 1;
            }
        }
    }

    /// Writes the children, and returns the fewest moves that one has left.
    #[inline(always)]
    fn push(&self, automaton: &Automaton, moves: &mut Candidates<S>, children: &mut [Entry<S::Node>]) -> u32 {
        let mut nearest = u32::MAX;
        for (child, &candidate) in children.iter_mut().zip(&moves.list[..moves.count]) {
            let (place, step) = (candidate.parent(), candidate.step());
            let parent = &moves.parents[place];
            self.space.apply(&mut child.node, &parent.node, moves.changes(candidate));
            child.route = parent.route.with(self.left - parent.left, step);
            child.history = automaton.after_allowed(parent.history, step);
            automaton.prefetch(child.history);
            child.left = parent.left - 1;
            moves.pruned[place] ^= 1 << step;
            nearest = nearest.min(child.left);
        }
        nearest
    }
}
