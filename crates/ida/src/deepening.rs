//! The rising threshold of IDA*.
//!
//! Where moves have costs, raising it to the next value may add a single node, which makes IDA* quadratic. So an
//! iteration then reaches beyond it by a step that is adjusted until the work grows severalfold, and the last one
//! goes on by branch and bound (Sarkar and others, 1991; Helmert and others, 2019).

use fewest_space::{Budget, Counters, Informed, Outcome, Proof};

use crate::in_place::InPlaceKernel;
use crate::iteration::{Abandoned, Iteration};
use crate::{Automaton, Probe, split};

/// A search between two iterations.
#[derive(Clone, Debug, Default)]
pub struct Deepening {
    threshold: u32,
    /// The nodes of the last two iterations, the later first.
    nodes: [u64; 2],
    /// How far beyond the threshold an iteration reaches, where moves have costs.
    step: Option<u32>,
    /// An iteration that makes more nodes than this is dropped, and leaves the threshold where it was.
    pub most_nodes: Option<u64>,
}

impl Deepening {
    /// Subtrees of this many nodes outweigh the cost of starting one.
    const NODES_PER_TASK: u64 = 1 << 13;

    /// A search of a case that is known to have no solution shorter than `threshold`.
    pub fn at(threshold: u32) -> Self {
        Self { threshold, ..Self::default() }
    }

    /// No solution is shorter than this.
    pub fn threshold(&self) -> u32 {
        self.threshold
    }

    /// Roughly the nodes that the next iteration takes in full, on the heuristic of the last.
    pub fn forecast(&self) -> u64 {
        let [last, before] = self.nodes;
        (last as f64 * (last as f64 / before.max(1) as f64).clamp(1.0, 16.0)) as u64
    }

    /// Runs one iteration from `root`. `None` means that the threshold has risen, and another should follow.
    ///
    /// The heuristic and the automaton may change between iterations; the puzzle and the move order may not.
    pub fn iterate<E: Informed>(
        &mut self,
        root: &E,
        automaton: &Automaton,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        self.step = root.has_costs().then(|| self.step.unwrap_or(0));
        self.run(root.heuristic(u32::MAX), budget, counters, |iteration, counters| {
            split::search(&InPlaceKernel(automaton), root, automaton, iteration, counters)
        })
    }

    /// Runs `search` at the next threshold, given the heuristic of the start.
    pub(crate) fn run(
        &mut self,
        heuristic: Option<u32>,
        budget: &Budget<'_>,
        counters: &mut Counters,
        search: impl FnOnce(&Iteration<'_>, &mut Counters) -> Result<Probe, Abandoned>,
    ) -> Option<Outcome<usize>> {
        let Some(heuristic) = heuristic else { return Some(Outcome::Unsolvable(Proof::Abstraction)) };
        self.threshold = self.threshold.max(heuristic);
        let stopped = |limit| Some(Outcome::Stopped { limit, lower_bound: self.threshold });
        // The first iteration is always tried, so that a trivial case needs no time at all.
        let in_time = if self.nodes[0] == 0 { Ok(()) } else { budget.check_time() };
        if let Err(limit) = budget.check_length(self.threshold).and(in_time) {
            return stopped(limit);
        }
        let reach = self
            .threshold
            .saturating_add(self.step.unwrap_or(0))
            .min(budget.max_length.unwrap_or(u32::MAX - 2));
        let (iteration, before) =
            (Iteration::new(budget, reach, self.tasks(budget), self.most_nodes), counters.generated);
        match search(&iteration, counters) {
            Err(Abandoned) => budget.check_time().err().and_then(stopped),
            Ok(Probe::Found(moves)) => Some(Outcome::solved(moves)),
            Ok(_) if let Some(best) = iteration.best() => Some(best),
            Ok(Probe::Overshot(None)) => Some(Outcome::Unsolvable(Proof::Exhausted)),
            Ok(Probe::Overshot(Some(by))) => {
                self.threshold = reach.saturating_add(by);
                self.nodes = [counters.generated - before, self.nodes[0]];
                self.step = self.step.map(|step| match self.nodes[0] / self.nodes[1].max(1) {
                    ..3 => step.saturating_add(step / 2 + by),
                    3..10 => step,
                    _ => step / 2,
                });
                None
            }
        }
    }

    /// A long iteration is split even while every core is busy, since one may fall idle before it ends.
    fn tasks(&self, budget: &Budget<'_>) -> usize {
        let (threads, tasks) = (budget.threads(), self.forecast() / Self::NODES_PER_TASK);
        let fewest = if threads.has_idle_core() { 4 } else { 128 };
        if threads.count() == 1 || tasks < fewest {
            return 1;
        }
        (tasks as usize).clamp(16 * threads.count(), 1024 * threads.count()).min(1 << 15)
    }
}
