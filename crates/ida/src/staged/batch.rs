//! Depth-first search that takes a batch of nodes from its stack at a time.
//!
//! A plain search waits for memory at every table read. Here each step is a loop over the whole batch,
//! without a branch on what is read: list the moves, begin their look-ups, finish them and keep the
//! survivors, do the same in the second view, and push what is left. So dozens of reads overlap.
//!
//! The stack stays sorted, with the first sequence in move order on top. When a goal turns up, all below it
//! is dropped, and only nodes that could give an earlier solution remain. A node carries just its first 32
//! moves; the rest are found by searching again from there, which costs next to nothing.

use std::sync::Mutex;

use fewest_encoding::cpu::accelerated;
use fewest_space::{Staged, lock};

use super::candidates::{BATCH, Candidates};
use super::fringe::Fringe;
use crate::iteration::{Abandoned, NodeCounter};
use crate::{Automaton, History};

/// Nodes go to the shared fringe in lots of this many.
const LOT: usize = 8 * BATCH;

/// The first 32 moves to a node, two bits each.
#[derive(Clone, Copy, Default)]
pub(super) struct Route(pub(super) u64);

impl Route {
    #[inline(always)]
    pub(super) fn with(self, depth: u32, step: usize) -> Self {
        Self(self.0 | (step as u64).unbounded_shl(2 * depth))
    }

    pub(super) fn steps(self) -> impl Iterator<Item = usize> {
        (0..32).map(move |depth| (self.0 >> (2 * depth) & 3) as usize)
    }
}

/// A node that waits to be expanded.
#[derive(Clone, Copy)]
pub(super) struct Entry<N> {
    pub(super) node: N,
    pub(super) route: Route,
    pub(super) history: History,
    pub(super) left: u32,
}

/// The terms of a search for a goal at the depth `threshold`.
pub(super) struct Batch<'a, S: Staged> {
    pub(super) space: &'a S,
    pub(super) automaton: &'a Automaton,
    pub(super) threshold: u32,
    pub(super) fringe: Option<&'a Mutex<Fringe<S::Node>>>,
}

impl<S: Staged> Batch<'_, S> {
    /// The route of a solution below one of `seeds`. With one seed it can be the first in move order.
    pub(super) fn search(
        &self,
        seeds: &mut dyn Iterator<Item = Entry<S::Node>>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<Route>, Abandoned> {
        accelerated(
            #[inline(always)]
            || self.run(seeds, counter),
        )
    }

    #[inline(always)]
    fn run(
        &self,
        seeds: &mut dyn Iterator<Item = Entry<S::Node>>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<Route>, Abandoned> {
        let Some(first) = seeds.next() else { return Ok(None) };
        let (mut stack, mut height, mut best) = (vec![first; 4 * BATCH], 1, None);
        let (mut lot, mut gathered, mut horizon) = (vec![first; LOT + BATCH], 0, self.hand_in(&[]));
        let mut moves = Candidates::new(first);
        loop {
            while height < BATCH
                && let Some(seed) = seeds.next()
            {
                stack[height] = seed;
                height += 1;
            }
            if height == 0 {
                self.hand_in(&lot[..gathered]);
                return Ok(best);
            }
            let taken = height.min(BATCH);
            height -= taken;
            moves.list(self.space, &stack[height..][..taken]);
            counter.count(taken, moves.count)?;
            moves.prune::<0>(self.space);
            if S::VIEWS == 2 {
                moves.prune::<1>(self.space);
            }
            if stack.len() < height + moves.count {
                stack.resize(2 * (height + moves.count), first);
            }
            let nearest = self.push(&mut moves, &mut stack[height..]);
            height += moves.count;
            for (parent, &pruned) in moves.parents[..taken].iter().zip(&moves.pruned) {
                if parent.left < horizon {
                    lot[gathered] = Entry { history: parent.history.refusing(!pruned), ..*parent };
                    gathered += usize::from(pruned != 0);
                }
            }
            if gathered >= LOT {
                (horizon, gathered) = (self.hand_in(&lot[..gathered]), 0);
            }
            if nearest == 0
                && let Some(goal) = stack[..height].iter().rposition(|entry| entry.left == 0)
            {
                best = Some(stack[goal].route);
                if !counter.iteration.wants_first() {
                    return Ok(best);
                }
                stack.copy_within(goal + 1..height, 0);
                height -= goal + 1;
            }
        }
    }

    /// Adds to the fringe, and returns its horizon.
    fn hand_in(&self, lot: &[Entry<S::Node>]) -> u32 {
        self.fringe.map_or(0, |fringe| {
            let mut fringe = lock(fringe);
            fringe.extend(lot);
            fringe.horizon()
        })
    }

    /// Writes the children, and returns the fewest moves that one has left.
    #[inline(always)]
    fn push(&self, moves: &mut Candidates<S>, children: &mut [Entry<S::Node>]) -> u32 {
        let mut nearest = u32::MAX;
        for (child, &candidate) in children.iter_mut().zip(&moves.list[..moves.count]) {
            let (place, step) = (candidate.parent(), candidate.step());
            let parent = &moves.parents[place];
            self.space.apply(&mut child.node, &parent.node, moves.changes(candidate));
            child.route = parent.route.with(self.threshold - parent.left, step);
            child.history = self.automaton.after_allowed(parent.history, step);
            self.automaton.prefetch(child.history);
            child.left = parent.left - 1;
            moves.pruned[place] ^= 1 << step;
            nearest = nearest.min(child.left);
        }
        nearest
    }
}
