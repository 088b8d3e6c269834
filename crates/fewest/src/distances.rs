//! The distance from every state of a user's puzzle to its goals.

use std::fmt;

use fewest_parallel::{DistanceTable, TableBuild};
use fewest_space::{Budget, Lease, Limit, Reversible, Space};
use foldhash::HashMap;

use crate::adapter::{Adapted, Goals, adapted};
use crate::{Puzzle, Rank, Reverse};

/// A puzzle, and the fewest moves from each of its states. See [`Solver::distances`](crate::Solver::distances).
///
/// It may outlive its solver, and counts against that solver's memory until it is dropped.
pub struct Distances<P: Puzzle> {
    puzzle: P,
    table: Table<P::State>,
}

enum Table<State> {
    Ranked(DistanceTable),
    Hashed { distances: HashMap<State, u64>, _lease: Lease },
}

impl<P: Puzzle> Distances<P> {
    pub(crate) fn new(puzzle: P, budget: &Budget<'_>) -> Result<Self, Limit>
    where
        P: Reverse<P::State>,
    {
        let ranked = ranked(&puzzle, budget);
        // Ranks may be far more than the states, or the distances too long for a table of bytes.
        let table = ranked
            .or_else(|limit| if limit == Limit::Memory { hashed(&puzzle, budget) } else { Err(limit) })?;
        Ok(Self { puzzle, table })
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// The fewest moves from `state` to a goal, or `None` if no moves lead to one.
    pub fn distance(&self, state: &P::State) -> Option<u64> {
        match &self.table {
            Table::Ranked(table) => table.distance(self.puzzle.with_rank()?.rank(state)),
            Table::Hashed { distances, .. } => distances.get(state).copied(),
        }
    }

    /// Of the shortest solutions from `state`, the first in move order.
    pub fn solution(&self, state: &P::State) -> Option<Vec<P::Move>> {
        let mut is_nearer = |left, child: &P::State| self.distance(child) == Some(left);
        Some(adapted(&self.puzzle).follow(state, self.distance(state)?, &mut is_nearer))
    }
}

fn ranked<P: Puzzle + Reverse<P::State>>(puzzle: &P, budget: &Budget<'_>) -> Result<Table<P::State>, Limit> {
    let (space, goals) = (Adapted { puzzle, reverse: Some(puzzle) }, Goals(puzzle, None));
    let ranks = space.ranks(&goals).ok_or(Limit::Memory)?;
    let mut goals = puzzle.goals().into_iter().map(|goal| ranks.code.key(goal));
    let mut build = TableBuild::new(ranks.size, &mut goals, budget)?;
    build.run(&*ranks.graph, budget).map(|()| Table::Ranked(build.finish()))
}

fn hashed<P: Puzzle + Reverse<P::State>>(puzzle: &P, budget: &Budget<'_>) -> Result<Table<P::State>, Limit> {
    let (mut distances, mut lease) = (HashMap::default(), budget.memory().empty_lease());
    let (mut layer, mut layer_lease) = (puzzle.goals(), budget.memory().empty_lease());
    layer.retain(|goal| distances.insert(goal.clone(), 0).is_none());
    for depth in 1.. {
        let mut next = Vec::new();
        for states in layer.chunks(256) {
            budget.check_time()?;
            for state in states {
                puzzle.before(state, |before| {
                    distances.entry(before).or_insert_with_key(|before| {
                        next.push(before.clone());
                        depth
                    });
                });
            }
            lease
                .cover_table::<(P::State, u64)>(distances.len() + distances.len() / 8, puzzle.heap_bytes())?;
            layer_lease.cover_table::<P::State>(layer.len() + next.len(), puzzle.heap_bytes())?;
        }
        layer = next;
        if layer.is_empty() {
            break;
        }
    }
    Ok(Table::Hashed { distances, _lease: lease })
}

impl<P: Puzzle> fmt::Debug for Distances<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Distances").finish_non_exhaustive()
    }
}
