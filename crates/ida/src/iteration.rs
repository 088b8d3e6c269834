//! What the threads of one iteration share.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Budget, Counters, Detail, Event, Length, Outcome, lock};

use crate::fringe::Fringe;
use crate::{Automaton, Deepening, Ended, Searcher, SolutionSink, Tree};

const NODES_PER_REPORT: u64 = 1 << 22;

/// The result of an iteration.
pub(crate) enum IterationEnd {
    Solved(Outcome<usize>),
    /// No goal is within the threshold. The least amount by which a position overshot it, if one did.
    Overshot(Option<Length>),
    /// It met the deadline, or the most nodes.
    Unfinished,
}

pub(crate) struct Iteration<'a> {
    pub(crate) budget: &'a Budget<'a>,
    pub(crate) deepening: &'a Deepening,
    pub(crate) automaton: &'a Automaton,
    sink: Option<SolutionSink<'a>>,
    pub(crate) threshold: Length,
    pub(crate) has_costs: bool,
    /// Whether the solution must be the first in move order.
    pub(crate) wants_first: bool,
    /// Roughly how many parts to split it into.
    pub(crate) tasks: usize,
    pub(crate) fringe: Mutex<Fringe>,
    /// The subtrees that an earlier run did, those done since, and all.
    subtrees: [AtomicUsize; 3],
    began: Instant,
    nodes: AtomicU64,
    pub(crate) most_nodes: u64,
    overshoot: AtomicU64,
    /// Tasks from this one on cannot give a better solution than one that is known.
    useful_tasks: AtomicUsize,
    /// The first useful task that met a limit.
    first_unfinished: AtomicUsize,
    /// The best solution: its cost, its task and its moves.
    best: Mutex<Option<(Length, usize, Vec<usize>)>>,
    /// Its cost and its task, for the loops that must not take a lock.
    best_cost: AtomicU64,
    best_task: AtomicUsize,
}

impl<'a> Iteration<'a> {
    pub(crate) fn new(
        tree: &Tree<'a>,
        deepening: &'a Deepening,
        threshold: Length,
        fringe: Fringe,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self {
            budget,
            deepening,
            automaton: tree.automaton,
            sink: tree.sink,
            threshold,
            has_costs: tree.facts.has_costs,
            wants_first: budget.detail == Detail::Canonical && tree.sink.is_none(),
            tasks: deepening.tasks(budget),
            fringe: fringe.into(),
            subtrees: Default::default(),
            began: Instant::now(),
            nodes: 0.into(),
            most_nodes: deepening.most_nodes.unwrap_or(u64::MAX),
            overshoot: Length::MAX.into(),
            useful_tasks: usize::MAX.into(),
            first_unfinished: usize::MAX.into(),
            best: Mutex::default(),
            best_cost: Length::MAX.into(),
            best_task: usize::MAX.into(),
        }
    }

    /// Runs `search` for each of `count` tasks, in their order, on the cores that are free.
    pub(crate) fn share(
        &self,
        count: usize,
        counters: &mut Counters,
        search: &(dyn Fn(&mut Searcher<'_>) -> Result<(), Ended> + Sync),
    ) {
        let shares = self.budget.threads().share(0..count, |tasks| {
            let mut searcher = Searcher::new(self);
            for task in tasks.take_while(|&task| self.is_useful(task)) {
                searcher.task = task;
                if search(&mut searcher).is_err() {
                    break;
                }
                self.overshot(searcher.overshoot.take());
            }
            searcher.hand_in_routes();
            searcher.counters
        });
        shares.into_iter().for_each(|share| *counters += share);
    }

    pub(crate) fn ending(&self) -> IterationEnd {
        let (unfinished, overshoot) = (self.first_unfinished.load(Relaxed), self.overshoot.load(Relaxed));
        // A solution is the first only if every subtree before it was searched to its end, and the cheapest only if all were.
        let is_sure = |task| match (self.has_costs && self.sink.is_none(), self.wants_first) {
            (true, _) => unfinished == usize::MAX,
            (false, true) => task < unfinished,
            (false, false) => true,
        };
        match lock(&self.best).take() {
            Some((length, task, moves)) if is_sure(task) => {
                IterationEnd::Solved(Outcome::Solved { length, moves: Some(moves) })
            }
            None if unfinished == usize::MAX => {
                IterationEnd::Overshot((overshoot != Length::MAX).then_some(overshoot))
            }
            _ => IterationEnd::Unfinished,
        }
    }

    pub(crate) fn overshot(&self, by: Option<Length>) {
        self.overshoot.fetch_min(by.unwrap_or(Length::MAX), Relaxed);
    }

    /// Counts `fresh` nodes of a task, and fails if it should end.
    pub(crate) fn check(&self, task: usize, fresh: u64) -> Result<(), Ended> {
        let nodes = self.nodes.fetch_add(fresh, Relaxed) + fresh;
        if nodes % NODES_PER_REPORT < fresh {
            let (threshold, nodes_per_second) =
                (self.threshold, (nodes as f64 / self.began.elapsed().as_secs_f64()) as u64);
            self.budget.report(Event::Iteration {
                threshold,
                nodes,
                nodes_per_second,
                outlook: self.outlook(),
            });
        }
        if !self.is_useful(task) {
            return Err(Ended);
        }
        if nodes > self.most_nodes || self.budget.check_time().is_err() {
            self.first_unfinished.fetch_min(task, Relaxed);
            return Err(Ended);
        }
        Ok(())
    }

    /// Roughly the nodes so far, those of an earlier run included.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed) + self.deepening.place.mark.as_ref().map_or(0, |mark| mark.nodes)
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

    /// Shows a solution to the sink. Unless that wants more, keeps it if it is the cheapest so far, or as cheap and earlier.
    pub(crate) fn offer(&self, task: usize, moves: &[usize], cost: Length) -> Result<(), Ended> {
        // Where moves have costs, an iteration meets the solutions of the earlier ones again.
        if self.sink.is_some_and(|sink| cost < self.deepening.threshold() || sink(moves, cost).is_continue())
        {
            return Ok(());
        }
        let mut best = lock(&self.best);
        if best.as_ref().is_none_or(|(least, first, _)| (cost, task) < (*least, *first)) {
            *best = Some((cost, task, moves.to_vec()));
            // A reader that pairs this task with the cost before it still admits this cost.
            self.best_task.store(task, Relaxed);
            self.best_cost.store(cost, Release);
        }
        if self.has_costs && self.sink.is_none() {
            return Ok(());
        }
        self.useful_tasks.fetch_min(if self.wants_first { task } else { 0 }, Relaxed);
        Err(Ended)
    }

    /// The most that a solution may cost, to be of use. An earlier task may match the best.
    #[inline(always)]
    pub(crate) fn bound(&self, task: usize) -> Length {
        let cost = self.best_cost.load(Acquire);
        let is_earlier = self.wants_first && task < self.best_task.load(Relaxed);
        cost.saturating_sub((!is_earlier).into()).min(self.threshold)
    }

    pub(crate) fn has_solution(&self) -> bool {
        lock(&self.best).is_some()
    }

    fn is_useful(&self, task: usize) -> bool {
        task < self.useful_tasks.load(Relaxed)
    }
}
