//! The rules of jumping, and a start and a goal under them.

use std::fmt;

use fewest_space::Proof;

use super::Row;

/// Where a frog may land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The farthest cup that a frog reaches.
    pub reach: usize,
    /// Whether the ends are joined.
    pub ring: bool,
    /// Whether a frog may pass over empty cups.
    pub over_empty: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { reach: 3, ring: false, over_empty: false }
    }
}

/// A frog's jump, with cups counted from 0. It displays as `FROM>TO`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Jump {
    /// The cup that the frog leaves.
    pub from: u8,
    /// The empty cup that it lands in.
    pub to: u8,
}

impl fmt::Display for Jump {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}>{}", self.from + 1, self.to + 1)
    }
}

/// Two rows of one length, and the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    start: Row,
    goal: Row,
    rules: Rules,
}

/// The rows differ in length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the start has {start} cups but the goal has {goal}")]
pub struct CaseError {
    start: usize,
    goal: usize,
}

impl Case {
    /// Checks that the rows are equally long.
    pub fn new(start: Row, goal: Row, rules: Rules) -> Result<Self, CaseError> {
        if start.cups().len() != goal.cups().len() {
            return Err(CaseError { start: start.cups().len(), goal: goal.cups().len() });
        }
        Ok(Self { start, goal, rules })
    }

    /// Why the case is unsolvable, where that shows without a search.
    pub fn obstacle(&self) -> Option<Proof> {
        if self.start.contents() != self.goal.contents() {
            return Some(Proof::Pieces);
        }
        if self.rules.reach > 1 {
            return None;
        }
        let [start, goal] = [&self.start, &self.goal]
            .map(|row| row.cups().iter().copied().filter(|&cup| cup != Row::EMPTY).collect::<Vec<_>>());
        let turns = if self.rules.ring { start.len().max(1) } else { 1 };
        let same_order = (0..turns).any(|turn| start[turn..].iter().chain(&start[..turn]).eq(&goal));
        (!same_order).then_some(Proof::Order)
    }

    /// The start.
    pub fn start(&self) -> &Row {
        &self.start
    }

    /// The goal.
    pub fn goal(&self) -> &Row {
        &self.goal
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }
}
