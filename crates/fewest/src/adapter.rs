//! A user's puzzle as a space of the engine, with whichever abilities it has.

use fewest_space::{Code, Goal, Ranks, Reversal, Reversible, Space};

use crate::{Puzzle, Rank, Reverse};

pub(crate) struct Adapted<'a, P, B> {
    pub(crate) puzzle: &'a P,
    pub(crate) reverse: Option<&'a B>,
}

/// A puzzle with the abilities that it has opted in to.
pub(crate) fn adapted<P: Puzzle>(puzzle: &P) -> Adapted<'_, P, impl Reverse<P::State>> {
    Adapted { puzzle, reverse: puzzle.with_reverse() }
}

impl<P: Puzzle, B: Sync> Space for Adapted<'_, P, B> {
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

impl<P: Puzzle, B: Reverse<P::State>> Reversible for Adapted<'_, P, B> {
    #[inline(always)]
    fn predecessors(&self, state: &P::State, visit: impl FnMut(P::State)) {
        if let Some(reverse) = self.reverse {
            reverse.before(state, visit);
        }
    }

    fn reversal(&self) -> Reversal {
        self.reverse.map_or(Reversal::Unknown, |_| Reversal::Listed)
    }

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<P::State>) -> Option<Ranks<'a, P::State>> {
        self.puzzle.with_rank().map(|rank| Ranks::new(self, goal, rank.ranks(), ByRank(rank)))
    }
}

struct ByRank<'a, R>(&'a R);

impl<State, R: Rank<State>> Code<State> for ByRank<'_, R> {
    type Key = u64;

    #[inline(always)]
    fn key(&self, state: State) -> u64 {
        self.0.rank(&state)
    }

    #[inline(always)]
    fn state(&self, &rank: &u64) -> State {
        self.0.unrank(rank)
    }
}

/// A puzzle's goals, as a test and perhaps as a list.
pub(crate) struct Goals<'a, P: Puzzle>(pub(crate) &'a P, pub(crate) Option<Vec<P::State>>);

impl<P: Puzzle> Goal<P::State> for Goals<'_, P> {
    #[inline(always)]
    fn matches(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }

    fn count(&self) -> u64 {
        self.1.as_ref().map_or(u64::MAX, |goals| goals.len() as u64)
    }

    fn states(&self) -> Box<dyn Iterator<Item = P::State> + '_> {
        Box::new(self.1.iter().flatten().cloned())
    }
}
