//! What follows from moves being permutations: pieces, symmetries, stabiliser chains and proofs.

mod chain;
mod permutation;
pub(crate) mod pieces;
pub(crate) mod round_trips;
mod solver;
pub(crate) mod symmetry;
mod words;

pub(crate) use chain::Group;
pub use permutation::Permutation;
pub(crate) use pieces::Pieces;
pub(crate) use solver::ChainSolver;
