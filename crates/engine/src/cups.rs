//! Chooses the space and the search for a row of cups.

use fewest_puzzles::Encodes;
use fewest_puzzles::cups::{Case, Jump, OneGap, Plain, Planes};
use fewest_space::{Exactly, Outcome, baseline};

use crate::breadth::Problem;
use crate::{Algorithm, Answer, Job, Solver, Unsupported};

/// Evaluates `$body` with `$space` bound to the narrowest [`Planes`] that holds the frogs of `$row`.
macro_rules! with_planes {
    ($row:expr, $rules:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Planes::<2>::new($row, $rules) {
            $body
        } else if let Some($space) = Planes::<4>::new($row, $rules) {
            $body
        } else {
            let $space = Planes::<6>::new($row, $rules).expect("there are 36 kinds of frogs");
            $body
        }
    };
}
pub(crate) use with_planes;

impl<'e> Solver<'e> {
    /// Solves a row of cups.
    pub fn cups(&mut self, case: &Case) -> Result<Answer<Jump>, Unsupported> {
        self.cups_job(case, self.job())
    }

    pub(crate) fn cups_job(&mut self, case: &Case, job: Job<'e>) -> Result<Answer<Jump>, Unsupported> {
        if job.algorithm == Algorithm::Ida {
            return Err(job.refuse("cups have no heuristic of the moves left"));
        }
        match case.obstacle() {
            Some(proof) => Ok(job.answer(Outcome::Unsolvable(proof))),
            None => self.run(job, |solver, job| solver.search_cups(case, job)),
        }
    }

    fn search_cups(&mut self, case: &Case, job: &mut Job<'_>) -> Result<Outcome<Jump>, Unsupported> {
        let (start, goal, rules) = (case.start(), case.goal(), case.rules());
        if job.algorithm == Algorithm::Baseline {
            let (start, goal) = (start.to_string(), goal.to_string());
            return Ok(baseline::search(
                &Plain(rules),
                &start,
                |row| *row == goal,
                &job.budget,
                &mut job.counters,
            ));
        }
        let key = (goal.clone(), rules);
        if let Some(space) = &OneGap::new(goal, rules) {
            let (start, goal) = (space.encode(start), space.encode(goal));
            let problem = Problem { space, ranked: Some(space), start, goal: Exactly(goal) };
            return self.breadth_first(&problem, key, job, |_, job| {
                fewest_bidirectional::laned(space, start, goal, &job.budget, &mut job.counters)
            });
        }
        with_planes!(goal, rules, |space| {
            let (ranked, goal) = (space.ranked(), Exactly(space.encode(goal)));
            let problem =
                Problem { space: &space, ranked: ranked.as_ref(), start: space.encode(start), goal };
            self.breadth_first(&problem, key, job, |solver, job| solver.two_ended(&problem, job))
        })
    }
}
