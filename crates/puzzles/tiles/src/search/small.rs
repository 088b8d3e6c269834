//! Boards of up to nine distinct tiles in bulk, where a case is a rank and a read.

use std::sync::Arc;

use crate::{Case, Direction, Frame, Indexed, OrderMoves, Shape};
use fewest_space::{AnyOf, Budget, Detail, Outcome, Proof, Reversible};

use super::small_table::SmallTable;
use fewest_engine::{Blind, Instance, Job, Key, Problem, TableCost, TableOffer, pays};

/// The states that a search from both ends expands for a usual case.
const CASE_COST: u64 = 3_000;
/// The tables of moves and distances take a few milliseconds.
const COST: TableCost = TableCost {
    bytes: 1 << 20,
    price: 32 * CASE_COST,
    case_cost: Some(CASE_COST),
    spent: 0,
    allows_costs: false,
};

/// A thread's own handles on the tables of the small shape that it saw last, which spare it all locks.
#[derive(Default)]
pub struct SmallTables {
    moves: Option<(Shape, Arc<OrderMoves>)>,
    by_goal_blank: [Option<(Frame, Arc<SmallTable>)>; OrderMoves::MOST_CELLS],
}

impl SmallTables {
    #[inline(always)]
    pub(super) fn look_up(&self, case: &Case, budget: &Budget<'_>) -> Option<Outcome<Direction>> {
        let (shape, moves) = self.moves.as_ref()?;
        let (frame, table) = self.by_goal_blank.get(case.goal().blank())?.as_ref()?;
        if *shape != case.shape() || !case.has_distinct_tiles() {
            return None;
        }
        let Some(start) = Indexed::start(frame, case) else {
            return Some(Outcome::Unsolvable(Proof::Parity));
        };
        Some(table.solve(&moves.space(Direction::ALL), start, frame, case.order(), budget))
    }

    /// The shortest solutions of a case that [`SmallTables::look_up`] has solved.
    pub(super) fn count(&self, case: &Case) -> Option<u64> {
        let ((_, moves), (frame, table)) =
            (self.moves.as_ref()?, self.by_goal_blank[case.goal().blank()].as_ref()?);
        Some(table.count(&moves.space(Direction::ALL), Indexed::start(frame, case)?))
    }

    fn build_and_look_up(&mut self, case: &Case, frame: &Frame, job: &Job<'_>) -> Outcome<Direction> {
        let (target, moves) = (frame.target(), order_moves(frame, job));
        if self.moves.as_ref().is_none_or(|(shape, _)| *shape != case.shape()) {
            *self = Self { moves: Some((case.shape(), moves.clone())), ..Self::default() };
        }
        let (space, goal) = (moves.space(Direction::ALL), Indexed::state(&target.solved()));
        let build = |_: &mut Option<()>| SmallTable::new(&space, goal, job.budget.memory());
        match job.engine.cache().entry(&Key::new(target)).get_or_build(&job.budget, build) {
            Ok(table) => self.by_goal_blank[case.goal().blank()] = Some((frame.clone(), table)),
            Err(limit) => return Outcome::stopped(limit),
        }
        self.look_up(case, &job.budget).expect("its table is at hand")
    }
}

/// The searches without a heuristic. Boards of one shape pay for their tables together, since a few serve every goal.
pub(super) fn problem<'a>(
    case: &'a Case,
    frame: &Frame,
    tables: &'a mut SmallTables,
) -> Problem<'a, Direction> {
    let [searched, tabled] = [frame.clone(), frame.clone()];
    let look_up = Box::new(move |job: &mut Job<'_>| tables.build_and_look_up(case, &tabled, job));
    Problem {
        positions: super::POSITIONS_WORTH_PATTERNS,
        table: Ok(TableOffer { key: Key::new(case.shape()), cost: COST, look_up }),
        ..Problem::new(
            8,
            Blind::Bidirectional,
            Box::new(move |blind, job| search(blind, case, &searched, job)),
        )
    }
}

/// Searches through tables of moves, unless too few cases have come to pay for them.
fn search(blind: Blind, case: &Case, frame: &Frame, job: &mut Job<'_>) -> Outcome<Direction> {
    // It costs next to nothing here, and keeps the moves the same whichever way is taken.
    if job.budget.wants_moves() {
        job.budget.detail = Detail::Canonical;
    }
    if pays(job.demand, COST.price)
        && let Some(start) = Indexed::start(frame, case)
    {
        let (moves, goal) = (order_moves(frame, job), AnyOf(vec![Indexed::state(&frame.target().solved())]));
        let space = moves.space(frame.order(case.order()));
        if let Some(ranks) = space.ranks(&goal) {
            return Instance { space: &space, start: &start, goal: &goal }
                .solve_by_rank(blind, &ranks, job)
                .map(frame.restore());
        }
    }
    (super::packed_problem(case).blind)(blind, job)
}

fn order_moves(frame: &Frame, job: &Job<'_>) -> Arc<OrderMoves> {
    let shape = frame.target().shape;
    job.engine.cache().get(&Key::new(shape), || OrderMoves::new(shape))
}
