//! The built-in puzzles and definitions, spelled as the command spells them.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use fewest_interface::{CaseInput, Failure, Kind, Name, NamedSource, Puzzle, Rules};

use crate::kinds::KINDS;
use crate::outcome::Prediction;
use crate::{Answer, CupRules, Error, Outcome, Solver};

/// Any puzzle that the command knows, under one set of rules. See [`Solver::answer_text`].
#[derive(Clone, Debug)]
pub struct TextPuzzle(Puzzle);

impl TextPuzzle {
    /// The built-in puzzle that the command calls `name`. Each rule is a rule flag without its dashes, and its
    /// value, which is empty for a switch.
    ///
    /// # Errors
    ///
    /// If there is no such puzzle, or a rule is not one of its own.
    pub fn new(name: &str, rules: &[(&str, &str)]) -> Result<Self, Error> {
        let kind = KINDS.iter().find(|kind| matches!(kind.name, Name::Word(word) if word == name));
        let kind = kind.ok_or_else(|| Error::new(format_args!("no puzzle is called {name:?}")))?;
        Self::open(kind, Rules { flags: flags(rules), ..Rules::default() })
    }

    /// The puzzle that `text` defines, in the format of files that end in `extension`: `toml`, `tws` or `json`.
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

    fn open(kind: &Kind, rules: Rules<'_>) -> Result<Self, Error> {
        kind.open_among(KINDS, rules).map(Self).map_err(Error::new)
    }
}

fn flags(rules: &[(&str, &str)]) -> BTreeMap<String, String> {
    rules.iter().map(|&(flag, value)| (flag.into(), value.into())).collect()
}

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
        let rules = Rules { file: Some(NamedSource::of_text(toml)), ..Rules::default() };
        TextPuzzle::open(&fewest_defined::KIND, rules).map(Self)
    }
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

    /// Calls `visit` with every shortest solution of such a case in move order, until it returns false.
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
        let mut solved = puzzle.0.solve(CaseInput::of_text(start, goal), &self.engine).map_err(Error::new)?;
        let ending = solved.for_each_solution(&self.engine, &mut |solved| match solved.answer().outcome {
            fewest_space::Outcome::Stopped { .. } => {
                Err(Failure::usage("a limit came before the first solution"))
            }
            outcome => outcome.moves().is_some_and(&mut visit).then_some(()).ok_or(Failure::PipeClosed),
        });
        if let Err(failure @ Failure::Message(..)) = ending { Err(Error::new(failure)) } else { Ok(()) }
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
            .estimate(CaseInput::of_text(start, goal), &self.engine)
            .map(Prediction::all)
            .map_err(Error::new)
    }

    fn call(&self, puzzle: &Puzzle, input: CaseInput<'_>) -> Result<Answer<String>, Error> {
        Ok(Answer::of(
            puzzle.solve(input, &self.engine).map_err(Error::new)?.answer(),
            self.engine.settings(),
        ))
    }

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
