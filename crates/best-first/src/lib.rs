//! Internal to fewest: best-first searches.

mod a_star;
mod ball;
mod beam;
mod buckets;
mod cost_table;
mod guided;
mod node_index;
pub mod orders;
mod paths;
mod scored;
mod search_tree;
mod shorten;
mod trail;

pub use a_star::{AStar, RankOf};
pub use cost_table::CostTable;
pub use guided::{Guided, approximator, nearest};
pub use paths::Paths;
pub use scored::Scored;
pub use search_tree::SearchTree;
