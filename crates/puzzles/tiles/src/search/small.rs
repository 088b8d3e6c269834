//! Boards of up to nine distinct tiles in bulk, where a case is a rank and a read.

use std::sync::Arc;

use crate::{Case, Direction, Frame, Indexed, OrderMoves, Shape};
use fewest_space::{Budget, Exactly, Outcome, Proof};

use super::small_table::SmallTable;
use fewest_engine::{Graph, Job, Key, Problem, Search, TableOffer, pays};

/// The states that a search from both ends expands for a usual case.
const CASE_COST: u64 = 3_000;
/// The tables of moves and distances take a few milliseconds.
pub(super) const OFFER: TableOffer =
    TableOffer { bytes: 1 << 20, price: 32 * CASE_COST, case_cost: Some(CASE_COST) };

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

    /// Searches through tables of moves, unless too few cases have come to pay for them.
    pub(super) fn search(
        &mut self,
        search: Search,
        case: &Case,
        frame: &Frame,
        job: &mut Job<'_>,
    ) -> Option<Outcome<Direction>> {
        let (cache, target) = (job.engine.cache(), frame.target());
        if search != Search::Table && !pays(job.demand, OFFER.price) {
            return None;
        }
        if self.moves.as_ref().is_none_or(|(shape, _)| *shape != case.shape()) {
            let moves = cache.get(&Key::new(target.shape), || OrderMoves::new(target.shape));
            *self = Self { moves: Some((case.shape(), moves)), ..Self::default() };
        }
        let space = self.moves.as_ref()?.1.space(frame.order(case.order()));
        let (start, goal) = (Indexed::start(frame, case)?, Indexed::state(&target.solved()));
        if search != Search::Table {
            let mut graph =
                Graph::<Indexed<'_>, _>::new(space, start, Exactly(goal), Err("it has a table of its own"));
            return Some(graph.search(search, job).map(frame.restore()));
        }
        let build = |_: &mut Option<()>| SmallTable::new(&space, goal, job.budget.memory());
        match cache.entry(&Key::new(target)).get_or_build(&job.budget, build) {
            Ok(table) => self.by_goal_blank[case.goal().blank()] = Some((frame.clone(), table)),
            Err(limit) => return Some(Outcome::stopped(limit)),
        }
        self.look_up(case, &job.budget)
    }
}
