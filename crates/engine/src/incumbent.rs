//! The best solution so far of one case, and the effort that goes into a better one.

use std::cell::RefCell;
use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Approximator, Budget, Counters, Event, LONGEST, Length, Limit, Outcome, Solution};

/// Each beam is this many times as wide as the last.
const WIDENING: usize = 4;

/// An [`Incumbent`] of any puzzle, as an exact search sees it.
pub(crate) trait UpperBound {
    /// The length of the best solution.
    fn upper(&self) -> Option<Length>;

    /// Looks for a shorter one until the deadline, which it needs, or until one is at most `slack` times `lower`.
    fn improve(&self, lower: Length, slack: f64, budget: &Budget<'_>) -> Counters;
}

pub(crate) struct Incumbent<'a, M>(RefCell<Beams<'a, M>>);

struct Beams<'a, M> {
    approximator: Box<dyn Approximator<M> + 'a>,
    best: Option<Solution<M>>,
    /// The width of the last beam that ended, and its time.
    last: (usize, Duration),
    is_at_widest: bool,
    /// No shorter solution than this is sought.
    enough: Length,
}

impl<'a, M> Incumbent<'a, M> {
    pub(crate) fn new(mut approximator: Box<dyn Approximator<M> + 'a>, enough: Length) -> Self {
        approximator.aim(enough);
        Self(
            Beams { approximator, best: None, last: (1, Duration::ZERO), is_at_widest: false, enough }.into(),
        )
    }

    /// An outcome that did not use the incumbent, joined with it. Bounds that meet are a proof.
    pub(crate) fn finish(
        self,
        outcome: Outcome<M>,
        may_prove: impl Fn(Length) -> bool,
    ) -> (Outcome<M>, Option<Solution<M>>) {
        match (outcome, self.0.into_inner().best) {
            (Outcome::Stopped { lower_bound, .. }, Some(Solution { length, moves }))
                if lower_bound >= length && may_prove(length) =>
            {
                (Outcome::Solved { length, moves: Some(moves) }, None)
            }
            (stopped @ Outcome::Stopped { .. }, best) => (stopped, best),
            (outcome, _) => (outcome, None),
        }
    }
}

/// Whether `upper` is at most `slack` times `lower`. Without slack it is exact, however long they are.
pub(crate) fn is_within(upper: Length, lower: Length, slack: f64) -> bool {
    upper <= lower || slack > 1.0 && upper as f64 <= lower as f64 * slack
}

/// Sums of costs saturate, and such a length would be a false bound.
fn is_counted<M>(solution: &Solution<M>) -> bool {
    solution.length <= LONGEST
}

impl<M> UpperBound for Incumbent<'_, M> {
    fn upper(&self) -> Option<Length> {
        self.0.borrow().best.as_ref().map(|best| best.length)
    }

    fn improve(&self, lower: Length, slack: f64, budget: &Budget<'_>) -> Counters {
        let (search, mut counters) = (&mut *self.0.borrow_mut(), Counters::default());
        if search.best.is_none() {
            search.best = search.approximator.construct(&budget.halved()).filter(is_counted);
        }
        while let Some(left) =
            budget.time_left().filter(|_| budget.check_time().is_ok() && !search.is_at_widest)
        {
            let (width, time) = search.last;
            if search
                .best
                .as_ref()
                .is_some_and(|best| is_within(best.length, lower.max(search.enough), slack))
            {
                break;
            }
            // The last beam gets all the time that is left, and narrows itself to fit.
            let affordable = left.div_duration_f64(time.max(Duration::from_micros(1)));
            let growth = match affordable {
                ..1.5 => break,
                ..40.0 if search.best.is_some() => affordable * 1.3,
                _ => WIDENING as f64,
            };
            let (mut width, began) = ((width as f64 * growth).ceil() as usize, Instant::now());
            let result = loop {
                match search.approximator.search(width, budget, &mut counters) {
                    Err(Limit::Memory) if width > search.last.0 * WIDENING => width /= 2,
                    result => break result,
                }
            };
            match result {
                Ok(better) => {
                    search.last = (width, began.elapsed());
                    search.best = better.filter(is_counted).or(search.best.take());
                }
                Err(limit) => search.is_at_widest = limit == Limit::Memory,
            }
            if let Some(best) = &search.best {
                budget.report(Event::Bounds { lower, upper: best.length });
            }
        }
        counters
    }
}
