//! Joins each puzzle's text to the engine. The commands are generic over these traits.

use std::time::Instant;

use fewest_defined::{Move, Position};
use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{Answer, Solver, Unsupported};
use fewest_engine::{Engine, TooLarge};
use fewest_engine::{GenerateError, Recipe};
use fewest_formats::cups::CupsText;
use fewest_formats::defined::DefinedText;
use fewest_formats::maze::MazeText;
use fewest_formats::record::{Searched, Stats};
use fewest_formats::tiles::TilesText;
use fewest_formats::{Reading, Spelling};
use fewest_puzzles::cups::{self, Jump, Row, Rules};
use fewest_puzzles::maze::{Heading, Maze};
use fewest_puzzles::tiles::{self, Direction};
use fewest_space::Census;

use crate::args::{PuzzleArgs, PuzzleName};
use crate::failure::{Exit, Failure, Result};

/// A puzzle that the engine can solve.
pub(crate) trait Solvable: Spelling {
    fn solve(&self, solver: &mut Solver<'_>, case: &Self::Case) -> Result<Answer<Self::Move>, Unsupported>;

    /// Whether every algorithm ends the case well within a second, so that others may queue behind it.
    fn is_small(&self, case: &Self::Case) -> bool;

    /// Solves a case, reading the clock only if `stats` asks for it.
    #[inline(always)]
    fn search(
        &self,
        solver: &mut Solver<'_>,
        case: &Self::Case,
        stats: bool,
    ) -> Result<Timed<Self::Move>, Unsupported> {
        let began = stats.then(Instant::now);
        let answer = self.solve(solver, case)?;
        Ok(Timed { answer, elapsed: began.map(|began| began.elapsed()) })
    }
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

/// A command that serves every [`Puzzle`], and mazes in a way of their own.
pub(crate) trait PuzzleCommand {
    fn puzzle_args(&self) -> &PuzzleArgs;

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit>;

    fn run_on_mazes(&self) -> Result<Exit>;

    fn run(&self) -> Result<Exit> {
        let args = self.puzzle_args();
        refuse_foreign_flags(args)?;
        let goal = args.goal.as_deref().map(fewest_formats::text::tidy);
        match &args.name {
            PuzzleName::Tiles => {
                self.run_on(&TilesText::new(args.size, args.notation.unwrap_or_default(), goal.as_deref())?)
            }
            PuzzleName::Cups => self.run_on(&CupsText::new(cups_rules(args), goal.as_deref())?),
            PuzzleName::Maze => self.run_on_mazes(),
            PuzzleName::Defined(file) => self.run_on(&DefinedText::new(file.read()?, goal.as_deref())?),
        }
    }
}

pub(crate) fn cups_rules(args: &PuzzleArgs) -> Rules {
    let reach = args.reach.map_or(Rules::default().reach, |reach| (reach as usize).min(Row::MOST_CUPS));
    Rules { reach, ring: args.ring, over_empty: args.over_empty }
}

/// A rule that would be ignored is more likely a mistake.
fn refuse_foreign_flags(args: &PuzzleArgs) -> Result<()> {
    let (tiles, cups) = (args.name == PuzzleName::Tiles, args.name == PuzzleName::Cups);
    let foreign = [
        ("--size", args.size.is_some() && !tiles, "tiles"),
        ("--notation", args.notation.is_some() && !tiles, "tiles"),
        ("--reach", args.reach.is_some() && !cups, "cups"),
        ("--ring", args.ring && !cups, "cups"),
        ("--over-empty", args.over_empty && !cups, "cups"),
        ("--goal", args.goal.is_some() && args.name == PuzzleName::Maze, "tiles, cups and definitions"),
    ];
    match foreign.into_iter().find(|&(_, is_foreign, _)| is_foreign) {
        Some((flag, _, owners)) => {
            Err(Failure::usage(format_args!("{flag} applies only to {owners}; leave it out")))
        }
        None => Ok(()),
    }
}

/// An answer, and the time that it took if that was measured.
pub(crate) struct Timed<M> {
    pub(crate) answer: Answer<M>,
    elapsed: Option<std::time::Duration>,
}

impl<M> Timed<M> {
    #[inline]
    pub(crate) fn of<'a, P: Spelling<Move = M>>(&'a self, case: &'a P::Case) -> Searched<'a, P> {
        let Answer { outcome, algorithm, counters } = &self.answer;
        Searched {
            case,
            outcome,
            stats: self.elapsed.map(|elapsed| Stats { algorithm, counters: *counters, elapsed }),
        }
    }
}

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
