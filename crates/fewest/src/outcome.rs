//! What comes back.

use fewest_engine::Settings;
use fewest_space::{Counters, Ending, Part, StopToken};

use crate::BigUint;

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Outcome<Move> {
    /// These moves lead from the start to a goal, and no fewer do. There are none if the start is a goal.
    Solved(Vec<Move>),
    /// It is proved that no moves lead to a goal.
    Unsolvable,
    /// As [`Options::quick`](crate::Options::quick) or [`Options::within`](crate::Options::within) allows, the
    /// search ended before its bounds met. [`Answer::best_moves`] has the solution.
    #[non_exhaustive]
    Bounded {
        /// It is proved that no solution is shorter than this.
        lower_bound: u64,
        /// One is this long.
        upper_bound: u64,
    },
    /// Only the share of [`Options::part`](crate::Options::part) was searched. The least lower bound of all parts holds
    /// for the case, and [`Answer::best_moves`] of any part that are no longer than that are a shortest solution.
    #[non_exhaustive]
    Part {
        /// That of this part, or `None` if it holds no solution at all.
        lower_bound: Option<u64>,
    },
    /// The search gave up. The case may or may not have a solution.
    #[non_exhaustive]
    Stopped {
        /// What ran out.
        limit: Limit,
        /// It is proved that no solution is shorter than this.
        lower_bound: u64,
    },
    /// The puzzle broke a rule, so nothing is proved. [`Answer::best_moves`] has the solution that showed it.
    Fault(Fault),
}

/// A caller's mistake that a search has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A cost is negative or NaN.
    Cost,
    /// A heuristic gave NaN.
    Heuristic,
    /// A heuristic is above what is left of a solution.
    Overestimate,
    /// The cost of the path does not fit its type, or 64 bits.
    Overflow,
}

impl<Move> Outcome<Move> {
    /// The moves, if the case was solved.
    pub fn moves(&self) -> Option<&[Move]> {
        match self {
            Self::Solved(moves) => Some(moves),
            _ => None,
        }
    }

    /// The number of moves, if the case was solved. Where they have costs, see [`Answer::length`].
    pub fn length(&self) -> Option<usize> {
        self.moves().map(<[Move]>::len)
    }
}

/// An outcome, and what it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Answer<Move> {
    /// How the search ended.
    pub outcome: Outcome<Move>,
    /// The search that ended it, as the command spells it, or `auto` if the case needed none.
    pub algorithm: &'static str,
    /// The states whose moves were listed, summed over iterations, sides and threads. Tables are left out.
    pub expanded: u64,
    /// The states that those moves led to, duplicates included.
    pub generated: u64,
    /// The shortest solution that was found, if the search did not prove one shortest.
    pub best_moves: Option<Vec<Move>>,
    /// Its length.
    pub upper_bound: Option<u64>,
    /// What the moves of a solved case cost in all, or count as in its metric.
    pub length: Option<u64>,
    /// The number of shortest solutions, if it was asked for and found within the limits.
    pub solutions: Option<BigUint>,
    /// Likewise each first move, with the length that is left after it unless that is unsolvable.
    pub hints: Option<Vec<(Move, Option<u64>)>>,
}

impl<Move> Answer<Move> {
    /// The same answer without its proof, if that rested on an estimate that was too high.
    pub(crate) fn unless_overestimated(self, is_too_high: impl FnOnce(u64) -> bool) -> Self {
        match self.outcome {
            Outcome::Solved(moves) if self.length.is_some_and(is_too_high) => Self {
                outcome: Outcome::Fault(Fault::Overestimate),
                best_moves: Some(moves),
                upper_bound: self.length,
                length: None,
                solutions: None,
                hints: None,
                ..self
            },
            _ => self,
        }
    }

    pub(crate) fn of(answer: fewest_engine::Answer<Move>, settings: &Settings) -> Self {
        let (findings, length) = (*answer.findings.unwrap_or_default(), answer.outcome.length());
        let (upper_bound, best_moves) = findings.best.map(|best| (best.length, best.moves)).unzip();
        let outcome = match answer.outcome {
            fewest_space::Outcome::Stopped { lower_bound, .. }
                if matches!(findings.ending, Ending::Part(_)) =>
            {
                Outcome::Part { lower_bound: Some(lower_bound).filter(|&bound| bound != Part::NO_SOLUTION) }
            }
            fewest_space::Outcome::Stopped { lower_bound, .. }
                if let Some(upper_bound) = upper_bound
                    && findings.ending == Ending::Bounded =>
            {
                Outcome::Bounded { lower_bound, upper_bound }
            }
            fewest_space::Outcome::Solved { moves, .. } => {
                Outcome::Solved(moves.expect("a solver asks for the moves"))
            }
            fewest_space::Outcome::Unsolvable(_) => Outcome::Unsolvable,
            fewest_space::Outcome::Stopped { limit, lower_bound } => {
                Outcome::Stopped { limit: Limit::of(limit, settings), lower_bound }
            }
        };
        let Counters { expanded, generated } = answer.counters;
        Self {
            outcome,
            algorithm: answer.algorithm.name(),
            expanded,
            generated,
            best_moves,
            upper_bound,
            length,
            solutions: findings.solutions,
            hints: findings.hints,
        }
    }
}

/// What it would take to prove that no solution has some length or less. See [`Solver::estimate`](crate::Solver::estimate).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The length.
    pub bound: u64,
    /// The nodes that would be generated, from the start.
    pub generated: f64,
    /// The time, from the start.
    pub seconds: f64,
}

impl Prediction {
    pub(crate) fn all(estimate: fewest_engine::Estimate) -> Vec<Self> {
        estimate
            .bounds
            .into_iter()
            .map(|fewest_engine::Prediction { bound, nodes, seconds }| Self {
                bound,
                generated: nodes,
                seconds,
            })
            .collect()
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
    /// The caller's patience: see [`Cancel`](crate::Cancel).
    Cancelled,
    /// The room in [`Options::scratch`](crate::Options::scratch).
    Disk,
    /// This part's share of a step in that folder. Call again once the other parts have done theirs.
    Share,
}

impl Limit {
    pub(crate) fn of(limit: fewest_space::Limit, settings: &Settings) -> Self {
        match limit {
            fewest_space::Limit::Time if settings.stop.as_ref().is_some_and(StopToken::is_stopped) => {
                Self::Cancelled
            }
            fewest_space::Limit::Time => Self::Time,
            fewest_space::Limit::Memory => Self::Memory,
            fewest_space::Limit::Length => Self::Length,
            fewest_space::Limit::Disk => Self::Disk,
            fewest_space::Limit::Share => Self::Share,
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
