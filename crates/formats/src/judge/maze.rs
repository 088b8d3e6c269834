//! The judge of arrow mazes.

use fewest_puzzles::maze::{Heading, Maze};
use fewest_space::Outcome;

use crate::maze::route;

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
