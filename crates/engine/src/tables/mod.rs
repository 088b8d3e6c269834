//! Table files: their format, when to get them, the store that searches use, and upkeep of the folder.

mod folder;
mod format;
mod reading;
mod series;
mod store;
mod usage;
mod writing;

pub use folder::{TableInfo, check, discard_partial, list, remove};
pub use format::{TableFault, verify};
pub use series::{TableBuilder, Tier, build_ahead, fixed};
pub(crate) use store::Faults;
pub use store::{Store, TableKey, Transfer};

use fewest_space::Limit;

use crate::{Engine, Positions};

/// Why tables could not be built ahead of time.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The folder could not be written.
    #[error("cannot write tables to {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// Time or memory ran out.
    #[error("the tables need more {}", .0.name())]
    Stopped(Limit),
    /// The puzzle has no tables, for this reason.
    #[error("this puzzle has no tables: {0}")]
    Unsupported(&'static str),
}

impl From<Limit> for BuildError {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

impl Engine {
    fn store(&self) -> Store<'_> {
        Store { settings: &self.settings, faults: &self.shared.table_faults, is_requested: false }
    }

    /// Builds and stores the strongest tables for `goal` that are worth having within the memory.
    pub fn build_tables<D: Positions>(
        &self,
        domain: &D,
        goal: &D::Position,
    ) -> Result<Vec<TableInfo>, BuildError> {
        domain.build_tables(goal, self)
    }
}
