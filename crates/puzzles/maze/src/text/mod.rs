//! Abbott's arrow mazes as text.

mod picture;
mod play;
mod reader;

use std::fmt::Write;

use fewest_formats::picture::Palette;
use fewest_formats::picture::still::{Still, View};
use fewest_formats::text::counted;
use fewest_formats::{Fault, OwnFormat, Reading, Spelling, fault};
use fewest_space::Length;

use crate::{Crossing, Heading, Maze, Place, Walker};

pub use reader::MazeFile;

/// Writes mazes and routes.
#[derive(Clone, Copy, Debug, Default)]
pub struct MazeText;

/// The crossings of a route, from the entrance on.
pub(crate) fn route<'a>(maze: &Maze, moves: &'a [Heading]) -> impl Iterator<Item = Crossing> + use<'a> {
    let mut moves = moves.iter();
    std::iter::successors(Some(maze.entrance.at), move |at| at.step(*moves.next()?))
}

/// `3 1 N`.
pub fn spell_walker(walker: Walker) -> String {
    format!("{} {} {}", walker.at.row, walker.at.column, walker.heading.letter())
}

impl Spelling for MazeText {
    type Case = Maze;
    type Move = Heading;

    fn write_start(&self, maze: &Maze, out: &mut Vec<u8>) {
        out.extend(spell_walker(maze.entrance).bytes());
    }

    fn write_goal(&self, maze: &Maze, out: &mut Vec<u8>) {
        out.extend(format!("{} {}", maze.goal.row, maze.goal.column).bytes());
    }

    fn write_moves(&self, _: &Maze, moves: &[Heading], out: &mut Vec<u8>) {
        out.extend(moves.iter().map(|heading| heading.letter() as u8));
    }

    fn draw_case(&self, maze: &Maze) -> String {
        let (Walker { at, heading }, goal) = (maze.entrance, maze.goal);
        let (heading, turns) = (
            heading.letter(),
            if maze.is_too_large { "too many turns".into() } else { counted(maze.signs.len(), "turn") },
        );
        format!(
            "({},{}) heading {heading}  ->  ({},{}), with {turns} allowed\n",
            at.row, at.column, goal.row, goal.column
        )
    }

    fn draw_steps(&self, maze: &Maze, moves: &[Heading], _: Palette) -> String {
        let mut text = String::new();
        for (step, at) in route(maze, moves).enumerate() {
            let label = step
                .checked_sub(1)
                .map_or("start".into(), |index| format!("{step}: {}", moves[index].letter()));
            let _ = writeln!(text, "{label:>7}  ({},{})", at.row, at.column);
        }
        text
    }

    fn still(&self, case: &Maze) -> Result<Still, Fault> {
        Ok(play::view(case, &[])?.still)
    }

    fn own_view(&self, maze: &Maze, played: &[String]) -> Option<Result<View, Fault>> {
        Some(play::view(maze, played))
    }

    fn picture(&self, maze: &Maze, moves: &[Heading], caption: &str) -> Result<String, Fault> {
        picture::maze(maze, moves, caption)
    }
}

fn not_in_a_line() -> Fault {
    fault!("a maze does not fit on the command line; give --file")
}

impl Reading for MazeText {
    type Position = Place;

    const OWN_FORMAT: Option<OwnFormat<Maze>> = Some(OwnFormat {
        noun: "maze",
        open: |source, memory| {
            let mut file = MazeFile::new(source).within(memory);
            Box::new(move || file.next_maze())
        },
    });

    fn start_of(&self, maze: Maze) -> Place {
        maze.into()
    }

    fn write_position(&self, place: &Place, out: &mut Vec<u8>) {
        out.extend(spell_walker(place.walker).bytes());
    }

    fn position(&self, _: Option<&str>) -> Result<Place, Fault> {
        Err(not_in_a_line())
    }

    fn case(&self, _: &str, _: Option<&str>) -> Result<Maze, Fault> {
        Err(not_in_a_line())
    }

    fn replay(&self, _: &Maze, _: &str) -> Result<Length, Fault> {
        Err(not_in_a_line())
    }
}
