//! The names and the rule flags of twisty puzzles.

use std::sync::Arc;

use fewest_formats::text::unpasted;
use fewest_formats::text::{Lines, tidy};
use fewest_formats::{ReadError, Source};
use fewest_interface::{Failure, Kind, Name, Puzzle, Result, RuleFlag, Rules};

use crate::definition::Definition;
use crate::rules::Metric;
use crate::search::Twisty;
use crate::solid::{self, Solid};
use crate::text::{TwistyText, documents, kpuzzle, tws};
use crate::{cube, rules};

const FLAGS: &[RuleFlag] = &[
    RuleFlag {
        name: "metric",
        value: Some("NAME"),
        help: "Twisty: half (every power is a move), quarter, or for the cube slice",
    },
    RuleFlag {
        name: "auf",
        value: None,
        help: "Twisty: a turn of U before the solution and one after it are free",
    },
    RuleFlag {
        name: "moves",
        value: Some("U,R"),
        help: "Twisty: solve with these moves and their powers [default: all but rotations]",
    },
];
const METRICS: [(&str, Metric); 6] = [
    ("half", Metric::Half),
    ("quarter", Metric::Quarter),
    ("slice", Metric::Slice),
    ("htm", Metric::Half),
    ("qtm", Metric::Quarter),
    ("stm", Metric::Slice),
];
const LARGEST_FILE: usize = 8 << 20;

/// `cube`.
pub const CUBE: Kind = Kind {
    name: Name::Word("cube"),
    flags: FLAGS,
    goal_names: cube::mask::STEPS,
    judges: &[],
    open: |flags| open_solid(&solid::CUBE, &flags),
};

/// `2x2x2`.
pub const POCKET_CUBE: Kind = Kind {
    name: Name::Word("2x2x2"),
    goal_names: &[],
    open: |flags| open_solid(&solid::POCKET_CUBE, &flags),
    ..CUBE
};

/// `pyraminx`.
pub const PYRAMINX: Kind =
    Kind { name: Name::Word("pyraminx"), open: |flags| open_solid(&solid::PYRAMINX, &flags), ..POCKET_CUBE };

/// `skewb`.
pub const SKEWB: Kind =
    Kind { name: Name::Word("skewb"), open: |flags| open_solid(&solid::SKEWB, &flags), ..POCKET_CUBE };

/// A definition for twsearch.
pub const TWS: Kind =
    Kind { name: Name::Extension("tws"), open: |flags| open_file(flags, tws::read), ..POCKET_CUBE };

/// A KPuzzle definition of cubing.js.
pub const KPUZZLE: Kind =
    Kind { name: Name::Extension("json"), open: |flags| open_file(flags, kpuzzle::read), ..POCKET_CUBE };

fn open_file(mut flags: Rules<'_>, read: fn(&str) -> Result<Definition, ReadError>) -> Result<Puzzle> {
    let file = flags.file.take().ok_or_else(|| Failure::usage("no definition is given"))?;
    open(
        whole(file.source)
            .and_then(|text| read(&text))
            .map_err(|error| Failure::reading(&file.name, error))?,
        None,
        &flags,
    )
}

fn whole(source: Source<'_>) -> Result<String, ReadError> {
    Ok(unpasted(&Lines::new(source).whole("file", LARGEST_FILE)?))
}

fn open_solid(solid: &'static Solid, flags: &Rules<'_>) -> Result<Puzzle> {
    open(solid.definition.clone(), Some(solid), flags)
}

fn open(definition: Definition, solid: Option<&'static Solid>, flags: &Rules<'_>) -> Result<Puzzle> {
    let metric = flags.choice("metric", &METRICS)?;
    let identity =
        solid.map_or_else(|| format!("twisty-{:08x}", definition.checksum()), |solid| solid.name.into());
    let chosen = flags.flags.get("moves").map(|moves| tidy(moves).into_owned());
    let rules = rules::Rules::new(definition, metric, chosen.as_deref(), solid)?;
    let rules = Arc::new(if flags.has("auf") { rules.with_free_turns()? } else { rules });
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
        ("metric", (metric != Metric::Half).then(|| METRICS[metric as usize].0.into())),
        ("auf", flags.has("auf").then(String::new)),
        ("moves", chosen),
        ("goal", goal.clone()),
    ];
    Ok(Puzzle::new(Twisty(rules.clone()), TwistyText::new(rules, goal.as_deref())?, identity, &flags))
}
