//! What the names of columns and of JSON keys mean.

use crate::text::{quoted, tidy};
use crate::{AnyText, Fault, fault};

/// The names of starts and of goals. Where a table has our own, the first, the others are not read.
const STARTS: [&str; 2] = ["start", "scramble"];
const GOALS: [&str; 10] =
    ["goal", "target", "end", "final", "finish", "destination", "目标", "终点", "终态", "目标状态"];

/// These may follow the name of a goal, as in `target_state`.
const POSITIONS: [&str; 7] = ["s", "state", "board", "position", "row", "pattern", "config"];

/// A column whose name has one of these holds moves, which for a twisty puzzle look like a position.
const MOVES: [&str; 5] = ["sol", "move", "alg", "inverse", "reverse"];

/// What follows `word` at the start of `name`, in any letter case.
fn after<'a>(word: &str, name: &'a str) -> Option<&'a str> {
    name.split_at_checked(word.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(word))
        .map(|(_, rest)| rest)
}

/// A quick test that every header passes.
pub(super) fn mentions_a_start(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    STARTS.iter().any(|word| line.contains(word))
}

/// Whether a column, a key or a label is named as people name starts.
pub(super) fn names_a_start(name: &str) -> bool {
    STARTS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// The same for goals.
pub(super) fn names_a_goal(name: &str) -> bool {
    GOALS.iter().filter_map(|word| after(word, name)).any(|rest| {
        let noun = rest.trim_start_matches([' ', '_', '-']);
        rest.is_empty() || POSITIONS.iter().any(|word| word.eq_ignore_ascii_case(noun))
    })
}

/// The places of the fields that are read, among the columns of a table or the keys of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fields {
    pub(super) id: Option<usize>,
    pub(super) start: Option<usize>,
    pub(super) goal: Option<usize>,
}

impl Fields {
    /// Fails if two names have the same claim to be the start or the goal.
    pub(super) fn of<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Result<Self, Fault> {
        let find = |own: &str, fits: fn(&str) -> bool| {
            let has_own = names.clone().any(|name| name.eq_ignore_ascii_case(own));
            let mut found = names
                .clone()
                .enumerate()
                .filter(|(_, name)| if has_own { name.eq_ignore_ascii_case(own) } else { fits(name) });
            match (found.next(), found.next()) {
                (Some((_, one)), Some((_, other))) => Err(fault!(
                    "both {} and {} name the {own}; rename one of them",
                    quoted(one),
                    quoted(other)
                )),
                (found, _) => Ok(found.map(|(place, _)| place)),
            }
        };
        Ok(Self {
            id: names.clone().position(|name| name.eq_ignore_ascii_case("id")),
            start: find(STARTS[0], names_a_start)?,
            goal: find(GOALS[0], names_a_goal)?,
        })
    }

    /// Whether the field at `place` is none of these.
    pub(super) fn passes_over(self, place: usize) -> bool {
        ![self.id, self.start, self.goal].contains(&Some(place))
    }
}

/// Adds to the fault of a case which field was taken for its goal, unless that has our own name.
pub(super) fn with_goal_field(fault: Fault, name: &str) -> Fault {
    match name.eq_ignore_ascii_case(GOALS[0]) {
        true => fault,
        false => fault.fix(format_args!("{} is read as the goal, so rename it if it is not", quoted(name))),
    }
}

/// Fails if a field that is passed over, beside a start without a goal, seems to hold that goal. Solving to the
/// default goal would answer another question than the one that was asked.
pub(super) fn check_passed_over(
    puzzle: &dyn AnyText,
    start: &str,
    name: &str,
    value: &str,
) -> Result<(), Fault> {
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    let is_rearranged = || {
        value.len() == start.len()
            && value != start
            && sorted(value) == sorted(start)
            && !MOVES.iter().any(|word| name.to_ascii_lowercase().contains(word))
    };
    let is_likely = GOALS.iter().any(|word| after(word, name).is_some()) || is_rearranged();
    match is_likely && !value.is_empty() && puzzle.case(start, Some(&tidy(value))).is_ok() {
        true => Err(fault!("{} holds a position, but is not read", quoted(name))
            .fix("rename it 'goal' if it is the goal, and otherwise remove it")),
        false => Ok(()),
    }
}
