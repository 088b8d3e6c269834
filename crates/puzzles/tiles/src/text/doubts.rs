//! Boards that could be meant in another way than they are read.

use fewest_formats::Reading;
use fewest_formats::cases::number_at_either_end;

use super::TilesText;
use crate::{Case, NamedGoal};

/// The numbers of a line that holds nothing else.
pub(super) fn numbers(line: &str) -> Option<Vec<u16>> {
    line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

/// Why the first lines of a file are refused.
pub(super) fn about_lines(text: &TilesText, lines: &[&str]) -> Option<&'static str> {
    // On 4x4 the wrong goal shows as a wrong parity, and on 5x5 it does not show.
    let is_published = |line: &&str| {
        let case = numbers(line).and_then(|_| text.case(text.running_number(line)?.1, None).ok());
        case.is_some_and(|case| match (case.shape().rows(), case.shape().columns()) {
            (4, 4) => case.obstacle().is_some(),
            sides => sides == (5, 5),
        })
    };
    number_at_either_end(text, lines).or_else(|| {
        (!text.is_goal_given && !lines.is_empty() && lines.iter().all(is_published)).then_some(
            "published lists of numbered boards mostly put the blank first; give --goal blank-first or --goal ordered",
        )
    })
}

/// A hint beside the answer that a board is unsolvable.
pub(super) fn about_unsolvable(text: &TilesText, case: &Case) -> Option<&'static str> {
    let shape = case.shape();
    let suits_other_goal = || {
        Case::new(case.start().clone(), NamedGoal::BlankFirst.board(shape))
            .is_ok_and(|other| other.obstacle().is_none())
    };
    (!text.is_goal_given && shape.columns().is_multiple_of(2) && *case.goal() == *text.default_goal(shape) && suits_other_goal())
        .then_some("the board cannot reach the goal `ordered`, but can reach that of Korf's list and of most papers: --goal blank-first")
}
