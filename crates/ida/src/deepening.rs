//! The rising threshold of IDA*.
//!
//! Where moves have costs, raising it to the next value may add a single node, which makes IDA* quadratic. So an
//! iteration then reaches beyond it by a step that is adjusted until the work grows severalfold, and the last one
//! goes on by branch and bound (Sarkar and others, 1991; Helmert and others, 2019).

use std::sync::Arc;
use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Budget, Counters, Length, Outcome, Part, Proof};

use crate::iteration::IterationEnd;
use crate::place::{Journal, SearchProgress};
use crate::sample::{Sample, sample};
use crate::{AnyInformed, Automaton, Tree};

/// A search between two iterations.
#[derive(Clone, Debug, Default)]
pub struct Deepening {
    pub(crate) place: SearchProgress,
    /// An iteration that makes more nodes than this is dropped, and leaves the threshold where it was.
    pub most_nodes: Option<u64>,
    /// Whether the kernel searches from the goal to the start.
    pub is_backwards: bool,
    /// Whether nodes are taken one at a time and in move order, so that their counts compare with published ones.
    pub is_textbook: bool,
    /// The only share of the tree to search.
    pub part: Option<Part>,
    /// Who hears how far it has come.
    pub journal: Option<Arc<dyn Journal>>,
    /// If these are kept, long iterations are sampled and not run.
    pub predictions: Option<Vec<Prediction>>,
    /// The pace of the last iteration that ran, and its time.
    pace: (f64, Duration),
    /// A checkpoint's node counts are those of tables that this run may not have yet. So its first iteration is
    /// sampled, and the forecast climbs to the sample in steps, which lets tables grow as if the work were done.
    forecast_ceiling: Option<u64>,
    sampled_forecast: u64,
    has_iterated: bool,
    /// Whether the journal hears only of whole iterations.
    pub(crate) is_unmarked: bool,
    /// The horizon at which the last fringe of routes ended. It suits the next, even under other tables.
    pub(crate) route_horizon: Option<u32>,
}

/// What it takes to rule out one length, on top of the shorter ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The length.
    pub bound: Length,
    /// The nodes generated.
    pub nodes: f64,
    /// The time.
    pub seconds: f64,
}

impl Deepening {
    /// Subtrees of this many nodes outweigh the cost of starting one.
    const NODES_PER_TASK: u64 = 1 << 13;
    /// Predictions run iterations until one takes this long, which gives the pace.
    const PACING_TIME: Duration = Duration::from_millis(150);
    const SAMPLE_WIDTH: usize = 256;

    /// A search of a case that is known to have no solution shorter than `threshold`.
    pub fn at(threshold: Length) -> Self {
        Self::resume(SearchProgress::default(), threshold)
    }

    /// The same from where an earlier search of the case stopped.
    pub fn resume(place: SearchProgress, threshold: Length) -> Self {
        Self {
            forecast_ceiling: (place != SearchProgress::default()).then_some(1 << 16),
            place: SearchProgress { threshold: place.threshold.max(threshold), ..place },
            ..Self::default()
        }
    }

    /// From now on, an iteration that is partly done is neither taken up nor noted.
    pub fn keep_no_marks(&mut self) {
        (self.place.mark, self.is_unmarked) = (None, true);
    }

    /// If the next iteration is partly done, whether that was backwards.
    pub fn begun_direction(&self) -> Option<bool> {
        self.place.mark.as_ref().map(|mark| mark.is_backwards)
    }

    /// Roughly the seconds to rule out every length below `length`, if iterations grow as the last did.
    pub fn seconds_to(&self, length: Length, rise: Length) -> f64 {
        let growth = self.forecast() as f64 / self.place.nodes[0].max(1) as f64;
        self.pace.0
            * self.forecast() as f64
            * growth.powf(length.saturating_sub(self.threshold()) as f64 / rise.max(1) as f64)
    }

    /// No solution is shorter than this.
    pub fn threshold(&self) -> Length {
        self.place.threshold
    }

    /// Roughly the nodes that the next iteration takes in full, on the heuristic of the last.
    pub fn forecast(&self) -> u64 {
        let [last, before] = self.place.nodes;
        self.sampled_forecast
            .max((last as f64 * (last as f64 / before.max(1) as f64).clamp(1.0, 16.0)) as u64)
    }

    /// [`Tree::iterate`] for a tree that serves just one iteration.
    pub fn iterate(
        &mut self,
        root: &dyn AnyInformed,
        automaton: &Automaton,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        Tree::new(root, automaton).iterate(self, budget, counters)
    }

    /// Searches or samples a tree at the next threshold.
    pub(crate) fn run(
        &mut self,
        tree: &mut Tree<'_>,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        let Tree { root, automaton, facts, .. } = *tree;
        let Some(heuristic) = facts.heuristic else {
            return Some(Outcome::Unsolvable(Proof::Abstraction));
        };
        let threshold = self.threshold().max(heuristic);
        (self.place.threshold, self.place.step) =
            (threshold, facts.has_costs.then(|| self.place.step.unwrap_or(0)));
        let stopped = |limit| Some(Outcome::Stopped { limit, lower_bound: threshold });
        // The first iteration is always tried, so that a trivial case needs no time at all.
        let in_time =
            if std::mem::replace(&mut self.has_iterated, true) { budget.check_time() } else { Ok(()) };
        if let Err(limit) = budget.check_length(threshold).and(in_time) {
            return stopped(limit);
        }
        let reach = threshold.saturating_add(self.place.step.unwrap_or(0)).min(budget.longest());
        self.place.mark.take_if(|mark| mark.reach < reach || mark.is_backwards != self.is_backwards);
        if let Some(ceiling) = self.forecast_ceiling {
            return sample(root, automaton, reach, Self::SAMPLE_WIDTH / 16, budget).map_or_else(
                stopped,
                |sample| {
                    let nodes = sample.nodes as u64 / self.part.map_or(1, |part| part.count);
                    self.sampled_forecast = nodes.min(ceiling);
                    self.forecast_ceiling = (nodes > ceiling).then(|| ceiling.saturating_mul(4));
                    None
                },
            );
        }
        if self.predictions.is_some() && self.pace.1 >= Self::PACING_TIME {
            return sample(root, automaton, reach, Self::SAMPLE_WIDTH, budget).map_or_else(
                stopped,
                |Sample { nodes, overshoot }| {
                    // The counters drive the choice of tables, and must not overflow.
                    counters.generated += (nodes as u64).min(1 << 50);
                    self.rise(reach, overshoot.unwrap_or(1), nodes);
                    None
                },
            );
        }
        let (began, before) = (Instant::now(), counters.generated);
        match tree.search(self, reach, budget, counters) {
            IterationEnd::Unfinished => budget.check_time().err().and_then(stopped),
            IterationEnd::Solved(outcome) => Some(outcome),
            IterationEnd::Overshot(None) => Some(Outcome::Unsolvable(Proof::Exhausted)),
            IterationEnd::Overshot(Some(by)) => {
                let (nodes, time) = (counters.generated - before, began.elapsed());
                self.pace = (time.as_secs_f64() / nodes.max(1) as f64, time);
                self.rise(reach, by, (nodes + self.place.mark.as_ref().map_or(0, |mark| mark.nodes)) as f64);
                None
            }
        }
    }

    /// Ends an iteration that found nothing within `reach`.
    fn rise(&mut self, reach: Length, by: Length, nodes: f64) {
        let [last, before] = [nodes as u64, self.place.nodes[0]];
        let step = self.place.step.map(|step| match last / before.max(1) {
            ..3 => step.saturating_add((step / 2).saturating_add(by)),
            3..10 => step,
            _ => step / 2,
        });
        self.place =
            SearchProgress { threshold: reach.saturating_add(by), nodes: [last, before], step, mark: None };
        self.sampled_forecast = 0;
        self.journal.iter().for_each(|journal| journal.note(self.place.clone()));
        if let Some(predictions) = &mut self.predictions {
            predictions.push(Prediction { bound: reach, nodes, seconds: nodes * self.pace.0 });
        }
    }

    /// A long iteration is split even while every core is busy, since one may fall idle before it ends.
    pub(crate) fn tasks(&self, budget: &Budget<'_>) -> usize {
        let (threads, tasks) = (budget.threads(), self.forecast() / Self::NODES_PER_TASK);
        let fewest = if threads.has_idle_core() { 4 } else { 128 };
        // A checkpoint loses the subtrees that are under way, so they are made small.
        if self.part.is_some() || self.place.mark.is_some() || self.journal.is_some() && tasks >= 128 {
            return tasks.min(budget.memory().free() >> 14).clamp(64, 1 << 16) as usize;
        }
        if threads.count() == 1 || tasks < fewest {
            return 1;
        }
        (tasks as usize).clamp(16 * threads.count(), 1024 * threads.count()).min(1 << 15)
    }
}
