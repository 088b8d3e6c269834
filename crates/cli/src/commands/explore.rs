//! `fewest explore`.

use std::sync::Arc;

use fewest_engine::{Engine, TooLarge};
use fewest_formats::maze::spell_walker;
use fewest_formats::text::{grouped, tidy};
use fewest_formats::units::spell_bytes;
use fewest_formats::{census, picture};
use fewest_space::{Census, Limit};

use super::single::{case_in_file, maze_in_file};
use crate::args::{Explore, PuzzleArgs};
use crate::failure::{Exit, Failure, Result};
use crate::puzzle::{Puzzle, PuzzleCommand};
use crate::{output, process};

impl PuzzleCommand for Explore {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        let mut start = self.start.as_deref().map(|start| tidy(start).into_owned());
        if let Some(path) = &self.file {
            let mut text = Vec::new();
            puzzle.write_start(&case_in_file(puzzle, path)?.1, &mut text);
            start = Some(String::from_utf8_lossy(&text).into_owned());
        }
        let start = puzzle.position(start.as_deref())?;
        let spell = |position| {
            let mut text = Vec::new();
            puzzle.write_position(&position, &mut text);
            String::from_utf8_lossy(&text).into_owned()
        };
        self.report(puzzle.explore(&self.engine(), &start).map(|census| census.map(spell)))
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        let (_, maze) = maze_in_file(self.file.as_deref())?;
        self.report(
            self.engine()
                .explore(&fewest_engine::maze::Mazes, &maze.clone().into())
                .map(|census| census.map(|place| place.walker))
                .map(|census| census.map(spell_walker)),
        )
    }
}

impl Explore {
    fn engine(&self) -> Arc<Engine> {
        process::engine(&self.limits, |settings| settings.max_length = self.max_length)
    }

    fn report(&self, census: Result<Census<String>, TooLarge>) -> Result<Exit> {
        let census = census.map_err(|error| Failure::new(Exit::Limit, refusal(error)))?;
        let printed = output::print(census::write(&census, self.format));
        if let Some(path) = &self.svg {
            output::save(path, &picture::layers(&census.layers, &census::headline(&census)))?;
        }
        printed.map(|()| match census.stopped {
            None | Some(Limit::Length) => Exit::Answered,
            Some(Limit::Time | Limit::Memory) => Exit::Limit,
        })
    }
}

fn refusal(TooLarge { states, bytes, allowed }: TooLarge) -> String {
    let cause = match states.zip(bytes) {
        Some((states, bytes)) => {
            let (states, bytes, allowed) = (grouped(states), spell_bytes(bytes), spell_bytes(allowed));
            format!("the {states} positions need {bytes} of memory, and {allowed} is allowed")
        }
        None => "there are over 10^35 positions, which no memory holds".into(),
    };
    cause + "; --max-length counts the nearest ones"
}
