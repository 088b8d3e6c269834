//! Counts and tables over coordinates, such as the order and the twists of a cube's corners.

mod coordinate;
mod halves;
mod numbering;
mod product;

pub use coordinate::Coordinate;
pub(crate) use halves::Halves;
pub(crate) use numbering::Numbering;
pub use product::distances;
