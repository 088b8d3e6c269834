//! Internal to fewest: what a search asks of a puzzle, budgets and outcomes.

pub mod baseline;
mod blocks;
mod bookmark;
mod budget;
mod crew;
mod estimate;
mod goal;
mod lanes;
mod locking;
mod memory;
mod outcome;
mod traits;

pub use blocks::{Blocked, Slot};
pub use bookmark::Bookmark;
pub use budget::{Budget, Event, Observer, Resources};
pub use crew::{Crew, Seat, Share};
pub use estimate::{Estimated, Staged};
pub use goal::{AnyOf, Exactly, Goal};
pub use lanes::{Laned, Word};
pub use locking::lock;
pub use memory::{Lease, Memory, Pages};
pub use outcome::{Census, Counters, Detail, FARTHEST_KEPT, Limit, Outcome, Proof};
pub use traits::{Ranked, Reversible, Space};
