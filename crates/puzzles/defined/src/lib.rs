//! Internal to fewest: definitions in TOML, and the notation of their positions and moves.

mod kind;
mod text;

pub use kind::KIND;
pub use text::{DefinedText, read_definition};
