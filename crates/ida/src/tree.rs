//! The iterations of one kernel, and the order in which they take their nodes.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::PoisonError;

use fewest_space::{Budget, Counters, Detail, Length, Outcome};

use crate::any_informed::StartFacts;
use crate::fringe::{Fringe, LONGEST_ROUTE, route_bytes};
use crate::iteration::{Iteration, IterationEnd};
use crate::{AnyInformed, Automaton, Deepening, Seeding, split};

/// A fringe holds a node for this many that the iteration is expected to take, within [`FRINGE_NODES`].
const NODES_PER_SEED: u64 = 16;
const FRINGE_NODES: RangeInclusive<u64> = 1 << 14..=1 << 21;
/// A route must be played again, so fewer are kept, and none by an iteration that is too short for the least.
const NODES_PER_ROUTE: u64 = 128;
const FRINGE_ROUTES: RangeInclusive<u64> = 1 << 6..=1 << 18;
/// A guess from routes may take one node for this many of the iteration that it would spare.
const NODES_PER_GUESSED: u64 = 8;

/// Receives the moves and the cost of each solution, on any thread and in no set order, and says whether to go on.
///
/// It sees those that the automaton and the position let pass. A solution at which it breaks is the outcome.
pub type SolutionSink<'a> = &'a (dyn Fn(&[usize], Length) -> ControlFlow<()> + Sync);

/// A case under one heuristic and one automaton.
pub struct Tree<'a> {
    pub(crate) root: &'a dyn AnyInformed,
    pub(crate) facts: StartFacts,
    pub(crate) automaton: &'a Automaton,
    /// Without one, the search ends at a shortest solution.
    pub sink: Option<SolutionSink<'a>>,
    /// What the last iteration left, and its threshold.
    fringe: Option<(Length, Fringe)>,
}

impl<'a> Tree<'a> {
    /// The tree below a start.
    pub fn new(root: &'a dyn AnyInformed, automaton: &'a Automaton) -> Self {
        Self { root, facts: root.facts(), automaton, sink: None, fringe: None }
    }

    /// Runs one iteration, and takes a guess at the next. `None` means that another should follow.
    ///
    /// That may be of another tree of the case, as long as the move order is the same.
    pub fn iterate(
        &mut self,
        deepening: &mut Deepening,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        deepening.run(self, budget, counters).or_else(|| self.guess(deepening, budget, counters))
    }

    pub(crate) fn search(
        &mut self,
        deepening: &Deepening,
        threshold: Length,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> IterationEnd {
        let keeps_nodes = matches!(self.facts.seeding, Seeding::Nodes { .. });
        let last =
            self.fringe.take().filter(|&(at, _)| keeps_nodes && at + 2 == threshold).map(|(_, last)| last);
        if keeps_nodes && self.facts.heuristic.is_some_and(|heuristic| (threshold - heuristic) % 2 == 1) {
            return IterationEnd::Overshot(Some(1));
        }
        // Room and nodes grow alike from one iteration to the next, so a horizon stays about right.
        let fringe = self.room(deepening, threshold, last.as_ref().map_or(u32::MAX, Fringe::horizon), budget);
        let (whole, iteration) =
            (last.filter(Fringe::is_whole), Iteration::new(self, deepening, threshold, fringe, budget));
        match &whole {
            Some(seeds) => self.search_from(seeds, 2, &iteration, counters),
            None => split::search(self.root, &iteration, counters),
        }
        let ending = iteration.ending();
        let mut fringe = iteration.fringe.into_inner().unwrap_or_else(PoisonError::into_inner);
        if whole.is_none() && iteration.tasks > 1 {
            // The top of a tree that is split gathers nothing.
            fringe.lower_horizon(threshold as u32);
        }
        self.fringe = matches!(ending, IterationEnd::Overshot(_)).then_some((threshold, fringe));
        ending
    }

    /// The empty fringe of an iteration.
    fn room(&self, deepening: &Deepening, threshold: Length, horizon: u32, budget: &Budget<'_>) -> Fringe {
        let (forecast, memory) = (deepening.forecast(), budget.memory());
        // A fringe loses the move order and shows solutions twice. With costs, a solution spares no iteration.
        let is_useless = budget.detail == Detail::Canonical || self.sink.is_some() || self.facts.has_costs;
        let serves =
            |rise| !is_useless && !deepening.is_textbook && budget.check_length(threshold + rise).is_ok();
        let routes = (forecast / NODES_PER_ROUTE).min(*FRINGE_ROUTES.end());
        match self.facts.seeding {
            Seeding::Nodes { bytes } if serves(2) => {
                let nodes = (forecast / NODES_PER_SEED).clamp(*FRINGE_NODES.start(), *FRINGE_NODES.end());
                Fringe::new(bytes, nodes, horizon, memory)
            }
            Seeding::Routes
                if serves(1)
                    && FRINGE_ROUTES.contains(&routes)
                    && threshold <= LONGEST_ROUTE
                    && deepening.part.is_none() =>
            {
                let horizon =
                    deepening.route_horizon.map_or(u32::MAX, |horizon| horizon + 2).min(threshold as u32);
                Fringe::new(route_bytes(threshold), routes, horizon, memory)
            }
            _ => Fringe::none(memory),
        }
    }

    /// Looks for a solution at the next threshold below a fringe that is not whole. It comes straight after the
    /// iteration, because it mostly spares the choice of other tables, which could not read the fringe.
    fn guess(
        &mut self,
        deepening: &mut Deepening,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        let (at, seeds) = self.fringe.as_mut().filter(|(_, seeds)| !seeds.is_whole() && seeds.has_room())?;
        let (seeds, threshold) = (seeds.take(), deepening.threshold());
        let (rise, has_routes) = (threshold - *at, self.facts.seeding == Seeding::Routes);
        if has_routes {
            deepening.route_horizon = Some(seeds.horizon());
        }
        if budget.check_length(threshold).is_err()
            || deepening.predictions.is_some()
            || rise > LONGEST_ROUTE
            || !has_routes && rise != 2
        {
            return None;
        }
        let mut iteration = Iteration::new(self, deepening, threshold, Fringe::none(budget.memory()), budget);
        if has_routes {
            iteration.most_nodes = iteration.most_nodes.min(deepening.forecast() / NODES_PER_GUESSED);
        }
        self.search_from(&seeds, rise as u32, &iteration, counters);
        if let IterationEnd::Solved(outcome) = iteration.ending() { Some(outcome) } else { None }
    }

    /// Searches below the fringe of a threshold that was lower by `rise`, deepest first.
    fn search_from(&self, fringe: &Fringe, rise: u32, iteration: &Iteration<'_>, counters: &mut Counters) {
        let order = fringe.order();
        let tasks: Vec<_> = order.chunks(order.len().div_ceil(iteration.tasks).max(64)).collect();
        iteration.share(tasks.len(), counters, &|searcher| {
            self.root.descend_from(&fringe.seeds(tasks[searcher.task], rise), searcher)
        });
    }
}
