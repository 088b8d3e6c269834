//! What the engine does for tiles, cups, mazes and definitions.

use fewest_defined::{Move, Position};
use fewest_engine::tables::TableInfo;
use fewest_engine::{Answer, Engine, GenerateError, Recipe, Solver, TooLarge, Unsupported};
use fewest_formats::Reading;
use fewest_formats::cups::CupsText;
use fewest_formats::defined::DefinedText;
use fewest_formats::maze::MazeText;
use fewest_formats::tiles::TilesText;
use fewest_puzzles::cups::{self, Jump, Row};
use fewest_puzzles::maze::{Heading, Maze};
use fewest_puzzles::tiles::{self, Direction};
use fewest_space::Census;

use super::{Puzzle, Solvable};
use crate::failure::Result;

impl Solvable for TilesText {
    #[inline(always)]
    fn solve(&self, solver: &mut Solver<'_>, case: &tiles::Case) -> Result<Answer<Direction>, Unsupported> {
        solver.solve(&fewest_engine::tiles::SlidingTiles, case)
    }

    #[inline]
    fn is_small(&self, case: &tiles::Case) -> bool {
        case.shape().cells() <= 9
    }
}

impl Puzzle for TilesText {
    fn explore(&self, engine: &Engine, start: &tiles::Board) -> Result<Census<tiles::Board>, TooLarge> {
        engine.explore(&fewest_engine::tiles::SlidingTiles, start)
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a tiles::Board,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<tiles::Board, GenerateError>> {
        engine.generate(&fewest_engine::tiles::SlidingTiles, goal, recipe)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        Ok(engine.build_tables(&fewest_engine::tiles::SlidingTiles, &self.position(None)?)?)
    }
}

impl Solvable for CupsText {
    fn solve(&self, solver: &mut Solver<'_>, case: &cups::Case) -> Result<Answer<Jump>, Unsupported> {
        solver.solve(&fewest_engine::cups::Cups::default(), case)
    }

    fn is_small(&self, case: &cups::Case) -> bool {
        // The number of arrangements, built up a cup at a time.
        let mut seen = [0_u8; 128];
        let mut cups = (1..).zip(case.start().cups());
        let arrangements = cups.try_fold(1_u32, |count, (length, &cup)| {
            let alike = &mut seen[usize::from(cup & 127)];
            *alike += 1;
            Some(count * length / u32::from(*alike)).filter(|&count| count <= 200_000)
        });
        arrangements.is_some()
    }
}

impl Puzzle for CupsText {
    fn explore(&self, engine: &Engine, start: &Row) -> Result<Census<Row>, TooLarge> {
        engine.explore(&fewest_engine::cups::Cups(self.rules()), start)
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a Row,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<Row, GenerateError>> {
        engine.generate(&fewest_engine::cups::Cups(self.rules()), goal, recipe)
    }
}

impl Solvable for MazeText {
    fn solve(&self, solver: &mut Solver<'_>, maze: &Maze) -> Result<Answer<Heading>, Unsupported> {
        solver.solve(&fewest_engine::maze::Mazes, maze)
    }

    fn is_small(&self, maze: &Maze) -> bool {
        maze.signs.len() <= 100_000
    }
}

impl Solvable for DefinedText {
    fn solve(
        &self,
        solver: &mut Solver<'_>,
        case: &fewest_defined::Case,
    ) -> Result<Answer<Move>, Unsupported> {
        solver.solve(&fewest_engine::defined::Defined(self.definition().clone()), case)
    }

    fn is_small(&self, _: &fewest_defined::Case) -> bool {
        self.definition().cells() <= 9 && self.definition().rules().len() <= 64
    }
}

impl Puzzle for DefinedText {
    fn explore(&self, engine: &Engine, start: &Position) -> Result<Census<Position>, TooLarge> {
        engine.explore(&fewest_engine::defined::Defined(self.definition().clone()), start)
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a Position,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<Position, GenerateError>> {
        engine.generate(&fewest_engine::defined::Defined(self.definition().clone()), goal, recipe)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        Ok(engine.build_tables(
            &fewest_engine::defined::Defined(self.definition().clone()),
            &self.position(None)?,
        )?)
    }
}
