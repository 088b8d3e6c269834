//! Boards of up to nine distinct tiles in bulk, where a case is a rank and a read.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fewest_puzzles::tiles::{Case, Direction, Frame, Indexed, OrderMoves, Shape};
use fewest_space::{Exactly, Outcome, Proof};

use super::small_table::SmallTable;
use crate::{Algorithm, Job, Key, Solver};

/// After this many cases, the few milliseconds that move and distance tables take have paid.
const CASES_WORTH_TABLES: u64 = 32;

/// A solver's own handles on the tables of the small shape that it saw last, which spare it all locks.
#[derive(Default)]
pub(crate) struct SmallTables {
    cases: u64,
    moves: Option<(Shape, Arc<OrderMoves>)>,
    by_goal_blank: [Option<(Frame, Arc<SmallTable>)>; OrderMoves::MOST_CELLS],
}

impl Solver<'_> {
    /// The outcome from a table that is at hand. It gains from being inlined into an accelerated loop.
    #[inline(always)]
    pub(super) fn look_up(&self, case: &Case, job: &Job<'_>) -> Option<Outcome<Direction>> {
        let (shape, moves) = self.small_tables.moves.as_ref()?;
        let (frame, table) = self.small_tables.by_goal_blank.get(case.goal().blank())?.as_ref()?;
        if *shape != case.shape() || !case.has_distinct_tiles() {
            return None;
        }
        let Some(start) = Indexed::start(frame, case) else {
            return Some(Outcome::Unsolvable(Proof::Parity));
        };
        Some(table.solve(&moves.space(Direction::ALL), start, frame, case.order(), &job.budget))
    }

    /// Solves a case through move tables, unless too few cases have come to pay for them.
    pub(super) fn search_small(
        &mut self,
        case: &Case,
        frame: &Frame,
        job: &mut Job<'_>,
    ) -> Option<Outcome<Direction>> {
        let (engine, tables, target) = (self.engine, &mut self.small_tables, frame.target());
        tables.cases += 1;
        if job.algorithm != Algorithm::Table
            && tables.cases.max(engine.expected_cases.load(Relaxed)) < CASES_WORTH_TABLES
        {
            return None;
        }
        if tables.moves.as_ref().is_none_or(|(shape, _)| *shape != case.shape()) {
            let moves = engine.cache.get(&Key::new(target.shape), || OrderMoves::new(target.shape));
            *tables = SmallTables {
                cases: tables.cases,
                moves: Some((case.shape(), moves)),
                ..SmallTables::default()
            };
        }
        let space = tables.moves.as_ref()?.1.space(frame.order(case.order()));
        let (start, goal) = (Indexed::start(frame, case)?, Indexed::state(&target.solved()));
        let Job { algorithm, budget, counters } = job;
        let outcome = match algorithm {
            Algorithm::Bfs => {
                fewest_parallel::path_ranked(&space, &start, |&state| state == goal, budget, counters)
            }
            Algorithm::Bidirectional => fewest_bidirectional::ranked(
                &space,
                &start,
                &Exactly(goal),
                &mut self.bitset,
                budget,
                counters,
            ),
            _ => {
                let build = |_: &mut Option<()>| SmallTable::new(&space, goal, budget.memory());
                let table = engine.cache.entry(&Key::new(target)).get_or_build(budget, build).ok()?;
                *algorithm = Algorithm::Table;
                tables.by_goal_blank[case.goal().blank()] = Some((frame.clone(), table));
                return self.look_up(case, job);
            }
        };
        Some(outcome.map(frame.restore()))
    }
}
