//! Internal to fewest: two-ended breadth-first search.
//!
//! Each round grows the smaller side by a whole layer, so the first meeting lies on a shortest path.

mod bitset;
mod hashed;
mod lanes;
mod layers;
mod marks;
mod narrowing;
mod sharded;
mod slots;
mod states;
mod words;

pub use bitset::Bitset;
pub use states::{hashed, ranked};
pub use words::laned;

/// The end that a layer grows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Forward,
    Backward,
}

impl Side {
    #[inline]
    fn other(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}
