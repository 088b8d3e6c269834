//! Runs a command on the puzzle that its arguments name.

use fewest_formats::cups::CupsText;
use fewest_formats::defined::DefinedText;
use fewest_formats::tiles::TilesText;
use fewest_puzzles::cups::{Row, Rules};

use super::Puzzle;
use crate::args::{PuzzleArgs, PuzzleName};
use crate::failure::{Exit, Failure, Result};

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
