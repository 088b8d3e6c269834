//! The decoding step that every reader shares, and safe ways to print what was read.

mod characters;
mod lines;
mod spreadsheet;
mod utf8;
mod words;

pub use characters::{counted, decode, grouped, printable, quoted, tidy};
pub(crate) use lines::{LONGEST_LINE, is_fence};
pub use lines::{Line, Lines};
pub(crate) use spreadsheet::{needs_guard, unguarded};
pub(crate) use words::Words;
