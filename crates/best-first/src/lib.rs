//! Internal to fewest: best-first searches.

mod a_star;
mod node_index;

pub use a_star::AStar;
