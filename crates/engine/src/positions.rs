//! What the engine asks of a puzzle whose positions can be counted and drawn at random.

use fewest_space::{Budget, Census, Detail};

use crate::tables::{BuildError, TableInfo};
use crate::{Domain, Engine, Recipe, SeededRandom, Starts, TooLarge};

/// The calls on a position that come without a case.
pub trait Positions: Domain {
    /// An arrangement of the pieces.
    type Position;

    /// Counts the positions at each distance from `start`.
    fn census(
        &self,
        start: &Self::Position,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Self::Position>, TooLarge>;

    /// Counts positions by the length of their shortest solution. The `Err` says why it cannot.
    fn census_to_goal(
        &self,
        scope: Scope<'_, Self>,
        engine: &Engine,
    ) -> Result<Census<Self::Position>, Uncountable>;

    /// Any arrangement of the pieces of `goal`, unless it is known that all can be solved.
    fn shuffled(&self, _goal: &Self::Position, _: &mut SeededRandom) -> Option<Self::Position> {
        None
    }

    /// An endless run of seeded starts for `goal`, or none if the puzzle cannot make any.
    fn starts<'a>(&self, _goal: &'a Self::Position, _: Recipe, _: &'a Engine) -> Starts<'a, Self::Position> {
        Box::new(std::iter::empty())
    }

    /// Builds and stores the strongest tables for `goal` that are worth having within the memory.
    fn build_tables(&self, _goal: &Self::Position, _: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        Err(BuildError::Unsupported("it is searched breadth-first, which keeps nothing on disk"))
    }
}

/// Which positions to count towards a goal.
pub enum Scope<'a, D: Positions + ?Sized> {
    /// All that can reach this goal.
    Goal(&'a D::Position),
    /// Those that the start of a case reaches.
    Case(&'a D::Case),
}

/// Why positions cannot be counted towards a goal.
#[derive(Clone, Copy, Debug)]
pub enum Uncountable {
    /// They do not fit.
    TooLarge(TooLarge),
    /// Without a start they cannot be listed, for this reason.
    NeedsStart(&'static str),
}

impl From<TooLarge> for Uncountable {
    fn from(refusal: TooLarge) -> Self {
        Self::TooLarge(refusal)
    }
}

impl Engine {
    /// [`Positions::census_to_goal`] where a case has one goal, and every move can be undone at its own cost.
    pub fn explore_from_goal<D: Positions>(
        &self,
        domain: &D,
        scope: Scope<'_, D>,
        goal_of: impl FnOnce(&D::Case) -> D::Position,
    ) -> Result<Census<D::Position>, Uncountable> {
        let budget = Budget { max_length: None, detail: Detail::Length, ..self.budget() };
        Ok(match scope {
            Scope::Goal(goal) => self.explore(domain, goal)?,
            Scope::Case(case) => match self.solver().is_unsolvable(domain, case, budget) {
                Ok(false) => self.explore(domain, &goal_of(case))?,
                verdict => Census::empty(verdict.err()),
            },
        })
    }

    /// Counts the positions at each distance from `start`.
    pub fn explore<D: Positions>(
        &self,
        domain: &D,
        start: &D::Position,
    ) -> Result<Census<D::Position>, TooLarge> {
        self.on_one_core(|budget| domain.census(start, self, budget))
    }
}
