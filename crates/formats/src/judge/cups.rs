//! The judge of frogs.

use std::io::Read;

use fewest_puzzles::cups::{Case, Row, Rules};

use crate::text::Words;
use crate::{Fault, ReadError, fault};

/// Reads start and goal rows over `W`, `B` and `*`.
pub struct CupsCases<R> {
    words: Words<R>,
}

impl<R: Read> CupsCases<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { words: Words::new(source) }
    }

    /// The next case, and the line on which it begins.
    pub fn next_case(&mut self) -> Result<Option<(u64, Case)>, ReadError> {
        if !self.words.any_left()? {
            return Ok(None);
        }
        let line = self.words.line_number();
        let case = Case::new(self.row()?, self.row()?, Rules::default());
        case.map(|case| Some((line, case))).map_err(|error| Fault::new(error).at(self.words.line_number()))
    }

    fn row(&mut self) -> Result<Row, ReadError> {
        let word = self.words.word("the goal")?;
        let row = match word.chars().find(|&cup| !"WBwb*".contains(cup)) {
            Some(other) => Err(fault!(
                "{other:?} is none of W, B and *; for other frogs use `fewest batch cups --pairs`"
            )),
            None => word.parse().map_err(Fault::new),
        };
        row.map_err(|fault| fault.at(self.words.line_number()))
    }
}
