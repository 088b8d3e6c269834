//! Where a user's tables are, for a face that may read its process's environment.

use std::ffi::OsString;
use std::path::PathBuf;

use fewest_interface::Result;

use super::values;
use crate::Options;

/// A face's ways to look.
#[derive(Clone, Copy, Debug)]
pub struct Environment {
    /// The value of a variable.
    pub variable: fn(&str) -> Option<OsString>,
    /// The platform's folder for caches.
    pub caches: fn() -> Option<PathBuf>,
}

impl Environment {
    fn get(self, name: &str) -> Option<OsString> {
        (self.variable)(name).filter(|value| !value.is_empty())
    }

    /// The folder of the tables: `FEWEST_CACHE_DIR`, else the platform's.
    pub fn tables(self) -> Option<PathBuf> {
        self.get("FEWEST_CACHE_DIR").map(PathBuf::from).or_else(|| Some((self.caches)()?.join("fewest")))
    }

    /// Sets that folder, and its limit if `FEWEST_CACHE_LIMIT` gives one.
    pub fn fill(self, options: &mut Options) -> Result<()> {
        const LIMIT: &str = "FEWEST_CACHE_LIMIT";
        let limit = self.get(LIMIT).map(|text| values::memory(&text.to_string_lossy())).transpose();
        (options.tables, options.tables_limit) = (self.tables(), limit.map_err(|fault| fault.within(LIMIT))?);
        Ok(())
    }
}
