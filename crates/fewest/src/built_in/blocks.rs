//! Sliding blocks.

use crate::{Error, Outcome, Solver, TextPuzzle};

impl Solver {
    /// Solves sliding blocks. Each move is a piece and its path, such as `A:DDL`.
    ///
    /// A board is rows apart by `/`, in which `.` is empty and `#` is a wall. The goal draws the pieces that
    /// matter. For another metric, or for `rush-hour`, use a [`TextPuzzle`].
    ///
    /// ```
    /// let outcome = fewest::Solver::default().blocks("AB/..", "../.A")?;
    /// assert_eq!(outcome.moves().unwrap(), ["A:DR"]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either is no board, or the goal has a piece that the start has not.
    pub fn blocks(&self, start: &str, goal: &str) -> Result<Outcome<String>, Error> {
        Ok(self.answer_text(&TextPuzzle::new("blocks", &[])?, start, Some(goal))?.outcome)
    }
}
