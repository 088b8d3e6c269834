//! Runs one case after another on one thread.

use fewest_space::platform::Instant;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use fewest_bidirectional::Bitset;
use fewest_space::{Budget, Counters, Limit, Outcome};

use crate::breadth::Streak;
use crate::tiles::SmallTables;
use crate::{Algorithm, Engine};

/// The result of one case.
#[derive(Clone, Debug)]
pub struct Answer<M> {
    /// How it ended.
    pub outcome: Outcome<M>,
    /// The algorithm used. It is `Auto` only where the case needed no search.
    pub algorithm: Algorithm,
    /// The work done, table building left out.
    pub counters: Counters,
}

/// The chosen algorithm cannot serve the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the algorithm {algorithm} cannot serve this puzzle: {reason}; use {instead}")]
pub struct Unsupported {
    /// The algorithm chosen.
    pub algorithm: Algorithm,
    /// Why it cannot serve.
    pub reason: &'static str,
    /// One that can.
    pub instead: Algorithm,
}

/// One attempt at one case.
pub struct Job<'e> {
    /// The algorithm asked for. A search replaces `Auto` with its choice.
    pub algorithm: Algorithm,
    /// What it may use.
    pub budget: Budget<'e>,
    /// What it has done.
    pub counters: Counters,
}

impl Job<'_> {
    #[inline]
    pub(crate) fn answer<M>(&self, outcome: Outcome<M>) -> Answer<M> {
        Answer { outcome, algorithm: self.algorithm, counters: self.counters }
    }

    /// Refuses the job's algorithm in favour of the two-ended search.
    pub(crate) fn refuse(&self, reason: &'static str) -> Unsupported {
        Unsupported { algorithm: self.algorithm, reason, instead: Algorithm::Bidirectional }
    }
}

/// Solves cases, and keeps its buffers from one to the next.
pub struct Solver<'e> {
    pub(crate) engine: &'e Engine,
    pub(crate) bitset: Bitset,
    pub(crate) streak: Streak,
    pub(crate) small_tables: SmallTables,
}

impl<'e> Solver<'e> {
    pub(crate) fn new(engine: &'e Engine) -> Self {
        Self {
            engine,
            bitset: Bitset::new(&engine.resources.memory),
            streak: Streak::default(),
            small_tables: SmallTables::default(),
        }
    }

    /// A job on the engine's settings, whose clock starts now.
    #[inline(always)]
    pub fn job(&self) -> Job<'e> {
        Job {
            algorithm: self.engine.settings.algorithm,
            budget: self.engine.budget(),
            counters: Counters::default(),
        }
    }

    /// Runs a search on a permit of the threads. If it runs out of memory that other cases or their tables held,
    /// it runs again alone, so that a limit says something about the case itself.
    pub fn run<M>(
        &mut self,
        mut job: Job<'e>,
        mut search: impl FnMut(&mut Self, &mut Job<'e>) -> Result<Outcome<M>, Unsupported>,
    ) -> Result<Answer<M>, Unsupported> {
        let (engine, algorithm) = (self.engine, job.algorithm);
        let mut attempt = |solver: &mut Self, job: &mut Job<'e>| {
            let _permit = engine.resources.threads.permit();
            job.algorithm = algorithm;
            search(solver, job)
        };
        let shared = job.off_the_clock(|| engine.turn.read().unwrap_or_else(PoisonError::into_inner));
        let ended_before = engine.searches_ended.load(Relaxed);
        engine.searches_begun.fetch_add(1, Relaxed);
        let outcome = attempt(self, &mut job);
        let had_company = engine.searches_begun.load(Relaxed) > ended_before + 1;
        engine.searches_ended.fetch_add(1, Relaxed);
        drop(shared);
        let memory = &engine.resources.memory;
        let outcome = match outcome? {
            Outcome::Stopped { limit: Limit::Memory, lower_bound }
                if had_company || memory.free() < memory.total() / 8 * 7 =>
            {
                let _alone =
                    job.off_the_clock(|| engine.turn.write().unwrap_or_else(PoisonError::into_inner));
                *self = Self::new(engine);
                engine.cache.clear();
                attempt(self, &mut job)?.at_least(lower_bound)
            }
            outcome => outcome,
        };
        Ok(job.answer(outcome))
    }
}

impl Job<'_> {
    /// Waits for other cases without spending this one's time.
    fn off_the_clock<R>(&mut self, wait: impl FnOnce() -> R) -> R {
        let left = self.budget.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let result = wait();
        self.budget.deadline = left.and_then(|left| Instant::now().checked_add(left));
        result
    }
}
