//! Internal to fewest: sliding-tile puzzles of any shape.

mod board;
mod case;
mod conflict;
mod frame;
mod indexed;
mod judge;
mod kind;
mod manhattan;
mod minors;
mod packed;
mod packing;
mod patterns;
mod plain;
mod redundant;
mod search;
mod shape;
mod short;
mod solvable;
mod text;
mod whole;

pub use board::{BLANK, Board, BoardError, NamedGoal, Tiles};
pub use case::{Case, CaseError};
pub use conflict::ConflictBoard;
pub use frame::{Frame, Placement, Target};
pub use indexed::{Indexed, OrderMoves};
pub use kind::KIND;
pub use packed::{Packed, RankedPacked};
pub use packing::Packing;
pub use patterns::{Database, Pattern, PatternBlocks, PatternLayout, PatternRows, PatternSpace};
pub use plain::Plain;
pub use redundant::Redundancy;
pub use search::SlidingTiles;
pub use shape::{Direction, MoveOrder, Shape, ShapeError};
pub use solvable::reachable_positions;
pub use text::{Notation, TilesText, read_size};
pub use whole::WholeBoard;
