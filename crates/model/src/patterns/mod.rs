//! Pattern databases: distances in a simpler puzzle that has some labels merged.
//!
//! Merging keeps every move, so such a distance is never too long. The heuristic is the greatest of several,
//! or their sum where each move is paid for in one table only.

mod build;
mod builder;
mod collection;
mod heuristic;
mod mirror;

pub use build::PatternBuild;
pub(crate) use builder::CollectionBuilder;
pub use collection::{Collection, Pattern};
pub use heuristic::{Heuristic, Tables};
