//! A call for each built-in puzzle, under the feature of its name.

#[cfg(feature = "blocks")]
mod blocks;
#[cfg(feature = "cups")]
pub(crate) mod cups;
#[cfg(feature = "defined")]
pub(crate) mod defined;
#[cfg(feature = "maze")]
mod maze;
#[cfg(feature = "tiles")]
mod tiles;
