//! The judges of frogs and of mazes.

use std::io::Read;

use fewest_puzzles::cups::{Case, Row, Rules};
use fewest_puzzles::maze::{Heading, Maze};
use fewest_space::Outcome;

use crate::maze::route;
use crate::text::Words;
use crate::{Fault, ReadError, fault};

/// Reads start and goal rows over `W`, `B` and `*`.
pub struct CupsCases<R> {
    words: Words<R>,
}

impl<R: Read> CupsCases<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { words: Words::new(source) }
    }

    /// The next case, and the line on which it begins.
    pub fn next_case(&mut self) -> Result<Option<(u64, Case)>, ReadError> {
        if !self.words.any_left()? {
            return Ok(None);
        }
        let line = self.words.line_number();
        let case = Case::new(self.row()?, self.row()?, Rules::default());
        case.map(|case| Some((line, case))).map_err(|error| Fault::new(error).at(self.words.line_number()))
    }

    fn row(&mut self) -> Result<Row, ReadError> {
        let word = self.words.word("the goal")?;
        let row = match word.chars().find(|&cup| !"WBwb*".contains(cup)) {
            Some(other) => Err(fault!(
                "{other:?} is none of W, B and *; for other frogs use `fewest batch cups --pairs`"
            )),
            None => word.parse().map_err(Fault::new),
        };
        row.map_err(|fault| fault.at(self.words.line_number()))
    }
}

/// Appends a line with the fewest moves, `-1` if there is no solution, or `?` at a limit.
#[inline]
pub fn write_length<M>(outcome: &Outcome<M>, out: &mut Vec<u8>) {
    match *outcome {
        Outcome::Solved { length: length @ 10..100, .. } => {
            out.extend_from_slice(&[b'0' + (length / 10) as u8, b'0' + (length % 10) as u8, b'\n'])
        }
        Outcome::Solved { length, .. } => {
            out.extend(itoa::Buffer::new().format(length).bytes().chain(*b"\n"))
        }
        Outcome::Unsolvable(_) => out.extend_from_slice(b"-1\n"),
        Outcome::Stopped { .. } => out.extend_from_slice(b"?\n"),
    }
}

/// Appends a maze's name and its route, ten crossings to a line.
pub fn write_route(name: &[u8], maze: &Maze, outcome: &Outcome<Heading>, out: &mut Vec<u8>) {
    out.extend_from_slice(name);
    match outcome {
        Outcome::Solved { .. } => {
            for (index, at) in route(maze, outcome.moves().unwrap_or_default()).enumerate() {
                let before = if index % 10 == 0 { "\n  " } else { " " };
                out.extend(format!("{before}({},{})", at.row, at.column).bytes());
            }
        }
        Outcome::Unsolvable(_) => out.extend_from_slice(b"\n  No Solution Possible"),
        Outcome::Stopped { .. } => out.extend_from_slice(b"\n  ?"),
    }
    out.push(b'\n');
}
