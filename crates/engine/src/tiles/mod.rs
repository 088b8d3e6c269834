//! Chooses the space and the search for a sliding puzzle.

mod builder;
mod deep;
mod small;
mod small_table;
mod swept;

use fewest_puzzles::Encodes;
use fewest_puzzles::tiles::{
    Board, Case, Direction, Frame, OrderMoves, Packed, Plain, WholeBoard, reachable_positions,
};
use fewest_space::{Detail, Exactly, Limit, Outcome, baseline};

use crate::breadth::Problem;
use crate::tables::{BuildError, TableInfo, build_ahead};
use crate::{Algorithm, Answer, Engine, Job, Solver, Unsupported};
pub(crate) use small::SmallTables;

/// Evaluates `$body` with `$space` bound to the tightest [`Packed`] that holds `$board`.
macro_rules! with_packing {
    ($board:expr, $order:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Packed::<u64>::new($board, $order) {
            $body
        } else if let Some($space) = Packed::<u128>::new($board, $order) {
            $body
        } else {
            let $space = Packed::<Box<[u16]>>::new($board, $order).expect("a slice holds any board");
            $body
        }
    };
}
pub(crate) use with_packing;

/// Whether two-ended search is hopeless for all but near cases. With many like tiles it beats IDA* up to
/// here, because so many sequences of moves lead to the same board.
fn is_vast(goal: &Board) -> bool {
    reachable_positions(goal).is_none_or(|positions| positions > 1 << 36)
}

impl Engine {
    /// Builds and stores the strongest pattern databases for `goal` that fit the memory.
    pub fn build_tiles_tables(&self, goal: &Board) -> Result<Vec<TableInfo>, BuildError> {
        let frame = Frame::new(goal.shape(), goal.blank()).filter(|_| goal.has_distinct_tiles());
        let reason =
            "they serve boards of up to 25 cells and at least two rows and columns, whose tiles all differ";
        build_ahead::<builder::TileBuilder>(self, &frame.ok_or(BuildError::Unsupported(reason))?.target())
    }
}

impl<'e> Solver<'e> {
    /// Solves a sliding puzzle.
    #[inline(always)]
    pub fn tiles(&mut self, case: &Case) -> Result<Answer<Direction>, Unsupported> {
        let job = self.job();
        match self.look_up(case, &job) {
            None => self.tiles_job(case, job),
            Some(outcome) => Ok(Answer { outcome, algorithm: Algorithm::Table, counters: job.counters }),
        }
    }

    pub(crate) fn tiles_job(&mut self, case: &Case, job: Job<'e>) -> Result<Answer<Direction>, Unsupported> {
        let mut answer = match case.obstacle() {
            Some(proof) => job.answer(Outcome::Unsolvable(proof)),
            None => self.run(job, |solver, job| solver.search_tiles(case, job))?,
        };
        if let Outcome::Stopped { lower_bound, .. } = &mut answer.outcome {
            *lower_bound = case.manhattan_distance().max(*lower_bound);
        }
        Ok(answer)
    }

    fn search_tiles(&mut self, case: &Case, job: &mut Job<'_>) -> Result<Outcome<Direction>, Unsupported> {
        let (shape, cells) = (case.shape(), case.shape().cells());
        let frame = Frame::new(shape, case.goal().blank()).filter(|_| case.has_distinct_tiles());
        match (job.algorithm, &frame) {
            (Algorithm::Baseline, _) => {
                let (start, goal) = (Plain::spell(case.start()), Plain::spell(case.goal()));
                let plain = Plain { shape, order: case.order() };
                Ok(baseline::search(&plain, &start, |board| *board == goal, &job.budget, &mut job.counters))
            }
            (Algorithm::Ida, _) => Ok(deep::search(self.engine, case, frame.as_ref(), job)),
            (_, Some(frame)) if cells <= OrderMoves::MOST_CELLS => {
                // It costs next to nothing here, and keeps the moves the same whichever way is taken.
                if job.budget.wants_moves() {
                    job.budget.detail = Detail::Canonical;
                }
                self.search_small(case, frame, job).map_or_else(|| self.search_packed(case, job), Ok)
            }
            (Algorithm::Bfs, Some(frame)) if cells <= swept::MOST_CELLS_FOR_ONE_CASE => {
                Ok(swept::search(case, frame, job))
            }
            (Algorithm::Table, Some(frame)) if WholeBoard::CELLS.contains(&cells) => {
                Ok(swept::look_up(self.engine, case, frame, job))
            }
            (Algorithm::Auto, _) if frame.is_some() || is_vast(case.goal()) => {
                job.algorithm = Algorithm::Ida;
                Ok(deep::search(self.engine, case, frame.as_ref(), job))
            }
            (Algorithm::Auto, _) => match self.search_packed(case, job)? {
                Outcome::Stopped { limit: Limit::Memory, lower_bound } => {
                    job.algorithm = Algorithm::Ida;
                    Ok(deep::search(self.engine, case, None, job).at_least(lower_bound))
                }
                outcome => Ok(outcome),
            },
            _ => self.search_packed(case, job),
        }
    }

    fn search_packed(&mut self, case: &Case, job: &mut Job<'_>) -> Result<Outcome<Direction>, Unsupported> {
        with_packing!(case.goal(), case.order(), |space| {
            let (ranked, goal) = (space.ranked(), Exactly(space.encode(case.goal())));
            let problem =
                Problem { space: &space, ranked: ranked.as_ref(), start: space.encode(case.start()), goal };
            self.breadth_first(&problem, case.goal().clone(), job, |solver, job| {
                solver.two_ended(&problem, job)
            })
        })
    }
}
