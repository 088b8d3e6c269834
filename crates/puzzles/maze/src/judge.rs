//! The judge of arrow mazes.

use crate::{Heading, Maze, MazeFile, Mazes};
use fewest_formats::Entry;
use fewest_formats::text::{decode, printable};
use fewest_interface::Judge;
use fewest_space::{Detail, Outcome};

use crate::text::route;

pub(crate) const ABBOTT: Judge = Judge {
    name: "abbott",
    aliases: &["uva816"],
    about: "UVa 816: arrow mazes",
    detail: Detail::Canonical,
    read: |source, run| {
        let (mut mazes, is_for_terminal) =
            (MazeFile::new(source).within(run.engine.settings().search_memory()), run.is_for_terminal);
        let safe = |name: Vec<u8>| {
            if is_for_terminal { printable(&decode(&name)).into_owned().into() } else { name }
        };
        let read = || Ok(mazes.next_maze()?.map(|entry| Entry { name: safe(entry.name), ..entry }));
        run.solve_each(Mazes, read, |_, name, maze, outcome, out| write_route(name, maze, outcome, out))
    },
};

/// Appends a maze's name and its route, ten crossings to a line.
fn write_route(name: &[u8], maze: &Maze, outcome: &Outcome<Heading>, out: &mut Vec<u8>) {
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
