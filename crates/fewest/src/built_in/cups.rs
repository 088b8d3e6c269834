//! Frogs in cups.

use fewest_cups as cups;
use fewest_interface::{CaseInput, Rules};

use crate::{Error, Outcome, Solver};

/// Where a frog may land, for [`Solver::cups`](crate::Solver::cups).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CupRules {
    /// The farthest cup that a frog reaches. By default, 3.
    pub reach: usize,
    /// Whether the ends of the row are joined. By default they are not.
    pub ring: bool,
    /// Whether a frog may pass over empty cups. By default it may not.
    pub over_empty: bool,
}

impl Default for CupRules {
    fn default() -> Self {
        let cups::Rules { reach, ring, over_empty } = cups::Rules::default();
        Self { reach, ring, over_empty }
    }
}

impl CupRules {
    pub(crate) fn rules(self) -> cups::Rules {
        cups::Rules { reach: self.reach, ring: self.ring, over_empty: self.over_empty }
    }
}

impl Solver {
    /// Solves a row of frogs in cups. Each move is `FROM>TO`, with cups counted from 1.
    ///
    /// A row is one word, in which `*` is an empty cup. The goal is a row, or `mirror`.
    ///
    /// ```
    /// let outcome = fewest::Solver::default().cups("WW*BB", "mirror", Default::default())?;
    /// assert_eq!(outcome.length(), Some(5));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either is no row, or the two differ in length.
    pub fn cups(&self, start: &str, goal: &str, rules: CupRules) -> Result<Outcome<String>, Error> {
        let cups = rules.rules().open(&Rules::default()).map_err(Error::new)?;
        Ok(self.call(&cups, CaseInput::Parts(start, Some(goal)))?.outcome)
    }
}
