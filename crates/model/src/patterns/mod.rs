//! Pattern databases: distances in a simpler puzzle that has some labels merged.
//!
//! Merging keeps every move, so such a distance is never too long. The heuristic is the greatest of several,
//! or their sum where each move is paid for in one table only.

mod build;
mod collection;
mod heuristic;
mod mirror;

pub use build::PatternBuild;
pub(crate) use build::build_with_costs;
pub use collection::{Collection, Pattern};
pub use heuristic::{Cursor, Heuristic, Tables};
