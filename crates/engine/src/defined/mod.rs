//! Chooses the space and the search for a puzzle that comes from a definition.

mod deep;
mod explore;
mod generate;
mod works;

use std::sync::{Arc, Mutex};

use fewest_defined::{
    Aim, Case, Cells, Definition, Loops, Move, Packed, Plain, Position, Stock, Task, Wanted, with_width,
};
use fewest_space::{Budget, Limit, Outcome, Proof, baseline};

use crate::breadth::Problem;
use crate::shelf::lock_in_time;
use crate::tables::{BuildError, TableInfo, build_ahead};
use crate::{Algorithm, Answer, Engine, Job, Solver, Unsupported};
use deep::Deep;

/// Up to this many arrangements, a search from both ends is quick, and ends unsolvable cases too.
const FEW_ARRANGEMENTS: u64 = 1 << 26;

/// The bytes that may be shuffled to find the group of a puzzle before a search: a few tenths of a second.
const GROUP_WORK: u64 = 1 << 28;

/// Tells what is kept for one aim of one definition from all else.
#[derive(Clone, PartialEq)]
struct AimKey(Arc<Definition>, Aim);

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
        let key = AimKey(definition.clone(), task.aim.clone());
        let is_large = task.aim.stock.arrangements() > FEW_ARRANGEMENTS;
        let space = self.engine.packed::<N>(definition, &task.aim.stock);
        let (start, goal) = (Cells::new(&task.start), Wanted::new(definition, &task.aim));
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
        with_width!(definition.cells(), |N| build_ahead::<works::DefinedWorks<N>>(
            self,
            &AimKey(definition.clone(), task.aim)
        ))
    }

    fn packed<const N: usize>(&self, definition: &Arc<Definition>, stock: &Stock) -> Arc<Packed<N>> {
        self.shelf.get((definition.clone(), stock.clone()), || Packed::new(definition, stock))
    }

    /// The round trips of an aim, unless they are too hard to find.
    fn loops(&self, key: &AimKey, budget: &Budget<'_>) -> Result<Option<Arc<Loops>>, Limit> {
        let site = self.shelf.get(key.clone(), Mutex::<Option<Option<Arc<Loops>>>>::default);
        let mut found = lock_in_time(&site, budget)?;
        if found.is_none() {
            *found = Some(Loops::new(&key.0, &key.1, GROUP_WORK, budget)?.map(Arc::new));
        }
        Ok(found.clone().flatten())
    }

    /// Whether the group of the puzzle proves a start unsolvable. Half of the time is kept for a search.
    fn rules_out(&self, key: &AimKey, start: &[u8], budget: &Budget<'_>) -> bool {
        let loops = self.loops(key, &budget.halved()).ok().flatten();
        loops.is_some_and(|loops| loops.is_solvable(start) == Some(false))
    }
}
