//! Internal to fewest: what a search asks of a puzzle, budgets and outcomes.

pub mod baseline;
mod blocks;
mod budget;
mod goal;
mod heuristic;
mod lanes;
mod locking;
mod memory;
mod outcome;
pub mod platform;
mod resume_point;
mod threads;
mod traits;

pub use blocks::{Blocked, Slot};
pub use budget::{Budget, Event, Observer, Resources, StopToken};
pub use goal::{AnyOf, Exactly, Goal};
pub use heuristic::{Informed, Staged};
pub use lanes::{Laned, Word};
pub use locking::lock;
pub use memory::{Lease, Memory, Pages};
pub use outcome::{Census, Counters, Detail, FARTHEST_KEPT, Limit, Outcome, Proof};
pub use platform::useful_threads;
pub use resume_point::ResumePoint;
pub use threads::{Permit, Share, ThreadLimit};
pub use traits::{Encodes, MaybeRanked, Ranked, Reversible, Space};
