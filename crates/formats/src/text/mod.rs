//! The decoding step that every reader shares, and safe ways to print what was read.

mod characters;
mod lines;
mod spreadsheet;
mod utf8;
mod words;

pub use characters::{counted, decode, grouped, printable, quoted, tidy};
pub use lines::{LONGEST_LINE, Line, Lines};
pub(crate) use spreadsheet::{needs_guard, unguarded};
pub(crate) use words::Words;
