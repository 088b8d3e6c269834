//! What puzzles draw with, for the terminal and as SVG.

mod animation;
mod layers;
mod rows;
mod scene;
pub mod still;
pub mod svg;
mod terminal;
mod timeline;

pub use layers::layers;
pub use rows::{Row, rows};
pub use scene::{Look, Scene};
pub use terminal::{Palette, bands, side_by_side};
pub use timeline::Timeline;
