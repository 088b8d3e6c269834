//! Finds the fewest moves that solve a puzzle, and proves that none are fewer.
//!
//! For moves that are a closure, call [`bfs`], [`dijkstra`] or [`astar`]. For moves with names, and for more searches and
//! questions, implement [`Puzzle`] and call [`solve`]:
//!
//! ```
//! /// Reach a number by adding one and doubling.
//! struct Reach(u32);
//!
//! impl fewest::Puzzle for Reach {
//!     type State = u32;
//!     type Move = &'static str;
//!
//!     fn moves(&self, &number: &u32, mut visit: impl FnMut(&'static str, u32)) {
//!         if number < self.0 {
//!             visit("+1", number + 1);
//!             visit("x2", number * 2);
//!         }
//!     }
//!
//!     fn is_goal(&self, &number: &u32) -> bool {
//!         number == self.0
//!     }
//! }
//!
//! assert_eq!(fewest::solve(&Reach(25), &1).length(), Some(6));
//! ```
//!
//! A puzzle gains speed by opting in to [`Reverse`], [`Rank`] or [`Estimate`]. A [`Solver`] takes limits, and
//! also solves sliding tiles, rows of cups, arrow mazes and [`Definition`]s from their text:
//!
//! ```
//! let solver = fewest::Solver::default();
//! let outcome = solver.tiles("1 2 3/4 5 6/0 7 8", "ordered")?;
//! assert_eq!(outcome.moves().unwrap(), ["R", "R"]);
//! # Ok::<(), fewest::Error>(())
//! ```
//!
//! Each built-in puzzle is a feature, and all are on by default. Without them the crate reads no text.
//!
//! The library never prints, exits or reads environment variables, and writes files only in
//! [`Options::tables`].

mod adapter;
mod built_in;
#[cfg(feature = "text")]
#[doc(hidden)]
pub mod calls;
mod closures;
mod control;
mod distances;
mod guide;
mod options;
mod outcome;
mod puzzle;
mod search;
mod solver;
#[cfg(feature = "text")]
mod text;

#[cfg(feature = "cups")]
pub use built_in::cups::CupRules;
#[cfg(feature = "defined")]
pub use built_in::defined::Definition;
pub use closures::{Cost, Path, Stopped, astar, bfs, dijkstra};
pub use control::{Cancel, Progress};
pub use distances::Distances;
pub use fewest_space::BigUint;
pub use options::Options;
pub use outcome::{Answer, Fault, Layers, Limit, Outcome, Prediction};
pub use puzzle::{Estimate, Puzzle, Rank, Reverse};
pub use solver::{Solver, solve};
#[cfg(feature = "text")]
pub use text::{Error, TextPuzzle};

/// Runs the examples of the guide.
#[cfg(doctest)]
#[doc = include_str!("../guide.md")]
struct GuideExamples;
