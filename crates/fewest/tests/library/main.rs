//! The library as a caller sees it. One program, so that the searches and the puzzles are linked once.

mod abilities;
mod answers;
mod calls;
mod released;
