//! Writes a table file, and can be left at a deadline and taken up again.

use std::io::{self, Write};
use std::path::Path;

use fewest_space::platform::fs::{self, File};
use fewest_space::platform::try_lock_file;
use fewest_space::{Budget, Limit, Pages};

use super::folder::{Partial, lock_path};
use super::format::Header;
use crate::cache::wait_for;

const WORDS_PER_WRITE: usize = 1 << 20;

/// The right to build a table. It holds nothing where there are no locks, and each process builds its own.
pub(super) struct BuildLock(Option<File>);

impl BuildLock {
    /// Waits for any other process that is building the table, or until it `is_built`.
    pub(super) fn take(
        table: &Path,
        is_built: impl Fn() -> bool,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let _ = table.parent().map(fs::create_dir_all);
        // Windows cannot lock a file that is open only to append.
        let Ok(file) =
            File::options().read(true).write(true).create(true).truncate(false).open(lock_path(table))
        else {
            return Ok(Self(None));
        };
        let is_locked = wait_for(budget, || try_lock_file(&file).or_else(|| is_built().then_some(false)))?;
        Ok(Self(is_locked.then_some(file)))
    }
}

impl Drop for BuildLock {
    /// A child that was forked meanwhile shares the lock, and would keep it when this process only closes the file.
    fn drop(&mut self) {
        self.0.iter().for_each(|file| _ = file.unlock());
    }
}

/// A table that is built, and partly written.
pub(super) struct Writing {
    pub(super) words: Pages<u64>,
    written: usize,
    file: Option<(Partial, File)>,
    lock: BuildLock,
}

impl Writing {
    pub(super) fn new(words: Pages<u64>, lock: BuildLock) -> Self {
        Self { words, written: 0, file: None, lock }
    }

    /// Writes until the deadline, though always something, and tells whether the file is whole. The checksum
    /// makes up for not waiting until the disk has the bytes.
    pub(super) fn advance(&mut self, path: &Path, parameters: &str, budget: &Budget<'_>) -> io::Result<bool> {
        let begin = || {
            let (partial, mut file) = Partial::create(path, self.lock.0.is_some())?;
            file.write_all(&Header::describing(parameters, &self.words).to_bytes()).map(|()| (partial, file))
        };
        let (partial, mut file) = self.file.take().map_or_else(begin, Ok)?;
        for words in self.words[self.written..].chunks(WORDS_PER_WRITE) {
            file.write_all(bytemuck::cast_slice(words))?;
            self.written += words.len();
            if self.written < self.words.len() && budget.check_time().is_err() {
                self.file = Some((partial, file));
                return Ok(false);
            }
        }
        drop(file);
        match partial.rename(path) {
            // Where locks hold within one machine only, a builder on another has taken over.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            result => result.map(|()| true),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::time::Duration;

    use fewest_space::{Detail, Resources};

    use super::*;

    #[test]
    fn a_copy_of_the_descriptor_does_not_keep_the_lock_and_a_waiter_sees_the_table() {
        let (folder, resources) = (tempfile::tempdir().unwrap(), Resources::new(0, NonZeroUsize::MIN));
        let (table, budget) = (folder.path().join("table"), resources.budget(Detail::Length));
        let take =
            |is_built| BuildLock::take(&table, || is_built, &budget.at_most(Duration::from_millis(20)));
        let first = take(false).unwrap();
        let _inherited = first.0.as_ref().unwrap().try_clone().unwrap();
        assert_eq!(take(false).err(), Some(Limit::Time));
        assert!(take(true).unwrap().0.is_none());
        drop(first);
        assert!(take(false).unwrap().0.is_some());
    }
}
