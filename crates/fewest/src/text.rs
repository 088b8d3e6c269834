//! The built-in puzzles and definitions, spelled as the command spells them.

use std::str::FromStr;

use fewest_engine::{Answer, Unsupported};
use fewest_formats::cups::CupsText;
use fewest_formats::defined::{DefinedText, read_definition};
use fewest_formats::maze::{MazeFile, MazeText};
use fewest_formats::text::tidy;
use fewest_formats::tiles::{Notation, TilesText};
use fewest_formats::{Reading, Spelling};

use crate::{CupRules, Error, Outcome, Solver};

/// A puzzle whose moves rearrange labelled cells, parsed from TOML. See [`Solver::defined`].
///
/// The solver finds its packing, its perfect hash, its moves backwards and its pattern databases.
#[derive(Clone, Debug)]
pub struct Definition(DefinedText);

impl FromStr for Definition {
    type Err = Error;

    /// Fails with the line and the cause of the first mistake.
    fn from_str(toml: &str) -> Result<Self, Error> {
        let definition = read_definition(toml.as_bytes()).map_err(Error::new)?;
        DefinedText::new(definition.into(), None).map(Self).map_err(Error::new)
    }
}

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
        let text = TilesText::new(None, Notation::default(), None).map_err(Error::new)?;
        spelled(
            &self.engine,
            &text,
            self.engine.solver().solve(&fewest_engine::tiles::SlidingTiles, &case(&text, start, Some(goal))?),
        )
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
        let text = CupsText::new(rules.rules(), None).map_err(Error::new)?;
        spelled(
            &self.engine,
            &text,
            self.engine
                .solver()
                .solve(&fewest_engine::cups::Cups::default(), &case(&text, start, Some(goal))?),
        )
    }

    /// Solves the first arrow maze in `text`. Each move is a heading: `N`, `E`, `S` or `W`.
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
    /// If the text does not begin with a maze.
    pub fn maze(&self, text: &str) -> Result<Outcome<String>, Error> {
        let entry = MazeFile::new(text.as_bytes()).next_maze().map_err(Error::new)?;
        let maze = entry.ok_or_else(|| Error::new("the text holds no maze"))?.maze;
        let maze = maze.map_err(|(line, fault)| Error::new(fault.at(line)))?;
        spelled(&self.engine, &MazeText, self.engine.solver().solve(&fewest_engine::maze::Mazes, &maze))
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
        let text = &definition.0;
        spelled(
            &self.engine,
            text,
            self.engine.solver().solve(
                &fewest_engine::defined::Defined(text.definition().clone()),
                &case(text, start, goal)?,
            ),
        )
    }
}

fn case<T: Reading>(text: &T, start: &str, goal: Option<&str>) -> Result<T::Case, Error> {
    text.case(&tidy(start), goal.map(tidy).as_deref()).map_err(Error::new)
}

fn spelled<T: Spelling>(
    engine: &fewest_engine::Engine,
    text: &T,
    answer: Result<Answer<T::Move>, Unsupported>,
) -> Result<Outcome<String>, Error> {
    let spell = |step| {
        let mut name = Vec::new();
        text.write_moves(&[step], &mut name);
        String::from_utf8_lossy(&name).into_owned()
    };
    let Answer { outcome, algorithm, counters } = answer.map_err(Error::new)?;
    Ok(crate::Answer::of(Answer { outcome: outcome.map(spell), algorithm, counters }, engine.settings())
        .outcome)
}
