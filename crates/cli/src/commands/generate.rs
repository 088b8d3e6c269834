//! `fewest generate`.

use fewest_engine::{GenerateError, Recipe};

use crate::args::{Generate, PuzzleArgs};
use crate::failure::{Exit, Failure, Result};
use crate::output::Output;
use crate::process;
use crate::puzzle::{Puzzle, PuzzleCommand};

impl PuzzleCommand for Generate {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        let goal = puzzle.position(None)?;
        let mut line_end = b" -> ".to_vec();
        puzzle.write_position(&goal, &mut line_end);
        line_end.push(b'\n');

        let engine = process::engine(&self.limits, |_| {});
        let (mut output, mut text) = (Output::standard(), Vec::new());
        let mut ending = Ok(Exit::Answered);
        for start in
            puzzle.generate(&engine, &goal, Recipe { seed: self.seed, length: self.length }).take(self.count)
        {
            match start {
                Ok(start) => puzzle.write_position(&start, &mut text),
                Err(error) => {
                    let exit =
                        if matches!(error, GenerateError::Stopped(_)) { Exit::Limit } else { Exit::BadInput };
                    ending = Err(Failure::new(exit, error));
                    break;
                }
            }
            text.extend_from_slice(&line_end);
            // The next case of an exact length may be long in coming.
            if self.length.is_some() {
                output.write(&std::mem::take(&mut text))?;
            }
            output.write_if_full(&mut text)?;
        }
        output.write(&text).and(ending)
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        Err(Failure::usage(
            "a line of a case file holds no signs, so mazes cannot be generated; choose tiles or cups",
        ))
    }
}
