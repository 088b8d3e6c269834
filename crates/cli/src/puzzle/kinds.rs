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
        solver.tiles(case)
    }

    #[inline]
    fn is_small(&self, case: &tiles::Case) -> bool {
        case.shape().cells() <= 9
    }
}

impl Puzzle for TilesText {
    fn explore(&self, engine: &Engine, start: &tiles::Board) -> Result<Census<tiles::Board>, TooLarge> {
        engine.explore_tiles(start)
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a tiles::Board,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<tiles::Board, GenerateError>> {
        engine.generate_tiles(goal, recipe)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        Ok(engine.build_tiles_tables(&self.position(None)?)?)
    }
}

impl Solvable for CupsText {
    fn solve(&self, solver: &mut Solver<'_>, case: &cups::Case) -> Result<Answer<Jump>, Unsupported> {
        solver.cups(case)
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
        engine.explore_cups(start, self.rules())
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a Row,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<Row, GenerateError>> {
        engine.generate_cups(goal, self.rules(), recipe)
    }
}

impl Solvable for MazeText {
    fn solve(&self, solver: &mut Solver<'_>, maze: &Maze) -> Result<Answer<Heading>, Unsupported> {
        solver.maze(maze)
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
        solver.defined(self.definition(), case)
    }

    fn is_small(&self, _: &fewest_defined::Case) -> bool {
        self.definition().cells() <= 9 && self.definition().rules().len() <= 64
    }
}

impl Puzzle for DefinedText {
    fn explore(&self, engine: &Engine, start: &Position) -> Result<Census<Position>, TooLarge> {
        engine.explore_defined(self.definition(), start)
    }

    fn generate<'a>(
        &'a self,
        engine: &'a Engine,
        goal: &'a Position,
        recipe: Recipe,
    ) -> impl Iterator<Item = Result<Position, GenerateError>> {
        engine.generate_defined(self.definition(), goal, recipe)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        Ok(engine.build_defined_tables(self.definition(), &self.position(None)?)?)
    }
}
