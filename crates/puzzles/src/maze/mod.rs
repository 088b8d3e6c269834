//! Abbott's arrow mazes.

mod network;
mod plain;
mod signs;

pub use network::Network;
pub use plain::Plain;
pub use signs::{Crossing, Heading, Maze, Sign, Turn, Walker};
