//! Internal to fewest: frogs that jump between cups.

mod case;
mod judge;
mod kind;
mod one_gap;
mod plain;
mod planes;
mod row;
mod search;
mod text;

pub use case::{Case, CaseError, Jump, Rules};
pub use kind::KIND;
pub use one_gap::{GapState, OneGap};
pub use plain::Plain;
pub use planes::Planes;
pub use row::{Row, RowError};
pub use search::Cups;
pub use text::CupsText;
