//! The judge of frogs.

use std::io::Read;

use crate::{Case, Cups, Row, Rules};

use fewest_formats::record::write_length;
use fewest_formats::text::Words;
use fewest_formats::{Entry, Fault, ReadError, fault};
use fewest_interface::Judge;
use fewest_space::Detail;

pub(crate) const FROG_CUPS: Judge = Judge {
    name: "frog-cups",
    aliases: &[],
    about: "Lanqiao: frogs that jump between cups",
    detail: Detail::Length,
    read: |source, run| {
        let mut cases = CupsCases::new(source);
        let read = || Ok(cases.next_case()?.map(Entry::anonymous));
        run.solve_each(Cups::default(), read, |_, _, _, outcome, out| write_length(outcome, out))
    },
};

/// Reads start and goal rows over `W`, `B` and `*`.
struct CupsCases<R> {
    words: Words<R>,
}

impl<R: Read> CupsCases<R> {
    /// Reads nothing yet.
    fn new(source: R) -> Self {
        Self { words: Words::new(source) }
    }

    /// The next case, and the line on which it begins.
    fn next_case(&mut self) -> Result<Option<(u64, Case)>, ReadError> {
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
