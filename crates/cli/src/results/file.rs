//! The file of `batch --output`. Nothing in it changes until [`ResultFile::begin`].

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{Ending, Fingerprint, Run};
use crate::output::Output;
use fewest_interface::{Failure, Result};

/// A locked result file, and the records in it that are still to be looked at.
pub(crate) struct ResultFile {
    path: PathBuf,
    run: Run,
    file: BufReader<File>,
    /// The run that wrote the records, when they are to be kept.
    earlier: Option<Run>,
    /// The length of the whole lines read so far.
    kept_bytes: u64,
}

impl ResultFile {
    /// Opens or creates the file for `run`. What it holds is refused, unless told to `resume` or `force`.
    pub(crate) fn open(path: &Path, run: Run, resume: bool, force: bool) -> Result<Self> {
        let name = path.display();
        let unwritable = |error| Failure::unwritable(&name, error);
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(unwritable)?;
        // Some file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::usage(format_args!(
                "another run is writing {name}; wait for it, or choose another --output"
            )));
        }
        let is_empty = file.metadata().map_err(unwritable)?.len() == 0;
        if !is_empty && !resume && !force {
            return Err(Failure::usage(format_args!(
                "{name} is not empty; add --resume to go on from it, or --force to overwrite it"
            )));
        }
        let earlier = (resume && !is_empty).then(|| Run::load(path)).transpose()?;
        let results = Self {
            path: path.into(),
            run,
            file: BufReader::with_capacity(1 << 17, file),
            earlier,
            kept_bytes: 0,
        };
        let difference = results.earlier.as_ref().and_then(|earlier| {
            let shard = (earlier.shard != results.run.shard).then(|| format!("shard {}", earlier.shard));
            earlier.difference_from(&results.run).or(shard)
        });
        match difference {
            Some(difference) => Err(results.written_for(difference)),
            None => Ok(results),
        }
    }

    /// The refusal of a file that belongs to another run.
    pub(crate) fn written_for(&self, what: impl Display) -> Failure {
        let name = self.path.display();
        Failure::usage(format_args!(
            "{name} was written for {what}; repeat that run's input and flags, or choose another --output"
        ))
    }

    /// The number of cases in all shards, if the earlier run reached its end.
    pub(crate) fn earlier_cases(&self) -> Option<u64> {
        Some(self.earlier.as_ref()?.finished?.cases)
    }

    /// Reads the next whole line of an earlier run into `line`, and tells whether there is one.
    pub(crate) fn keep_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        if self.earlier.is_some() {
            self.file
                .read_until(b'\n', line)
                .map_err(|error| Failure::unreadable(self.path.display(), error))?;
        }
        let is_whole = line.ends_with(b"\n");
        self.kept_bytes += if is_whole { line.len() as u64 } else { 0 };
        Ok(is_whole)
    }

    /// Cuts the file after the lines that were kept, and writes `header` if there are none.
    pub(crate) fn begin(&mut self, header: &str) -> Result<Output> {
        let cut = |mut file: &File| -> io::Result<File> {
            file.set_len(self.kept_bytes)?;
            file.seek(SeekFrom::End(0))?;
            file.try_clone()
        };
        // In this order, no stop leaves old records under a new description.
        let file =
            cut(self.file.get_ref()).map_err(|error| Failure::unwritable(self.path.display(), error))?;
        self.run.save(&self.path)?;
        let mut output = Output::to_file(self.path.display().to_string(), file);
        output.write(if self.kept_bytes == 0 { header.as_bytes() } else { b"" })?;
        Ok(output)
    }

    /// Records that every case is on the disk.
    pub(crate) fn finish(mut self, cases: u64, inputs: &[Fingerprint]) -> Result<()> {
        let settle = |mut file: &File| {
            file.sync_data()?;
            file.rewind()?;
            Fingerprint::of(file)
        };
        let output =
            settle(self.file.get_ref()).map_err(|error| Failure::unwritable(self.path.display(), error))?;
        self.run.inputs = inputs.iter().copied().map(Some).collect();
        self.run.finished = Some(Ending { cases, output });
        self.run.save(&self.path)
    }
}
