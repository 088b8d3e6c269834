//! Internal to fewest: best-first searches.

mod a_star;
mod beam;
mod guided;
mod node_index;
mod scored;
mod shorten;
mod trail;

pub use a_star::AStar;
pub use guided::{Guided, approximator};
pub use scored::Scored;
