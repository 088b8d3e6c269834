//! Internal to fewest: puzzles that come from a definition.
//!
//! A [`Case`] of a [`Definition`] is renamed into a [`Task`], whose [`Stock`] of pieces decides the packing
//! and the perfect hash of its space, [`Packed`]. Beyond the reach of breadth-first search, a [`Plan`]
//! chooses pattern databases, [`Sequences`] prunes moves, and [`Loops`] proves cases unsolvable.

mod cells;
mod definition;
mod digest;
mod estimate;
mod group;
mod lehmer;
mod loops;
mod moves;
mod packed;
mod permutation;
mod pieces;
mod plain;
mod position;
mod ranking;
mod sequences;
mod task;
mod wanted;

pub use cells::Cells;
pub use definition::{Definition, Label, Move, Rule};
pub use digest::Digest;
pub use estimate::{Cursor, Guide, Pattern, PatternBuild, Plan, Tables};
pub use loops::Loops;
pub use packed::{Packed, RankedPacked};
pub use pieces::Pieces;
pub use plain::Plain;
pub use position::{Case, Mismatch, Position};
pub use sequences::Sequences;
pub use task::{Aim, Stock, Task};
pub use wanted::Wanted;
