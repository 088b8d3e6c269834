//! Puzzles whose moves are permutations of up to 256 cells.

/// Evaluates `$body` with the constant `$width` set to one of two widths of [`Cells`], since each compiles every search.
macro_rules! with_wide {
    ($cells:expr, |$width:ident| $body:expr) => {
        if $cells <= 64 {
            const $width: usize = 64;
            $body
        } else {
            const $width: usize = 256;
            $body
        }
    };
}

pub(crate) mod analysis;
pub(crate) mod builder;
mod cells;
mod census;
mod chain;
mod coordinate;
mod filter;
mod guide;
mod hash;
mod permutation;
pub(crate) mod pieces;
mod product;
mod pruning;
mod roots;
mod solver;
pub(crate) mod symmetry;
pub(crate) mod walk;
mod words;

pub use cells::Cells;
pub use census::Numbering;
pub use chain::Group;
pub use coordinate::Coordinate;
pub use guide::BeamScorer;
pub use permutation::Permutation;
pub use pieces::Pieces;
pub use product::distances;
pub use solver::ChainSolver;
