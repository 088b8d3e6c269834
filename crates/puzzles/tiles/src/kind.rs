//! The puzzle's name and rule flags.

use fewest_interface::{Failure, Kind, Name, Puzzle, Result, RuleFlag, Rules};

use crate::metric::RunText;
use crate::{Heuristic, Metric, MetricTiles, Notation, SlidingTiles, TilesText, judge, read_size};

/// `tiles`.
pub const KIND: Kind = Kind {
    name: Name::Word("tiles"),
    flags: &[
        RuleFlag {
            name: "size",
            value: Some("ROWSxCOLUMNS"),
            help: "Tiles: the shape of boards whose rows are not marked [default: square]",
        },
        RuleFlag {
            name: "notation",
            value: Some("blank|tile"),
            help: "Tiles: whose way the letters tell [default: blank]",
        },
        RuleFlag {
            name: "metric",
            value: Some("NAME"),
            help: "Tiles: single, multi (a run is one move) or heavy (tile n costs n)",
        },
        RuleFlag {
            name: "heuristic",
            value: Some("NAME"),
            help: "Tiles: use just none, misplaced, manhattan, linear-conflict or pattern-database",
        },
    ],
    goal_names: &["ordered", "blank-first", "snail"],
    judges: &judge::JUDGES,
    open,
};

fn open(rules: Rules<'_>) -> Result<Puzzle> {
    let size = rules.read("size", read_size)?;
    let notation = rules.choice("notation", &[("blank", Notation::Blank), ("tile", Notation::Tile)])?;
    let metric = rules.choice("metric", &Metric::NAMES)?;
    let heuristic =
        rules.has("heuristic").then(|| rules.choice("heuristic", &Heuristic::NAMES)).transpose()?;
    if heuristic == Some(Heuristic::LinearConflict) && metric != Metric::Single {
        return Err(Failure::usage(
            "linear conflicts count single moves, so they serve no other metric; use manhattan",
        ));
    }
    let flags = [
        ("metric", (metric != Metric::Single).then(|| metric.name().into())),
        ("heuristic", heuristic.map(|heuristic| heuristic.name().into())),
        ("goal", rules.flags.get("goal").filter(|&goal| goal != "ordered").cloned()),
        ("size", size.map(|size| size.to_string())),
        ("notation", (notation == Notation::Tile).then(|| "tile".into())),
    ];
    let mut text = TilesText::new(size, notation, rules.goal().as_deref())?;
    text.metric = metric;
    Ok(match (metric, heuristic) {
        (Metric::Single, None) => Puzzle::new(SlidingTiles, text, "tiles", &flags),
        _ => Puzzle::new(MetricTiles { metric, heuristic }, RunText(text), "tiles", &flags),
    })
}
