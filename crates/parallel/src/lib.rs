//! Internal to fewest: level-synchronous breadth-first search.
//!
//! Threads share the work of each layer and wait for each other at its end. Layers are sets, so no answer
//! depends on the number of threads.

mod census;
pub mod frontier;
mod hashed;
mod listed;
mod sweep;
mod table;
mod two_bit;
mod visited;

pub use census::{census_blocked, census_hashed, census_ranked, count_layers};
pub use listed::{path_hashed, path_ranked};
pub use sweep::{Sweep, SweptLayer};
pub use table::{DistanceTable, TableBuild};
