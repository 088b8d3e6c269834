//! The names and the rule flags of twisty puzzles.

use std::sync::Arc;

use fewest_formats::text::unpasted;
use fewest_formats::text::{Lines, tidy};
use fewest_formats::{ReadError, Source};
use fewest_interface::{Failure, Kind, Name, Puzzle, Result, RuleFlag, Rules};

use crate::definition::Definition;
use crate::rules::Metric;
use crate::search::Twisty;
use crate::text::{TwistyText, documents, kpuzzle, tws};
use crate::{cube, rules};

const FLAGS: &[RuleFlag] = &[
    RuleFlag { name: "metric", value: Some("NAME"), help: "Twisty: half (every power is a move) or quarter" },
    RuleFlag {
        name: "moves",
        value: Some("U,R"),
        help: "Twisty: solve with these moves and their powers [default: all but rotations]",
    },
];
const LARGEST_FILE: usize = 8 << 20;

/// `cube`.
pub const CUBE: Kind = Kind {
    name: Name::Word("cube"),
    flags: FLAGS,
    goal_names: &[],
    judges: &[],
    open: |flags| open(cube::definition(), true, &flags),
};

/// A definition for twsearch.
pub const TWS: Kind =
    Kind { name: Name::Extension("tws"), open: |flags| open_file(flags, tws::read), ..CUBE };

/// A KPuzzle definition of cubing.js.
pub const KPUZZLE: Kind =
    Kind { name: Name::Extension("json"), open: |flags| open_file(flags, kpuzzle::read), ..CUBE };

fn open_file(mut flags: Rules<'_>, read: fn(&str) -> Result<Definition, ReadError>) -> Result<Puzzle> {
    let file = flags.file.take().ok_or_else(|| Failure::usage("no definition is given"))?;
    open(
        whole(file.source)
            .and_then(|text| read(&text))
            .map_err(|error| Failure::reading(&file.name, error))?,
        false,
        &flags,
    )
}

fn whole(source: Source<'_>) -> Result<String, ReadError> {
    Ok(unpasted(&Lines::new(source).whole("file", LARGEST_FILE)?))
}

fn open(definition: Definition, is_cube: bool, flags: &Rules<'_>) -> Result<Puzzle> {
    let metric = flags.choice("metric", &[("half", Metric::Half), ("quarter", Metric::Quarter)])?;
    let identity = if is_cube { "cube".into() } else { format!("twisty-{:08x}", definition.checksum()) };
    let chosen = flags.flags.get("moves").map(|moves| tidy(moves).into_owned());
    let rules = Arc::new(rules::Rules::new(definition, metric, chosen.as_deref(), is_cube)?);
    // A target pattern comes as a file.
    let goal = match flags.flags.get("goal").filter(|goal| goal.ends_with(".json") || goal.ends_with(".scr"))
    {
        Some(path) => {
            let file = fewest_space::platform::fs::File::open(path)
                .map_err(|error| Failure::unreadable(path, error))?;
            let text = whole(documents::as_lines(rules.clone(), Box::new(file)))
                .map_err(|error| Failure::reading(path, error))?;
            Some(
                text.lines()
                    .filter_map(|line| line.split_once(':').filter(|_| !line.starts_with('#')))
                    .map(|(_, goal)| goal.to_owned())
                    .next()
                    .unwrap_or(text),
            )
        }
        None => flags.goal(),
    };
    let flags = [
        ("metric", (metric == Metric::Quarter).then(|| "quarter".into())),
        ("moves", chosen),
        ("goal", goal.clone()),
    ];
    Ok(Puzzle::new(Twisty(rules.clone()), TwistyText::new(rules, goal.as_deref())?, identity, &flags))
}
