//! Arrow mazes.

use fewest_interface::{CaseInput, NamedSource};

use crate::{Error, Outcome, Solver, TextPuzzle};

impl Solver {
    /// Solves the arrow maze in `text`. Each move is a heading: `N`, `E`, `S` or `W`.
    ///
    /// ```
    /// // Its name; the entrance, heading and exit; each crossing with its signs; and a 0.
    /// let maze = "corner\n2 1 N 1 2\n1 1 NR *\n0\n";
    /// assert_eq!(fewest::Solver::default().maze(maze)?.moves().unwrap(), ["N", "E"]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not one maze.
    pub fn maze(&self, text: &str) -> Result<Outcome<String>, Error> {
        Ok(self.call(&TextPuzzle::new("maze", &[])?.0, CaseInput::File(NamedSource::of_text(text)))?.outcome)
    }
}
