//! What the reader, the workers and the writer share.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fewest_space::lock;

use super::{Block, Piece};

/// The reader waits while this much input is untouched.
const MOST_INPUT_BYTES: usize = 2 << 20;
/// Workers begin no later case while this much output waits for its turn.
const MOST_OUTPUT_BYTES: usize = 4 << 20;
/// This much output wakes the writer before its next tick.
const WORTH_WRITING_BYTES: usize = 512 << 10;

/// Consecutive cases of one block.
pub(super) struct Run<'p> {
    pub(super) block: Arc<dyn Block + 'p>,
    /// The number of cases in earlier blocks.
    offset: u64,
    pub(super) cases: Range<usize>,
}

impl<'p> Run<'p> {
    pub(super) fn part(&self, cases: Range<usize>) -> Self {
        Self { block: self.block.clone(), offset: self.offset, cases }
    }

    pub(super) fn position_of(&self, index: usize) -> u64 {
        self.offset + index as u64
    }

    fn positions(&self) -> Range<u64> {
        self.position_of(self.cases.start)..self.position_of(self.cases.end)
    }
}

pub(super) struct Queue<'p> {
    state: Mutex<State<'p>>,
    for_reader: Condvar,
    for_workers: Condvar,
    for_writer: Condvar,
}

/// Positions count cases from the start of the input.
struct State<'p> {
    /// Runs that nobody holds, in order.
    waiting: VecDeque<Run<'p>>,
    /// Pieces by their first position, each with the position after it.
    finished: BTreeMap<u64, (u64, Piece)>,
    input_bytes: usize,
    output_bytes: usize,
    read: u64,
    /// Every case before this has been leased at least once.
    begun: u64,
    done: u64,
    written: u64,
    expected: Option<u64>,
    idle_workers: usize,
    reader_waits: bool,
    closed: bool,
}

impl<'p> Default for Queue<'p> {
    fn default() -> Self {
        let state = State {
            waiting: VecDeque::new(),
            finished: BTreeMap::new(),
            input_bytes: 0,
            output_bytes: 0,
            read: 0,
            begun: 0,
            done: 0,
            written: 0,
            expected: None,
            idle_workers: 0,
            reader_waits: false,
            closed: false,
        };
        Self {
            state: Mutex::new(state),
            for_reader: Condvar::new(),
            for_workers: Condvar::new(),
            for_writer: Condvar::new(),
        }
    }
}

impl<'p> State<'p> {
    fn is_over(&self) -> bool {
        self.closed && self.done == self.read
    }

    /// Whether the writer has enough to write, or someone may be waiting for the last answers.
    fn is_urgent(&self) -> bool {
        self.finished.contains_key(&self.written)
            && (self.output_bytes >= WORTH_WRITING_BYTES || self.done == self.read)
    }
}

impl<'p> Queue<'p> {
    fn lock(&self) -> MutexGuard<'_, State<'p>> {
        lock(&self.state)
    }

    fn wake_workers(&self, state: &State<'p>) {
        if state.idle_workers > 0 {
            self.for_workers.notify_all();
        }
    }

    pub(super) fn push(&self, block: Arc<dyn Block + 'p>) {
        if block.cases() == 0 {
            return;
        }
        let mut state = self.lock();
        state.input_bytes += input_bytes(&*block);
        let run = Run { offset: state.read, cases: 0..block.cases(), block };
        state.read = run.positions().end;
        state.waiting.push_back(run);
        self.wake_workers(&state);
        state.reader_waits = state.input_bytes > MOST_INPUT_BYTES;
        drop(self.for_reader.wait_while(state, |state| state.reader_waits));
    }

    pub(super) fn expect(&self, cases: u64) {
        self.lock().expected = Some(cases);
    }

    pub(super) fn close(&self) {
        let mut state = self.lock();
        (state.closed, state.expected) = (true, Some(state.read));
        self.wake_workers(&state);
        self.for_writer.notify_one();
    }

    /// The earliest cases that nobody holds, at most `most`. `None` when every case is done.
    pub(super) fn lease(&self, most: usize) -> Option<Run<'p>> {
        let mut guard = self.lock();
        loop {
            let state = &mut *guard;
            // Cases that were given back are always leased, since the output may be waiting for them.
            let allowed = |run: &&mut Run<'p>| {
                state.output_bytes < MOST_OUTPUT_BYTES || run.positions().start < state.begun
            };
            if let Some(first) = state.waiting.front_mut().filter(allowed) {
                let lease = first.part(first.cases.start..first.cases.end.min(first.cases.start + most));
                first.cases.start = lease.cases.end;
                state.waiting.pop_front_if(|first| first.cases.is_empty());
                if lease.positions().end > state.begun && lease.cases.end == lease.block.cases() {
                    state.input_bytes -= input_bytes(&*lease.block);
                }
                state.begun = state.begun.max(lease.positions().end);
                if state.reader_waits && state.input_bytes <= MOST_INPUT_BYTES / 2 {
                    state.reader_waits = false;
                    self.for_reader.notify_one();
                }
                return Some(lease);
            }
            if state.is_over() {
                return None;
            }
            state.idle_workers += 1;
            guard = self.for_workers.wait(guard).unwrap_or_else(PoisonError::into_inner);
            guard.idle_workers -= 1;
        }
    }

    /// Takes the results of the cases that are `done`, and takes back the `rest`. Either may be empty.
    pub(super) fn hand_in(&self, done: &Run<'p>, piece: Piece, rest: Run<'p>) {
        let mut state = self.lock();
        let (was_urgent, gives_back) = (state.is_urgent(), !rest.cases.is_empty());
        if !done.cases.is_empty() {
            state.done += done.cases.len() as u64;
            state.output_bytes += output_bytes(&piece);
            state.finished.insert(done.positions().start, (done.positions().end, piece));
        }
        if gives_back {
            let place = state.waiting.partition_point(|run| run.positions().start < rest.positions().start);
            state.waiting.insert(place, rest);
        }
        if gives_back || state.is_over() {
            self.wake_workers(&state);
        }
        if state.is_urgent() && !was_urgent {
            self.for_writer.notify_one();
        }
    }

    /// Moves the pieces whose turn it is into `ready`, after at most `patience`. False once all are taken.
    pub(super) fn take_ready(&self, ready: &mut Vec<Piece>, patience: Duration) -> bool {
        let waited = self
            .for_writer
            .wait_timeout_while(self.lock(), patience, |state| !state.is_urgent() && !state.is_over());
        let state = &mut *waited.unwrap_or_else(PoisonError::into_inner).0;
        let was_full = state.output_bytes >= MOST_OUTPUT_BYTES;
        while let Some((end, piece)) = state.finished.remove(&state.written) {
            state.written = end;
            state.output_bytes -= output_bytes(&piece);
            ready.push(piece);
        }
        if was_full && state.output_bytes < MOST_OUTPUT_BYTES {
            self.wake_workers(state);
        }
        !ready.is_empty() || !state.is_over()
    }

    /// The cases done, and the cases expected in all.
    pub(super) fn progress(&self) -> (u64, Option<u64>) {
        let state = self.lock();
        (state.done, state.expected.map(|expected| expected.max(state.read)))
    }
}

fn input_bytes(block: &dyn Block) -> usize {
    block.bytes() + size_of_val(block) + size_of::<Run<'_>>()
}

fn output_bytes(piece: &Piece) -> usize {
    let errors: usize = piece.errors.iter().map(|error| error.capacity() + size_of::<String>()).sum();
    piece.records.capacity() + errors + 2 * size_of::<Piece>()
}
