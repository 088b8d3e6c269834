//! What a search may use, and how it tells of its progress.

use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::platform::Instant;
use crate::{Detail, Limit, Memory, ThreadLimit};

/// News from a long search.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A breadth-first search finished a layer.
    Layer {
        /// The depth reached.
        depth: u32,
        /// The states found so far.
        states: u64,
        /// The most that there can be, if known.
        total: Option<u64>,
    },
    /// IDA* is at work.
    Iteration {
        /// The length being tried.
        threshold: u32,
        /// The nodes generated so far.
        nodes: u64,
        /// The rate at which they come.
        nodes_per_second: u64,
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
    observer: Option<Arc<dyn Observer>>,
}

impl Resources {
    /// `memory` bytes and `threads` cores.
    pub fn new(memory: u64, threads: NonZeroUsize, observer: Option<Arc<dyn Observer>>) -> Self {
        Self::sharing(Memory::new(memory), threads, observer)
    }

    /// The same, with an allowance that is made already.
    pub fn sharing(memory: Memory, threads: NonZeroUsize, observer: Option<Arc<dyn Observer>>) -> Self {
        Self { memory, threads: ThreadLimit::new(threads), observer }
    }

    /// Tells the observer, if there is one.
    pub fn report(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer.notify(event);
        }
    }

    /// A budget with no limit on time or length.
    pub fn budget(&self, detail: Detail) -> Budget<'_> {
        Budget { resources: self, deadline: None, max_length: None, detail }
    }
}

/// The terms of one search.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// Its memory and cores.
    pub resources: &'a Resources,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The longest solution to look for.
    pub max_length: Option<u32>,
    /// What to return of a solution.
    pub detail: Detail,
}

impl<'a> Budget<'a> {
    /// Layers smaller than this pass too quickly to be worth an [`Event`].
    const NOTABLE_LAYER: u64 = 1 << 16;

    /// The shared memory.
    #[inline]
    pub fn memory(&self) -> &'a Memory {
        &self.resources.memory
    }

    /// The shared cores.
    #[inline]
    pub fn threads(&self) -> &'a ThreadLimit {
        &self.resources.threads
    }

    /// Fails once the deadline has passed. The clock is read only if there is one.
    #[inline]
    pub fn check_time(&self) -> Result<(), Limit> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// The same budget with half of the time that is left.
    pub fn halved(&self) -> Self {
        let halfway = |deadline: Instant| deadline - deadline.saturating_duration_since(Instant::now()) / 2;
        Self { deadline: self.deadline.map(halfway), ..*self }
    }

    /// Fails if solutions of `length` are not wanted.
    #[inline]
    pub fn check_length(&self, length: u32) -> Result<(), Limit> {
        if self.max_length.is_some_and(|most| length > most) { Err(Limit::Length) } else { Ok(()) }
    }

    /// Whether a solution must come with its moves.
    #[inline]
    pub fn wants_moves(&self) -> bool {
        self.detail != Detail::Length
    }

    /// Reports a layer of `fresh` states, if that is many.
    #[inline]
    pub fn report_layer(&self, depth: u32, fresh: u64, states: u64, total: Option<u64>) {
        if fresh >= Self::NOTABLE_LAYER {
            self.resources.report(Event::Layer { depth, states, total });
        }
    }
}
