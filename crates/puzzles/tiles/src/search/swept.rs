//! Boards of ten to fifteen distinct tiles, by a sweep of whole blocks from the goal.

use crate::{Board, Case, Direction, Frame, Placement, WholeBoard};
use fewest_parallel::Sweep;
use fewest_space::{Blocked, Budget, Census, Length, Limit, Outcome, Proof};

use fewest_engine::Job;
use fewest_engine::Key;

/// On larger boards a sweep touches gigabytes even for an easy case.
pub(super) const MOST_CELLS_FOR_ONE_CASE: usize = 12;

/// Sweeps afresh until the start is reached.
pub(super) fn search(case: &Case, frame: &Frame, job: &mut Job<'_>) -> Outcome<Direction> {
    let Some(start) = frame.place(case) else { return Outcome::Unsolvable(Proof::Parity) };
    let space = WholeBoard::new(frame.target());
    let goal = space.slot(&frame.target().solved());
    let mut lower_bound = 0;
    let mut search = || {
        let mut sweep = Sweep::recording(&space, goal, job.budget.memory())?;
        let (mut states, mut moves) = (1, space.degree(goal.block) as u64);
        while sweep.depth_bit(&space, space.slot(&start)).is_none() {
            lower_bound = sweep.depth() + 1;
            job.budget.check_length(lower_bound)?;
            job.counters.expanded += states;
            job.counters.generated += moves;
            let layer = sweep.advance(&space, &job.budget)?;
            (states, moves) = (layer.states, layer.moves);
        }
        Ok(downhill(&space, &sweep, start, case, frame, &job.budget))
    };
    search().unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound })
}

/// Reads the answer from a sweep that all cases with this goal share, and takes it as far as this one needs.
pub(super) fn look_up(case: &Case, frame: &Frame, job: &Job<'_>) -> Outcome<Direction> {
    let Some(start) = frame.place(case) else { return Outcome::Unsolvable(Proof::Parity) };
    let site = job.engine.cache().entry::<(), (WholeBoard, Sweep)>(&Key::new(frame.target()));
    let look_up = || {
        let mut site = site.lock_build(&job.budget)?;
        let (space, sweep) = match &mut *site {
            Some(begun) => begun,
            None if 2 * WholeBoard::bytes(case.shape().cells()) > job.budget.memory().free() => {
                return Err(Limit::Memory);
            }
            None => {
                let space = WholeBoard::new(frame.target());
                let sweep =
                    Sweep::recording(&space, space.slot(&frame.target().solved()), job.budget.memory())?;
                site.insert((space, sweep))
            }
        };
        while sweep.depth_bit(space, space.slot(&start)).is_none() {
            let layer = sweep.advance(space, &job.budget)?;
            job.budget.report_layer(sweep.depth(), layer.states, sweep.states(), Some(space.states()));
        }
        Ok(downhill(space, sweep, start, case, frame, &job.budget))
    };
    look_up().unwrap_or_else(Outcome::stopped)
}

pub(super) fn census(start: &Board, frame: &Frame, budget: &Budget<'_>) -> Result<Census<Board>, Limit> {
    let whole = WholeBoard::new(frame.target());
    let census = fewest_parallel::census_blocked(&whole, whole.slot(&frame.target().solved()), budget)?;
    Ok(census.map(|slot| frame.board(&whole.placement(slot), start)))
}

fn downhill(
    space: &WholeBoard,
    sweep: &Sweep,
    start: Placement,
    case: &Case,
    frame: &Frame,
    budget: &Budget<'_>,
) -> Outcome<Direction> {
    let moves = space.downhill(start, frame.order(case.order()), |slot| sweep.depth_bit(space, slot));
    Outcome::at_distance(moves.len() as Length, budget, || moves).map(frame.restore())
}
