//! What the engine asks of a puzzle whose positions can be counted and drawn at random.

use fewest_space::{Budget, Census};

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

impl Engine {
    /// Counts the positions at each distance from `start`.
    pub fn explore<D: Positions>(
        &self,
        domain: &D,
        start: &D::Position,
    ) -> Result<Census<D::Position>, TooLarge> {
        self.on_one_core(|budget| domain.census(start, self, budget))
    }
}
