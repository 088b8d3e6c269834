//! Additive pattern databases that know the blank's region, in one bit an entry.
//!
//! A pattern is a few tiles. Its state is the cells that they stand on, their order read row by row, and the
//! region of other cells that holds the blank. Only moves of the pattern's own tiles count, so the distances
//! of patterns that share no tile add up to a bound. Each such move changes the distance by exactly 1, so
//! bit 1 of the distance tells up from down, and a first value comes from walking downhill.

mod blocks;
mod layout;
mod partition;
mod rows;
mod staged;

pub use blocks::PatternBlocks;
pub(crate) use layout::Grid;
pub use layout::PatternLayout;
pub use partition::Pattern;
pub use rows::PatternRows;
pub(crate) use staged::Node;
pub use staged::{Database, PatternSpace};
