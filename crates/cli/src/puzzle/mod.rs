//! Joins each puzzle's text to the engine. The commands are generic over these traits.

mod command;
mod kinds;

use std::time::Instant;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{Answer, Engine, GenerateError, Recipe, Solver, TooLarge, Unsupported};
use fewest_formats::record::{Searched, Stats};
use fewest_formats::{Reading, Spelling};
use fewest_space::Census;

pub(crate) use self::command::{PuzzleCommand, cups_rules};
use crate::failure::Result;

/// A puzzle that the engine can solve.
pub(crate) trait Solvable: Spelling {
    fn solve(&self, solver: &mut Solver<'_>, case: &Self::Case) -> Result<Answer<Self::Move>, Unsupported>;

    /// Whether every algorithm ends the case well within a second, so that others may queue behind it.
    fn is_small(&self, case: &Self::Case) -> bool;
}

/// A puzzle whose cases fit on a line.
pub(crate) trait Puzzle: Solvable + Reading {
    fn explore(&self, engine: &Engine, start: &Self::Position) -> Result<Census<Self::Position>, TooLarge>;

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a Self::Position,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<Self::Position, GenerateError>>;

    /// Builds and stores the tables of the goal that the flags name.
    fn build_tables(&self, _: &Engine) -> Result<Vec<TableInfo>> {
        Err(BuildError::Unsupported("it is searched breadth-first, which keeps nothing on disk").into())
    }
}

/// An answer as a record wants it. It has statistics if the time at which its search `began` is given.
#[inline(always)]
pub(crate) fn searched<'a, P: Spelling>(
    case: &'a P::Case,
    Answer { outcome, algorithm, counters }: &'a Answer<P::Move>,
    began: Option<Instant>,
) -> Searched<'a, P> {
    let stats =
        |began: Instant| Stats { algorithm: algorithm.name(), counters: *counters, elapsed: began.elapsed() };
    Searched { case, outcome, stats: began.map(stats) }
}
