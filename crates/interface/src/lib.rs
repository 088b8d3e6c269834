//! Internal to fewest: the calls that the command and the library make.
//!
//! A puzzle's crate describes it as a [`Kind`], which opens a [`Puzzle`] under some rules. Its calls take text
//! and give records. They are compiled once, in that crate, so no face is generic or names a puzzle.

mod batch;
mod check;
mod estimate;
mod failure;
mod generate;
mod judge;
mod kind;
pub mod pipeline;
mod puzzle;
mod solve;
mod verify;

pub use batch::{CaseReader, Cases, Layout};
pub use check::{Check, answer_lines, wrong_case};
pub use estimate::write_estimate;
pub use failure::{Exit, Failure, Result, located};
pub use generate::Wishes;
pub use judge::{Edge, Judge, JudgeRun, MOST_CASES};
pub use kind::{Kind, Name, RuleFlag, Rules};
pub use puzzle::{Calls, Puzzle, Start};
pub use solve::{CaseInput, NamedSource, Solved};
pub use verify::Records;
