//! Reads, solves and writes many cases at once, in input order and in flat memory.
//!
//! One thread reads blocks of cases. Workers lease runs of cases from those, and turn each run into a piece of
//! output. The calling thread writes the pieces in order, and keeps a coarse clock.
//!
//! A case may take nanoseconds or hours, and nobody knows which beforehand. So a worker's leases double while
//! they end within one tick of the clock, which makes locks rare. At a tick, and before any case that may be
//! slow, it hands in what it has and gives back the rest, so that nothing waits behind a slow case.

mod queue;
mod tally;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{io, thread};

use fewest_encoding::cpu::accelerated;
use fewest_engine::{Engine, Solver};
use fewest_formats::cases::Parser;
use fewest_formats::record::Status;
use fewest_space::platform::{Instant, STACK_BYTES};

use self::queue::{Queue, Run};
use crate::{Exit, Failure, Result};

pub use tally::Tally;

const TICK: Duration = Duration::from_millis(10);
const LONGEST_LEASE: usize = 4096;
/// A piece that has grown to this many bytes is handed in.
const PIECE_BYTES: usize = 60 << 10;

/// Cases that were read together.
pub trait Block: Send + Sync {
    /// How many there are.
    fn cases(&self) -> usize;

    /// Roughly the memory that the block holds.
    fn bytes(&self) -> usize;

    /// Answers cases through [`Results::for_each`].
    fn work(&self, worker: &mut Worker<'_>, results: &mut Results<'_, '_>);
}

/// What a thread keeps from one case to the next.
pub struct Worker<'e> {
    /// Its solver.
    pub solver: Solver<'e>,
    /// Its reader of cases.
    pub parser: Parser,
}

/// Where results go, in input order.
pub trait Sink {
    /// Takes whole records.
    fn write(&mut self, records: &[u8]) -> Result<()>;

    /// Takes a message about the records before it.
    fn complain(&mut self, message: &str);

    /// Hears, many times a second, the cases that are done and a guess at the cases in all.
    fn progress(&mut self, done: u64, all: Option<u64>);

    /// Ends the process. Other threads may be deep in a search or waiting for input, so a failure cannot wait.
    fn give_up(&mut self, failure: Failure) -> !;
}

/// The reader's end of the pipeline.
pub struct Feeder<'a, 'p>(&'a Queue<'p>);

impl<'p> Feeder<'_, 'p> {
    /// Adds the next cases, after waiting if the workers are far behind.
    pub fn push(&self, block: impl Block + 'p) {
        self.0.push(Arc::new(block));
    }

    /// Says how many cases there will be in all, for the estimate of the time left.
    pub fn expect(&self, cases: u64) {
        self.0.expect(cases);
    }
}

/// The results of a run of cases.
#[derive(Default)]
struct Piece {
    records: Vec<u8>,
    errors: Vec<String>,
    tally: Tally,
}

/// Where a worker puts the results of its current case.
pub struct Results<'a, 'p> {
    queue: &'a Queue<'p>,
    run: Run<'p>,
    current: usize,
    piece: Piece,
    met_slow_case: bool,
    clock: &'a AtomicU32,
    is_on_time: bool,
}

impl Results<'_, '_> {
    /// Calls `answer` with the index of each case of the run, until a tick of the clock or a full piece.
    #[inline(always)]
    pub fn for_each(&mut self, mut answer: impl FnMut(usize, &mut Self)) {
        let began = self.clock.load(Ordering::Relaxed);
        accelerated(
            #[inline(always)]
            || {
                while self.current < self.run.cases.end
                    && self.is_on_time
                    && self.piece.records.len() < PIECE_BYTES
                {
                    answer(self.current, self);
                    self.current += 1;
                    self.is_on_time = self.clock.load(Ordering::Relaxed) == began;
                }
            },
        );
    }

    /// The number of cases before this one.
    pub fn position(&self) -> u64 {
        self.run.position_of(self.current)
    }

    /// The output, to append this case's record to.
    #[inline]
    pub fn records(&mut self) -> &mut Vec<u8> {
        &mut self.piece.records
    }

    /// Counts the case.
    #[inline]
    pub fn count(&mut self, status: Status) {
        self.piece.tally.count(status);
    }

    /// Reports an error in its turn.
    pub fn complain(&mut self, exit: Exit, message: impl Display) {
        self.piece.tally.raise(exit);
        self.piece.errors.push(message.to_string());
    }

    /// Call this before a search that may be slow, and before any result of its case.
    pub fn make_way(&mut self) {
        self.met_slow_case = true;
        if self.run.cases.len() > 1 {
            let (done, rest) = (
                self.run.part(self.run.cases.start..self.current),
                self.run.part(self.current + 1..self.run.cases.end),
            );
            self.run.cases = self.current..self.current + 1;
            self.queue.hand_in(&done, std::mem::take(&mut self.piece), rest);
        }
    }
}

/// Runs `read` on one thread, and workers on as many others as the engine has cores. An error from `read` is
/// reported after the results of the cases before it.
pub fn run<'p>(
    engine: &Engine,
    sink: &mut dyn Sink,
    read: impl FnOnce(Feeder<'_, 'p>) -> Result<()> + Send,
) -> Tally {
    let (queue, clock) = (Queue::default(), AtomicU32::new(0));
    let no_thread = |error: io::Error| {
        Failure::new(Exit::Fault, format_args!("cannot start a thread: {error}; lower --threads"))
    };
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, || {
            let result = read(Feeder(&queue));
            queue.close();
            result
        });
        let reader = reader.unwrap_or_else(|error| sink.give_up(no_thread(error)));
        for _ in 0..engine.settings().threads.get() {
            let worker = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || work(&queue, &clock, engine));
            if let Err(error) = worker {
                sink.give_up(no_thread(error));
            }
        }
        let mut tally = write(&queue, &clock, sink).unwrap_or_else(|failure| sink.give_up(failure));
        if let Ok(Err(Failure { exit, message, .. })) = reader.join() {
            sink.complain(&message);
            tally.raise(exit);
        }
        tally
    })
}

fn work(queue: &Queue<'_>, clock: &AtomicU32, engine: &Engine) {
    let (mut worker, mut lease, mut bytes_a_case) =
        (Worker { solver: engine.solver(), parser: Parser::default() }, 1, 0);
    while let Some(run) = queue.lease(lease) {
        let (block, current) = (run.block.clone(), run.cases.start);
        let records = Vec::with_capacity((bytes_a_case * run.cases.len()).min(PIECE_BYTES + (1 << 10)));
        let piece = Piece { records, ..Piece::default() };
        let mut results =
            Results { queue, current, run, piece, met_slow_case: false, clock, is_on_time: true };
        block.work(&mut worker, &mut results);
        let Results { run, current, piece, met_slow_case, is_on_time, .. } = results;
        let done = run.part(run.cases.start..current);
        bytes_a_case = piece.records.len() / done.cases.len() + 1;
        lease = match is_on_time {
            _ if met_slow_case => 1,
            true => (2 * lease).min(LONGEST_LEASE).min(PIECE_BYTES / bytes_a_case + 1),
            false => done.cases.len().div_ceil(2),
        };
        queue.hand_in(&done, piece, run.part(current..run.cases.end));
    }
}

fn write(queue: &Queue<'_>, clock: &AtomicU32, sink: &mut dyn Sink) -> Result<Tally> {
    let (mut tally, mut ticked) = (Tally::default(), Instant::now());
    let (mut pieces, mut gathered) = (Vec::new(), Vec::new());
    let flush = |gathered: &mut Vec<u8>, sink: &mut dyn Sink| match gathered.is_empty() {
        true => Ok(()),
        false => sink.write(gathered).map(|()| gathered.clear()),
    };
    while queue.take_ready(&mut pieces, TICK) {
        for piece in pieces.drain(..) {
            tally += piece.tally;
            if piece.records.len() < PIECE_BYTES / 2 && piece.errors.is_empty() {
                gathered.extend_from_slice(&piece.records);
                if gathered.len() >= PIECE_BYTES {
                    flush(&mut gathered, sink)?;
                }
                continue;
            }
            flush(&mut gathered, sink)?;
            sink.write(&piece.records)?;
            piece.errors.iter().for_each(|message| sink.complain(message));
        }
        flush(&mut gathered, sink)?;
        if ticked.elapsed() >= TICK {
            ticked = Instant::now();
            clock.fetch_add(1, Ordering::Relaxed);
            let (done, all) = queue.progress();
            sink.progress(done, all);
        }
    }
    Ok(tally)
}

/// A sink that keeps everything.
#[derive(Default)]
pub struct Collector {
    /// The records.
    pub records: Vec<u8>,
    /// The messages.
    pub complaints: Vec<String>,
}

impl Sink for Collector {
    fn write(&mut self, records: &[u8]) -> Result<()> {
        self.records.extend_from_slice(records);
        Ok(())
    }

    fn complain(&mut self, message: &str) {
        self.complaints.push(message.into());
    }

    fn progress(&mut self, _: u64, _: Option<u64>) {}

    /// No write fails here, so the system has refused a thread, which the standard library also panics at.
    fn give_up(&mut self, failure: Failure) -> ! {
        panic!("{failure}")
    }
}
