//! Sliding tiles.

use std::sync::LazyLock;

use crate::{Error, Outcome, Solver, TextPuzzle};

impl Solver {
    /// Solves a sliding puzzle. Each move is `D`, `L`, `R` or `U`, the way that the blank goes.
    ///
    /// A board is numbers with `/` between its rows, or one word such as `12345678.`. The goal is a board, or
    /// `ordered`, `blank-first` or `snail`.
    ///
    /// # Errors
    ///
    /// If either is no board, or the two hold different tiles.
    pub fn tiles(&self, start: &str, goal: &str) -> Result<Outcome<String>, Error> {
        static TILES: LazyLock<Result<TextPuzzle, Error>> = LazyLock::new(|| TextPuzzle::new("tiles", &[]));
        Ok(self.answer_text(TILES.as_ref().map_err(Error::clone)?, start, Some(goal))?.outcome)
    }
}
