//! `fewest solve`.

use std::io;
use std::path::Path;
use std::time::Instant;

use fewest_formats::Named;
use fewest_formats::cases::read_line;
use fewest_formats::maze::MazeText;
use fewest_formats::record::{Format, Origin, Recorder, Status, headline, write_answer};
use fewest_formats::text::tidy;

use super::single::{case_in_file, maze_in_file};
use crate::args::{PuzzleArgs, Solve};
use crate::failure::{Exit, Failure, Result};
use crate::puzzle::{Puzzle, PuzzleCommand, Solvable, searched};
use crate::{console, output};

impl PuzzleCommand for Solve {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        if let Some(path) = &self.file {
            let (id, case) = case_in_file(puzzle, path)?;
            return self.answer(puzzle, id.as_deref(), &case);
        }
        let line = self.case.join(" ");
        let named = match self.case.as_slice() {
            [] => {
                return Err(Failure::usage(
                    "no case is given; write a start and perhaps a goal, or give --file",
                ));
            }
            [start, goal] => Named::anonymous(puzzle.case(&tidy(start), Some(&tidy(goal)))),
            // A board that was typed without quotes arrives as many words.
            _ => read_line(puzzle, &line),
        };
        let case = named.case.map_err(|fault| match Path::new(&line).is_file() {
            true => Failure::usage(format_args!("{line} is a file, not a position; put --file before it")),
            false => fault.into(),
        })?;
        self.answer(puzzle, named.id.as_deref(), &case)
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        let (name, maze) = maze_in_file(self.file.as_deref())?;
        self.answer(&MazeText, Some(&name), &maze)
    }
}

impl Solve {
    fn answer<P: Solvable>(&self, puzzle: &P, id: Option<&str>, case: &P::Case) -> Result<Exit> {
        let format = self.search.format;
        if self.show && format != Format::Text {
            return Err(Failure::usage("--show draws for people, so it needs --format text"));
        }
        let engine = self.search.engine(self.svg.is_some());
        let began = self.search.stats.then(Instant::now);
        let answer = puzzle.solve(&mut engine.solver(), case)?;
        let (outcome, searched) = (&answer.outcome, searched(case, &answer, began));
        let recorder = Recorder { format, with_file: false, with_stats: self.search.stats };
        let mut text = recorder.header().into_bytes();
        if format == Format::Text {
            write_answer(puzzle, id, searched, self.show.then(|| console::palette(&io::stdout())), &mut text);
        } else {
            recorder.write(puzzle, Origin { id, ..Origin::default() }, Ok(searched), &mut text);
        }
        let printed = output::print(text);
        if let Some(path) = &self.svg {
            let caption = id.map(|id| format!("{id}: ")).unwrap_or_default() + &headline(outcome);
            output::save(path, &puzzle.picture(case, outcome.moves().unwrap_or_default(), &caption)?)?;
        }
        printed.map(|()| if Status::of(outcome) == Status::Limit { Exit::Limit } else { Exit::Answered })
    }
}
