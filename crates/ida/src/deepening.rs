//! The rising bound of IDA*.

use fewest_space::{Budget, Counters, Estimated, Limit, Outcome, Proof, Staged};

use crate::batched::Cursor;
use crate::split::{self, Descent};
use crate::watch::{Abandoned, Iteration, Watch};
use crate::{Automaton, History, Probe, batched, in_place};

/// A search between two iterations.
#[derive(Clone, Debug, Default)]
pub struct Deepening {
    bound: u32,
    /// The nodes of the last two iterations, the later first.
    nodes: [u64; 2],
}

struct InPlace;
struct Batched;

impl<E: Estimated> Descent<E> for InPlace {
    #[inline(always)]
    fn probe(
        position: &mut E,
        pruning: (&Automaton, History),
        left: u32,
        watch: &mut Watch<'_>,
    ) -> Result<Probe, Abandoned> {
        in_place::probe(position, pruning, left, watch)
    }
}

impl<S: Staged> Descent<Cursor<'_, S>> for Batched {
    #[inline(always)]
    fn probe(
        position: &mut Cursor<'_, S>,
        pruning: (&Automaton, History),
        left: u32,
        watch: &mut Watch<'_>,
    ) -> Result<Probe, Abandoned> {
        batched::probe(position.clone(), pruning, left, watch)
    }
}

impl Deepening {
    /// Subtrees of this many nodes outweigh the cost of starting one.
    const NODES_PER_TASK: u64 = 1 << 13;

    /// No solution is shorter than this.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// Roughly the nodes that the next iteration takes in full, on the estimate of the last.
    pub fn forecast(&self) -> u64 {
        let [last, before] = self.nodes;
        (last as f64 * (last as f64 / before.max(1) as f64).clamp(1.0, 16.0)) as u64
    }

    /// Runs one iteration from `root`. `None` means that the bound has risen, and another should follow.
    ///
    /// The estimate and the automaton may change between iterations; the puzzle and the move order may not.
    pub fn iterate<E: Estimated>(
        &mut self,
        root: &E,
        automaton: &Automaton,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        self.run::<E, InPlace>(root, automaton, budget, counters)
    }

    /// [`Deepening::iterate`] with many table reads under way at once. The case must be solvable.
    pub fn iterate_staged<S: Staged>(
        &mut self,
        space: &S,
        root: S::Node,
        automaton: &Automaton,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        self.run::<_, Batched>(&Cursor { space, node: root }, automaton, budget, counters)
    }

    fn run<E: Estimated, D: Descent<E>>(
        &mut self,
        root: &E,
        automaton: &Automaton,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        let Some(estimate) = root.estimate(u32::MAX) else {
            return Some(Outcome::Unsolvable(Proof::Abstraction));
        };
        self.bound = self.bound.max(estimate);
        let stopped = |limit| Some(Outcome::Stopped { limit, lower_bound: self.bound });
        // The first iteration is always tried, so that a trivial case needs no time at all.
        let in_time = if self.nodes[0] == 0 { Ok(()) } else { budget.check_time() };
        if let Err(limit) = budget.check_length(self.bound).and(in_time) {
            return stopped(limit);
        }
        let (iteration, before) = (Iteration::new(budget, self.bound), counters.generated);
        match split::search::<E, D>(root, automaton, self.tasks(budget), &iteration, counters) {
            Err(Abandoned) => stopped(Limit::Time),
            Ok(Probe::Found(moves)) => Some(Outcome::solved(moves)),
            Ok(Probe::Overshot(None)) => Some(Outcome::Unsolvable(Proof::Exhausted)),
            Ok(Probe::Overshot(Some(by))) => {
                self.bound = self.bound.saturating_add(by);
                self.nodes = [counters.generated - before, self.nodes[0]];
                None
            }
        }
    }

    /// A long iteration is split even while every core is busy, since one may fall idle before it ends.
    fn tasks(&self, budget: &Budget<'_>) -> usize {
        let (crew, tasks) = (budget.crew(), self.forecast() / Self::NODES_PER_TASK);
        let fewest = if crew.has_free_seat() { 4 } else { 128 };
        if crew.threads() == 1 || tasks < fewest {
            return 1;
        }
        (tasks as usize).clamp(16 * crew.threads(), 1024 * crew.threads()).min(1 << 15)
    }
}
