//! Chooses the space and the search for a puzzle that comes from a definition.

mod builder;
mod deep;
mod explore;
mod generate;

use std::sync::Arc;

use fewest_defined::{
    Case, Cells, Definition, Move, Objective, Packed, PieceCounts, Plain, Position, RoundTrips, Task, Wanted,
    with_width,
};
use fewest_space::{Budget, Limit, Outcome, Proof, baseline};

use crate::Key;
use crate::breadth::Problem;
use crate::tables::{BuildError, TableInfo, build_ahead};
use crate::{Algorithm, Answer, Engine, Job, Solver, Unsupported};
use deep::Deep;

/// Up to this many arrangements, a search from both ends is quick, and ends unsolvable cases too.
const FEW_ARRANGEMENTS: u64 = 1 << 26;

/// The bytes that may be shuffled to find the group of a puzzle before a search: a few tenths of a second.
const GROUP_WORK: u64 = 1 << 28;

/// Tells what is kept for one objective of one definition from all else.
#[derive(Clone, PartialEq)]
struct ObjectiveKey(Arc<Definition>, Objective);

impl<'e> Solver<'e> {
    /// Solves a case of `definition`.
    pub fn defined(
        &mut self,
        definition: &Arc<Definition>,
        case: &Case,
    ) -> Result<Answer<Move>, Unsupported> {
        self.defined_job(definition, case, self.job())
    }

    pub(crate) fn defined_job(
        &mut self,
        definition: &Arc<Definition>,
        case: &Case,
        job: Job<'e>,
    ) -> Result<Answer<Move>, Unsupported> {
        if job.algorithm == Algorithm::Baseline {
            return self.run(job, |_, job| {
                let is_goal = |position: &String| Plain::is_goal(case, position);
                Ok(baseline::search(
                    &Plain(definition),
                    &Plain::start(case),
                    is_goal,
                    &job.budget,
                    &mut job.counters,
                ))
            });
        }
        let Some(task) = Task::new(definition, case) else {
            return Ok(job.answer(Outcome::Unsolvable(Proof::Abstraction)));
        };
        self.run(job, |solver, job| {
            with_width!(definition.cells(), |N| solver.search_defined::<N>(definition, &task, job))
        })
    }

    fn search_defined<const N: usize>(
        &mut self,
        definition: &Arc<Definition>,
        task: &Task,
        job: &mut Job<'_>,
    ) -> Result<Outcome<Move>, Unsupported> {
        let key = ObjectiveKey(definition.clone(), task.objective.clone());
        let is_large = task.objective.pieces.arrangements() > FEW_ARRANGEMENTS;
        let space = self.engine.packed::<N>(definition, &task.objective.pieces);
        let (start, goal) = (Cells::new(&task.start), Wanted::new(definition, &task.objective));
        if job.algorithm == Algorithm::Ida || job.algorithm == Algorithm::Auto && is_large {
            return Ok(Deep { engine: self.engine, key: &key, space: &space, start, goal: &goal }.search(job));
        }
        if is_large && self.engine.rules_out(&key, &task.start, &job.budget) {
            return Ok(Outcome::Unsolvable(Proof::Group));
        }
        let ranked = space.ranked();
        let problem = Problem { space: &*space, ranked: ranked.as_ref(), start, goal };
        self.breadth_first(&problem, key, job, |solver, job| solver.two_ended(&problem, job))
    }
}

impl Engine {
    /// Builds and stores the strongest tables for `goal` that are worth having within the memory.
    pub fn build_defined_tables(
        &self,
        definition: &Arc<Definition>,
        goal: &Position,
    ) -> Result<Vec<TableInfo>, BuildError> {
        let task =
            Task::new(definition, &Case::solved(definition, goal)).expect("a solved case has its pieces");
        with_width!(definition.cells(), |N| build_ahead::<builder::DefinedBuilder<N>>(
            self,
            &ObjectiveKey(definition.clone(), task.objective)
        ))
    }

    fn packed<const N: usize>(&self, definition: &Arc<Definition>, pieces: &PieceCounts) -> Arc<Packed<N>> {
        self.cache.get(&Key::new((definition.clone(), pieces.clone())), || Packed::new(definition, pieces))
    }

    /// The round trips of an objective, unless they are too hard to find.
    fn round_trips(&self, key: &ObjectiveKey, budget: &Budget<'_>) -> Result<Option<Arc<RoundTrips>>, Limit> {
        let find =
            |_: &mut Option<()>| Ok(RoundTrips::new(&key.0, &key.1, GROUP_WORK, budget)?.map(Arc::new));
        Ok(Option::clone(&*self.cache.entry(&Key::new(key.clone())).get_or_build(budget, find)?))
    }

    /// Whether the group of the puzzle proves a start unsolvable. Half of the time is kept for a search.
    fn rules_out(&self, key: &ObjectiveKey, start: &[u8], budget: &Budget<'_>) -> bool {
        let round_trips = self.round_trips(key, &budget.halved()).ok().flatten();
        round_trips.is_some_and(|round_trips| round_trips.is_solvable(start) == Some(false))
    }
}
