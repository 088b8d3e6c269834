//! What a search that takes one state at a time asks of a puzzle.

use std::hash::Hash;

use crate::{Goal, Length, Ranks, Reversal};

/// States, and the moves between them.
pub trait Space: Sync {
    /// A position.
    type State: Clone + Eq + Hash + Send + Sync;
    /// The name of a move.
    type Move: Clone + Send;

    /// Calls `visit` with each move from `state` and its result, in move order.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));

    /// What a move costs. Only the searches that are said to know costs ask.
    #[inline(always)]
    fn cost(&self, _: &Self::Move) -> Length {
        1
    }

    /// The sum of two lengths. Only A* asks, so that it can order lengths that are the bits of floats.
    #[inline(always)]
    fn sum(&self, one: Length, other: Length) -> Length {
        one.saturating_add(other)
    }

    /// Whether some move may cost other than 1.
    fn has_costs(&self) -> bool {
        false
    }

    /// The heap memory that one state owns, which searches count against their budget.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The first move from `state` whose result is `wanted`.
    fn first_move(
        &self,
        state: &Self::State,
        wanted: &mut dyn FnMut(&Self::State) -> bool,
    ) -> Option<(Self::Move, Self::State)> {
        let mut found = None;
        self.successors(state, |step, child| {
            if found.is_none() && wanted(&child) {
                found = Some((step, child));
            }
        });
        found
    }

    /// The moves from `start` that take, `length` times, the first result that `wanted(moves_left, result)`
    /// accepts. The caller vouches that there always is one.
    fn follow(
        &self,
        start: &Self::State,
        length: Length,
        wanted: &mut dyn FnMut(Length, &Self::State) -> bool,
    ) -> Vec<Self::Move> {
        let mut state = start.clone();
        let advance = |left| {
            let (step, child) = self
                .first_move(&state, &mut |child| wanted(left, child))
                .expect("a shortest path has a next state");
            state = child;
            step
        };
        (0..length).rev().map(advance).collect()
    }
}

/// A space whose moves can be listed backwards. They need not be moves forwards.
pub trait Reversible: Space {
    /// Whether every move can be undone at its own cost, whatever its rules.
    const IS_UNDIRECTED: bool = false;

    /// Calls `visit` with exactly the states that have a move to `state`, in any order.
    fn predecessors(&self, state: &Self::State, visit: impl FnMut(Self::State));

    /// What is known of its moves backwards.
    fn reversal(&self) -> Reversal {
        if Self::IS_UNDIRECTED { Reversal::Same } else { Reversal::Listed }
    }

    /// Its perfect hash, if it has one that fits 64 bits.
    fn ranks<'a>(&'a self, _: &'a dyn Goal<Self::State>) -> Option<Ranks<'a, Self::State>> {
        None
    }
}

/// A space whose states stand for the positions of a puzzle.
pub trait Encodes<Position>: Space {
    /// The state of a position that has the pieces for which the space was made.
    fn encode(&self, position: &Position) -> Self::State;

    /// The position of a state.
    fn decode(&self, state: &Self::State) -> Position;
}

/// The items of `Reversible` for a space whose every move can be undone: its predecessors are its successors.
#[macro_export]
macro_rules! undoable_moves {
    () => {
        const IS_UNDIRECTED: bool = true;

        fn predecessors(&self, state: &Self::State, mut visit: impl FnMut(Self::State)) {
            self.successors(state, |_, before| visit(before));
        }
    };
}
