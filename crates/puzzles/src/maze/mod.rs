//! Abbott's arrow mazes.

mod signs;

pub use signs::{Crossing, Heading, Maze, Sign, Turn, Walker};
