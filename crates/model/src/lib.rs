//! Internal to fewest: one form for every defined puzzle, and all that is derived from it.
//!
//! Each kind of file is a parser into a [`Definition`], and [`Defined`] is the domain of them all. A [`Case`] is
//! renamed into a [`Task`], whose [`PieceCounts`] decide the packing and the perfect hash of its space, [`Packed`].
//! Beyond the reach of breadth-first search, IDA* gets filters or the pattern databases of a [`Collection`], and
//! [`RoundTrips`] proves cases unsolvable.

#[macro_use]
mod space;

pub mod census;
mod definition;
mod filters;
mod gaps;
mod grid;
pub mod group;
mod key;
mod patterns;
mod search;
mod sequences;

pub use definition::digest::Digest;
pub use definition::plain::Plain;
pub use definition::position::{Case, Mismatch, Position};
pub use definition::task::{Objective, PieceCounts, Task};
pub use definition::{Definition, Label, Move, Rule};
pub use grid::{SlideSearch, Slides};
pub use group::round_trips::RoundTrips;
pub use patterns::{Collection, Heuristic, Pattern, PatternBuild, Tables};
pub use search::Defined;
pub use sequences::Sequences;
pub use space::cells::Cells;
pub use space::packed::Packed;
pub use space::wanted::Wanted;
