//! One thread's part in an iteration: what a kernel asks of the driver, and tells it.

use fewest_space::{Counters, Length, lock};

use crate::iteration::Iteration;
use crate::{Automaton, History};

/// The search of a subtree ends early: at a solution or a limit, or because its result no longer matters.
pub struct Ended;

/// Where a subtree hangs.
pub struct Subtree<'a> {
    /// The moves from the start.
    pub moves: &'a [usize],
    /// What the automaton remembers of them.
    pub history: History,
    /// The threshold, less what they cost.
    pub left: Length,
}

/// Counts a thread's nodes, now and then sees whether it should go on, and takes its results.
pub struct Searcher<'a> {
    pub(crate) iteration: &'a Iteration<'a>,
    pub(crate) task: usize,
    pub(crate) counters: Counters,
    checked_at: u64,
    /// The least amount by which a position of this task overshot the threshold.
    pub(crate) overshoot: Option<Length>,
    /// The fringe wants the nodes that have fewer moves left than this.
    pub(crate) horizon: u32,
    /// Those that have yet to be handed in.
    pub(crate) routes: Vec<u8>,
}

impl<'a> Searcher<'a> {
    const NODES_PER_CHECK: u64 = 1 << 12;

    pub(crate) fn new(iteration: &'a Iteration<'a>) -> Self {
        let (counters, horizon) = (Counters::default(), lock(&iteration.fringe).horizon());
        Self { iteration, task: 0, counters, checked_at: 0, overshoot: None, horizon, routes: Vec::new() }
    }

    /// Counts nodes, and fails when the search should end.
    #[inline(always)]
    pub fn count(&mut self, expanded: usize, generated: usize) -> Result<(), Ended> {
        self.counters += Counters { expanded: expanded as u64, generated: generated as u64 };
        if self.counters.generated - self.checked_at < Self::NODES_PER_CHECK { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Ended> {
        let before = std::mem::replace(&mut self.checked_at, self.counters.generated);
        self.iteration.check(self.task, self.checked_at - before)
    }

    /// Notes that a position needs a threshold that is higher `by` so much.
    #[inline(always)]
    pub fn overshot(&mut self, by: Length) {
        self.overshoot = Some(self.overshoot.map_or(by, |least| least.min(by)));
    }

    /// Takes the moves from the start to a goal, and fails if no more solutions are wanted of this subtree. A kernel
    /// hands them in in move order.
    pub fn solution(&mut self, moves: &[usize], cost: Length) -> Result<(), Ended> {
        self.iteration.offer(self.task, moves, cost)
    }

    /// The most that a solution may cost.
    #[inline(always)]
    pub fn threshold(&self) -> Length {
        self.iteration.threshold
    }

    /// The same, to be better than those that are known.
    #[inline(always)]
    pub(crate) fn bound(&self) -> Length {
        self.iteration.bound(self.task)
    }

    #[inline(always)]
    pub(crate) fn automaton(&self) -> &'a Automaton {
        self.iteration.automaton
    }

    #[inline(always)]
    pub(crate) fn wants_first(&self) -> bool {
        self.iteration.wants_first
    }

    /// Adds whole records to the fringe.
    pub(crate) fn hand_in(&mut self, records: &[u8]) {
        if !records.is_empty() {
            let mut fringe = lock(&self.iteration.fringe);
            fringe.extend(records);
            self.horizon = fringe.horizon();
        }
    }
}
