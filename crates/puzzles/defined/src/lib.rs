//! Internal to fewest: definitions in TOML and PSVN, and the notation of their positions and moves.

mod kind;
mod mistake;
mod psvn;
mod rules;
#[cfg(test)]
mod tests;
mod text;
mod variables;

pub use kind::{PSVN, TOML};
pub use rules::constants;
pub use text::{DefinedText, read_definition};
