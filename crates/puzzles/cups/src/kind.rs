//! The puzzle's name and rule flags.

use fewest_formats::fault;
use fewest_interface::{Kind, Name, Puzzle, Result, RuleFlag};

use crate::{Cups, CupsText, Row, Rules, judge};

/// `cups`.
pub const KIND: Kind = Kind {
    name: Name::Word("cups"),
    flags: &[
        RuleFlag {
            name: "reach",
            value: Some("N"),
            help: "Cups: how many cups away a frog may land [default: 3]",
        },
        RuleFlag { name: "ring", value: None, help: "Cups: join the ends of the row" },
        RuleFlag { name: "over-empty", value: None, help: "Cups: let frogs pass over empty cups" },
    ],
    goal_names: &["mirror"],
    judges: &[judge::FROG_CUPS],
    open: |given| {
        let read = |text: &str| {
            text.parse().ok().filter(|&reach| reach > 0).ok_or_else(|| fault!("write a number from 1"))
        };
        let reach = given.read("reach", read)?.unwrap_or(Rules::default().reach);
        Rules { reach, ring: given.has("ring"), over_empty: given.has("over-empty") }.open(&given)
    },
};

impl Rules {
    /// The puzzle under these rules, with the goal that is `given`.
    pub fn open(self, given: &fewest_interface::Rules<'_>) -> Result<Puzzle> {
        let rules = Self { reach: self.reach.min(Row::MOST_CUPS), ..self };
        let flags = [
            ("goal", given.flags.get("goal").cloned()),
            ("reach", (rules.reach != Self::default().reach).then(|| rules.reach.to_string())),
            ("ring", rules.ring.then(String::new)),
            ("over-empty", rules.over_empty.then(String::new)),
        ];
        Ok(Puzzle::new(Cups(rules), CupsText::new(rules, given.goal().as_deref())?, "cups", &flags))
    }
}
