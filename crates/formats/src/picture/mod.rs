//! Positions drawn for the terminal, and pictures as SVG.

mod animation;
mod charts;
mod maze;
mod scene;
mod svg;

pub use charts::{layers, regions};
pub(crate) use maze::maze;
pub use scene::{Look, Palette, Scene};
