//! Gets a table from its file, or has it built by one process and written for the rest.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use fewest_space::platform::fs;
use fewest_space::{Budget, Event, Limit, Pages, lock};

use super::folder;
use super::reading::{ReadFailure, Reading};
use super::writing::{BuildLock, Writing};
use super::{BuildError, TableInfo, usage};
use crate::Settings;

/// What a table is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableKey {
    /// The start of the file's name, in letters, digits and hyphens.
    pub stem: String,
    /// All that decides the words. The first line describes the table to users.
    pub parameters: String,
}

impl TableKey {
    /// Words are stored in the machine's byte order, so a rare order makes another table.
    fn stored_parameters(&self) -> String {
        self.parameters.clone() + if cfg!(target_endian = "big") { "\nbig-endian" } else { "" }
    }
}

/// A read or a write that met a deadline.
#[derive(Default)]
pub struct Transfer {
    reading: Option<Reading>,
    writing: Option<Writing>,
}

impl Transfer {
    /// Whether it holds the memory of a table.
    pub fn is_begun(&self) -> bool {
        self.reading.is_some() || self.writing.is_some()
    }
}

/// What has gone wrong with the folder for the cases of one engine.
#[derive(Default)]
pub(crate) struct Faults {
    /// Files found faulty, each as last changed, so that none is read or reported twice.
    files: Mutex<Vec<(PathBuf, Option<SystemTime>)>>,
    write_failure: Mutex<Option<(PathBuf, io::Error)>>,
}

/// The folder of tables, as one call sees it.
pub struct Store<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) faults: &'a Faults,
    /// Whether the user asked for the tables themselves.
    pub(crate) is_requested: bool,
}

impl Store<'_> {
    fn path(&self, key: &TableKey) -> Option<PathBuf> {
        Some(self.settings.tables.as_ref()?.join(folder::file_name(&key.stem, &key.stored_parameters())))
    }

    fn note_use(&self, path: &Path) {
        usage::note(path, self.settings.puzzle.as_deref(), self.is_requested);
    }

    /// Whether a file seems to hold the table.
    pub fn has(&self, key: &TableKey) -> bool {
        self.path(key).and_then(|path| self.unread_version(&path)).is_some()
    }

    fn unread_version(&self, path: &Path) -> Option<(PathBuf, Option<SystemTime>)> {
        let version = (path.into(), fs::metadata(path).ok().filter(|file| file.is_file())?.modified().ok());
        Some(version).filter(|version| !lock(&self.faults.files).contains(version))
    }

    /// The table of `length` words from its file, or else from `build`, and then written if `worth_keeping`.
    ///
    /// After a time limit, `transfer` holds what a later call for the same key can go on from. Processes that
    /// want the same table wait for the first, and read what it wrote.
    pub fn obtain(
        &self,
        key: &TableKey,
        length: u64,
        worth_keeping: bool,
        transfer: &mut Transfer,
        budget: &Budget<'_>,
        build: impl FnOnce() -> Result<Pages<u64>, Limit>,
    ) -> Result<Pages<u64>, Limit> {
        let Some(path) = self.path(key) else { return build() };
        let Transfer { reading, writing } = transfer;
        let mut table = match writing.take() {
            Some(begun) => begun,
            None => {
                if let Some(words) = self.load(&path, key, length, reading, budget)? {
                    return Ok(words);
                }
                if !worth_keeping && !path.exists() {
                    return build();
                }
                if length.saturating_mul(8) > self.settings.tables_limit {
                    let cause = io::Error::other("it is larger than the limit of the folder");
                    self.report_failure(path, cause, budget);
                    return build();
                }
                let lock = BuildLock::take(&path, || self.unread_version(&path).is_some(), budget)?;
                if let Some(words) = self.load(&path, key, length, reading, budget)? {
                    return Ok(words);
                }
                Writing::new(build()?, lock)
            }
        };
        match table.advance(&path, &key.stored_parameters(), budget) {
            Ok(false) => {
                *writing = Some(table);
                return Err(Limit::Time);
            }
            Ok(true) => {
                self.note_use(&path);
                // A folder that cannot be trimmed still holds good tables.
                let _ = usage::trim(path.parent().unwrap_or(&path), self.settings.tables_limit, &path);
            }
            Err(cause) => self.report_failure(path, cause, budget),
        }
        Ok(table.words)
    }

    fn report_failure(&self, path: PathBuf, cause: io::Error, budget: &Budget<'_>) {
        let warning =
            format!("cannot keep the table {}: {cause}; later runs will build it again", path.display());
        if lock(&self.faults.write_failure).replace((path, cause)).is_none() {
            budget.report(Event::Warning(&warning));
        }
    }

    fn load(
        &self,
        path: &Path,
        key: &TableKey,
        length: u64,
        reading: &mut Option<Reading>,
        budget: &Budget<'_>,
    ) -> Result<Option<Pages<u64>>, Limit> {
        let begun = reading.take();
        let Some(version) = self.unread_version(path) else { return Ok(None) };
        let read = || {
            let open = || Reading::open(path, &key.stored_parameters(), length, budget);
            let mut begun = begun.map_or_else(open, Ok)?;
            match begun.advance(budget) {
                Ok(()) => Ok(begun.finish()?),
                Err(failure) => {
                    *reading = matches!(failure, ReadFailure::Limit(_)).then_some(begun);
                    Err(failure)
                }
            }
        };
        match read() {
            Ok(words) => {
                self.note_use(path);
                Ok(Some(words))
            }
            Err(ReadFailure::Limit(limit)) => Err(limit),
            Err(ReadFailure::Fault(fault)) => {
                lock(&self.faults.files).push(version);
                let warning = format!("the table {} will be built again: {fault}", path.display());
                budget.report(Event::Warning(&warning));
                Ok(None)
            }
        }
    }

    /// Fails if tables that are built ahead of time could not be kept.
    pub(crate) fn check_writable(&self) -> Result<(), BuildError> {
        let folder =
            self.settings.tables.as_ref().ok_or(BuildError::Unsupported("no folder for tables is known"))?;
        fs::create_dir_all(folder).map_err(|cause| BuildError::Io { path: folder.clone(), cause })?;
        lock(&self.faults.write_failure)
            .take()
            .map_or(Ok(()), |(path, cause)| Err(BuildError::Io { path, cause }))
    }

    /// The file of a table, if it has one.
    pub fn info(&self, key: &TableKey) -> Option<TableInfo> {
        self.path(key).filter(|path| path.exists()).map(TableInfo::glance)
    }
}
