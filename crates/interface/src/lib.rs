//! Internal to fewest: the calls that the command and the library make.
//!
//! A puzzle's crate describes it as a [`Kind`], which opens a [`Puzzle`] under some rules. Its calls take text or
//! cells, and give values. They are compiled once for all puzzles, so no face is generic or names a puzzle.

mod alternatives;
mod batch;
mod check;
mod estimate;
mod failure;
mod generate;
mod guide;
mod hardest;
mod input;
mod joined;
mod judge;
mod kind;
mod many;
pub mod pipeline;
mod play;
mod puzzle;
mod scrambles;
mod solve;
mod verify;

pub use batch::{BatchSetup, CaseReader, Cases};
pub use check::{Check, answer_lines, wrong_case};
pub use estimate::write_estimate;
pub use failure::{Exit, Failure, Place, Result, located};
pub use generate::{Lengths, Wishes};
pub use guide::Guide;
pub use input::{CaseInput, NamedSource};
pub use judge::{Edge, Judge, JudgeRun, MOST_CASES};
pub use kind::{Kind, Name, RuleFlag, Rules};
pub use many::{PositionArray, RowLength};
pub use puzzle::{Puzzle, Start};
pub use solve::Solved;
pub use verify::Records;
