//! What a user's puzzle implements.

use std::hash::Hash;
use std::num::NonZeroU64;

/// States, the moves between them, and a goal. Moves may be one-way.
///
/// The same state must always give the same moves in the same order. With just [`moves`](Self::moves) and
/// [`is_goal`](Self::is_goal), the search is breadth-first on every core, over a hash set of states. Each of
/// the other methods opts in to something faster, and they combine.
pub trait Puzzle: Sync {
    /// A position. Small states that own no heap memory are the fastest.
    type State: Clone + Eq + Hash + Send + Sync;
    /// The name of a move.
    type Move: Clone + Send + Sync;

    /// Calls `visit` with each legal move from `state`, and the state that it leads to.
    ///
    /// The order of the calls is the move order of [`Options::canonical`](crate::Options::canonical).
    fn moves(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));

    /// Whether a solution may end at `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// What a move costs. A solution is shortest if its costs add up to the least, and an [`Estimate`] counts in
    /// costs too. A move whose cost depends on its state should carry that cost.
    #[inline]
    fn cost(&self, _step: &Self::Move) -> NonZeroU64 {
        NonZeroU64::MIN
    }

    /// Opts in to a search from both ends. Implement [`Reverse`], and return `Some(self)`.
    fn with_reverse(&self) -> Option<&impl Reverse<Self::State>> {
        None::<&Absent>
    }

    /// Opts in to bitsets in place of hash sets. Implement [`Rank`], and return `Some(self)`.
    fn with_rank(&self) -> Option<&impl Rank<Self::State>> {
        None::<&Absent>
    }

    /// Opts in to A* and IDA*. Implement [`Estimate`], and return `Some(self)`.
    fn with_estimate(&self) -> Option<&impl Estimate<Self::State>> {
        None::<&Absent>
    }

    /// The bytes that one state owns on the heap, which count against
    /// [`Options::memory`](crate::Options::memory).
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The goals of a puzzle, and its moves backwards.
///
/// Two searches that meet in the middle visit about the square root of what one would. A goal or a move that
/// is left out here can make a solution too long, or a case seem unsolvable.
pub trait Reverse<State>: Sync {
    /// Exactly the states that [`Puzzle::is_goal`] accepts.
    fn goals(&self) -> Vec<State>;

    /// Calls `visit` with exactly the states that have a move to `state`, in any order.
    fn before(&self, state: &State, visit: impl FnMut(State));
}

/// A number for each state: a perfect hash.
///
/// A search then marks a state with a bit or two. If two states share a number, answers are wrong.
pub trait Rank<State>: Sync {
    /// How many numbers there are. Some may belong to states that no move leads to.
    fn ranks(&self) -> u64;

    /// The number of `state`, below [`ranks`](Self::ranks).
    fn rank(&self, state: &State) -> u64;

    /// The state that has `rank`. Every number below [`ranks`](Self::ranks) must have one.
    fn unrank(&self, rank: u64) -> State;
}

/// A lower bound on the moves that are left.
///
/// The closer it is, the faster the search. If it is ever too high, a solution may not be the shortest.
pub trait Estimate<State>: Sync {
    /// At most the fewest moves from `state` to a goal, and so 0 at a goal. `u64::MAX` says that there is no
    /// way.
    fn estimate(&self, state: &State) -> u64;

    #[doc(hidden)]
    fn if_present<R>(&self, work: impl FnOnce() -> R) -> R
    where
        Self: Sized,
    {
        work()
    }
}

/// The ability that a puzzle has not opted in to. Its `if_present` never calls `work`, so the caller's crate
/// compiles no IDA* and no beam without an estimate.
enum Absent {}

impl<State> Reverse<State> for Absent {
    fn goals(&self) -> Vec<State> {
        match *self {}
    }

    fn before(&self, _: &State, _: impl FnMut(State)) {}
}

impl<State> Rank<State> for Absent {
    fn ranks(&self) -> u64 {
        match *self {}
    }

    fn rank(&self, _: &State) -> u64 {
        match *self {}
    }

    fn unrank(&self, _: u64) -> State {
        match *self {}
    }
}

impl<State> Estimate<State> for Absent {
    fn if_present<R>(&self, _: impl FnOnce() -> R) -> R {
        match *self {}
    }

    fn estimate(&self, _: &State) -> u64 {
        match *self {}
    }
}
