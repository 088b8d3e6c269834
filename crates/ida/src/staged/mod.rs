//! IDA* over a [`Staged`] space.

mod batch;
mod candidates;
mod cursor;
mod fringe;

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use batch::{Batch, Entry, Route};
use cursor::Cursor;
use fewest_encoding::cpu::accelerated;
use fewest_space::{Budget, Counters, Informed, Length, Limit, Outcome, Staged};
use fringe::Fringe;

use crate::iteration::{Abandoned, Iteration, NodeCounter};
use crate::sample::{Sample, sample};
use crate::split::{self, Descent};
use crate::{Automaton, Deepening, History, Probe};

/// A fringe holds a node for this many that the iteration is expected to take, within [`FRINGE_NODES`].
const NODES_PER_SEED: u64 = 16;
const FRINGE_NODES: RangeInclusive<u64> = 1 << 14..=1 << 21;

/// A solvable case under one set of tables and one automaton.
pub struct StagedSearch<'a, S: Staged> {
    root: Cursor<'a, S>,
    automaton: &'a Automaton,
    /// What the last iteration left, and the threshold that it serves.
    fringe: Option<(Length, Fringe<S::Node>)>,
}

impl<'a, S: Staged> StagedSearch<'a, S> {
    /// A search that has run no iteration.
    pub fn new(space: &'a S, root: S::Node, automaton: &'a Automaton) -> Self {
        Self { root: Cursor { space, node: root }, automaton, fringe: None }
    }

    /// What an iteration would do, on the terms of [`sample`].
    pub fn sample(&self, threshold: Length, width: usize, budget: &Budget<'_>) -> Result<Sample, Limit> {
        accelerated(
            #[inline(always)]
            || sample(&self.root, self.automaton, threshold, width, budget),
        )
    }

    /// Runs one iteration, on the terms of [`Deepening::iterate`], and takes a guess at the next.
    pub fn iterate(
        &mut self,
        deepening: &mut Deepening,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        let room = (deepening.forecast() / NODES_PER_SEED).clamp(*FRINGE_NODES.start(), *FRINGE_NODES.end());
        // Thresholds mostly rise by two, and only a later iteration has a use for the fringe.
        let is_last = budget.check_length(deepening.threshold() + 2).is_err();
        deepening
            .run(&self.root.clone(), self.automaton, budget, counters, |iteration, counters| {
                // Starting from the fringe loses the move order.
                self.search(if is_last || iteration.wants_first() { 0 } else { room }, iteration, counters)
            })
            .or_else(|| self.guess(deepening, budget, counters).map(Outcome::solved))
    }

    /// Looks for a solution at the next threshold below a fringe that is not whole. It comes straight after the
    /// iteration, because it mostly spares the choice of other tables, which could not read the fringe.
    fn guess(
        &mut self,
        deepening: &Deepening,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Vec<usize>> {
        let (threshold, seeds) = self.fringe.as_mut().filter(|(_, seeds)| !seeds.is_whole())?;
        budget.check_length(*threshold).ok()?;
        if *threshold != deepening.threshold() || deepening.predictions.is_some() {
            return None;
        }
        let fringe = Fringe::new(0, 0, budget.memory()).into();
        let round = Round { root: &self.root, automaton: self.automaton, fringe };
        let ending = round.search_from(seeds, &deepening.iteration(*threshold, budget), counters);
        seeds.clear();
        if let Ok(Probe::Found(moves)) = ending { Some(moves) } else { None }
    }

    fn search(
        &mut self,
        room: u64,
        iteration: &Iteration<'_>,
        counters: &mut Counters,
    ) -> Result<Probe, Abandoned> {
        let (root, automaton) = (&self.root, self.automaton);
        if (iteration.threshold - Length::from(root.space.heuristic(&root.node, 0))) % 2 == 1 {
            return Ok(Probe::Overshot(Some(1)));
        }
        let seeds = self
            .fringe
            .take()
            .filter(|&(threshold, _)| threshold == iteration.threshold)
            .map(|(_, seeds)| seeds);
        // Room and nodes grow alike from one iteration to the next, so a horizon stays about right.
        let horizon = seeds.as_ref().map_or(u32::MAX, Fringe::horizon);
        let seeds = seeds.filter(Fringe::is_whole);
        let round =
            Round { root, automaton, fringe: Fringe::new(room, horizon, iteration.budget.memory()).into() };
        let ending = match &seeds {
            Some(whole) => round.search_from(whole, iteration, counters)?,
            None => split::search(&round, root, automaton, iteration, counters)?,
        };
        let mut fringe = round.fringe.into_inner().unwrap_or_else(PoisonError::into_inner);
        if seeds.is_none() && iteration.tasks > 1 {
            // The top of a tree that is split gathers nothing.
            fringe.lower_horizon(iteration.threshold as u32);
        }
        self.fringe = Some((iteration.threshold + 2, fringe));
        Ok(if let Probe::Found(_) = ending { ending } else { Probe::Overshot(Some(2)) })
    }
}

/// One pass at one threshold, and the fringe that it gathers.
struct Round<'a, S: Staged> {
    root: &'a Cursor<'a, S>,
    automaton: &'a Automaton,
    fringe: Mutex<Fringe<S::Node>>,
}

impl<S: Staged> Round<'_, S> {
    fn search_from(
        &self,
        seeds: &Fringe<S::Node>,
        iteration: &Iteration<'_>,
        counters: &mut Counters,
    ) -> Result<Probe, Abandoned> {
        let order = seeds.order();
        let tasks = order.chunks(order.len().div_ceil(iteration.tasks).max(64));
        split::share(
            tasks,
            iteration,
            counters,
            || (),
            |(), places, counter| self.search(&mut seeds.seeds(places), counter),
        )
    }

    /// Searches below `seeds`, and works out all the moves of a solution.
    fn search(
        &self,
        seeds: &mut dyn Iterator<Item = Entry<S::Node>>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Probe, Abandoned> {
        let (mut cursor, mut history, mut moves) = (self.root.clone(), self.automaton.start(), Vec::new());
        let mut batch = Batch {
            space: cursor.space,
            automaton: self.automaton,
            threshold: counter.iteration.threshold as u32,
            fringe: Some(&self.fringe),
        };
        let mut found = batch.search(seeds, counter)?;
        while let Some(route) = found {
            for step in route.steps().take(batch.threshold as usize) {
                cursor.apply(step);
                moves.push(step);
                (history, batch.threshold) =
                    (self.automaton.after_allowed(history, step), batch.threshold - 1);
            }
            if batch.threshold == 0 {
                return Ok(Probe::Found(moves));
            }
            batch.fringe = None;
            let rest = Entry { node: cursor.node, route: Route::default(), history, left: batch.threshold };
            found = batch.search(&mut std::iter::once(rest), counter)?;
            assert!(found.is_some(), "a route leads on to the goal");
        }
        Ok(Probe::Overshot(Some(2)))
    }
}

impl<S: Staged> Descent<Cursor<'_, S>> for Round<'_, S> {
    fn probe(
        &self,
        position: &mut Cursor<'_, S>,
        prefix: &[usize],
        history: History,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Probe, Abandoned> {
        let route = (0..).zip(prefix).fold(Route::default(), |route, (depth, &step)| route.with(depth, step));
        match counter.iteration.threshold as u32 - prefix.len() as u32 {
            0 => Ok(Probe::Found(prefix.into())),
            left => self
                .search(&mut std::iter::once(Entry { node: position.node, route, history, left }), counter),
        }
    }
}
