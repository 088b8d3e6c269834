//! Chooses the search for a user's puzzle, by the abilities that it has.

use std::num::NonZeroUsize;

use fewest_bidirectional::Bitset;
use fewest_engine::Job;
use fewest_ida::{Automaton, Deepening};
use fewest_space::{Budget, Census, Counters, Limit, Outcome, Resources};

use crate::adapter::{Adapted, Goals};
use crate::trail::Trail;
use crate::{Estimate, Puzzle, Reverse};

/// The memory of the first breadth-first turn of a puzzle that has an estimate.
const FIRST_TURN_BYTES: u64 = 1 << 20;
/// What later turns get for each node of IDA*, which makes them a small part of the time.
const BYTES_PER_NODE: u64 = 4;

pub(crate) fn shortest<P: Puzzle>(puzzle: &P, start: &P::State, job: &mut Job<'_>) -> Outcome<P::Move> {
    match puzzle.with_estimate() {
        Some(estimate) => in_turns(puzzle, estimate, start, job),
        None => breadth_first(puzzle, start, &job.budget, &mut job.counters),
    }
}

fn breadth_first<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<P::Move> {
    let is_goal = |state: &P::State| puzzle.is_goal(state);
    match (puzzle.with_reverse(), puzzle.with_rank()) {
        (None, None) => fewest_parallel::path_hashed(
            &Adapted { puzzle, reverse: &(), rank: &() },
            start,
            is_goal,
            budget,
            counters,
        ),
        (None, Some(rank)) => fewest_parallel::path_ranked(
            &Adapted { puzzle, reverse: &(), rank },
            start,
            is_goal,
            budget,
            counters,
        ),
        (Some(reverse), None) => {
            let (space, goals) = (Adapted { puzzle, reverse, rank: &() }, Goals(puzzle, reverse.goals()));
            fewest_bidirectional::hashed(&space, start, &goals, budget, counters)
        }
        (Some(reverse), Some(rank)) => {
            let (space, goals) = (Adapted { puzzle, reverse, rank }, Goals(puzzle, reverse.goals()));
            fewest_bidirectional::ranked(
                &space,
                start,
                &goals,
                &mut Bitset::new(budget.memory()),
                budget,
                counters,
            )
        }
    }
}

/// IDA* meets a state again by every way that leads there, and never sees that a space with cycles is
/// exhausted. So breadth-first search takes turns with it, in ever more memory, and an estimate is never much
/// of a loss.
fn in_turns<P: Puzzle>(
    puzzle: &P,
    estimate: &impl Estimate<P::State>,
    start: &P::State,
    job: &mut Job<'_>,
) -> Outcome<P::Move> {
    let Job { budget, counters, .. } = job;
    let (root, mut deepening) = (Trail::new(puzzle, estimate, start), Deepening::default());
    let (mut next_turn, mut proved) = (FIRST_TURN_BYTES, 0);
    loop {
        let earned = FIRST_TURN_BYTES.max(deepening.forecast().saturating_mul(BYTES_PER_NODE));
        let bytes = earned.min(budget.memory().free());
        if bytes >= next_turn
            && let Ok(_lease) = budget.memory().lease(bytes)
        {
            let resources = Resources::new(bytes, NonZeroUsize::MIN, None);
            match breadth_first(puzzle, start, &Budget { resources: &resources, ..*budget }, counters) {
                Outcome::Stopped { limit: Limit::Memory, lower_bound } => {
                    (next_turn, proved) = (bytes * 2, lower_bound)
                }
                outcome => return outcome.at_least(deepening.threshold().max(proved)),
            }
        }
        if let Some(outcome) = deepening.iterate(&root, &Automaton::default(), budget, counters) {
            let mut trail = root.clone();
            return outcome.map(|number| trail.play(number)).at_least(proved);
        }
    }
}

pub(crate) fn census<P: Puzzle<State: Ord>>(
    puzzle: &P,
    start: &P::State,
    budget: &Budget<'_>,
) -> Census<P::State> {
    let abilities = puzzle.with_reverse().zip(puzzle.with_rank());
    let dense = abilities.and_then(|(reverse, rank)| {
        fewest_parallel::census_ranked(&Adapted { puzzle, reverse, rank }, start, budget).ok()
    });
    dense.unwrap_or_else(|| {
        fewest_parallel::census_hashed(&Adapted { puzzle, reverse: &(), rank: &() }, start, budget)
    })
}
