//! What the engine asks of a puzzle.

use std::hash::Hash;

use fewest_space::{Approximator, Budget, Counters, Length, Outcome, Proof};

use crate::{Engine, Job, Problem};

/// A puzzle under one set of rules.
pub trait Domain: Sync {
    /// A start and its goals.
    type Case: Clone;
    /// One move.
    type Move: Clone;
    /// What tells a start from the others that moves lead to.
    type Key: Clone + Eq + Hash;
    /// What a thread keeps from one case to the next.
    type Scratch: Default + Send + 'static;

    /// Whether its code may wait for the rayon pool that it is called from, as a user's may.
    const MAY_WAIT_FOR_POOL: bool = false;

    /// The outcome from a table that is at hand, for cases so cheap that planning would be most of their cost.
    #[inline(always)]
    fn look_up(&self, _: &Self::Case, _: &Self::Scratch, _: &Budget<'_>) -> Option<Outcome<Self::Move>> {
        None
    }

    /// Why the case is unsolvable, where that shows at a glance.
    fn obstacle(&self, _: &Self::Case) -> Option<Proof> {
        None
    }

    /// A length that no solution is shorter than, found without a search.
    fn lower_bound(&self, _: &Self::Case) -> Length {
        0
    }

    /// Whether some move may cost nothing. Its problems must then offer their paths.
    fn has_free_moves(&self) -> bool {
        false
    }

    /// The heuristic that was asked for by name, if any.
    fn heuristic_name(&self) -> Option<&'static str> {
        None
    }

    /// Whether every algorithm ends the case well within a second, so that others may queue behind it.
    fn is_small(&self, case: &Self::Case) -> bool;

    /// The plain search, on rules that share no code with the fast ones.
    fn baseline(
        &self,
        case: &Self::Case,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Outcome<Self::Move>;

    /// The case in the form that searches use, or its outcome if making that form decides it.
    fn problem<'a>(
        &'a self,
        case: &'a Self::Case,
        scratch: &'a mut Self::Scratch,
        job: &Job<'_>,
    ) -> Encoded<'a, Self::Move>;

    /// The cases that are one move on, in move order. It is empty where the first move is forced.
    fn children(&self, case: &Self::Case) -> Vec<Child<Self>>;

    /// What tells the start of a case from the others that moves lead to.
    fn key(&self, case: &Self::Case) -> Self::Key;

    /// Whether two moves are one, unless they cannot be compared, as a caller's cannot.
    fn are_same(one: &Self::Move, other: &Self::Move) -> Option<bool>;

    /// Whether two pairs of moves with the same ends are the same moves in the other order.
    fn are_exchanged(&self, [first, second]: [&Self::Move; 2], [third, fourth]: [&Self::Move; 2]) -> bool {
        Self::are_same(first, fourth) != Some(false) && Self::are_same(second, third) != Some(false)
    }

    /// Whether longer solutions may begin with these moves, or be them if they are whole. Those before the last have
    /// passed.
    fn is_normal(&self, _: &Self::Case, _moves: &[Self::Move], _is_whole: bool) -> bool {
        true
    }

    /// The number of shortest solutions of a solvable case, from a table that is at hand.
    fn look_up_count(&self, _: &Self::Case, _: &Self::Scratch) -> Option<u64> {
        None
    }

    /// The first move, if the rules leave no choice and no case stands for what follows.
    fn forced_move(&self, _: &Self::Case) -> Option<Self::Move> {
        None
    }

    /// The searches for short solutions of a case that has no obstacle.
    fn approximator<'a>(
        &'a self,
        _: &'a Self::Case,
        _: &'a Engine,
    ) -> Option<Box<dyn Approximator<Self::Move> + 'a>> {
        None
    }
}

/// A first move, and what is left to do after it.
pub struct Child<D: Domain + ?Sized> {
    /// The move.
    pub step: D::Move,
    /// What it costs.
    pub cost: Length,
    /// The case that it leaves.
    pub case: D::Case,
    /// What tells that from the other cases with its goal.
    pub key: D::Key,
}

/// What [`Domain::problem`] gives.
pub type Encoded<'a, Move> = Result<Problem<'a, Move>, Outcome<Move>>;
