//! The cases of one shard, from file after file.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use fewest_formats::record::{Origin, Recorder};
use fewest_space::lock;

use super::sources::Source;
use crate::failure::{Exit, Failure};
use crate::input::{Input, is_standard};
use crate::pipeline::Block;
use crate::results::{Fingerprint, Shard};

/// Some cases, and the name of their file.
pub(super) struct Portion<E> {
    pub(super) file: Arc<str>,
    pub(super) entries: E,
}

impl<E> Portion<E> {
    #[inline]
    pub(super) fn origin<'a>(&'a self, recorder: Recorder, line: u64, id: Option<&'a str>) -> Origin<'a> {
        Origin { file: recorder.with_file.then_some(&self.file), line: Some(line), id }
    }
}

impl<E: Block> Block for Portion<E> {
    fn cases(&self) -> usize {
        self.entries.cases()
    }

    fn bytes(&self) -> usize {
        self.entries.bytes()
    }
}

/// An input whose fingerprint grows as it is read.
struct Traced {
    input: Input,
    seen: Arc<Mutex<Fingerprint>>,
}

impl Read for Traced {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        lock(&self.seen).add(&buffer[..count]);
        Ok(count)
    }
}

struct OpenFile<S: Source> {
    name: Arc<str>,
    reader: S::Reader<Traced>,
    seen: Arc<Mutex<Fingerprint>>,
}

impl<S: Source> OpenFile<S> {
    fn seen(&self) -> Fingerprint {
        *lock(&self.seen)
    }
}

pub(super) struct Feed<'a, S: Source> {
    source: &'a S,
    paths: std::slice::Iter<'a, PathBuf>,
    shard: Shard,
    open: Option<OpenFile<S>>,
    put_back: Option<Portion<S::Entries>>,
    finished: Vec<Fingerprint>,
    /// The length of all the files, unless one is a pipe.
    total_bytes: Option<u64>,
    cases: u64,
    worst_error: Exit,
}

impl<'a, S: Source> Feed<'a, S> {
    pub(super) fn new(source: &'a S, paths: &'a [PathBuf], shard: Shard) -> Self {
        // The length of standard input is added when it is opened.
        let length = |path: &PathBuf| {
            if is_standard(path) {
                Some(0)
            } else {
                path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
            }
        };
        let total_bytes = paths.iter().map(length).sum();
        Self {
            source,
            paths: paths.iter(),
            shard,
            open: None,
            put_back: None,
            finished: Vec::new(),
            total_bytes,
            cases: 0,
            worst_error: Exit::Answered,
        }
    }

    /// The next cases. A file that cannot be read is reported, and costs the others nothing.
    pub(super) fn next_portion(&mut self) -> Option<Portion<S::Entries>> {
        if let Some(portion) = self.put_back.take() {
            return Some(portion);
        }
        loop {
            let Some(file) = &mut self.open else {
                self.open_next()?;
                continue;
            };
            match S::read(&mut file.reader, &file.name) {
                Ok(Some(mut entries)) => {
                    let mut before = self.cases..;
                    self.cases += entries.cases() as u64;
                    if self.shard.count > 1 {
                        S::retain(&mut entries, || {
                            before.next().is_some_and(|before| self.shard.has(before))
                        });
                    }
                    if entries.cases() > 0 {
                        return Some(Portion { file: file.name.clone(), entries });
                    }
                    continue;
                }
                Ok(None) => self.finished.push(file.seen()),
                Err(error) => self.worst_error = Failure::unreadable(&file.name, error).report(),
            }
            self.open = None;
        }
    }

    fn open_next(&mut self) -> Option<()> {
        let path = self.paths.next()?;
        match Input::open(path) {
            Ok(input) => {
                if is_standard(path) {
                    self.total_bytes = self.total_bytes.zip(input.length()).map(|(others, own)| others + own);
                }
                let (name, seen) = (input.name.as_str().into(), Arc::<Mutex<_>>::default());
                self.open = Some(OpenFile {
                    name,
                    reader: self.source.open(Traced { input, seen: seen.clone() }),
                    seen,
                });
            }
            Err(failure) => self.worst_error = failure.report(),
        }
        Some(())
    }

    /// Makes these the next cases again.
    pub(super) fn put_back(&mut self, portion: Portion<S::Entries>) {
        self.put_back = Some(portion);
    }

    pub(super) fn cases_in_all_shards(&self) -> u64 {
        self.cases
    }

    /// How many cases of the shard have been read.
    pub(super) fn taken(&self) -> u64 {
        self.shard.share_of(self.cases)
    }

    /// A guess at all the cases of the shard, from the share of the bytes that has been read.
    pub(super) fn estimate(&self) -> Option<u64> {
        let seen: u64 = self
            .finished
            .iter()
            .copied()
            .chain(self.open.as_ref().map(OpenFile::seen))
            .map(|seen| seen.bytes)
            .sum();
        let cases =
            u128::from(self.cases) * u128::from(self.total_bytes?.max(seen)) / u128::from(seen.max(1));
        Some(self.shard.share_of(cases.try_into().ok()?))
    }

    /// Those of the files that have been read to their end.
    pub(super) fn fingerprints(&self) -> &[Fingerprint] {
        &self.finished
    }

    pub(super) fn worst_error(&self) -> Exit {
        self.worst_error
    }
}
