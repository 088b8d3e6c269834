//! The puzzle's name and rule flags.

use fewest_interface::{Kind, Name, Puzzle, Result, RuleFlag, Rules};

use crate::{Notation, SlidingTiles, TilesText, judge, read_size};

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
    ],
    goal_names: &["ordered", "blank-first", "snail"],
    judges: &judge::JUDGES,
    open,
};

fn open(rules: Rules<'_>) -> Result<Puzzle> {
    let size = rules.read("size", read_size)?;
    let notation = rules.choice("notation", &[("blank", Notation::Blank), ("tile", Notation::Tile)])?;
    let flags = [
        ("goal", rules.flags.get("goal").filter(|&goal| goal != "ordered").cloned()),
        ("size", size.map(|size| size.to_string())),
        ("notation", (notation == Notation::Tile).then(|| "tile".into())),
    ];
    Ok(Puzzle::new(SlidingTiles, TilesText::new(size, notation, rules.goal().as_deref())?, "tiles", &flags))
}
