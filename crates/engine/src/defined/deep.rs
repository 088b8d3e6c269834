//! IDA* on a defined puzzle, in a race with the search from both ends.
//!
//! Neither is best for every puzzle. Derived tables may be weak, and IDA* never sees that a space with cycles
//! is exhausted; a search from both ends may not fit. So `auto` gives each turns that grow, and the longer
//! turns to whichever has proved more.

use std::sync::Arc;

use fewest_defined::{Cells, Collection, Heuristic, Move, Packed, Sequences, Tables, Wanted};
use fewest_ida::{Automaton, Deepening};
use fewest_space::{Limit, Outcome, Proof};

use super::ObjectiveKey;
use super::builder::DefinedBuilder;
use crate::tables::TableSeries;
use crate::{Algorithm, Engine, Job, Key};

/// The states of the first search from both ends, which ends easy cases before anything is derived.
const FIRST_TURN: u64 = 1 << 12;
/// While IDA* has proved more, it searches this many nodes for each state of the other search.
const NODES_PER_STATE: u64 = 64;

/// One case, whose algorithm is `auto` or `ida`.
pub(super) struct Deep<'a, const N: usize> {
    pub(super) engine: &'a Engine,
    pub(super) key: &'a ObjectiveKey,
    pub(super) space: &'a Packed<N>,
    pub(super) start: Cells<N>,
    pub(super) goal: &'a Wanted<N>,
}

/// The part of the search from both ends in the race.
struct Rival {
    states: u64,
    lower_bound: u32,
}

impl<const N: usize> Deep<'_, N> {
    pub(super) fn search(&self, job: &mut Job<'_>) -> Outcome<Move> {
        let (engine, key, mut deepening) = (self.engine, self.key, Deepening::default());
        let mut rival = (job.algorithm == Algorithm::Auto).then_some(Rival { states: 0, lower_bound: 0 });
        if let Some(outcome) = rival.as_mut().and_then(|rival| self.turn(rival, FIRST_TURN, job)) {
            return outcome;
        }
        job.algorithm = Algorithm::Ida;
        if engine.rules_out(key, &self.start.bytes()[..key.0.cells()], &job.budget) {
            return Outcome::Unsolvable(Proof::Group);
        }
        let pieces = Key::new((key.0.clone(), key.1.pieces.clone()));
        let sequences =
            engine.cache.get(&pieces, || Sequences::new(&key.0, &key.1.pieces, job.budget.memory()));
        let series: Arc<TableSeries<DefinedBuilder<N>>> =
            engine.cache.get(&Key::new(key.clone()), || TableSeries::new(key.clone()));
        series.begin_case();
        let no_tables = Tables::new(&key.0, &key.1, &Collection::default(), Vec::new());
        let (mut tier, mut nodes) = (None, 0);
        loop {
            let proved = rival.as_ref().map_or(0, |rival| rival.lower_bound);
            if let Err(limit) = job.budget.check_length(deepening.threshold()) {
                return Outcome::Stopped { limit, lower_bound: deepening.threshold().max(proved) };
            }
            tier = series.climb(engine, tier.as_deref(), deepening.forecast(), &job.budget);
            let tables = tier.as_ref().map_or(&no_tables, |tier| &tier.tables);
            let shared = Heuristic::new(self.space, &sequences, self.goal, tables);
            let before = job.counters.generated;
            let root = shared.cursor(self.start);
            let outcome = deepening.iterate(&root, &Automaton::default(), &job.budget, &mut job.counters);
            series.spend(tier.as_deref(), job.counters.generated - before);
            if let Some(outcome) = outcome {
                return outcome.map(shared.moves()).at_least(proved);
            }
            nodes += job.counters.generated - before;
            if let Some(rival) = &mut rival {
                let work = nodes + deepening.forecast();
                let states =
                    if rival.lower_bound >= deepening.threshold() { work } else { work / NODES_PER_STATE };
                if let Some(outcome) = self.turn(rival, states, job) {
                    return outcome.at_least(deepening.threshold());
                }
            }
        }
    }

    /// Searches from both ends afresh, if `states` are well above the last turn's and those fitted.
    fn turn(&self, rival: &mut Rival, states: u64, job: &mut Job<'_>) -> Option<Outcome<Move>> {
        if states / 4 < rival.states || rival.states > job.budget.memory().total() / (4 * N as u64) {
            return None;
        }
        let Job { budget, counters, .. } = job;
        match fewest_bidirectional::hashed_up_to(states, self.space, &self.start, self.goal, budget, counters)
        {
            Outcome::Stopped { limit: Limit::Memory, lower_bound } => {
                *rival = Rival { states, lower_bound: lower_bound.max(rival.lower_bound) };
                None
            }
            outcome => {
                job.algorithm = Algorithm::Bidirectional;
                Some(outcome.at_least(rival.lower_bound))
            }
        }
    }
}
