//! The puzzle's name.

use fewest_interface::{Failure, Kind, Name, Puzzle};

use crate::{MazeText, Mazes, judge};

/// `maze`.
pub const KIND: Kind = Kind {
    name: Name::Word("maze"),
    flags: &[],
    goal_names: &[],
    judges: &[judge::ABBOTT],
    open: |rules| match rules.has("goal") {
        true => Err(Failure::usage("--goal does not apply to mazes, which bring their own; leave it out")),
        false => Ok(Puzzle::new(Mazes, MazeText, "maze", &[])),
    },
};
