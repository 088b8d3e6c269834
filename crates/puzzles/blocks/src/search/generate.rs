//! Seeded starts, from the pieces of a drawn board.

use std::num::NonZeroUsize;
use std::sync::Arc;

use fewest_engine::{Engine, GenerateError, Recipe, Sampler, SeededRandom, Solver, Starts, starts};
use fewest_space::{Budget, Census, Detail, Length, Limit, Outcome, Resources, Space};

use super::shared::Shared;
use super::{Blocks, Position};
use crate::Case;
use crate::arrangements::{Arrangements, MOST_NODES, Which, rearranged, scattered};
use crate::kernel::Folding;
use crate::layout::{Layout, Placement};

/// Up to this many arrangements, starts of a length are drawn from a table of all. Beyond, they are climbed to.
const MOST_TABLED: u128 = 1 << 25;

/// A count that no budget limits stops at this many nodes, which take a few megabytes and milliseconds.
const FEW_NODES: usize = 1 << 14;

/// The drawn board, without its names.
pub(super) struct Pieces {
    layout: Layout,
    start: Placement,
    all: Option<Arrangements>,
}

impl Pieces {
    pub(super) fn new(case: &Case, budget: &Budget<'_>) -> Self {
        let (layout, start) = Layout::of(case);
        Self { all: Arrangements::new(&layout, Which::All, MOST_NODES, budget), layout, start }
    }

    pub(super) fn at_little_cost(case: &Case) -> Self {
        let ((layout, start), resources) = (Layout::of(case), Resources::new(u64::MAX, NonZeroUsize::MIN));
        let all = Arrangements::new(&layout, Which::All, FEW_NODES, &resources.budget(Detail::Length));
        Self { layout, start, all }
    }

    /// A random arrangement, which is uniform if they were counted.
    pub(super) fn shuffled(&self, random: &mut SeededRandom) -> Placement {
        let uniform = self.all.as_ref().and_then(|all| all.draw(random));
        uniform.unwrap_or_else(|| rearranged(&self.layout, &self.start, random))
    }

    /// A uniform arrangement.
    pub(super) fn draw(&self, random: &mut SeededRandom) -> Option<Placement> {
        self.all
            .as_ref()
            .and_then(|all| all.draw(random))
            .or_else(|| scattered(&self.layout, Which::All, random))
    }

    /// The case of `drawn` with another start.
    pub(super) fn case(&self, drawn: &Case, start: &Placement) -> Case {
        Case { start: self.layout.draw(start, (&drawn.start, &self.start)), ..drawn.clone() }
    }
}

pub(super) fn boards<'a>(drawn: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
    match placements(drawn, recipe, engine) {
        Ok(starts) => {
            let pieces = drawn.pieces(&engine.generating_budget());
            Box::new(starts.map(|start| start.map(|start| pieces.case(&drawn.case, &start).into())))
        }
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

fn placements<'a>(
    drawn: &'a Position,
    recipe: Recipe,
    engine: &'a Engine,
) -> Result<Starts<'a, Placement>, GenerateError> {
    let (budget, mut random) = (engine.generating_budget(), SeededRandom::new(recipe.seed));
    let pieces @ Pieces { layout, start, all } = drawn.pieces(&budget);
    let goals = Arrangements::new(layout, Which::Goals, MOST_NODES, &budget);
    budget.check_time().map_err(GenerateError::Stopped)?;
    if layout.is_hopeless() || goals.as_ref().is_some_and(|goals| goals.count() == 0) {
        return Err(GenerateError::NoGoal);
    }
    let shared = Shared::of(layout.clone(), Folding::Forbidden, engine);
    if let Some(length) = recipe.length
        && all.as_ref().is_some_and(|all| all.count() <= MOST_TABLED)
    {
        let layer = shared.packed.layer(layout, length, &budget).map_err(GenerateError::Stopped)?;
        if layer.count == 0 {
            return Err(GenerateError::NoSuchLength { length, most: layer.radius });
        }
        return Ok(Box::new(std::iter::repeat_with(move || Ok((layer.get)(random.below(layer.count))))));
    }
    let goal = match &goals {
        _ if layout.is_goal(start) => Some(start.clone()),
        Some(goals) => goals.draw(&mut random),
        None => scattered(layout, Which::Goals, &mut random),
    };
    let (goal, has_one_goal) =
        (goal.ok_or(GenerateError::NoGoal)?, goals.is_some_and(|goals| goals.count() == 1));
    let sampler =
        Boards { solver: engine.solver(), budget, drawn: &drawn.case, pieces, shared, goal, has_one_goal };
    Ok(starts(sampler, recipe, budget))
}

struct Boards<'a> {
    solver: Solver<'a>,
    budget: Budget<'a>,
    drawn: &'a Case,
    pieces: &'a Pieces,
    shared: Arc<Shared>,
    goal: Placement,
    has_one_goal: bool,
}

impl Sampler for Boards<'_> {
    type Position = Placement;

    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Placement, Limit> {
        loop {
            self.budget.check_time()?;
            let start = self.pieces.draw(random).ok_or(Limit::Memory)?;
            match self.solver.solve_within(&Blocks, &self.pieces.case(self.drawn, &start), self.budget) {
                Outcome::Solved { .. } => return Ok(start),
                Outcome::Stopped { limit, .. } => return Err(limit),
                Outcome::Unsolvable(_) => {}
            }
        }
    }

    fn goal(&self) -> Placement {
        self.goal.clone()
    }

    fn before(&self, placement: &Placement) -> Vec<Placement> {
        let mut neighbours = Vec::new();
        self.pieces.layout.successors(placement, |_, neighbour| neighbours.push(neighbour));
        neighbours
    }

    fn distance(&mut self, placement: &Placement) -> Result<Length, Limit> {
        self.solver.length(&Blocks, &self.pieces.case(self.drawn, placement), self.budget)
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Placement>, Limit>> {
        let budget = Budget { max_length: Some(depth), ..self.budget };
        self.has_one_goal.then(|| Ok(self.shared.packed.census(&self.goal, &budget)))
    }
}
