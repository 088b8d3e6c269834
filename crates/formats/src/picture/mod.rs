//! Positions drawn for the terminal, and pictures as SVG.

mod animation;
mod charts;
mod maze;
mod rows;
mod scene;
mod svg;

pub use charts::{layers, regions};
pub(crate) use maze::maze;
pub(crate) use rows::{Row, rows};
pub use scene::Palette;
pub(crate) use scene::{Look, Scene};
