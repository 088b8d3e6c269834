//! What comes back.

use std::fmt;

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Outcome<Move> {
    /// These moves lead from the start to a goal, and no fewer do. There are none if the start is a goal.
    Solved(Vec<Move>),
    /// It is proved that no moves lead to a goal.
    Unsolvable,
    /// The search gave up. The case may or may not have a solution.
    #[non_exhaustive]
    Stopped {
        /// What ran out.
        limit: Limit,
        /// It is proved that no solution is shorter than this.
        lower_bound: u32,
    },
}

impl<Move> Outcome<Move> {
    /// The moves, if the case was solved.
    pub fn moves(&self) -> Option<&[Move]> {
        match self {
            Self::Solved(moves) => Some(moves),
            _ => None,
        }
    }

    /// The fewest moves, if the case was solved.
    pub fn length(&self) -> Option<usize> {
        self.moves().map(<[Move]>::len)
    }

    pub(crate) fn of(outcome: fewest_space::Outcome<Move>) -> Self {
        match outcome {
            fewest_space::Outcome::Solved { moves, .. } => {
                Self::Solved(moves.expect("a solver asks for the moves"))
            }
            fewest_space::Outcome::Unsolvable(_) => Self::Unsolvable,
            fewest_space::Outcome::Stopped { limit, lower_bound } => {
                Self::Stopped { limit: Limit::of(limit), lower_bound }
            }
        }
    }
}

/// What can run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::timeout`](crate::Options::timeout).
    Time,
    /// [`Options::memory`](crate::Options::memory).
    Memory,
    /// [`Options::max_length`](crate::Options::max_length).
    Length,
}

impl Limit {
    pub(crate) fn of(limit: fewest_space::Limit) -> Self {
        match limit {
            fewest_space::Limit::Time => Self::Time,
            fewest_space::Limit::Memory => Self::Memory,
            fewest_space::Limit::Length => Self::Length,
        }
    }
}

/// How many states lie at each distance from a start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layers {
    /// The count at each distance from 0. Every layer listed is whole.
    pub counts: Vec<u64>,
    /// What ended the count early. `None` means that nothing lies deeper.
    pub stopped: Option<Limit>,
}

/// Text that is no position, case or definition. It displays as the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
