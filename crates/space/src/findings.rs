//! What a case gives besides its outcome.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use crate::{Length, Limit};

/// Moves that lead to a goal. There may be shorter ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    /// What they cost in all.
    pub length: Length,
    /// The moves.
    pub moves: Vec<M>,
}

impl<M> Solution<M> {
    /// Moves that cost 1 each.
    pub fn of(moves: Vec<M>) -> Self {
        Self { length: moves.len() as Length, moves }
    }

    /// Respells each move.
    pub fn map<N>(self, respell: impl FnMut(M) -> N) -> Solution<N> {
        Solution { length: self.length, moves: self.moves.into_iter().map(respell).collect() }
    }
}

/// What it means that a search stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// A proof was wanted, and a limit came first.
    #[default]
    Limit,
    /// The caller or the user ended it before any limit.
    Interrupted,
    /// The bounds are all that was asked for.
    Bounded,
    /// One part of the tree was searched, so the lower bound holds for that part alone.
    Part(Part),
}

/// Which solutions are counted or listed. By default they are all the shortest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// Also those that are up to this much longer.
    pub extra: Option<Length>,
    /// Only the first of those that differ just in the order of independent moves.
    pub up_to_order: bool,
}

/// Each first move, with the length that is left after it unless that is unsolvable.
pub type Hints<M> = Vec<(M, Option<Length>)>;

/// Each is absent unless it was asked for, or the search stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings<M> {
    /// The shortest solution found by a search that stopped.
    pub best: Option<Solution<M>>,
    /// What it means if the search stopped.
    pub ending: Ending,
    /// The number of solutions.
    pub solutions: Option<BigUint>,
    /// Which those are.
    pub counted: Wanted,
    /// What each first move leaves.
    pub hints: Option<Hints<M>>,
    /// What ran out before the count or the hints of a solved case were found.
    pub unanswered: Option<Limit>,
}

impl<M> Default for Findings<M> {
    fn default() -> Self {
        Self {
            best: None,
            ending: Ending::Limit,
            solutions: None,
            counted: Wanted::default(),
            hints: None,
            unanswered: None,
        }
    }
}

/// One of several shares of some work. It is spelled `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// From 1.
    pub index: u64,
    /// The number of shares.
    pub count: u64,
}

impl Part {
    /// The lower bound of a part that holds no solution at all.
    pub const NO_SOLUTION: Length = Length::MAX;

    /// Whether this share has the item that follows `before` others, when they are dealt in turn.
    #[inline]
    pub fn has(self, before: u64) -> bool {
        before % self.count == self.index - 1
    }

    /// How many of the first `items` it has.
    pub fn share_of(self, items: u64) -> u64 {
        items / self.count + u64::from(items % self.count >= self.index)
    }
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        part.filter(|part| (1..=part.count).contains(&part.index))
            .ok_or("write I/N with I from 1 to N, such as 1/4")
    }
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}
