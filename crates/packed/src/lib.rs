//! Internal to fewest: the searches of the puzzles whose states pack into words.
//!
//! A puzzle gives its moves as a `Reversible` space and its states a [`Pack`]. [`Route::problem`] then offers the
//! planner every search that needs no heuristic. Those are compiled here, once for each [`Width`] of key.

mod census;
mod component;
mod edges;
mod exact_costs;
mod labels;
mod pack;
mod route;
mod width;

pub use census::{census, census_by_key, census_from, census_over};
pub use component::Component;
pub use pack::{ByKey, Pack};
pub use route::{Route, StateValue};
pub use width::{Searches, Spread, WIDEST, Width};
