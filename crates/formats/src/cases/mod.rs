//! Case files: a reader cuts the text into [`Chunk`]s of entries, and any thread turns an entry into a case.

mod chunk;
mod doubts;
mod fields;
mod file;
mod json;
mod line;
mod single;
mod table;

pub use chunk::{Chunk, Parser};
pub use doubts::number_at_either_end;
pub use file::{CaseFile, Hint};
pub(crate) use json::{json_cause, without_nan};
pub use line::{read_any_line, read_line, split_at_arrow};
pub use single::{Single, read_any_single, read_single};
