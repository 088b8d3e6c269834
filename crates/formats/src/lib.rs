//! Internal to fewest: text in and out.
//!
//! Every reader takes a [`Read`](std::io::Read) and goes through [`text::Lines`]. A puzzle joins in by
//! implementing [`Spelling`] and, if its cases fit on a line, [`Reading`]. Nothing here prints or searches.

pub mod cases;
pub mod census;
pub mod cups;
pub mod defined;
mod fault;
pub mod grid;
pub mod judge;
pub mod maze;
pub mod picture;
mod puzzle;
pub mod record;
pub mod text;
pub mod tiles;
pub mod units;

pub(crate) use fault::fault;
pub use fault::{Fault, ReadError};
pub use puzzle::{Named, Reading, Spelling};
