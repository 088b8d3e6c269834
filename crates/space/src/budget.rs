//! What a search may use, and how it tells of its progress.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::platform::Instant;
use crate::{Detail, LONGEST, Length, Limit, Memory, Part, ThreadLimit};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// News from a long search.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The searches that a case gets, and why.
    Planned(&'a dyn Display),
    /// A breadth-first search finished a layer.
    Layer {
        /// The depth reached.
        depth: Length,
        /// The states found so far.
        states: u64,
        /// The most that there can be, if known.
        total: Option<u64>,
    },
    /// A breadth-first search on disk is at work.
    OnDisk {
        /// The depth that it is making.
        depth: Length,
        /// The states in the layers before that.
        states: u64,
        /// The rate at which this run has found them.
        states_per_second: u64,
        /// Those in its folder.
        bytes: u64,
    },
    /// A* or IDA* is at work.
    Iteration {
        /// The length being tried.
        threshold: Length,
        /// The nodes generated so far.
        nodes: u64,
        /// The rate at which they come.
        nodes_per_second: u64,
        /// The share of the iteration that is done, and the time that the rest will take, where those are known.
        outlook: Option<(f64, Duration)>,
    },
    /// At the present rate the proof would take years.
    OutOfReach,
    /// A solution is known, or more is proved of one that is.
    Bounds {
        /// No solution is shorter.
        lower: Length,
        /// One is this long.
        upper: Length,
    },
    /// A table is being built.
    Building {
        /// Which table, in words.
        table: &'a str,
        /// The entries filled.
        done: u64,
        /// The entries in all.
        total: u64,
    },
    /// Something is amiss that does not cost the answer.
    Warning(&'a str),
    /// The user may have meant something else.
    Hint(&'a str),
}

/// Hears [`Event`]s, on any thread.
pub trait Observer: Send + Sync {
    /// Takes one event. It should return quickly.
    fn notify(&self, event: Event<'_>);
}

/// What all the searches of a process share.
pub struct Resources {
    /// The memory.
    pub memory: Memory,
    /// The cores.
    pub threads: ThreadLimit,
}

impl Resources {
    /// `memory` bytes and `threads` cores.
    pub fn new(memory: u64, threads: NonZeroUsize) -> Self {
        Self { memory: Memory::new(memory), threads: ThreadLimit::new(threads) }
    }

    /// A budget with no limit of its own.
    #[inline]
    pub fn budget(&self, detail: Detail) -> Budget<'_> {
        let (deadline, stop, max_length, most_states, observer, scratch) = Default::default();
        Budget { resources: self, deadline, stop, max_length, most_states, detail, observer, scratch }
    }
}

/// Ends searches from another thread, as if their time had run out. Clones share the signal.
#[derive(Clone, Debug, Default)]
pub struct StopToken {
    is_stopped: Arc<AtomicBool>,
    ask: Option<fn() -> bool>,
}

impl StopToken {
    /// One that also stops searches while `ask` says so, for a host that has no other thread.
    pub fn asking(ask: fn() -> bool) -> Self {
        Self { ask: Some(ask), ..Self::default() }
    }

    /// Stops the searches that hold this token, now and later.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether [`StopToken::stop`] was called.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed) || self.ask.is_some_and(|ask| ask())
    }
}

/// Where one breadth-first search keeps what does not fit its memory.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// The user's folder.
    pub folder: PathBuf,
    /// The rules and the case, in words that no other search has.
    pub search: String,
    /// The only share of each step to do.
    pub part: Option<Part>,
}

/// The terms of one search.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// Its memory and cores.
    pub resources: &'a Resources,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// What may bring the deadline forward.
    pub stop: Option<&'a StopToken>,
    /// A search that would hold more states than this ends as if memory had run out.
    pub most_states: Option<u64>,
    /// Who hears of progress.
    pub observer: Option<&'a dyn Observer>,
    /// The longest solution to look for.
    pub max_length: Option<Length>,
    /// What to return of a solution.
    pub detail: Detail,
    /// Where a breadth-first search may keep its layers.
    pub scratch: Option<&'a Scratch>,
}

impl<'a> Budget<'a> {
    /// Layers smaller than this pass too quickly to be worth an [`Event`].
    const NOTABLE_LAYER: u64 = 1 << 16;

    /// The shared memory.
    #[inline]
    pub fn memory(&self) -> &'a Memory {
        &self.resources.memory
    }

    /// The bytes that a search may take which a kill would lose. With a scratch folder, a larger one goes there.
    pub fn room(&self) -> u64 {
        const MOST_UNSAVED: u64 = 512 << 20;
        self.memory().free().min(if self.scratch.is_some() { MOST_UNSAVED } else { u64::MAX })
    }

    /// The shared cores.
    #[inline]
    pub fn threads(&self) -> &'a ThreadLimit {
        &self.resources.threads
    }

    /// Fails once the deadline has passed. The clock is read only if there is one.
    #[inline]
    pub fn check_time(&self) -> Result<(), Limit> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.is_interrupted() { Err(Limit::Time) } else { Ok(()) }
    }

    /// Whether the stop token, and not the clock, has ended the time.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.stop.is_some_and(StopToken::is_stopped)
    }

    /// The same budget with half of the time that is left.
    pub fn halved(&self) -> Self {
        let halfway = |deadline: Instant| deadline - deadline.saturating_duration_since(Instant::now()) / 2;
        Self { deadline: self.deadline.map(halfway), ..*self }
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same budget for no longer than `time` from now.
    pub fn at_most(&self, time: Duration) -> Self {
        Self { deadline: self.deadline.into_iter().chain(Instant::now().checked_add(time)).min(), ..*self }
    }

    /// The longest solution that is wanted.
    #[inline]
    pub fn longest(&self) -> Length {
        self.max_length.map_or(LONGEST, |most| most.min(LONGEST))
    }

    /// Fails if solutions of `length` are not wanted.
    #[inline]
    pub fn check_length(&self, length: Length) -> Result<(), Limit> {
        if length > self.longest() { Err(Limit::Length) } else { Ok(()) }
    }

    /// Whether a solution must come with its moves.
    #[inline]
    pub fn wants_moves(&self) -> bool {
        self.detail != Detail::Length
    }

    /// The same budget for no more than so many states.
    pub fn with_most_states(&self, states: u64) -> Self {
        Self { most_states: Some(self.most_states.map_or(states, |most| most.min(states))), ..*self }
    }

    /// Fails if a search may not hold this many states.
    #[inline]
    pub fn check_states(&self, states: u64) -> Result<(), Limit> {
        if self.most_states.is_some_and(|most| states > most) { Err(Limit::Memory) } else { Ok(()) }
    }

    /// Tells the observer, if there is one.
    #[inline]
    pub fn report(&self, event: Event<'_>) {
        if let Some(observer) = self.observer {
            observer.notify(event);
        }
    }

    /// Reports a layer of `fresh` states, if that is many.
    #[inline]
    pub fn report_layer(&self, depth: Length, fresh: u64, states: u64, total: Option<u64>) {
        if fresh >= Self::NOTABLE_LAYER {
            self.report(Event::Layer { depth, states, total });
        }
    }
}
