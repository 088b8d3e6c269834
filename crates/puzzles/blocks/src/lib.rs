//! Internal to fewest: Klotski, Rush Hour and other sliding blocks.

mod arrangements;
mod board;
mod case;
mod grid;
mod kernel;
mod kind;
mod layout;
mod plain;
mod search;
#[cfg(test)]
mod tests;
mod text;

pub use case::{Case, Metric, Rules, Slide};
pub use kind::{BLOCKS, RUSH_HOUR};
pub use search::{Blocks, Position};
pub use text::BlocksText;
