//! Shares the time of a case between proving a lower bound and finding a short solution.

use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Approximator, Budget, Counters, Detail, Ending, Findings, Length, Limit, Outcome};

use crate::incumbent::{Incumbent, UpperBound, is_within};
use crate::{Answer, Effort, Unsupported};

/// The time of a quick answer that has no timeout, and of the search for a solution after memory has run out.
const USUAL_TIME: Duration = Duration::from_secs(1);
/// A case that is out of time still gets this long for a first solution.
const GRACE: Duration = Duration::from_millis(20);
/// A wish for close bounds begins with turns of this length, and doubles them.
const FIRST_TURN: Duration = Duration::from_millis(50);

impl Effort {
    /// The budget of a case. A quick answer always has a deadline.
    pub fn timed(self, budget: Budget<'_>) -> Budget<'_> {
        if self == Self::Quick && budget.deadline.is_none() { budget.at_most(USUAL_TIME) } else { budget }
    }

    /// Whether a solution of length `upper` will do, when only `lower` is proved.
    pub fn accepts(self, upper: Length, lower: Length) -> bool {
        match self {
            Self::Prove => false,
            Self::Quick => true,
            Self::Within(percent) => is_within(upper, lower, 1.0 + percent / 100.0),
            Self::Enough(enough) => upper <= enough,
        }
    }
}

/// An exact search within a budget, which may consult an incumbent and begin at a proved bound.
pub(crate) type Exact<'a, 'e, M> =
    dyn FnMut(Budget<'e>, Option<&dyn UpperBound>, Length) -> Result<Answer<M>, Unsupported> + 'a;

/// Answers a case that has an approximator.
pub(crate) fn spend<'e, M>(
    effort: Effort,
    approximator: Box<dyn Approximator<M> + '_>,
    budget: Budget<'e>,
    exact: &mut Exact<'_, 'e, M>,
) -> Result<Answer<M>, Unsupported> {
    let enough = if let Effort::Enough(length) = effort { length } else { 0 };
    let mut case = Case {
        incumbent: Incumbent::new(approximator, enough),
        exact,
        enough,
        lower: 0,
        counters: Counters::default(),
    };
    let answer = match effort {
        Effort::Prove => case.prove(budget)?,
        Effort::Quick => case.quickly(effort.timed(budget))?,
        Effort::Within(percent) => case.within(1.0 + percent / 100.0, budget)?,
        Effort::Enough(_) => case.until_enough(budget)?,
    };
    let may_prove = |length| budget.detail != Detail::Canonical && budget.check_length(length).is_ok();
    let (outcome, best) = case.incumbent.finish(answer.outcome, may_prove);
    let findings = best.map(|best| {
        let is_enough = effort.accepts(best.length, case.lower);
        Box::new(Findings {
            best: Some(best),
            ending: if is_enough { Ending::Bounded } else { Ending::Limit },
            ..Findings::default()
        })
    });
    Ok(Answer { outcome, findings, counters: case.counters, algorithm: answer.algorithm })
}

struct Case<'a, 'x, 'e, M> {
    incumbent: Incumbent<'a, M>,
    exact: &'a mut Exact<'x, 'e, M>,
    enough: Length,
    lower: Length,
    counters: Counters,
}

impl<'e, M> Case<'_, '_, 'e, M> {
    fn prove(&mut self, budget: Budget<'e>) -> Result<Answer<M>, Unsupported> {
        let share = budget.time_left().map(|left| (left / 10).min(60 * USUAL_TIME));
        let answer = self.exact_turn(
            Budget { deadline: budget.deadline.zip(share).map(|(end, share)| end - share), ..budget },
            true,
        )?;
        if is_open(&answer) {
            self.last_turn(budget.at_most(share.unwrap_or(USUAL_TIME)));
        }
        Ok(answer)
    }

    fn quickly(&mut self, budget: Budget<'e>) -> Result<Answer<M>, Unsupported> {
        let answer = self.exact_turn(budget.at_most(budget.time_left().unwrap_or_default() / 10), false)?;
        if !matches!(answer.outcome, Outcome::Stopped { .. }) {
            return Ok(answer);
        }
        self.last_turn(budget);
        if budget.time_left() < Some(GRACE) || self.is_within(1.0) {
            return Ok(answer);
        }
        self.exact_turn(self.up_to(1.0, budget), false)
    }

    /// The first turn is the approximator's, once a glance has shown that the case needs it.
    fn until_enough(&mut self, budget: Budget<'e>) -> Result<Answer<M>, Unsupported> {
        let answer = self.exact_turn(Budget { max_length: Some(0), ..budget }, false)?;
        if !matches!(answer.outcome, Outcome::Stopped { .. }) {
            return Ok(answer);
        }
        self.counters += self.incumbent.improve(self.lower, 1.0, &budget.at_most(FIRST_TURN));
        if self.is_within(1.0) { Ok(answer) } else { self.within(1.0, budget) }
    }

    fn within(&mut self, slack: f64, budget: Budget<'e>) -> Result<Answer<M>, Unsupported> {
        let mut turn = FIRST_TURN;
        loop {
            let answer = self.exact_turn(self.up_to(slack, budget).at_most(turn), false)?;
            let Outcome::Stopped { limit, .. } = answer.outcome else { return Ok(answer) };
            if budget.check_time().is_err() {
                self.last_turn(budget);
                return Ok(answer);
            }
            let upper = self.incumbent.upper();
            self.counters += self.incumbent.improve(self.lower, slack, &budget.at_most(turn));
            if self.is_within(slack)
                || limit != Limit::Time && turn > USUAL_TIME && upper == self.incumbent.upper()
            {
                return Ok(answer);
            }
            turn *= 2;
        }
    }

    fn is_within(&self, slack: f64) -> bool {
        self.incumbent.upper().is_some_and(|upper| is_within(upper, self.lower.max(self.enough), slack))
    }

    /// The budget of a proof that ends once the incumbent is within `slack` of its bound.
    fn up_to(&self, slack: f64, budget: Budget<'e>) -> Budget<'e> {
        let upper = self.incumbent.upper().filter(|_| budget.detail != Detail::Canonical || slack > 1.0);
        let enough = upper.map(|upper| {
            if slack > 1.0 { (upper as f64 / slack).ceil() as Length } else { upper }.saturating_sub(1)
        });
        Budget { max_length: enough.into_iter().chain(budget.max_length).min(), ..budget }
    }

    fn exact_turn(&mut self, budget: Budget<'e>, consults: bool) -> Result<Answer<M>, Unsupported> {
        let mut answer = (self.exact)(budget, consults.then_some(&self.incumbent), self.lower)?;
        self.counters += answer.counters;
        if let Outcome::Stopped { lower_bound, .. } = &mut answer.outcome {
            self.lower = self.lower.max(*lower_bound);
            *lower_bound = self.lower;
        }
        Ok(answer)
    }

    /// Uses what is left of the budget. A case that was stopped from outside gets only the grace.
    fn last_turn(&mut self, budget: Budget<'_>) {
        self.counters += self.incumbent.improve(self.lower, 1.0, &budget);
        if self.incumbent.upper().is_none() {
            self.counters += self.incumbent.improve(
                self.lower,
                1.0,
                &Budget { deadline: Some(Instant::now() + GRACE), stop: None, ..budget },
            );
        }
    }
}

/// Whether a search ran out of time or room.
fn is_open<M>(answer: &Answer<M>) -> bool {
    matches!(answer.outcome, Outcome::Stopped { limit: Limit::Time | Limit::Memory | Limit::Disk, .. })
}
