//! Counts a thread's nodes, and now and then sees whether it should go on.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Budget, Counters, Detail, Event, Length, Outcome, Part, lock};

use crate::place::{Journal, Place};

/// The search of a subtree ended early: at the deadline, at the most nodes, or because its result no longer matters.
pub struct Abandoned;

/// What the threads of one iteration share.
pub(crate) struct Iteration<'a> {
    pub(crate) budget: &'a Budget<'a>,
    pub(crate) threshold: Length,
    /// Roughly how many parts to split it into.
    pub(crate) tasks: usize,
    pub(crate) place: &'a Place,
    pub(crate) is_backwards: bool,
    pub(crate) part: Option<Part>,
    pub(crate) journal: Option<&'a dyn Journal>,
    /// The subtrees that an earlier run did, those done since, and all.
    subtrees: [AtomicUsize; 3],
    pub(crate) began: Instant,
    nodes: AtomicU64,
    most_nodes: u64,
    /// Tasks from this one on cannot give a better solution than one that is known.
    useful_tasks: AtomicUsize,
    /// Where moves have costs, the best solution: its cost, its task and its moves.
    best: Mutex<Option<(Length, usize, Vec<usize>)>>,
    /// Its cost and its task, for the loops that must not take a lock.
    best_cost: AtomicU64,
    best_task: AtomicUsize,
}

impl<'a> Iteration<'a> {
    pub(crate) fn new(
        budget: &'a Budget<'a>,
        place: &'a Place,
        threshold: Length,
        tasks: usize,
        most_nodes: Option<u64>,
    ) -> Self {
        let most_nodes = most_nodes.unwrap_or(u64::MAX);
        let useful_tasks = AtomicUsize::new(usize::MAX);
        Self {
            budget,
            threshold,
            tasks,
            place,
            is_backwards: false,
            part: None,
            journal: None,
            subtrees: Default::default(),
            began: Instant::now(),
            nodes: AtomicU64::new(0),
            most_nodes,
            useful_tasks,
            best: Mutex::default(),
            best_cost: Length::MAX.into(),
            best_task: usize::MAX.into(),
        }
    }

    /// Roughly the nodes so far, those of an earlier run included.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed) + self.place.mark.as_ref().map_or(0, |mark| mark.nodes)
    }

    pub(crate) fn begin_tasks(&self, skipped: usize, all: usize) {
        self.subtrees[0].store(skipped, Relaxed);
        self.subtrees[2].store(all, Relaxed);
    }

    pub(crate) fn end_task(&self) {
        self.subtrees[1].fetch_add(1, Relaxed);
    }

    /// The share that is done and the time left, once enough subtrees tell.
    fn outlook(&self) -> Option<(f64, Duration)> {
        let [skipped, done, all] = self.subtrees.each_ref().map(|count| count.load(Relaxed) as f64);
        (done >= 8.0).then(|| {
            ((skipped + done) / all, self.began.elapsed().mul_f64((all - skipped - done).max(0.0) / done))
        })
    }

    /// Keeps a solution if it is the cheapest so far, or as cheap and earlier.
    pub(crate) fn offer(&self, cost: Length, task: usize, moves: impl FnOnce() -> Vec<usize>) {
        let mut best = lock(&self.best);
        if best.as_ref().is_none_or(|(least, first, _)| (cost, task) < (*least, *first)) {
            *best = Some((cost, task, moves()));
            // A reader that pairs this task with the cost before it still admits this cost.
            self.best_task.store(task, Relaxed);
            self.best_cost.store(cost, Release);
        }
    }

    /// The most that a solution may cost, to be of use. An earlier task may match the best.
    #[inline(always)]
    pub(crate) fn bound(&self, task: usize) -> Length {
        let cost = self.best_cost.load(Acquire);
        let is_earlier = self.wants_first() && task < self.best_task.load(Relaxed);
        cost.saturating_sub((!is_earlier).into()).min(self.threshold)
    }

    /// The best solution that was offered.
    pub(crate) fn best(&self) -> Option<Outcome<usize>> {
        lock(&self.best).clone().map(|(length, _, moves)| Outcome::Solved { length, moves: Some(moves) })
    }

    pub(crate) fn solved_by(&self, task: usize) {
        self.useful_tasks.fetch_min(if self.wants_first() { task } else { 0 }, Relaxed);
    }

    pub(crate) fn is_useful(&self, task: usize) -> bool {
        task < self.useful_tasks.load(Relaxed)
    }

    /// Whether the solution must be the first in move order.
    pub(crate) fn wants_first(&self) -> bool {
        self.budget.detail == Detail::Canonical
    }
}

/// One thread's part in an iteration.
pub(crate) struct NodeCounter<'a> {
    pub(crate) iteration: &'a Iteration<'a>,
    pub(crate) task: usize,
    /// What the moves to the task cost.
    pub(crate) prefix_cost: Length,
    pub(crate) counters: Counters,
    checked_at: u64,
}

impl<'a> NodeCounter<'a> {
    const NODES_PER_CHECK: u64 = 1 << 12;
    const NODES_PER_REPORT: u64 = 1 << 22;

    pub(crate) fn new(iteration: &'a Iteration<'a>) -> Self {
        Self { iteration, task: 0, prefix_cost: 0, counters: Counters::default(), checked_at: 0 }
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, expanded: usize, generated: usize) -> Result<(), Abandoned> {
        self.counters += Counters { expanded: expanded as u64, generated: generated as u64 };
        if self.counters.generated - self.checked_at < Self::NODES_PER_CHECK { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Abandoned> {
        let Iteration { budget, threshold, began, nodes, .. } = self.iteration;
        let fresh =
            self.counters.generated - std::mem::replace(&mut self.checked_at, self.counters.generated);
        let nodes = nodes.fetch_add(fresh, Relaxed) + fresh;
        if nodes % Self::NODES_PER_REPORT < fresh {
            let nodes_per_second = (nodes as f64 / began.elapsed().as_secs_f64()) as u64;
            budget.report(Event::Iteration {
                threshold: *threshold,
                nodes,
                nodes_per_second,
                outlook: self.iteration.outlook(),
            });
        }
        if self.iteration.is_useful(self.task)
            && nodes <= self.iteration.most_nodes
            && budget.check_time().is_ok()
        {
            Ok(())
        } else {
            Err(Abandoned)
        }
    }
}
