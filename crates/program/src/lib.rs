//! Internal to fewest: puzzles whose cells are variables, and all that is derived from their moves.
//!
//! Rules and PSVN files are parsers into a [`Program`], whose loops are unrolled and whose constants are folded into
//! one graph of [`Terms`]. A kernel evaluates that for hundreds of positions at a time. Where the moves can be split
//! into plain operators, those give the moves backwards and the list of goals. Operators that only permute cells are a
//! `Definition` of `fewest-model`, and get all that it has.

mod bounds;
mod evaluator;
mod kernel;
mod linear;
mod operators;
mod permuting;
mod program;
mod search;
mod terms;

pub use fewest_model::Move;
pub use program::{Action, Cell, Program};
pub use search::{Case, PlainRules, Programmed, Target};
pub use terms::{Binary, Interval, Term, Terms};
