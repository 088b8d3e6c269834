//! The file of `batch --output`. Nothing in it changes until [`ResultFile::begin`].

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::checksums::{Checksums, Condition};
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
    kept_lines: u64,
    /// The lines of a finished file that its checksums vouch for.
    sound_lines: Option<u64>,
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
        let mut results = Self {
            path: path.into(),
            run,
            file: BufReader::with_capacity(1 << 17, file),
            earlier,
            kept_bytes: 0,
            kept_lines: 0,
            sound_lines: None,
        };
        let difference = results.earlier.as_ref().and_then(|earlier| {
            let shard = (earlier.shard != results.run.shard).then(|| format!("shard {}", earlier.shard));
            earlier.difference_from(&results.run).or(shard)
        });
        match difference {
            Some(difference) => Err(results.written_for(difference)),
            None => results.check_for_edits().map(|()| results),
        }
    }

    /// A finished file may have been cut short, but if it was changed, going on would vouch for the change.
    fn check_for_edits(&mut self) -> Result<()> {
        let Some(ending) = self.earlier.as_ref().and_then(|earlier| earlier.finished.clone()) else {
            return Ok(());
        };
        let lines = self.run.shard.share_of(ending.cases) + u64::from(self.run.purpose.has_header());
        let mut read = || {
            let condition = match &ending.checksums {
                Some(checksums) => checksums.check(&mut self.file, lines)?,
                None => match Checksums::of(&mut self.file, 0)? {
                    (sums, whole)
                        if whole == ending.output
                            || whole.bytes < ending.output.bytes && sums.stretches() < lines =>
                    {
                        Condition::Sound(lines)
                    }
                    _ => Condition::Changed(1..=lines),
                },
            };
            self.file.rewind().map(|()| condition)
        };
        match read().map_err(|error| Failure::unreadable(self.path.display(), error))? {
            Condition::Sound(lines) => self.sound_lines = Some(lines),
            Condition::Changed(lines) => return Err(self.damaged(lines, "has changed since it was finished")),
        }
        Ok(())
    }

    /// The refusal of the line that was read last, which is no record of the case in its place.
    pub(crate) fn wrong_record(&self) -> Failure {
        let is_same_input =
            self.earlier.iter().chain([&self.run]).all(|run| run.inputs.iter().all(Option::is_some));
        self.damaged(
            self.kept_lines..=self.kept_lines,
            if is_same_input { "is damaged" } else { "is damaged, or was written for another case," },
        )
    }

    fn damaged(&self, lines: RangeInclusive<u64>, how: &str) -> Failure {
        let (name, (first, last)) = (self.path.display(), lines.into_inner());
        let place = if first == last {
            format!("on line {first}")
        } else {
            format!("within lines {first} to {last}")
        };
        let way_on = match first - 1 {
            0 => String::new(),
            sound => format!(
                "keep the lines before it with `head -n {sound} {name} > {name}.cut && mv {name}.cut {name}` and --resume, or "
            ),
        };
        Failure::usage(format_args!(
            "{name} {how} {place}, so the records from line {first} on are lost; {way_on}solve all again with --force"
        ))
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
        Some(self.earlier.as_ref()?.finished.as_ref()?.cases)
    }

    /// Reads the next whole line of an earlier run into `line`, and tells whether there is one.
    pub(crate) fn keep_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        if self.earlier.is_some() && self.sound_lines != Some(self.kept_lines) {
            self.file
                .read_until(b'\n', line)
                .map_err(|error| Failure::unreadable(self.path.display(), error))?;
        }
        let is_whole = line.ends_with(b"\n");
        self.kept_bytes += if is_whole { line.len() as u64 } else { 0 };
        self.kept_lines += u64::from(is_whole);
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
            Checksums::of(BufReader::with_capacity(1 << 17, file), self.run.shard.share_of(cases))
        };
        let (checksums, output) =
            settle(self.file.get_ref()).map_err(|error| Failure::unwritable(self.path.display(), error))?;
        self.run.inputs = inputs.iter().copied().map(Some).collect();
        self.run.finished = Some(Ending { cases, output, checksums: Some(checksums) });
        self.run.save(&self.path)
    }
}
