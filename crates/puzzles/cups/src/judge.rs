//! The judge of frogs.

use std::io::Read;

use fewest_engine::{Engine, SeededRandom};
use fewest_formats::record::write_length;
use fewest_formats::text::{Words, decode};
use fewest_formats::{Entry, Fault, ReadError, fault};
use fewest_interface::{Check, Edge, Failure, Judge, MOST_CASES};
use fewest_space::Detail;

use crate::{Case, Cups, Row, Rules};

pub(crate) const FROG_CUPS: Judge = Judge {
    name: "frog-cups",
    aliases: &[],
    about: "Lanqiao: frogs that jump between cups",
    detail: Detail::Length,
    check: Check::LINES,
    cases: (1, MOST_CASES),
    generate,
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

/// The statement has rows of up to 15 cups, one of them empty, that can always be solved.
fn generate(edges: &[Edge], random: &mut SeededRandom, engine: &Engine) -> Result<String, Failure> {
    const MOST_CUPS: usize = 15;
    let case = |&edge: &Edge| {
        let cups = if edge == Edge::Farthest { MOST_CUPS } else { 2 + random.below(MOST_CUPS - 1) };
        let mut row: Vec<u8> = (0..cups)
            .map(|cup| {
                if cup == 0 {
                    b'*'
                } else {
                    b"WB"[if edge == Edge::Farthest { cup % 2 } else { random.below(2) }]
                }
            })
            .collect();
        let mut shuffled = || {
            random.shuffle(&mut row);
            decode(&row).into_owned()
        };
        let start = shuffled();
        let goal = match edge {
            Edge::Least => start.clone(),
            Edge::Farthest => {
                engine.explore(&Cups::default(), &start.parse().map_err(Failure::usage)?)?.farthest[0]
                    .to_string()
            }
            Edge::Unsolvable | Edge::Random => shuffled(),
        };
        Ok(format!("{start}\n{goal}\n"))
    };
    edges.iter().map(case).collect()
}
