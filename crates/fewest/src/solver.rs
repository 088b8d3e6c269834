//! The entry points for a user's own puzzle.

use std::fmt;

use fewest_engine::Engine;

use crate::{Layers, Limit, Options, Outcome, Puzzle, search};

/// Finds the fewest moves from `start` to a goal, with the default [`Options`].
///
/// Those have no timeout, so an endless puzzle without a solution runs until memory is used up or, with an
/// [`Estimate`](crate::Estimate), for ever. For limits, and for many cases, use a [`Solver`].
pub fn solve<P: Puzzle>(puzzle: &P, start: &P::State) -> Outcome<P::Move> {
    Solver::default().solve(puzzle, start)
}

/// Solves cases within one allowance of cores and memory, and keeps the tables that they share.
///
/// Any number of threads may call one solver at once.
pub struct Solver {
    pub(crate) engine: Engine,
}

impl Solver {
    /// A solver that has started no thread and built no table yet.
    pub fn new(options: Options) -> Self {
        Self { engine: Engine::new(options.settings()) }
    }

    /// Finds the fewest moves from `start` to a goal of `puzzle`.
    pub fn solve<P: Puzzle>(&self, puzzle: &P, start: &P::State) -> Outcome<P::Move> {
        let mut solver = self.engine.solver();
        let answer = solver.run(solver.job(), |_, job| Ok(search::shortest(puzzle, start, job)));
        Outcome::of(answer.expect("the search refuses no puzzle").outcome)
    }

    /// Counts the states at each distance from `start`. Goals play no part.
    ///
    /// A puzzle that has both [`Rank`](crate::Rank) and [`Reverse`](crate::Reverse) takes two bits a rank.
    pub fn explore<P: Puzzle<State: Ord>>(&self, puzzle: &P, start: &P::State) -> Layers {
        let budget = self.engine.solver().job().budget;
        let _permit = budget.threads().permit();
        let census = search::census(puzzle, start, &budget);
        Layers { counts: census.layers, stopped: census.stopped.map(Limit::of) }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Solver").finish_non_exhaustive()
    }
}
