//! Boards that are read in one way, though another is likely meant.

use super::TilesText;
use crate::{Case, NamedGoal};
use fewest_formats::Reading;

/// The numbers of a line that holds nothing else.
pub(super) fn numbers(line: &str) -> Option<Vec<u16>> {
    line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

pub(super) fn about_lines(text: &TilesText, lines: &[&str]) -> Option<&'static str> {
    let rows: Vec<Vec<u16>> = lines
        .iter()
        .map(|line| text.running_number(line).and_then(|_| numbers(line)))
        .collect::<Option<_>>()?;
    if rows.first()?.len() > 2 && rows.iter().all(|row| row.first() == row.last()) {
        return Some(
            "the first number is taken for the board's name; if instead the last is its length, put # before that",
        );
    }
    // On 4x4 the wrong goal shows as a wrong parity.
    (!text.is_goal_given && rows.iter().all(|row| row.len() == 26)).then_some(
        "numbered boards are solved to the goal `ordered`; published lists mostly mean --goal blank-first",
    )
}

pub(super) fn about_unsolvable(text: &TilesText, case: &Case) -> Option<&'static str> {
    let shape = case.shape();
    if shape.columns() == 1 {
        return (shape.rows() > 3).then_some(
            "the board is read as one column, since /, | and ; end rows; put spaces or commas between cells",
        );
    }
    let suits_other_goal = || {
        Case::new(case.start().clone(), NamedGoal::BlankFirst.board(shape))
            .is_ok_and(|other| other.obstacle().is_none())
    };
    (!text.is_goal_given && shape.columns().is_multiple_of(2) && *case.goal() == *text.default_goal(shape) && suits_other_goal())
        .then_some("the board cannot reach the goal `ordered`, but can reach that of Korf's list and of most papers: --goal blank-first")
}
