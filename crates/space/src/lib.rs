//! Internal to fewest: what a search asks of a puzzle, budgets and outcomes.

mod outcome;

pub use outcome::{Census, Counters, Detail, FARTHEST_KEPT, Limit, Outcome, Proof};
