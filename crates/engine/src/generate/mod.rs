//! Seeded cases: uniform over the solvable starts, or of an exact length.

mod climb;
mod cups;
mod random;
mod tiles;

use fewest_space::{Budget, Counters, Detail, Limit, Outcome};

use crate::{Algorithm, Answer, Engine, Job, Unsupported};
pub(crate) use climb::{Climb, Sampler};
pub(crate) use random::SeededRandom;

/// A stuck climb counts a space of up to this many positions, to learn whether its length exists.
pub(crate) const COUNTABLE: u128 = 1 << 28;

/// Which starts to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The same seed gives the same starts.
    pub seed: u64,
    /// The moves that each must need. Without it, starts are uniform over the solvable ones.
    pub length: Option<u32>,
}

/// Why no more starts come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// The length is beyond the space's radius.
    #[error("no position needs {length} moves: none needs more than {most}")]
    NoSuchLength {
        /// The length asked for.
        length: u32,
        /// No position needs more than this.
        most: u32,
    },
    /// A limit came first.
    #[error("the {} ran out before enough cases were found", if *.0 == Limit::Time { "time" } else { "memory" })]
    Stopped(Limit),
}

impl Engine {
    /// The budget of a whole run of starts.
    pub(crate) fn generating_budget(&self) -> Budget<'_> {
        Budget { max_length: None, detail: Detail::Length, ..self.budget() }
    }
}

/// An endless run of starts, from `uniform` or from climbs over `sampler`.
pub(crate) fn starts<T: Sampler>(
    sampler: T,
    recipe: Recipe,
    budget: Budget<'_>,
    mut uniform: impl FnMut(&mut SeededRandom) -> Result<T::Position, Limit>,
) -> impl Iterator<Item = Result<T::Position, GenerateError>> {
    let mut random = SeededRandom::new(recipe.seed);
    let mut climb = recipe.length.map(|length| Climb::new(sampler, length));
    std::iter::repeat_with(move || {
        budget.check_time().map_err(GenerateError::Stopped)?;
        match &mut climb {
            Some(climb) => climb.next(&mut random),
            None => uniform(&mut random).map_err(GenerateError::Stopped),
        }
    })
}

/// The length that `solve` finds for a start that is known to be solvable.
pub(crate) fn length_by<'e, M>(
    budget: Budget<'e>,
    solve: impl FnOnce(Job<'e>) -> Result<Answer<M>, Unsupported>,
) -> Result<u32, Limit> {
    budget.check_time()?;
    match solve(Job { algorithm: Algorithm::Auto, budget, counters: Counters::default() })
        .map(|answer| answer.outcome)
    {
        Ok(Outcome::Solved { length, .. }) => Ok(length),
        Ok(Outcome::Stopped { limit, .. }) => Err(limit),
        Ok(Outcome::Unsolvable(_)) | Err(_) => {
            unreachable!("`auto` serves every puzzle, and a walk from the goal can be undone")
        }
    }
}
