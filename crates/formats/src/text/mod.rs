//! The decoding step that every reader shares, and safe ways to print what was read.

mod characters;
mod encodings;
mod lines;
mod spreadsheet;
mod words;

pub use characters::{counted, grouped, padding, printable, quoted, tidy, width};
pub use encodings::decode;
pub use lines::{LONGEST_LINE, Line, Lines, is_fence};
pub(crate) use spreadsheet::{needs_guard, unguarded};
pub use words::Words;
