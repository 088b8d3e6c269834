//! Internal to fewest: Abbott's arrow mazes.

mod judge;
mod kind;
mod network;
mod plain;
mod search;
mod signs;
mod text;

pub use kind::KIND;
pub use network::Network;
pub use plain::Plain;
pub use search::{Mazes, Place};
pub use signs::{Crossing, Heading, Maze, Sign, Turn, Walker};
pub use text::{MazeFile, MazeText, spell_walker};
