//! What one case offers the planner.

use std::rc::Rc;

use fewest_engine::{Encoded, HeuristicOffer, Job, Key, Problem, Solvability, Trial};
use fewest_packed::{Pack, Route};
use fewest_space::{Detail, Outcome, Proof};

use super::{ObjectiveKey, informed};
use crate::filters::analysis::Analysis;
use crate::gaps::Gaps;
use crate::grid::Grid;
use crate::{Case, Cells, Defined, Move, Packed, RoundTrips, Task, Wanted, with_width};

/// Up to this many ranks, a search from both ends is quick, and ends unsolvable cases too.
const FEW_RANKS: u64 = 1 << 26;
/// Up to this many positions of a larger space, it needs no filters.
const FEW_POSITIONS: u64 = 1 << 14;

impl Defined {
    /// The offers of a case, or its outcome if making them decides it.
    pub fn encode(&self, case: &Case, job: &Job<'_>) -> Encoded<'static, Move> {
        let Task { start, objective, .. } =
            Task::new(&self.0, case).ok_or(Outcome::Unsolvable(Proof::Abstraction))?;
        if self.0.is_twisty && case.start.cells == case.goal {
            return Err(Outcome::solved(Vec::new()));
        }
        let (key, start) = (ObjectiveKey(self.0.clone(), objective), Rc::<[u8]>::from(start));
        let mut problem = with_width!(start.len(), |N| offers::<N>(&key, &start, job));
        let is_large = problem.positions > FEW_RANKS;
        if problem.positions > FEW_POSITIONS && add_bound(&mut problem, &key, &start, job) {
            let ask = |trips: &RoundTrips| trips.is_solvable(&start, &key.1.goal);
            match case
                .is_known_solvable
                .then_some(true)
                .or_else(|| key.ask_round_trips(job.engine, &job.budget, ask))
            {
                Some(true) => problem.solvability = Solvability::Solvable,
                Some(false) => return Err(Outcome::Unsolvable(Proof::Group)),
                None => {}
            }
            return Ok(problem);
        }
        if self.0.is_twisty || is_large || !self.0.bans.is_empty() {
            match key.analysis(job.engine) {
                Ok(analysis) => return with_filters(problem, (&key, &analysis), &start, case, job),
                // Pattern databases prune sequences as if nothing were banned.
                Err(reason) if !self.0.bans.is_empty() => problem.heuristic = Err(reason),
                Err(_) => {}
            }
        }
        if is_large && problem.heuristic.is_ok() {
            problem.derived =
                Some("the bounds are pattern databases, which keep some pieces apart and merge the rest");
        }
        let may_fail = !case.is_known_solvable;
        problem.solvability = Solvability::Provable {
            is_ready: key.is_proof_ready(job.engine),
            prove: Box::new(move |job| {
                let ask = |trips: &RoundTrips| trips.is_solvable(&start, &key.1.goal);
                (may_fail && !key.ask_round_trips(job.engine, &job.budget, ask)?).then_some(Proof::Group)
            }),
        };
        Ok(problem)
    }
}

fn offers<const N: usize>(key: &ObjectiveKey, start: &Rc<[u8]>, job: &Job<'_>) -> Problem<'static, Move>
where
    Cells<N>: Pack,
{
    let (ObjectiveKey(definition, objective), has_costs) = (key, key.0.has_costs());
    let route = Route::<Packed<N>>::new(
        key.packed::<N>(job.engine),
        Cells::new(start),
        Wanted::new(definition, objective),
    );
    let (for_a_star, for_ida, start) = (key.clone(), key.clone(), start.clone());
    let heuristic = HeuristicOffer {
        needed_above: if has_costs { FEW_RANKS >> 8 } else { FEW_RANKS },
        ida: Box::new(move |ida| informed::ida(&for_ida, &start, ida)),
        // Tables of a few stickers say too little to pay for their build.
        a_star: (!definition.is_twisty)
            .then(|| route.a_star(move |job| informed::value::<N>(&for_a_star, job))),
        trial: if has_costs { Trial::BesideIda } else { Trial::Never },
    };
    Problem { heuristic: Ok(heuristic), ..route.problem(Ok(Key::new(key.clone()))) }
}

/// Gives a problem the bound of gaps or the tables of a grid, and tells whether it has either.
fn add_bound(
    problem: &mut Problem<'static, Move>,
    key: &ObjectiveKey,
    start: &Rc<[u8]>,
    job: &Job<'_>,
) -> bool {
    let Ok(heuristic) = &mut problem.heuristic else { return false };
    if key.gaps(job.engine).is_some() {
        (heuristic.needed_above, problem.derived) = (FEW_POSITIONS, Some(Gaps::DERIVED));
        return true;
    }
    let Some(grid) = key.grid(job.engine).filter(|_| problem.positions > FEW_RANKS) else { return false };
    let Some(mut slide) = grid.search.ida(&grid.slides(start)) else { return false };
    let (key, start) = (key.clone(), start.clone());
    heuristic.ida =
        Box::new(move |ida| match ida.job.budget.detail != Detail::Canonical && ida.may_renumber() {
            true => Some(slide(ida)?.map(grid.namer(&start))),
            false => informed::ida(&key, &start, ida),
        });
    problem.derived = Some(Grid::DERIVED);
    true
}

/// Filters beat a search from both ends, so a case that is proved solvable first need not race one.
fn with_filters(
    mut problem: Problem<'static, Move>,
    (key, analysis): (&ObjectiveKey, &Analysis),
    start: &[u8],
    case: &Case,
    job: &Job<'_>,
) -> Encoded<'static, Move> {
    let start = analysis.relabel(start).ok_or(Outcome::Unsolvable(Proof::Group))?;
    let is_in_group = case.is_known_solvable.then_some(true).or_else(|| {
        let goal: Vec<Option<u8>> = analysis.goal.iter().copied().map(Some).collect();
        key.ask_round_trips(job.engine, &job.budget, |trips| trips.is_solvable(&start, &goal))
    });
    if is_in_group == Some(false) {
        return Err(Outcome::Unsolvable(Proof::Group));
    } else if start != analysis.goal && !analysis.allows(|cell| analysis.goal[cell]) {
        return Err(Outcome::Unsolvable(Proof::Exhausted));
    } else if !analysis.allows(|cell| start[cell]) {
        problem.heuristic = Err("its start is illegal");
    }
    if let Ok(heuristic) = &mut problem.heuristic {
        if problem.positions > FEW_RANKS {
            heuristic.needed_above = FEW_POSITIONS;
            problem.derived = Some("the bounds are filters of the positions near the goal, up to symmetry");
            problem.positions = problem.positions.min(analysis.arrangements as u64);
            problem.table = Err("its tables are those of IDA*");
        }
        // Where many sequences lead to one position, a search that keeps its states may win, and so gets to race.
        if is_in_group.is_some() && analysis.bans.is_empty() && !analysis.pruning.misses_many {
            problem.solvability = Solvability::Solvable;
        }
    }
    Ok(problem)
}
