//! `fewest solve`.

use std::io;
use std::path::Path;

use fewest_formats::Named;
use fewest_formats::cases::{read_line, read_single};
use fewest_formats::maze::{MazeFile, MazeText};
use fewest_formats::record::{Format, Origin, Recorder, Status, headline, write_answer};
use fewest_formats::text::{decode, tidy};
use fewest_puzzles::maze::Maze;

use crate::args::{PuzzleArgs, Solve};
use crate::failure::{Exit, Failure, Result, located};
use crate::input::Input;
use crate::puzzle::{Puzzle, PuzzleCommand, Solvable};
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
        let timed = puzzle.search(&mut engine.solver(), case, self.search.stats)?;
        let outcome = &timed.answer.outcome;
        let recorder = Recorder { format, with_file: false, with_stats: self.search.stats };
        let mut text = recorder.header().into_bytes();
        if format == Format::Text {
            write_answer(
                puzzle,
                id,
                timed.of(case),
                self.show.then(|| console::palette(&io::stdout())),
                &mut text,
            );
        } else {
            recorder.write(puzzle, Origin { id, ..Origin::default() }, Ok(timed.of(case)), &mut text);
        }
        let printed = output::print(text);
        if let Some(path) = &self.svg {
            let caption = id.map(|id| format!("{id}: ")).unwrap_or_default() + &headline(outcome);
            output::save(path, &puzzle.picture(case, outcome.moves().unwrap_or_default(), &caption)?)?;
        }
        printed.map(|()| if Status::of(outcome) == Status::Limit { Exit::Limit } else { Exit::Answered })
    }
}

/// The name, if any, and the case of a file that holds one.
pub(super) fn case_in_file<P: Puzzle>(puzzle: &P, path: &Path) -> Result<(Option<String>, P::Case)> {
    let input = Input::open(path)?;
    let name = input.name.clone();
    let (line, named) = read_single(puzzle, input).map_err(|error| Failure::reading(&name, error))?;
    let case = named.case.map_err(|fault| Failure::usage(located(&name, line, fault)))?;
    Ok((named.id.map(Into::into), case))
}

/// The name and the maze of a file that holds one.
pub(super) fn maze_in_file(path: Option<&Path>) -> Result<(String, Maze)> {
    let input = Input::open(
        path.ok_or_else(|| Failure::usage("a maze does not fit on the command line; give --file"))?,
    )?;
    let (name, may_wait) = (input.name.clone(), input.regular_file().is_none());
    let mut mazes = MazeFile::new(input);
    let entry = mazes.next_maze().map_err(|error| Failure::unreadable(&name, error))?;
    let entry = entry.ok_or_else(|| Failure::usage(format_args!("{name} holds no maze")))?;
    let maze = entry.maze.map_err(|(line, fault)| Failure::usage(located(&name, line, fault)))?;
    if !may_wait && let Ok(Some(next)) = mazes.next_maze() {
        console::say(
            "hint",
            located(&name, next.line, "only the first maze is read; `fewest batch maze` solves them all"),
        );
    }
    Ok((decode(&entry.name).into_owned(), maze))
}
