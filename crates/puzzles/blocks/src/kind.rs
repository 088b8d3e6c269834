//! The two puzzles' names and rule flags.

use fewest_interface::{Kind, Name, Puzzle, Result, RuleFlag};

use crate::{Blocks, BlocksText, Metric, Rules};

const FLAGS: &[RuleFlag] = &[RuleFlag {
    name: "metric",
    value: Some("NAME"),
    help: "Blocks: piece (any path is one move), slide (a straight one, as in rush-hour) or step",
}];

/// `blocks`.
pub const BLOCKS: Kind = Kind {
    name: Name::Word("blocks"),
    flags: FLAGS,
    goal_names: &[],
    judges: &[],
    open: |given| open("blocks", Rules { metric: Metric::Piece, cars: false }, &given),
};

/// `rush-hour`.
pub const RUSH_HOUR: Kind = Kind {
    name: Name::Word("rush-hour"),
    open: |given| open("rush-hour", Rules { metric: Metric::Slide, cars: true }, &given),
    ..BLOCKS
};

fn open(name: &str, usual: Rules, given: &fewest_interface::Rules<'_>) -> Result<Puzzle> {
    let mut metrics = Metric::ALL.map(|metric| (metric.name(), metric));
    metrics.swap(0, usual.metric as usize);
    let rules = Rules { metric: given.choice("metric", &metrics)?, ..usual };
    let flags = [
        ("goal", given.flags.get("goal").cloned()),
        ("metric", (rules != usual).then(|| rules.metric.name().into())),
    ];
    Ok(Puzzle::new(Blocks, BlocksText::new(rules, given.goal().as_deref())?, name, &flags))
}
