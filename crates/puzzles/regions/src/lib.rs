//! Internal to fewest: connected regions of a grid.
//!
//! A grid arrives as rows of one byte a cell. [`Marks`] says which bytes belong to regions, and
//! [`Neighbours`] which cells touch. [`Counter`] counts the regions, [`Areas`] measures them and
//! [`Labeller`] numbers them; [`count_file`] counts those of a plain file on many threads.
//!
//! ```
//! use fewest_regions::{Counter, Marks, Neighbours};
//!
//! let mut counter = Counter::new(&Marks::new(b"@"), Neighbours::Eight);
//! for row in [b"@**@", b"*@*@"] {
//!     counter.push_row(row)?;
//! }
//! assert_eq!(counter.finish(), 2);
//! # Ok::<(), fewest_regions::RaggedRow>(())
//! ```

mod areas;
mod array;
mod band;
mod bits;
mod counter;
mod file;
mod forest;
mod judge;
mod label_rows;
mod labels;
mod marks;
mod picture;
mod rows;
mod runs;
mod seams;
mod sweep;
#[cfg(test)]
mod tests;
mod text;

pub use areas::{AreaList, Areas};
pub use array::label_array;
pub use counter::Counter;
pub use file::{FileCount, count_file};
pub use judge::JUDGES;
pub use labels::{Labeller, Labels};
pub use marks::Marks;
pub use picture::{picture, still};
pub use rows::{Cell, RaggedRow, Row, RowError};
pub use text::{GridFile, GridSize, Selection, plain_opening};

/// Which cells touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbours {
    /// Cells that share a side.
    Four,
    /// Cells that share a side or a corner.
    Eight,
}
