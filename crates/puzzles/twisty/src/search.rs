//! Twisty puzzles in the engine.

use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{
    COUNTABLE, Child, Domain, Encoded, Engine, Job, Recipe, Sampler, SeededRandom, Solver, Starts, TooLarge,
    starts,
};
use fewest_model::group::Objective;
use fewest_space::{Approximator, Budget, Census, Counters, Length, Limit, Outcome, Proof, Space, baseline};

use crate::cube;
use crate::definition::{Piece, Position};
use crate::rules::{Case, Rules};

/// Where positions are banned there is no group to draw from, and a start is the end of a walk of this many steps.
const WALK_STEPS: usize = 20_000;

#[derive(Clone)]
pub(crate) struct Twisty(pub(crate) Arc<Rules>);

impl Twisty {
    fn objective(&self, goal: &[Piece]) -> Objective {
        self.0.stickers.objective(&self.0.definition, goal)
    }
}

/// The plain rules.
impl Space for Twisty {
    type State = Position;
    type Move = usize;

    fn successors(&self, position: &Position, mut visit: impl FnMut(usize, Position)) {
        self.0.children(position).for_each(|(step, child)| visit(step, child));
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.0.definition.solved[..]) + 16
    }
}

impl Domain for Twisty {
    type Case = Case;
    type Position = Position;
    type Move = usize;
    type Key = Position;
    type Scratch = ();

    fn obstacle(&self, case: &Case) -> Option<Proof> {
        self.0.is_cube.then(|| cube::obstacle(case))?
    }

    fn is_small(&self, _: &Case) -> bool {
        false
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<usize> {
        baseline::search(self, &case.start, |position| *position == case.goal, budget, counters)
    }

    fn problem<'a>(&'a self, case: &'a Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, usize> {
        self.objective(&case.goal).problem(
            self.0.stickers.labels(&case.start, &case.goal),
            case.is_known_solvable,
            job,
        )
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        self.0
            .children(&case.start)
            .map(|(step, key)| Child {
                step,
                cost: 1,
                case: Case { start: key.clone(), ..case.clone() },
                key,
            })
            .collect()
    }

    fn shuffled(&self, goal: &Position, random: &mut SeededRandom) -> Option<Position> {
        let mut start = goal.clone();
        // The centres of a cube say which way up it is.
        for set in &self.0.definition.sets[..self.0.definition.sets.len() - usize::from(self.0.is_cube)] {
            random.shuffle(&mut start[set.slots.clone()]);
            start[set.slots.clone()]
                .iter_mut()
                .for_each(|piece| *piece = piece.twisted(random.below(set.twists.into())));
        }
        Some(start)
    }

    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<usize> + 'a>> {
        let start = self.0.stickers.labels(&case.start, &case.goal);
        Some(
            cube::approximator(&self.0, &start, engine)
                .unwrap_or_else(|| self.objective(&case.goal).approximator(start, engine)),
        )
    }

    fn census(
        &self,
        start: &Position,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Position>, TooLarge> {
        Ok(self
            .objective(start)
            .census(engine, budget)?
            .map(|labels| self.0.stickers.position(&labels, start)))
    }

    fn starts<'a>(&self, goal: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        let budget = engine.generating_budget();
        starts(
            Scrambler {
                domain: self.clone(),
                objective: self.objective(goal),
                goal,
                solver: engine.solver(),
                budget,
            },
            recipe,
            budget,
        )
    }

    fn build_tables(&self, goal: &Position, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        self.objective(goal).build_tables(engine)
    }
}

struct Scrambler<'a> {
    domain: Twisty,
    objective: Objective,
    goal: &'a Position,
    solver: Solver<'a>,
    budget: Budget<'a>,
}

impl Sampler for Scrambler<'_> {
    type Position = Position;

    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Position, Limit> {
        let rules = &self.domain.0;
        if rules.definition.bans.is_empty() {
            let labels = self
                .objective
                .group(self.solver.engine(), &self.budget)?
                .scramble(&self.objective.goal, &mut |bound| random.below(bound));
            return Ok(rules.stickers.position(&labels, self.goal));
        }
        // A walk that stays put at an illegal move, and now and then anyway, tends to the uniform distribution.
        let step = |position: Position, _| {
            let child = rules
                .moves
                .get(random.below(rules.moves.len() + 1))
                .map(|(_, effect)| effect.apply(&position));
            child
                .filter(|child| rules.definition.allows(child) && rules.definition.allows(&position))
                .unwrap_or(position)
        };
        Ok((0..WALK_STEPS).fold(self.goal.clone(), step))
    }

    fn goal(&self) -> Position {
        self.goal.clone()
    }

    fn before(&self, position: &Position) -> Vec<Position> {
        self.domain
            .0
            .children(position)
            .filter(|_| self.domain.0.definition.allows(position))
            .map(|(_, child)| child)
            .collect()
    }

    fn distance(&mut self, position: &Position) -> Result<Length, Limit> {
        self.solver.length(
            &self.domain,
            &Case { start: position.clone(), goal: self.goal.clone(), is_known_solvable: true },
            self.budget,
        )
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Position>, Limit>> {
        (self.objective.arrangements() <= 64.0 * COUNTABLE as f64).then(|| {
            self.domain
                .census(self.goal, self.solver.engine(), &Budget { max_length: Some(depth), ..self.budget })
                .map_err(|_| Limit::Memory)
        })
    }

    /// Rokicki and others proved both for the whole cube.
    fn greatest_distance(&self) -> Option<Length> {
        let rules = &self.domain.0;
        cube::turns_every_face(rules).then_some(if rules.moves.len() == cube::TURNS { 20 } else { 26 })
    }
}
