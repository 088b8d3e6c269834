//! The one domain of every defined puzzle.

mod explore;
mod generate;
mod informed;
mod problem;
mod scorer;
mod short;

use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{
    Child, Domain, Encoded, Engine, IdaFn, Job, Positions, Recipe, Scope, SeededRandom, Starts, TooLarge,
    Uncountable,
};
use fewest_space::{Approximator, Budget, Census, Counters, Outcome, baseline};

use crate::key::ObjectiveKey;
use crate::{Case, Definition, Label, Move, Plain, Position, Task};
use explore::Count;

/// The puzzle of one definition.
#[derive(Clone, Debug)]
pub struct Defined(pub Arc<Definition>);

impl Domain for Defined {
    type Case = Case;
    type Move = Move;
    type Key = Vec<Label>;
    type Scratch = ();

    fn key(&self, case: &Case) -> Vec<Label> {
        case.start.cells.clone()
    }

    fn are_same(one: &Move, other: &Move) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let cells = &case.start.cells;
        let legal = (0..)
            .map(Move)
            .zip(self.0.rules())
            .filter(|(_, rule)| rule.when.iter().all(|&(cell, label)| cells[usize::from(cell)] == label));
        let child = |(step, _)| {
            let key = self.0.effect(step).apply(cells);
            let case = Case {
                start: case.start.with_cells(key.clone()),
                goal: case.goal.clone(),
                is_known_solvable: false,
            };
            self.0.allows(&key).then(|| Child { step, cost: self.0.cost(step), case, key })
        };
        legal.filter_map(child).collect()
    }

    fn is_small(&self, _: &Case) -> bool {
        self.0.cells() <= 9 && self.0.rules().len() <= 64
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Move> {
        let is_goal = |position: &String| Plain::is_goal(case, position);
        let search = if self.0.has_costs() { baseline::cheapest } else { baseline::search };
        search(&Plain(&self.0), &Plain::start(case), is_goal, budget, counters)
    }

    fn problem<'a>(&'a self, case: &Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, Move> {
        self.encode(case, job)
    }

    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        self.short_searches(case, engine)
    }
}

impl Positions for Defined {
    type Position = Position;

    /// In `start`, `?` is a label like any other.
    fn census(
        &self,
        start: &Position,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Position>, TooLarge> {
        let task = Task::of_position(&self.0, start);
        let key = &ObjectiveKey(self.0.clone(), task.objective.clone());
        Ok(Count { key, start: &task.start, engine, budget }
            .forwards()?
            .map(|kinds| task.position(start, &kinds)))
    }

    fn census_to_goal(
        &self,
        scope: Scope<'_, Self>,
        engine: &Engine,
    ) -> Result<Census<Position>, Uncountable> {
        let (case, is_reached) = match scope {
            Scope::Goal(goal) => (&Case::solved(&self.0, goal), false),
            Scope::Case(case) => (case, true),
        };
        let Some(task) = Task::unmerged(&self.0, case) else { return Ok(Census::empty(None)) };
        let key = &ObjectiveKey(self.0.clone(), task.objective.clone());
        let census = engine.on_one_core(|budget| {
            let count = Count { key, start: &task.start, engine, budget };
            if is_reached { Ok(count.reached_to_goal()) } else { count.all_to_goal() }
        });
        Ok(census?.map(|kinds| task.position(&case.start, &kinds)))
    }

    fn shuffled(&self, goal: &Position, random: &mut SeededRandom) -> Option<Position> {
        let mut start = Case::solved(&self.0, goal).start;
        let cells: Vec<u8> = (0..=u8::MAX).take(self.0.cells()).collect();
        start.cells = self
            .0
            .shuffled(&cells, |orbit| random.shuffle(orbit))
            .into_iter()
            .map(|cell| start.cells[usize::from(cell)])
            .collect();
        Some(start)
    }

    /// The open cells of `goal` are filled as [`Case::solved`] says.
    fn starts<'a>(&self, goal: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        self.seeded_starts(goal, recipe, engine)
    }

    fn build_tables(&self, goal: &Position, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        self.build_tables_for(&Case::solved(&self.0, goal), engine)
    }
}

impl Defined {
    /// IDA* alone, for a case that is known to have a solution.
    pub fn ida(&self, case: &Case) -> Option<IdaFn<'static, Move>> {
        let Task { start, objective, .. } = Task::new(&self.0, case)?;
        let key = ObjectiveKey(self.0.clone(), objective);
        Some(Box::new(move |ida| informed::ida(&key, &start, ida)))
    }

    /// Builds and stores the tables for the pieces and the goal of a case.
    pub fn build_tables_for(&self, case: &Case, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        let task =
            Task::new(&self.0, case).ok_or(BuildError::Unsupported("its pieces cannot reach the goal"))?;
        informed::build_tables(&ObjectiveKey(self.0.clone(), task.objective), engine)
    }
}
