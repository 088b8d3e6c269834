//! Internal to fewest: the rules of the puzzles.

pub mod cups;
pub mod maze;
pub mod tiles;

pub use fewest_space::Encodes;
