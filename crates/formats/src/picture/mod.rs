//! What puzzles draw with, for the terminal and as SVG.

mod animation;
mod layers;
mod rows;
mod scene;
pub mod svg;
mod timeline;

pub use layers::layers;
pub use rows::{Row, rows};
pub use scene::{Look, Palette, Scene};
pub use timeline::Timeline;
