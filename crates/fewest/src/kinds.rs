//! The one list of puzzles. It is for the command and the other faces in this repository, and is no promise.

use fewest_interface::{Judge, Kind};

pub const KINDS: &[&Kind] = &[
    #[cfg(feature = "tiles")]
    &fewest_tiles::KIND,
    #[cfg(feature = "cups")]
    &fewest_cups::KIND,
    #[cfg(feature = "maze")]
    &fewest_maze::KIND,
    #[cfg(feature = "blocks")]
    &fewest_blocks::BLOCKS,
    #[cfg(feature = "blocks")]
    &fewest_blocks::RUSH_HOUR,
    #[cfg(feature = "twisty")]
    &fewest_twisty::CUBE,
    #[cfg(feature = "defined")]
    &fewest_defined::KIND,
    #[cfg(feature = "twisty")]
    &fewest_twisty::TWS,
    #[cfg(feature = "twisty")]
    &fewest_twisty::KPUZZLE,
];

/// Every problem of an online judge.
pub fn judges() -> impl Iterator<Item = &'static Judge> {
    let judges = KINDS.iter().flat_map(|kind| kind.judges);
    #[cfg(feature = "regions")]
    let judges = judges.chain(&fewest_regions::JUDGES);
    judges
}
