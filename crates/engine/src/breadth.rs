//! The choice among the breadth-first searches, for any puzzle.

use std::any::Any;
use std::sync::Arc;

use fewest_parallel::{DistanceTable, TableBuild};
use fewest_space::{Budget, Goal, Limit, Outcome, Ranked, Reversible};

use crate::Key;
use crate::resume;
use crate::{Algorithm, Engine, Job, Solver, Unsupported};

/// A start and its goals, in a space and perhaps in a ranked view of that space.
pub(crate) struct Problem<'a, S: Reversible, R, G> {
    pub(crate) space: &'a S,
    pub(crate) ranked: Option<&'a R>,
    pub(crate) start: S::State,
    pub(crate) goal: G,
}

/// The work that a solver has spent on an unbroken run of cases with one goal.
#[derive(Default)]
pub(crate) struct Streak {
    key: Option<Box<dyn Any + Send>>,
    expanded: u64,
}

impl Streak {
    /// The work spent under `key`, which a change of key resets.
    fn expanded<K: Any + Clone + PartialEq + Send>(&mut self, key: &K) -> &mut u64 {
        if self.key.as_ref().and_then(|key| key.downcast_ref()) != Some(key) {
            *self = Self { key: Some(Box::new(key.clone())), expanded: 0 };
        }
        &mut self.expanded
    }
}

impl Solver<'_> {
    /// Runs the job's breadth-first search. `key` must tell this space and goal from every other.
    ///
    /// `Auto` means `two_ended` until the cases with this goal have cost as much as its table would.
    pub(crate) fn breadth_first<S, R, G>(
        &mut self,
        problem: &Problem<'_, S, R, G>,
        key: impl Any + Clone + PartialEq + Send + Sync,
        job: &mut Job<'_>,
        two_ended: impl FnOnce(&mut Self, &mut Job<'_>) -> Outcome<S::Move>,
    ) -> Result<Outcome<S::Move>, Unsupported>
    where
        S: Reversible,
        R: Ranked + Reversible<State = S::State, Move = S::Move>,
        G: Goal<S::State>,
    {
        let Problem { space, ranked, start, goal } = problem;
        let is_goal = |state: &S::State| goal.matches(state);
        let look_up = |ranked, budget| {
            Ok(self.engine.table(key.clone(), ranked, goal, budget)?.solve(ranked, start, budget))
        };
        Ok(match (job.algorithm, *ranked) {
            (Algorithm::Bfs, Some(ranked)) => {
                fewest_parallel::path_ranked(ranked, start, is_goal, &job.budget, &mut job.counters)
            }
            (Algorithm::Bfs, None) => {
                fewest_parallel::path_hashed(*space, start, is_goal, &job.budget, &mut job.counters)
            }
            (Algorithm::Table, None) => return Err(job.refuse("it has too many positions to number")),
            (Algorithm::Table, Some(ranked)) => look_up(ranked, &job.budget)
                .unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: 0 }),
            (Algorithm::Auto, Some(ranked))
                if TableBuild::bytes(ranked.size()) <= job.budget.memory().total() / 4 =>
            {
                // A case with a deadline keeps half of its time for the search.
                if *self.streak.expanded(&key) >= ranked.size()
                    && let Ok(outcome) = look_up(ranked, &job.budget.halved())
                {
                    job.algorithm = Algorithm::Table;
                    return Ok(outcome);
                }
                job.algorithm = Algorithm::Bidirectional;
                let outcome = two_ended(self, job);
                *self.streak.expanded(&key) += job.counters.expanded;
                outcome
            }
            _ => {
                job.algorithm = Algorithm::Bidirectional;
                two_ended(self, job)
            }
        })
    }

    /// The two-ended search that takes one state at a time.
    pub(crate) fn two_ended<S, R, G>(
        &mut self,
        problem: &Problem<'_, S, R, G>,
        job: &mut Job<'_>,
    ) -> Outcome<S::Move>
    where
        S: Reversible,
        R: Ranked + Reversible<State = S::State, Move = S::Move>,
        G: Goal<S::State>,
    {
        let Problem { space, ranked, start, goal } = problem;
        match ranked {
            Some(ranked) => fewest_bidirectional::ranked(
                *ranked,
                start,
                goal,
                &mut self.bitset,
                &job.budget,
                &mut job.counters,
            ),
            None => fewest_bidirectional::hashed(*space, start, goal, &job.budget, &mut job.counters),
        }
    }
}

impl Engine {
    /// The table of distances to `goal`, built now if need be.
    pub(crate) fn table<S: Ranked + Reversible>(
        &self,
        key: impl Any + PartialEq + Send + Sync,
        space: &S,
        goal: &impl Goal<S::State>,
        budget: &Budget<'_>,
    ) -> Result<Arc<DistanceTable>, Limit> {
        self.cache.entry(&Key::new(key)).get_or_build(budget, |paused| {
            let begin = || TableBuild::new(space, goal, budget.memory());
            resume(paused, begin, |build| build.run(space, budget)).map(TableBuild::finish)
        })
    }
}
