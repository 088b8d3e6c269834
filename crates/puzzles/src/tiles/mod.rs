//! Sliding-tile puzzles of any shape.

mod board;
mod case;
mod frame;
mod indexed;
mod manhattan;
mod minors;
mod packed;
mod plain;
mod shape;
mod solvable;
mod whole;

pub use board::{BLANK, Board, BoardError, NamedGoal, Tiles};
pub use case::{Case, CaseError};
pub use frame::{Frame, Placement, Target};
pub use indexed::{Indexed, OrderMoves};
pub use packed::{Packed, Packing, RankedPacked};
pub use plain::Plain;
pub use shape::{Direction, MoveOrder, Shape, ShapeError};
pub use solvable::reachable_positions;
pub use whole::WholeBoard;
