//! Puzzles that are defined in TOML.

use std::str::FromStr;

use fewest_interface::CaseInput;

use crate::{Error, Outcome, Solver, TextPuzzle};

impl AsRef<TextPuzzle> for Definition {
    fn as_ref(&self) -> &TextPuzzle {
        &self.0
    }
}

/// A puzzle whose moves rearrange labelled cells, parsed from TOML. See [`Solver::defined`].
///
/// The solver finds its packing, its perfect hash, its moves backwards and its pattern databases.
#[derive(Clone, Debug)]
pub struct Definition(TextPuzzle);

impl FromStr for Definition {
    type Err = Error;

    /// Fails with the line and the cause of the first mistake.
    fn from_str(toml: &str) -> Result<Self, Error> {
        TextPuzzle::from_definition("toml", toml, &[]).map(Self)
    }
}

impl Solver {
    /// Solves a case of a definition. Each move is a name from the definition.
    ///
    /// A position is labels apart by spaces, or one word of single characters. In a goal, `?` matches any
    /// label. Without a goal, the definition's is meant.
    ///
    /// ```
    /// let ring: fewest::Definition = r#"
    ///     goal = "A B C D"
    ///     moves = [
    ///       { name = "turn", cycles = [[1, 2, 3, 4]] },
    ///       { name = "swap", cycles = [[1, 2]] },
    ///     ]"#.parse()?;
    /// let outcome = fewest::Solver::default().defined(&ring, "ACDB", None)?;
    /// assert_eq!(outcome.moves().unwrap(), ["turn", "swap"]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a position has not one label for each cell, or the start's labels cannot match the goal.
    pub fn defined(
        &self,
        definition: &Definition,
        start: &str,
        goal: Option<&str>,
    ) -> Result<Outcome<String>, Error> {
        Ok(self.call(&definition.0.0, CaseInput::Parts(start, goal))?.outcome)
    }
}
