//! The one list of puzzles. It is for the command and the other faces in this repository, and is no promise.

use fewest_interface::{Judge, Kind};

pub const KINDS: &[&Kind] = &[
    &fewest_tiles::KIND,
    &fewest_cups::KIND,
    &fewest_maze::KIND,
    &fewest_blocks::BLOCKS,
    &fewest_blocks::RUSH_HOUR,
    &fewest_twisty::CUBE,
    &fewest_defined::KIND,
    &fewest_twisty::TWS,
    &fewest_twisty::KPUZZLE,
];

/// Every problem of an online judge.
pub fn judges() -> impl Iterator<Item = &'static Judge> {
    KINDS.iter().flat_map(|kind| kind.judges).chain(&fewest_regions::JUDGES)
}
