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
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use fewest_encoding::cpu::accelerated;
use fewest_formats::record::Status;
pub(crate) use tally::Tally;

use self::queue::{Queue, Run};
use self::tally::Meter;
use crate::failure::{Exit, Failure, Result};
use crate::output::Output;
use crate::{console, process};

const TICK: Duration = Duration::from_millis(10);
const LONGEST_LEASE: usize = 4096;
/// A piece that has grown to this many bytes is handed in.
const PIECE_BYTES: usize = 60 << 10;
/// As much as a main thread has, since a search may recurse for each move.
const STACK_BYTES: usize = 8 << 20;

/// Cases that were read together.
pub(crate) trait Block: Send + Sync {
    fn cases(&self) -> usize;

    /// Roughly the memory that the block holds.
    fn bytes(&self) -> usize;
}

/// The reader's end of the pipeline.
pub(crate) struct Feeder<'a, B>(&'a Queue<B>);

impl<B: Block> Feeder<'_, B> {
    /// Adds the next cases, after waiting if the workers are far behind.
    pub(crate) fn push(&self, block: B) {
        self.0.push(block);
    }

    /// Says how many cases there will be in all, for the estimate of the time left.
    pub(crate) fn expect(&self, cases: u64) {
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
pub(crate) struct Results<'a, B> {
    queue: &'a Queue<B>,
    run: Run<B>,
    current: usize,
    piece: Piece,
    met_slow_case: bool,
}

impl<B: Block> Results<'_, B> {
    /// The number of cases before this one.
    pub(crate) fn position(&self) -> u64 {
        self.run.position_of(self.current)
    }

    /// The output, to append this case's record to.
    #[inline]
    pub(crate) fn records(&mut self) -> &mut Vec<u8> {
        &mut self.piece.records
    }

    #[inline]
    pub(crate) fn count(&mut self, status: Status) {
        self.piece.tally.count(status);
    }

    /// Reports an error in its turn.
    pub(crate) fn complain(&mut self, exit: Exit, message: impl Display) {
        self.piece.tally.raise(exit);
        self.piece.errors.push(message.to_string());
    }

    /// Call this before a search that may be slow, and before any result of its case.
    pub(crate) fn make_way(&mut self) {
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

/// Runs `read` on one thread and a worker from `hire` on each of `threads` others. A worker is given a block and
/// the index of a case in it. An error from `read` is reported after the results of the cases before it.
pub(crate) fn run<B: Block, W: FnMut(&B, usize, &mut Results<'_, B>)>(
    threads: NonZeroUsize,
    output: &mut Output,
    read: impl FnOnce(Feeder<'_, B>) -> Result<()> + Send,
    hire: impl Fn() -> W + Sync,
) -> Tally {
    let (queue, clock) = (Queue::default(), AtomicU32::new(0));
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, || {
            let result = read(Feeder(&queue));
            queue.close();
            result
        });
        let reader = reader.unwrap_or_else(|error| no_thread(error));
        for _ in 0..threads.get() {
            let worker = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || work(&queue, &clock, &hire));
            if let Err(error) = worker {
                no_thread(error);
            }
        }
        let mut tally = write(&queue, &clock, output).unwrap_or_else(|failure| give_up(failure));
        console::clear();
        if let Ok(Err(failure)) = reader.join() {
            tally.raise(failure.report());
        }
        tally
    })
}

/// Other threads may be deep in a search or waiting for input, so a failure cannot wait for them.
fn give_up(failure: Failure) -> ! {
    process::quit(failure.report().code())
}

fn no_thread(error: std::io::Error) -> ! {
    give_up(Failure::new(Exit::Fault, format_args!("cannot start a thread: {error}; lower --threads")))
}

fn work<B: Block, W: FnMut(&B, usize, &mut Results<'_, B>)>(
    queue: &Queue<B>,
    clock: &AtomicU32,
    hire: &impl Fn() -> W,
) {
    let (mut worker, mut lease, mut bytes_a_case) = (None, 1, 0);
    while let Some(run) = queue.lease(lease) {
        let worker = worker.get_or_insert_with(hire);
        let (block, began) = (run.block.clone(), clock.load(Ordering::Relaxed));
        let records = Vec::with_capacity((bytes_a_case * run.cases.len()).min(PIECE_BYTES + (1 << 10)));
        let piece = Piece { records, ..Piece::default() };
        let mut results = Results { queue, current: run.cases.start, run, piece, met_slow_case: false };
        let mut on_time = true;
        accelerated(
            #[inline(always)]
            || {
                while results.current < results.run.cases.end
                    && on_time
                    && results.piece.records.len() < PIECE_BYTES
                {
                    worker(&block, results.current, &mut results);
                    results.current += 1;
                    on_time = clock.load(Ordering::Relaxed) == began;
                }
            },
        );
        let Results { run, current, piece, met_slow_case, .. } = results;
        let done = run.part(run.cases.start..current);
        bytes_a_case = piece.records.len() / done.cases.len() + 1;
        lease = match on_time {
            _ if met_slow_case => 1,
            true => (2 * lease).min(LONGEST_LEASE).min(PIECE_BYTES / bytes_a_case + 1),
            false => done.cases.len().div_ceil(2),
        };
        queue.hand_in(&done, piece, run.part(current..run.cases.end));
    }
}

fn write<B: Block>(queue: &Queue<B>, clock: &AtomicU32, output: &mut Output) -> Result<Tally> {
    let (mut tally, mut meter, mut ticked) = (Tally::default(), Meter::new(), Instant::now());
    let (mut pieces, mut gathered) = (Vec::new(), Vec::new());
    while queue.take_ready(&mut pieces, TICK) {
        for piece in pieces.drain(..) {
            tally += piece.tally;
            if piece.records.len() < PIECE_BYTES / 2 && piece.errors.is_empty() {
                gathered.extend_from_slice(&piece.records);
                output.write_if_full(&mut gathered)?;
                continue;
            }
            output.write(&gathered)?;
            gathered.clear();
            output.write(&piece.records)?;
            piece.errors.iter().for_each(console::error);
        }
        if !gathered.is_empty() {
            output.write(&gathered)?;
            gathered.clear();
        }
        if ticked.elapsed() >= TICK {
            ticked = Instant::now();
            clock.fetch_add(1, Ordering::Relaxed);
            meter.show(|| queue.progress());
        }
    }
    Ok(tally)
}
