//! The built-in puzzles and definitions, spelled as the command spells them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use fewest_engine::Engine;
use fewest_interface::{CaseInput, Kind, Name, NamedSource, Puzzle, Rules};

use crate::calls::KINDS;
use crate::outcome::Prediction;
use crate::{Answer, Solver};

/// Text that is no position, case or definition. It displays as the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Any puzzle that the command knows, under one set of rules. See [`Solver::answer_text`].
#[derive(Clone, Debug)]
pub struct TextPuzzle(pub(crate) Puzzle);

impl TextPuzzle {
    /// The built-in puzzle that the command calls `name`. Each rule is a rule flag without its dashes, and its
    /// value, which is empty for a switch. `goal` may come several times.
    ///
    /// # Errors
    ///
    /// If there is no such puzzle, or a rule is not one of its own.
    pub fn new(name: &str, rules: &[(&str, &str)]) -> Result<Self, Error> {
        let kind = KINDS.iter().find(|kind| matches!(kind.name, Name::Word(word) if word == name));
        let kind = kind.ok_or_else(|| Error::new(format_args!("no puzzle is called {name:?}")))?;
        Self::open(kind, Rules { flags: flags(rules), ..Rules::default() })
    }

    /// The puzzle that `text` defines, in the format of files that end in `extension`: `toml`, `psvn`, `tws` or `json`.
    ///
    /// # Errors
    ///
    /// With the line and the cause of the first mistake, or as for [`TextPuzzle::new`].
    pub fn from_definition(extension: &str, text: &str, rules: &[(&str, &str)]) -> Result<Self, Error> {
        let kind =
            KINDS.iter().find(|kind| matches!(kind.name, Name::Extension(known) if known == extension));

        Self::open(
            kind.ok_or_else(|| Error::new(format_args!("no definition ends in {extension:?}")))?,
            Rules { flags: flags(rules), file: Some(NamedSource::of_text(text)), memory: None },
        )
    }

    /// The start that its definition gives, if that has variables.
    #[must_use]
    pub fn start(&self) -> Option<String> {
        self.0.own_start()
    }

    pub(crate) fn open(kind: &Kind, rules: Rules<'_>) -> Result<Self, Error> {
        kind.open_among(KINDS, rules).map(Self).map_err(Error::new)
    }
}

fn flags(rules: &[(&str, &str)]) -> BTreeMap<String, String> {
    let mut flags = BTreeMap::new();
    rules.iter().for_each(|(flag, value)| Rules::add(&mut flags, flag, value));
    flags
}

impl Solver {
    /// Solves a case of any puzzle that is text, and gives the counters of its search. Without a goal, that of the
    /// puzzle's rules is meant, and `start` may be all that the file of `solve --file` holds.
    ///
    /// ```
    /// let ring = fewest::TextPuzzle::new("cups", &[("reach", "2"), ("ring", "")])?;
    /// let answer = fewest::Solver::default().answer_text(&ring, "*1234", Some("*4321"))?;
    /// assert!(answer.outcome.length().is_some() && answer.generated > answer.expanded);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no case of the puzzle.
    pub fn answer_text(
        &self,
        puzzle: &TextPuzzle,
        start: &str,
        goal: Option<&str>,
    ) -> Result<Answer<String>, Error> {
        self.call(&puzzle.0, CaseInput::of_text(start, goal))
    }

    /// Calls `visit` with every shortest solution of such a case in move order, and then with those of
    /// [`Options::extra`](crate::Options::extra), until it returns false.
    ///
    /// # Errors
    ///
    /// If the text is no case of the puzzle, or a limit comes first.
    pub fn solutions_text(
        &self,
        puzzle: &TextPuzzle,
        start: &str,
        goal: Option<&str>,
        mut visit: impl FnMut(&[String]) -> bool,
    ) -> Result<(), Error> {
        let engine = self.engine_for(&puzzle.0);
        let solved = puzzle.0.solve(CaseInput::of_text(start, goal), &engine).map_err(Error::new)?;
        if let fewest_space::Outcome::Stopped { .. } = solved.answer().outcome {
            return Err(Error::new("a limit came before the first solution"));
        }
        let listed = solved.for_each_solution(&engine, |solved| {
            let record = solved.record(false);
            match record.moves.or(record.best_moves) {
                Some(moves) if visit(&moves) => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        });
        listed.map(drop).map_err(Error::new)
    }

    /// The same as [`Solver::estimate`] for such a case.
    ///
    /// # Errors
    ///
    /// If the text is no case of the puzzle, or IDA* cannot serve it.
    pub fn estimate_text(
        &self,
        puzzle: &TextPuzzle,
        start: &str,
        goal: Option<&str>,
    ) -> Result<Vec<Prediction>, Error> {
        puzzle
            .0
            .estimate(CaseInput::of_text(start, goal), &self.engine_for(&puzzle.0))
            .map(Prediction::all)
            .map_err(Error::new)
    }

    /// The engine, which notes the puzzle's name beside the tables that it uses.
    fn engine_for(&self, puzzle: &Puzzle) -> Engine {
        self.engine.with(|settings| settings.puzzle = Some(puzzle.identity.as_str().into()))
    }

    pub(crate) fn call(&self, puzzle: &Puzzle, input: CaseInput<'_>) -> Result<Answer<String>, Error> {
        Ok(Answer::of(
            puzzle.solve(input, &self.engine_for(puzzle)).map_err(Error::new)?.answer(),
            self.engine.settings(),
        ))
    }
}
