//! Seeded cases: uniform over the solvable starts, or of an exact length.

mod climb;

mod random;

use fewest_space::{Budget, Detail, Length, Limit, Outcome};

use crate::{Domain, Engine, Positions, Solver};
use climb::Climb;

pub use climb::Sampler;
pub use random::SeededRandom;

/// Which starts to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The same seed gives the same starts.
    pub seed: u64,
    /// The moves that each must need. Without it, starts are uniform over the solvable ones.
    pub length: Option<Length>,
}

/// Why no more starts come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// The length is beyond the space's radius.
    #[error("no position needs {length} moves: none needs more than {most}")]
    NoSuchLength {
        /// The length asked for.
        length: Length,
        /// No position needs more than this.
        most: Length,
    },
    /// The goal leaves open which pieces there are, and those that were tried have no such position.
    #[error(
        "no start of {length} moves was found: the pieces that were tried for the goal's open cells need at most {most}, though others may need more; name them in the goal"
    )]
    NoneFound {
        /// The length asked for.
        length: Length,
        /// The most that was found.
        most: Length,
    },
    /// Moves have costs, and none were found that add up to this.
    #[error("no position was found whose cheapest solution costs exactly {0}; give a range, as in --length {0}..{most}", most = .0.saturating_add(10))]
    NoSuchCost(Length),
    /// No position matches the goal.
    #[error("no arrangement of these pieces was found that matches the goal")]
    NoGoal,
    /// The start that the positions come from reaches no goal.
    #[error("no solvable position was found among those that the definition's start reaches")]
    NoSolution,
    /// A limit came first.
    #[error("the {} ran out before enough cases were found", .0.name())]
    Stopped(Limit),
}

impl Engine {
    /// An endless run of seeded starts for `goal`, or none if the puzzle cannot make any.
    pub fn generate<'a, D: Positions>(
        &'a self,
        domain: &D,
        goal: &'a D::Position,
        recipe: Recipe,
    ) -> Starts<'a, D::Position> {
        domain.starts(goal, recipe, self)
    }

    /// The budget of a whole run of starts.
    pub fn generating_budget(&self) -> Budget<'_> {
        Budget { max_length: None, detail: Detail::Length, ..self.budget() }
    }
}

/// An endless run of starts.
pub type Starts<'a, Position> = Box<dyn Iterator<Item = Result<Position, GenerateError>> + 'a>;

/// The starts that a recipe asks for: uniform ones, or the ends of climbs.
pub fn starts<'a, T: Sampler + 'a>(
    mut sampler: T,
    recipe: Recipe,
    budget: Budget<'a>,
) -> Starts<'a, T::Position> {
    let mut random = SeededRandom::new(recipe.seed);
    let mut climb = recipe.length.map(Climb::new);
    Box::new(std::iter::repeat_with(move || {
        budget.check_time().map_err(GenerateError::Stopped)?;
        match &mut climb {
            Some(climb) => climb.next(&mut sampler, &mut random),
            None => sampler.uniform(&mut random).map_err(GenerateError::Stopped),
        }
    }))
}

impl<'e> Solver<'e> {
    /// The fewest moves of a case that is known to be solvable.
    pub fn length<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        budget: Budget<'e>,
    ) -> Result<Length, Limit> {
        budget.check_time()?;
        match self.solve_within(domain, case, budget) {
            Outcome::Solved { length, .. } => Ok(length),
            Outcome::Stopped { limit, .. } => Err(limit),
            Outcome::Unsolvable(_) => unreachable!("a walk from the goal can be undone"),
        }
    }
}
