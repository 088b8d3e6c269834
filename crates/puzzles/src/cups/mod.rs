//! Frogs that jump between cups.

mod case;
mod one_gap;
mod plain;
mod planes;
mod row;

pub use case::{Case, CaseError, Jump, Rules};
pub use one_gap::{GapState, OneGap};
pub use plain::Plain;
pub use planes::{Planes, RankedPlanes};
pub use row::{Row, RowError};
