//! Case files: a reader cuts the text into [`Sheet`]s of entries, and any thread turns an entry into a case.

mod doubts;
mod file;
mod json;
mod line;
mod sheet;
mod single;
mod table;

pub use file::{CaseFile, Hint};
pub use line::read_line;
pub(crate) use line::split_at_arrow;
pub use sheet::{Parser, Sheet};
pub use single::read_single;
