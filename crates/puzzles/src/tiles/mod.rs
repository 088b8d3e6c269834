//! Sliding-tile puzzles of any shape.

mod board;
mod case;
mod shape;

pub use board::{BLANK, Board, BoardError, NamedGoal, Tiles};
pub use case::{Case, CaseError};
pub use shape::{Direction, MoveOrder, Shape, ShapeError};
