//! The cases of one shard, from file after file.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use fewest_interface::pipeline::Block;
use fewest_interface::{BatchSetup, CaseReader, Cases, Exit, Failure, Puzzle, located};
use fewest_space::{Part, lock};

use crate::args::Batch;
use crate::console;
use crate::input::{Input, as_text, is_standard};
use crate::results::Fingerprint;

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

struct OpenFile<'a> {
    name: Arc<str>,
    reader: CaseReader<'a>,
    seen: Arc<Mutex<Fingerprint>>,
}

impl OpenFile<'_> {
    fn seen(&self) -> Fingerprint {
        *lock(&self.seen)
    }
}

pub(super) struct Feed<'a> {
    puzzle: &'a Puzzle,
    args: &'a Batch,
    paths: std::slice::Iter<'a, PathBuf>,
    shard: Part,
    open: Option<OpenFile<'a>>,
    put_back: Option<Cases<'a>>,
    finished: Vec<Fingerprint>,
    /// The length of all the files, unless one is a pipe.
    total_bytes: Option<u64>,
    cases: u64,
    memory: u64,
    worst_error: Exit,
}

impl<'a> Feed<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, args: &'a Batch, memory: u64) -> Self {
        let (paths, shard) = (&args.files, args.shard);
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
            puzzle,
            args,
            paths: paths.iter(),
            shard,
            open: None,
            put_back: None,
            finished: Vec::new(),
            total_bytes,
            cases: 0,
            memory,
            worst_error: Exit::Answered,
        }
    }

    /// The next cases. A file that cannot be read is reported, and costs the others nothing.
    pub(super) fn next_cases(&mut self) -> Option<Cases<'a>> {
        if let Some(cases) = self.put_back.take() {
            return Some(cases);
        }
        loop {
            let Some(file) = &mut self.open else {
                self.open_next()?;
                continue;
            };
            let mut hints = Vec::new();
            let next = file.reader.next_cases(&mut hints);
            hints.iter().for_each(|hint| console::hint(located(&file.name, hint.line, &hint.text)));
            match next {
                Ok(Some(mut cases)) => {
                    let mut before = self.cases..;
                    self.cases += cases.cases() as u64;
                    if self.shard.count > 1 {
                        cases.retain(|| before.next().is_some_and(|before| self.shard.has(before)));
                    }
                    if cases.cases() > 0 {
                        return Some(cases);
                    }
                    continue;
                }
                Ok(None) => self.finished.push(file.seen()),
                Err(error) => self.worst_error = console::report(Failure::unreadable(&file.name, error)),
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
                let setup = BatchSetup {
                    pairs: self.args.pairs,
                    has_goal: self.args.puzzle.has_goal(),
                    memory: self.memory,
                    recorder: self.args.recorder(self.puzzle),
                };
                let text = as_text(Traced { input, seen: seen.clone() }, self.args.puzzle.encoding);
                let reader = CaseReader::new(self.puzzle, Arc::clone(&name), text, setup);
                self.open = Some(OpenFile { name, reader, seen });
            }
            Err(failure) => self.worst_error = console::report(failure),
        }
        Some(())
    }

    /// Makes these the next cases again.
    pub(super) fn put_back(&mut self, cases: Cases<'a>) {
        self.put_back = Some(cases);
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
