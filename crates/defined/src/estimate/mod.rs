//! Pattern databases: distances in a simpler puzzle that has some labels merged.
//!
//! Merging keeps every move, so such a distance is never too long. The estimate is the greatest of several,
//! or their sum where each move is paid for in one table only.

mod build;
mod guided;
mod mirror;
mod plan;

pub use build::PatternBuild;
pub use guided::{Cursor, Guide, Tables};
pub use plan::{Pattern, Plan};
