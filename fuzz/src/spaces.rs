//! What must hold of every space.

use std::fmt::Debug;

use fewest_space::Encodes;
use fewest_space::{Ranked, Reversible, Space};

use crate::model::Model;

pub fn successors<S: Space>(space: &S, state: &S::State) -> Vec<(S::Move, S::State)> {
    let mut found = Vec::new();
    space.successors(state, |step, child| found.push((step, child)));
    found
}

pub fn predecessors<S: Reversible>(space: &S, state: &S::State) -> Vec<S::State> {
    let mut found = Vec::new();
    space.predecessors(state, |parent| found.push(parent));
    found
}

/// The space has just the model's moves from `position`, in the same order.
pub fn check_moves<M: Model, S: Space<Move = M::Move, State: Debug>>(
    model: &M,
    position: &M::Position,
    space: &S,
    encode: impl Fn(&M::Position) -> S::State,
) {
    let legal: Vec<_> =
        model.moves(position).into_iter().map(|(step, after)| (step, encode(&after))).collect();
    assert_eq!(successors(space, &encode(position)), legal, "from {position:?}");
}

/// Each move from `state` is listed backwards, and each one listed backwards is a move.
pub fn check_undoing<S: Reversible<State: Debug>>(space: &S, state: &S::State) {
    for (_, child) in successors(space, state) {
        assert!(predecessors(space, &child).contains(state), "{child:?} has no way back to {state:?}");
    }
    for parent in predecessors(space, state) {
        let leads_here = successors(space, &parent).iter().any(|(_, child)| child == state);
        assert!(leads_here, "{parent:?} has no move to {state:?}");
    }
}

/// `state` survives rank and unrank, and so does one arbitrary rank the other way round.
pub fn check_rank<S: Ranked<State: Debug>>(space: &S, state: &S::State, arbitrary: u64) {
    let rank = space.rank(state);
    assert!(rank < space.size(), "{state:?} has rank {rank} of {}", space.size());
    assert_eq!(space.unrank(rank), *state);
    let rank = arbitrary % space.size();
    assert_eq!(space.rank(&space.unrank(rank)), rank);
}

/// All of the above along a path, for a packed space and its ranked view. No piece is lost in packing.
pub fn check_packed<M, S, R>(model: &M, path: &[M::Position], space: &S, ranked: Option<&R>, arbitrary: u64)
where
    M: Model,
    S: Encodes<M::Position, Move = M::Move, State: Debug> + Reversible,
    R: Ranked<Move = M::Move, State = S::State> + Reversible,
{
    let encode = |position: &M::Position| space.encode(position);
    for position in path {
        let state = encode(position);
        assert_eq!(space.decode(&state), *position);
        check_moves(model, position, space, encode);
        check_undoing(space, &state);
        if let Some(ranked) = ranked {
            check_moves(model, position, ranked, encode);
            assert_eq!(predecessors(ranked, &state), predecessors(space, &state));
            check_rank(ranked, &state, arbitrary);
        }
    }
}
