//! A user's puzzle as a space of the engine, with whichever abilities it has.

use fewest_space::{Goal, Ranked, Reversible, Space};

use crate::{Puzzle, Rank, Reverse};

/// `B` and `R` are `()` where an ability is not used.
pub(crate) struct Adapted<'a, P, B, R> {
    pub(crate) puzzle: &'a P,
    pub(crate) reverse: &'a B,
    pub(crate) rank: &'a R,
}

impl<'a, P> Adapted<'a, P, (), ()> {
    pub(crate) fn plain(puzzle: &'a P) -> Self {
        Self { puzzle, reverse: &(), rank: &() }
    }
}

impl<P: Puzzle, B: Sync, R: Sync> Space for Adapted<'_, P, B, R> {
    type State = P::State;
    type Move = P::Move;

    #[inline(always)]
    fn successors(&self, state: &P::State, visit: impl FnMut(P::Move, P::State)) {
        self.puzzle.moves(state, visit);
    }

    #[inline(always)]
    fn cost(&self, step: &P::Move) -> u64 {
        self.puzzle.cost(step).get()
    }

    fn heap_bytes(&self) -> usize {
        self.puzzle.heap_bytes()
    }
}

impl<P: Puzzle, B: Reverse<P::State>, R: Sync> Reversible for Adapted<'_, P, B, R> {
    #[inline(always)]
    fn predecessors(&self, state: &P::State, visit: impl FnMut(P::State)) {
        self.reverse.before(state, visit);
    }
}

impl<P: Puzzle, B: Sync, R: Rank<P::State>> Ranked for Adapted<'_, P, B, R> {
    fn size(&self) -> u64 {
        self.rank.ranks()
    }

    #[inline(always)]
    fn rank(&self, state: &P::State) -> u64 {
        self.rank.rank(state)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> P::State {
        self.rank.unrank(rank)
    }
}

/// A puzzle's goals, as a test and as a list.
pub(crate) struct Goals<'a, P: Puzzle>(pub(crate) &'a P, pub(crate) Vec<P::State>);

impl<P: Puzzle> Goal<P::State> for Goals<'_, P> {
    #[inline(always)]
    fn matches(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }

    fn count(&self) -> u64 {
        self.1.len() as u64
    }

    fn for_each(&self, visit: impl FnMut(P::State)) {
        self.1.iter().cloned().for_each(visit);
    }
}
