//! The decoding step that every reader shares, and safe ways to print what was read.

mod characters;
mod encodings;
mod lines;
mod numbers;
mod spreadsheet;
mod words;

pub use characters::{counted, grouped, padding, printable, quoted, tidy, width};
pub use encodings::{Decoded, Encoding, check_decoded, decode, is_decoded};
pub use lines::{LONGEST_LINE, Line, Lines, is_fence, unpasted};
pub use numbers::write_numbers;
pub(crate) use spreadsheet::{needs_guard, unguarded};
pub use words::Words;
