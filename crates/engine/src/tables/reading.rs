//! Reads a table file on every idle core, and can be left at a deadline and taken up again.
//!
//! The file is copied rather than mapped: huge pages make look-ups much faster, and what was checked cannot
//! change under the search.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use fewest_space::platform::fs::File;
use fewest_space::{Budget, Limit, Pages};

use super::format::{Header, TableFault};

const WORDS_PER_TASK: usize = 1 << 19;
/// A piece is summed while it is still in the cache.
const BYTES_PER_READ: usize = 1 << 17;

/// Why a read did not end with a table.
pub(super) enum ReadFailure {
    Limit(Limit),
    Fault(TableFault),
}

impl From<Limit> for ReadFailure {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<TableFault> for ReadFailure {
    fn from(fault: TableFault) -> Self {
        Self::Fault(fault)
    }
}

impl From<std::io::Error> for ReadFailure {
    fn from(error: std::io::Error) -> Self {
        Self::Fault(error.into())
    }
}

/// A table that is partly read.
pub(super) struct Reading {
    path: PathBuf,
    header: Header,
    words: Pages<u64>,
    sums: Vec<Option<Hasher>>,
}

impl Reading {
    /// Checks that the file claims to be the table wanted. Its own header never decides what is allocated.
    pub(super) fn open(
        path: &Path,
        parameters: &str,
        words: u64,
        budget: &Budget<'_>,
    ) -> Result<Self, ReadFailure> {
        let mut file = File::open(path)?;
        let header = Header::read(&mut file)?;
        if header.parameters != parameters || header.words != words {
            return Err(TableFault::Parameters.into());
        }
        header.check_length(file.metadata()?.len())?;
        let words = Pages::zeroed(budget.memory(), words)?;
        Ok(Self { path: path.into(), header, sums: vec![None; words.len().div_ceil(WORDS_PER_TASK)], words })
    }

    /// Reads what is still missing.
    pub(super) fn advance(&mut self, budget: &Budget<'_>) -> Result<(), ReadFailure> {
        let tasks = self.words.chunks_mut(WORDS_PER_TASK).zip(&mut self.sums).enumerate();
        let shares = budget.threads().share(tasks, |tasks| {
            let mut file = File::open(&self.path)?;
            for (task, (words, sum)) in tasks.filter(|(_, (_, sum))| sum.is_none()) {
                file.seek(SeekFrom::Start(self.header.bytes() + (task * WORDS_PER_TASK) as u64 * 8))?;
                let mut hasher = Hasher::new();
                for piece in bytemuck::cast_slice_mut(words).chunks_mut(BYTES_PER_READ) {
                    file.read_exact(piece)?;
                    hasher.update(piece);
                }
                *sum = Some(hasher);
                budget.check_time()?;
            }
            Ok(())
        });
        shares.into_iter().collect()
    }

    pub(super) fn finish(self) -> Result<Pages<u64>, TableFault> {
        let mut whole = self.header.hasher();
        self.sums.iter().flatten().for_each(|sum| whole.combine(sum));
        self.header.check_sum(whole).map(|()| self.words)
    }
}
