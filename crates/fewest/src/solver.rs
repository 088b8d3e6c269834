//! The entry points for a user's own puzzle.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fewest_engine::{Algorithm, Effort, Engine, Paths};

use crate::control::Callback;
use crate::outcome::Prediction;
use crate::search::Own;
use crate::{Answer, Cancel, Distances, Layers, Limit, Options, Outcome, Progress, Puzzle, Reverse, search};

/// Finds the fewest moves from `start` to a goal, with the default [`Options`].
///
/// Those have no timeout, so an endless puzzle without a solution runs until memory is used up or, with an
/// [`Estimate`](crate::Estimate), for ever. For limits, and for many cases, use a [`Solver`].
pub fn solve<P: Puzzle>(puzzle: &P, start: &P::State) -> Outcome<P::Move> {
    Solver::default().solve(puzzle, start)
}

/// Solves cases within one allowance of cores and memory, and keeps the tables that they share.
///
/// Any number of threads may call one solver at once, those of a rayon pool too.
pub struct Solver {
    pub(crate) engine: Engine,
}

impl Solver {
    /// A solver that has started no thread and built no table yet.
    pub fn new(options: Options) -> Self {
        Self { engine: Engine::new(options.settings()) }
    }

    /// The same solver, with the same cores, memory and tables, whose calls end when `cancel` says so.
    ///
    /// ```
    /// let cancel = fewest::Cancel::new();
    /// let solver = fewest::Solver::default().with_cancel(&cancel);
    /// std::thread::spawn(move || cancel.cancel());
    /// let hard = "0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1";
    /// let outcome = solver.tiles(hard, "ordered")?;
    /// assert!(matches!(outcome, fewest::Outcome::Stopped { limit: fewest::Limit::Cancelled, .. }));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        Self { engine: self.engine.with(|settings| settings.stop = Some(cancel.0.clone())) }
    }

    /// The same solver, with the same cores, memory and tables, whose long searches call `report` now and then.
    ///
    /// It is called on any of the search's threads. It should return quickly, and must not wait for a solver.
    #[must_use]
    pub fn with_progress(&self, report: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { engine: self.engine.with(|settings| settings.observer = Some(Arc::new(Callback(report)))) }
    }

    /// Finds the fewest moves from `start` to a goal of `puzzle`.
    pub fn solve<P: Puzzle>(&self, puzzle: &P, start: &P::State) -> Outcome<P::Move> {
        self.answer(puzzle, start).outcome
    }

    /// The same, with the counters of the search.
    pub fn answer<P: Puzzle>(&self, puzzle: &P, start: &P::State) -> Answer<P::Move> {
        let (settings, is_costly) = (self.engine.settings(), |step: &P::Move| puzzle.cost(step).get() > 1);
        // Only IDA* splits a search, and a whole answer serves every part.
        let is_split = settings.part.is_some() && puzzle.with_estimate().is_some();
        let solve = |engine: &Engine, own: &Own<'_, P>| {
            let whole =
                (settings.part.is_some() && !is_split).then(|| engine.with(|settings| settings.part = None));
            let engine = whole.as_ref().unwrap_or(engine);
            engine.solver().solve(own, start).expect("`auto` serves every puzzle")
        };
        // These would have no time left for a second search, or would need the costs after the first.
        let wants_bounds = settings.effort != Effort::Prove && puzzle.with_estimate().is_some();
        let mut has_costs = wants_bounds || is_split || settings.count || settings.hints;
        puzzle.moves(start, |step, _| has_costs |= is_costly(&step));
        let (own, budget) = (Own::new(puzzle, has_costs), self.engine.budget());
        let answer = solve(&self.engine, &own);
        // No move costs less than 1, so the fewest moves are the cheapest if each of them costs just that.
        let is_right = has_costs
            || answer.algorithm == Algorithm::AStar
            || !answer.outcome.moves().unwrap_or_default().iter().any(is_costly);
        let checked = |answer, own: &Own<'_, P>| {
            Answer::of(answer, settings).unless_overestimated(|length| own.overestimates(start, length))
        };
        if is_right && !own.is_misled.load(Relaxed) {
            return checked(answer, &own);
        }
        let rest = self.engine.with(|settings| settings.timeout = budget.time_left());
        let own = Own::new(puzzle, true);
        let mut again = solve(&rest, &own);
        again.counters += answer.counters;
        checked(again, &own)
    }

    /// Predicts what [`answer`](Self::answer) would spend to rule out each length, up to [`Options::max_length`] or
    /// the length of a solution that is found first. It is empty for a puzzle without an [`Estimate`](crate::Estimate).
    pub fn estimate<P: Puzzle>(&self, puzzle: &P, start: &P::State) -> Vec<Prediction> {
        let mut has_costs = false;
        puzzle.moves(start, |step, _| has_costs |= puzzle.cost(&step).get() > 1);
        self.engine
            .solver()
            .estimate(&Own::new(puzzle, has_costs), start)
            .map(Prediction::all)
            .unwrap_or_default()
    }

    /// Every shortest solution in turn, in move order. There is none if the case is unsolvable. With
    /// [`Options::extra`] the longer ones follow, and all are found before the first is given.
    ///
    /// # Errors
    ///
    /// If a limit comes before the first.
    pub fn solutions<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Result<impl Iterator<Item = Vec<P::Move>> + use<P>, Limit> {
        let engine = self.engine.with(|settings| settings.part = None);
        let (own, budget, mut solver) = (Own::new(puzzle, true), engine.budget(), engine.solver());
        let answer = solver.solve(&own, start).expect("`auto` serves every puzzle");
        let mut longer = Vec::new();
        let paths = match (&answer.outcome, engine.settings().wanted.extra) {
            (fewest_space::Outcome::Stopped { limit, .. }, _) => Err(*limit),
            (&fewest_space::Outcome::Solved { length, .. }, Some(extra)) => {
                let within = (length..=length.saturating_add(extra), budget);
                let listed = solver.for_each_solution(&own, start, &answer, within, &mut |solution| {
                    longer.push(solution.moves);
                    ControlFlow::Continue(())
                });
                listed.map(|()| None)
            }
            _ => solver.paths(&own, start, &answer, budget),
        };
        let paths = paths.map_err(|limit| Limit::of(limit, self.engine.settings()))?;
        Ok(paths.into_iter().flat_map(Paths::list).chain(longer))
    }

    /// Counts the states at each distance from `start`. Goals and costs play no part.
    ///
    /// A puzzle that has both [`Rank`](crate::Rank) and [`Reverse`] takes two bits a rank.
    pub fn explore<P: Puzzle<State: Ord>>(&self, puzzle: &P, start: &P::State) -> Layers {
        let census = self.engine.on_one_core(|budget| search::census(puzzle, start, budget));
        Layers {
            counts: census.layers,
            stopped: census.stopped.map(|limit| Limit::of(limit, self.engine.settings())),
        }
    }

    /// Finds the fewest moves from every state, by one search backwards from the goals.
    ///
    /// A puzzle that has [`Rank`](crate::Rank) takes a byte a rank and every core, and any other a hash map.
    /// Costs and [`Options::max_length`] play no part.
    ///
    /// # Errors
    ///
    /// If time or memory runs out, or the call is cancelled.
    pub fn distances<P: Puzzle + Reverse<P::State>>(&self, puzzle: P) -> Result<Distances<P>, Limit> {
        let distances = self.engine.on_one_core(|budget| Distances::new(puzzle, budget));
        distances.map_err(|limit| Limit::of(limit, self.engine.settings()))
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
