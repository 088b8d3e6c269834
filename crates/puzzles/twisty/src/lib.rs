//! Internal to fewest: twisty puzzles from `.tws` and KPuzzle files, and the built-in ones.
//!
//! Text is read into pieces and twists, which the plain search and `verify` play directly. For all other searches
//! a puzzle becomes a definition of `fewest-model`, with a cell for each side of each piece.

mod case;
mod cube;
mod definition;
mod goal;
mod kind;
mod rules;
mod search;
mod solid;
mod stickers;
mod text;

pub use kind::{CUBE, KPUZZLE, POCKET_CUBE, PYRAMINX, SKEWB, TWS};
