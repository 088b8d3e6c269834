//! How a search ends, and what it cost.

use std::fmt;
use std::ops::AddAssign;

use crate::Budget;

/// A number of moves, or what they cost. Sums saturate, and a search stops at any above [`LONGEST`].
pub type Length = u64;

/// The greatest length of a solution. It leaves room for thresholds to rise, so a sum that saturates is never believed.
pub const LONGEST: Length = Length::MAX - 3;

/// The end of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<M> {
    /// No solution is shorter than `length`, and one is that long.
    Solved {
        /// The fewest moves.
        length: Length,
        /// One such sequence. It may be absent only when [`Detail::Length`] was asked for.
        moves: Option<Vec<M>>,
    },
    /// No solution exists.
    Unsolvable(Proof),
    /// The search gave up, which proves nothing beyond `lower_bound`.
    Stopped {
        /// What ran out.
        limit: Limit,
        /// No solution is shorter than this.
        lower_bound: Length,
    },
}

impl<M> Outcome<M> {
    /// A solution with its moves.
    pub fn solved(moves: Vec<M>) -> Self {
        Self::Solved { length: moves.len() as Length, moves: Some(moves) }
    }

    /// A search that met a limit before it had proved anything.
    pub fn stopped(limit: Limit) -> Self {
        Self::Stopped { limit, lower_bound: 0 }
    }

    /// That of a case whose length a table holds. Its `moves` are worked out only if they are wanted.
    #[inline]
    pub fn at_distance(length: Length, budget: &Budget<'_>, moves: impl FnOnce() -> Vec<M>) -> Self {
        match budget.check_length(length) {
            Ok(()) => Self::Solved { length, moves: budget.wants_moves().then(moves) },
            Err(limit) => Self::Stopped { limit, lower_bound: length },
        }
    }

    /// The fewest moves, if solved.
    pub fn length(&self) -> Option<Length> {
        match self {
            Self::Solved { length, .. } => Some(*length),
            _ => None,
        }
    }

    /// The moves, if solved and kept.
    pub fn moves(&self) -> Option<&[M]> {
        match self {
            Self::Solved { moves, .. } => moves.as_deref(),
            _ => None,
        }
    }

    /// Respells each move.
    pub fn map<N>(self, respell: impl FnMut(M) -> N) -> Outcome<N> {
        match self {
            Self::Solved { length, moves } => {
                Outcome::Solved { length, moves: moves.map(|moves| moves.into_iter().map(respell).collect()) }
            }
            Self::Unsolvable(proof) => Outcome::Unsolvable(proof),
            Self::Stopped { limit, lower_bound } => Outcome::Stopped { limit, lower_bound },
        }
    }

    /// Raises the lower bound of a stopped search to one that was proved elsewhere.
    pub fn at_least(self, proved: Length) -> Self {
        match self {
            Self::Stopped { limit, lower_bound } => {
                Self::Stopped { limit, lower_bound: lower_bound.max(proved) }
            }
            other => other,
        }
    }
}

/// Why no solution exists. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Moves keep a parity in which start and goal differ.
    Parity,
    /// Pieces cannot pass each other, and stand in another order in the goal.
    Order,
    /// Start and goal hold different pieces.
    Pieces,
    /// A search ran out of positions.
    Exhausted,
    /// Even a simpler puzzle, which every solution would solve too, has no solution.
    Abstraction,
    /// The rearrangement that is needed lies outside the group that the moves make.
    Group,
    /// The twists of the corners do not add up to those of the goal.
    Twist,
    /// Nor do the flips of the edges.
    Flip,
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Parity => "The start and the goal differ in parity, which no move changes.",
            Self::Order => "The pieces cannot pass each other, and the goal has them in another order.",
            Self::Pieces => "The start and the goal hold different pieces.",
            Self::Exhausted => "The search ran out of positions without joining the start to the goal.",
            Self::Abstraction => "Some of the pieces cannot reach their goal, wherever the others end up.",
            Self::Twist => "A corner is twisted in its place, which no move undoes.",
            Self::Flip => "An edge is flipped in its place, which no move undoes.",
            Self::Group => "No combination of the moves rearranges the start into the goal.",
        })
    }
}

/// What can run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The time allowed.
    Time,
    /// The memory allowed.
    Memory,
    /// The greatest length allowed.
    Length,
    /// The room in a scratch folder, or its use.
    Disk,
    /// This process's share of a step on disk, whose other shares are not yet done.
    Share,
}

impl Limit {
    /// Its spelling in records and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Length => "length",
            Self::Disk => "disk",
            Self::Share => "share",
        }
    }
}

/// How much of a solution the caller wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The length alone.
    Length,
    /// Any shortest sequence.
    #[default]
    Moves,
    /// The first shortest sequence in the puzzle's move order.
    Canonical,
}

/// The work of a search, summed over iterations, sides and threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// States whose moves were listed.
    pub expanded: u64,
    /// States that those moves led to, duplicates included.
    pub generated: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
    }
}

/// How many positions lie at each distance from a start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census<S> {
    /// The count at each depth from 0. Every layer listed is whole.
    pub layers: Vec<u64>,
    /// At most [`FARTHEST_KEPT`] positions of the last layer, the same on any number of threads.
    pub farthest: Vec<S>,
    /// What ended the count early. `None` means that nothing lies deeper.
    pub stopped: Option<Limit>,
}

/// How many of the farthest positions a [`Census`] keeps.
pub const FARTHEST_KEPT: usize = 20;

impl<S> Census<S> {
    /// A count that has no layer: nothing was there, or a limit came before the first.
    pub fn empty(stopped: Option<Limit>) -> Self {
        Self { layers: Vec::new(), farthest: Vec::new(), stopped }
    }

    /// Respells each of the farthest positions.
    pub fn map<T>(self, respell: impl FnMut(S) -> T) -> Census<T> {
        let farthest = self.farthest.into_iter().map(respell).collect();
        Census { layers: self.layers, farthest, stopped: self.stopped }
    }
}
