//! Chooses the space and the search for a sliding puzzle.

mod small;
mod swept;

use fewest_puzzles::Encodes;
use fewest_puzzles::tiles::{Case, Direction, Frame, OrderMoves, Packed, Plain, WholeBoard};
use fewest_space::{Detail, Exactly, Outcome, baseline};

use crate::breadth::Problem;
use crate::{Algorithm, Answer, Job, Solver, Unsupported};
pub(crate) use small::TileKit;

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

impl<'e> Solver<'e> {
    /// Solves a sliding puzzle.
    #[inline]
    pub fn tiles(&mut self, case: &Case) -> Result<Answer<Direction>, Unsupported> {
        self.tiles_job(case, self.job())
    }

    #[inline]
    pub(crate) fn tiles_job(&mut self, case: &Case, job: Job<'e>) -> Result<Answer<Direction>, Unsupported> {
        let mut answer = match self.look_up(case, &job) {
            Some(answer) => answer,
            None => match case.obstacle() {
                Some(proof) => job.answer(Outcome::Unsolvable(proof)),
                None => self.run(job, |solver, job| solver.search_tiles(case, job))?,
            },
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
            (Algorithm::Ida, _) => Err(job.refuse("it has no estimate")),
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
