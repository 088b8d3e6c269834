//! A* as a stage of a plan, which a race may leave and take up again.

use fewest_best_first::AStar;
use fewest_space::{Budget, Length, Limit, Outcome, Space};

use crate::Job;

/// How far A* has come.
#[derive(Default)]
pub enum AStarRun<A> {
    /// It has had no turn.
    #[default]
    NotBegun,
    /// It has used up a turn.
    Paused(A),
    /// It met a limit with this bound, and gave its memory back.
    Stopped(Limit, Length),
}

impl<'a, S: Space, H: Fn(&S::State) -> Option<Length>, G: Fn(&S::State) -> bool>
    AStarRun<AStar<'a, S, H, G>>
{
    /// Goes on for as many nodes as the budget has states.
    pub fn turn(
        &mut self,
        job: &mut Job<'_>,
        begin: impl FnOnce(&Budget<'_>) -> Result<AStar<'a, S, H, G>, Limit>,
    ) -> Outcome<S::Move> {
        if let Self::NotBegun = self {
            *self = begin(&job.budget).map_or_else(|limit| Self::Stopped(limit, 0), Self::Paused);
        }
        if let Self::Paused(a_star) = self {
            let turn = a_star.run(job.budget.most_states.unwrap_or(u64::MAX), &job.budget, &mut job.counters);
            let lower_bound = a_star.threshold();
            match turn {
                Ok(outcome) => {
                    return outcome.unwrap_or(Outcome::Stopped { limit: Limit::Memory, lower_bound });
                }
                Err(limit) => *self = Self::Stopped(limit, lower_bound),
            }
        }
        let Self::Stopped(limit, lower_bound) = *self else { unreachable!("any other has returned") };
        Outcome::Stopped { limit, lower_bound }
    }

    /// The share of the children in the last turn that another path had reached before.
    pub fn transposition_rate(&self) -> f64 {
        if let Self::Paused(a_star) = self { a_star.transposition_rate() } else { 0.0 }
    }
}

impl Job<'_> {
    /// One turn of A* from nothing. The heuristic is behind a pointer, so that each space has one copy of it.
    pub fn a_star<S: Space>(
        &mut self,
        space: &S,
        start: &S::State,
        heuristic: &dyn Fn(&S::State) -> Option<Length>,
        is_goal: &dyn Fn(&S::State) -> bool,
    ) -> Outcome<S::Move> {
        AStarRun::NotBegun.turn(self, |budget| AStar::new(space, start, (heuristic, is_goal), None, budget))
    }
}
