//! Internal to fewest: puzzles that come from a definition.
//!
//! A [`Case`] of a [`Definition`] is renamed into a [`Task`], whose [`PieceCounts`] decide the packing
//! and the perfect hash of its space, [`Packed`]. Beyond the reach of breadth-first search, a [`Collection`]
//! chooses pattern databases, [`Sequences`] prunes moves, and [`RoundTrips`] proves cases unsolvable.

mod definition;
mod digest;
#[macro_use]
pub mod group;

mod lehmer;
mod moves;
mod packed;
mod patterns;

mod plain;
mod position;
mod ranking;
mod round_trips;
mod search;
mod sequences;
mod task;
mod wanted;

pub use definition::{Definition, Label, Move, Rule};
pub use digest::Digest;
pub use group::Cells;
pub use packed::Packed;
pub use patterns::{Collection, Cursor, Heuristic, Pattern, PatternBuild, Tables};
pub use plain::Plain;
pub use position::{Case, Mismatch, Position};
pub use round_trips::RoundTrips;
pub use search::Defined;
pub use sequences::Sequences;
pub use task::{Objective, PieceCounts, Task};
pub use wanted::Wanted;
