//! Internal to fewest: two-ended breadth-first search over a perfect hash, in a bitset or in lanes.

mod bitset;
mod lanes;
mod words;

pub use bitset::{Bitset, Marked, RankAll};
pub use words::laned;
