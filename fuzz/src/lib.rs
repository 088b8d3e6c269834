//! What the fuzz targets share: choices drawn from the input, and models too plain to be wrong.

mod choices;
pub mod model;
pub mod spaces;
mod trickle;

pub use choices::Choices;
pub use trickle::Trickle;
