//! Internal to fewest: level-synchronous breadth-first search.
//!
//! There is one search, from one end or from two, and one count. Both ask a store of [`Layers`] to grow by a layer
//! at a time: a [`Frontier`] of packed keys, the same on disk, a [`Hashed`] set of any states, or the bitset of `fewest-bidirectional`.
//! Where moves have costs, a [`CostWalk`] takes their place. Two-bit search and sweeps serve dense spaces. Layers are sets, so no length depends on the number of threads.

mod census;
mod cheapest;
mod disk;
mod distances;
mod frontier;
mod hashed;
mod layers;
mod search;
mod shared_set;
mod sweep;
mod table;
mod two_bit;
mod ways;

pub use census::{census, census_blocked, census_ranked, count_layers};
pub use cheapest::{CostLayer, CostWalk, GoalsAmong, Sieve, Transition, Transitions};
pub use disk::{Chunked, Gather, ReadChunk, Revisits, UseLayers, in_memory_or_on_disk};
pub use distances::{Distances, DistancesBuild};
pub use frontier::{Frontier, Key, key_sieve};
pub use hashed::{Hashed, hashed_sieve};
pub use layers::{Growth, Layers, State, Until, Visit};
pub use search::{Ends, GoalList, Reached, search};
pub use sweep::{Sweep, SweptLayer};
pub use table::{DistanceTable, TableBuild};
pub use ways::Ways;
