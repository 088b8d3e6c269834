//! Frogs that jump between cups.

mod case;
mod row;

pub use case::{Case, CaseError, Jump, Rules};
pub use row::{Row, RowError};
