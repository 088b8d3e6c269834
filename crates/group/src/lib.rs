//! Internal to fewest: puzzles whose moves are permutations of up to 256 cells.

mod cells;
mod chain;
mod guide;
mod permutation;
mod solver;
mod words;

pub use cells::Cells;
pub use chain::Group;
pub use guide::Guide;
pub use permutation::Permutation;
pub use solver::ChainSolver;
