//! Internal to fewest: text in and out.
//!
//! Every reader takes a [`Read`](std::io::Read) and goes through [`text::Lines`]. A puzzle joins in by
//! implementing [`Spelling`] and [`Reading`]. Nothing here prints, searches or names a puzzle.

mod any;
pub mod cases;
pub mod census;
mod fault;
pub mod picture;
mod puzzle;
pub mod record;
pub mod spelled;
pub mod text;
pub mod units;

pub use any::{AnyCase, AnyText, into_typed, typed};
pub use fault::{Fault, ReadError};
pub use puzzle::{
    CellNumbers, Comments, Entries, Entry, Measure, Named, OwnFormat, Reading, Scrambling, Source, Spelling,
    two_parts, unquoted,
};
