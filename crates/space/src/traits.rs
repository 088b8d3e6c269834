//! What a search that takes one state at a time asks of a puzzle.

use std::hash::Hash;

use crate::Length;

/// States, and the moves between them.
pub trait Space: Sync {
    /// A position.
    type State: Clone + Eq + Hash + Send + Sync;
    /// The name of a move.
    type Move: Clone + Send;

    /// Calls `visit` with each move from `state` and its result, in move order.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));

    /// Appends the successors of one of `states` after another, until `batch` holds `enough`. Returns how many
    /// of them that took. A space may do this faster than by [`Space::successors`].
    #[inline(always)]
    fn append_successors(
        &self,
        states: &[Self::State],
        batch: &mut Vec<Self::State>,
        enough: usize,
    ) -> usize {
        append(
            states,
            batch,
            enough,
            #[inline(always)]
            |state, batch| self.successors(state, |_, child| batch.push(child)),
        )
    }

    /// What a move costs, from 1. Only the searches that are said to know costs ask.
    #[inline(always)]
    fn cost(&self, _: &Self::Move) -> Length {
        1
    }

    /// The heap memory that one state owns, which searches count against their budget.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The first move from `state` whose result is `wanted`.
    fn first_move(
        &self,
        state: &Self::State,
        mut wanted: impl FnMut(&Self::State) -> bool,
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
        mut wanted: impl FnMut(Length, &Self::State) -> bool,
    ) -> Vec<Self::Move> {
        let mut state = start.clone();
        let advance = |left| {
            let (step, child) = self
                .first_move(&state, |child| wanted(left, child))
                .expect("a shortest path has a next state");
            state = child;
            step
        };
        (0..length).rev().map(advance).collect()
    }
}

/// A space whose moves can be listed backwards. They need not be moves forwards.
pub trait Reversible: Space {
    /// Calls `visit` with exactly the states that have a move to `state`, in any order.
    fn predecessors(&self, state: &Self::State, visit: impl FnMut(Self::State));

    /// The same as [`Space::append_successors`], backwards.
    #[inline(always)]
    fn append_predecessors(
        &self,
        states: &[Self::State],
        batch: &mut Vec<Self::State>,
        enough: usize,
    ) -> usize {
        append(
            states,
            batch,
            enough,
            #[inline(always)]
            |state, batch| self.predecessors(state, |parent| batch.push(parent)),
        )
    }
}

#[inline(always)]
fn append<T>(states: &[T], batch: &mut Vec<T>, enough: usize, push: impl Fn(&T, &mut Vec<T>)) -> usize {
    let mut taken = 0;
    while taken < states.len() && batch.len() < enough {
        push(&states[taken], batch);
        taken += 1;
    }
    taken
}

/// A space with a perfect hash.
pub trait Ranked: Space {
    /// The number of ranks. Some may belong to states that cannot be reached.
    fn size(&self) -> u64;

    /// A number below [`Ranked::size`] that no other state of the search has.
    fn rank(&self, state: &Self::State) -> u64;

    /// The state that has `rank`.
    fn unrank(&self, rank: u64) -> Self::State;
}

/// A space that has a perfect hash unless it is too large.
pub trait MaybeRanked: Reversible {
    /// The same space with its perfect hash.
    fn ranked(&self) -> Option<impl Ranked + Reversible<State = Self::State, Move = Self::Move>>;
}

/// A space whose states stand for the positions of a puzzle.
pub trait Encodes<Position>: Space {
    /// The state of a position that has the pieces for which the space was made.
    fn encode(&self, position: &Position) -> Self::State;

    /// The position of a state.
    fn decode(&self, state: &Self::State) -> Position;
}

/// Makes a space whose every move can be undone `Reversible`: its predecessors are its successors.
#[macro_export]
macro_rules! undoable_moves {
    ([$($generics:tt)*] $space:ty) => {
        impl<$($generics)*> $crate::Reversible for $space {
            #[inline(always)]
            fn predecessors(&self, state: &Self::State, mut visit: impl FnMut(Self::State)) {
                self.successors(
                    state,
                    #[inline(always)]
                    |_, before| visit(before),
                );
            }

            #[inline(always)]
            fn append_predecessors(
                &self,
                states: &[Self::State],
                batch: &mut Vec<Self::State>,
                enough: usize,
            ) -> usize {
                self.append_successors(states, batch, enough)
            }
        }
    };
}

impl<S: Space> Space for &S {
    type State = S::State;
    type Move = S::Move;

    #[inline(always)]
    fn successors(&self, state: &S::State, visit: impl FnMut(S::Move, S::State)) {
        S::successors(self, state, visit);
    }

    #[inline(always)]
    fn append_successors(&self, states: &[S::State], batch: &mut Vec<S::State>, enough: usize) -> usize {
        S::append_successors(self, states, batch, enough)
    }

    fn heap_bytes(&self) -> usize {
        S::heap_bytes(self)
    }

    #[inline(always)]
    fn cost(&self, step: &S::Move) -> Length {
        S::cost(self, step)
    }
}

impl<S: Reversible> Reversible for &S {
    #[inline(always)]
    fn predecessors(&self, state: &S::State, visit: impl FnMut(S::State)) {
        S::predecessors(self, state, visit);
    }

    #[inline(always)]
    fn append_predecessors(&self, states: &[S::State], batch: &mut Vec<S::State>, enough: usize) -> usize {
        S::append_predecessors(self, states, batch, enough)
    }
}

impl<S: Ranked> Ranked for &S {
    fn size(&self) -> u64 {
        S::size(self)
    }

    #[inline(always)]
    fn rank(&self, state: &S::State) -> u64 {
        S::rank(self, state)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> S::State {
        S::unrank(self, rank)
    }
}
