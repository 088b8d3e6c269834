//! Bloom filters of the positions near the goal, which guide IDA* where moves turn pieces.

pub(crate) mod analysis;
pub(crate) mod builder;
pub(crate) mod filter;
mod hash;
mod roots;
