//! Bloom filters of the positions near the goal, which guide IDA* where moves turn pieces.

pub(crate) mod analysis;
pub(crate) mod axes;
pub(crate) mod builder;
pub(crate) mod filter;
mod hash;
pub(crate) mod pruning;
mod roots;
pub(crate) mod walk;
