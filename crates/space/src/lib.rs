//! Internal to fewest: what a search asks of a puzzle, budgets and outcomes.

mod approximator;
pub mod baseline;
mod blocks;
mod budget;
mod findings;
mod goal;
mod graph;
mod lanes;
mod locking;
mod memory;
mod outcome;
pub mod platform;
mod resume_point;
mod sort;
mod threads;
mod traits;

pub use approximator::{Approximator, adjusted, renamed, respelled};
pub use blocks::{Blocked, Slot};
pub use budget::{Budget, Event, Observer, Resources, Scratch, StopToken};
pub use findings::Hints;
pub use findings::{Ending, Findings, Part, Solution, Wanted};
pub use goal::{AnyOf, Goal};
pub use graph::{Code, Coded, Direction, Graph, Ranks, Reversal, Unpacked};
pub use lanes::{Laned, Word};
pub use locking::lock;
pub use memory::{Lease, Memory, Pages};
pub use num_bigint::BigUint;
pub use outcome::{Census, Counters, Detail, FARTHEST_KEPT, LONGEST, Length, Limit, Outcome, Proof};
pub use platform::useful_threads;
pub use resume_point::ResumePoint;
pub use sort::ColdSort;
pub use threads::{Permit, Share, ThreadLimit};
pub use traits::{Encodes, Reversible, Space};
