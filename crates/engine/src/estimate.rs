//! Predicts what a proof would cost, by following its search with samples in place of long iterations.

use std::cell::RefCell;
use std::time::Duration;

use fewest_ida::Prediction;
use fewest_space::{Length, Outcome};

use crate::domain::Domain;
use crate::incumbent::{Incumbent, UpperBound};
use crate::planner::Unsupported;
use crate::settings::{Algorithm, Effort};
use crate::solver::{Prior, Solver};

/// The time for tables and samples, unless the settings give one.
const USUAL_TIME: Duration = Duration::from_secs(20);
/// The time for a solution, where no length is given.
const SOLUTION_TIME: Duration = Duration::from_secs(1);

/// The cost of ruling out each length.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    /// Each is summed from the start.
    pub bounds: Vec<Prediction>,
    /// The length of a known solution.
    pub upper_bound: Option<Length>,
    /// Whether the case is known to have none.
    pub is_unsolvable: bool,
}

impl Solver<'_> {
    /// Predicts up to the greatest length of the settings, or else to that of a short solution.
    pub fn estimate<D: Domain>(&mut self, domain: &D, case: &D::Case) -> Result<Estimate, Unsupported> {
        let (engine, predictions) = (self.engine(), RefCell::default());
        let mut budget = engine.budget();
        budget = if budget.deadline.is_some() { budget } else { budget.at_most(USUAL_TIME) };
        let wants_solution = budget.max_length.is_none() && domain.obstacle(case).is_none();
        // A solution ends the list even where the search itself would do without one.
        let quick = engine.with(|settings| settings.effort = Effort::Quick);
        let upper_bound =
            wants_solution.then(|| domain.approximator(case, &quick)).flatten().and_then(|approximator| {
                let (incumbent, _permit) = (Incumbent::new(approximator, 0), budget.threads().permit());
                incumbent.improve(
                    domain.lower_bound(case),
                    1.0,
                    &budget.halved().at_most(if domain.is_small(case) {
                        SOLUTION_TIME / 100
                    } else {
                        SOLUTION_TIME
                    }),
                );
                incumbent.upper()
            });
        budget.max_length = budget.max_length.or(upper_bound.map(|length| length.saturating_sub(1)));
        let answer = self.search(
            domain,
            case,
            Algorithm::Ida,
            budget,
            Prior { predictions: Some(&predictions), ..Prior::default() },
        )?;
        let mut bounds: Vec<Prediction> = predictions.into_inner();
        for later in 1..bounds.len() {
            bounds[later].nodes += bounds[later - 1].nodes;
            bounds[later].seconds += bounds[later - 1].seconds;
        }
        Ok(Estimate {
            bounds,
            upper_bound: answer.outcome.length().or(upper_bound),
            is_unsolvable: matches!(answer.outcome, Outcome::Unsolvable(_)),
        })
    }
}
