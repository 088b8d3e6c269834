//! The `--file` of `solve` and `explore`, which holds one case.

use std::path::Path;

use fewest_formats::cases::read_single;
use fewest_formats::maze::MazeFile;
use fewest_formats::text::decode;
use fewest_puzzles::maze::Maze;

use crate::console;
use crate::failure::{Failure, Result, located};
use crate::input::Input;
use crate::puzzle::Puzzle;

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
        console::hint(located(
            &name,
            next.line,
            "only the first maze is read; `fewest batch maze` solves them all",
        ));
    }
    Ok((decode(&entry.name).into_owned(), maze))
}
