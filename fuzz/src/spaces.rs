//! What must hold of every space.

use std::fmt::Debug;

use fewest_space::Encodes;
use fewest_space::{AnyOf, Direction, Reversible, Space};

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

/// If the space has ranks, `state` survives its rank, so does one arbitrary rank the other way round, and the moves
/// between ranks are those between states.
pub fn check_rank<S: Reversible<State: Debug>>(space: &S, state: &S::State, arbitrary: u64) {
    let no_goal = AnyOf(Vec::new());
    let Some(ranks) = space.ranks(&no_goal) else { return };
    let rank = ranks.code.key(state.clone());
    assert!(rank < ranks.size, "{state:?} has rank {rank} of {}", ranks.size);
    assert_eq!(ranks.code.state(&rank), *state);
    assert_eq!(ranks.code.key(ranks.code.state(&(arbitrary % ranks.size))), arbitrary % ranks.size);
    let children = successors(space, state).into_iter().map(|(_, child)| child).collect();
    for (direction, states) in
        [(Direction::Forward, children), (Direction::Backward, predecessors(space, state))]
    {
        let (mut found, mut wanted) =
            (Vec::new(), Vec::from_iter(states.into_iter().map(|state| ranks.code.key(state))));
        ranks.graph.expand(direction, &[rank], &mut found, None);
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "{direction:?} from {state:?}");
    }
}

/// All of the above along a path, for a packed space. No piece is lost in packing.
pub fn check_packed<M, S>(model: &M, path: &[M::Position], space: &S, arbitrary: u64)
where
    M: Model,
    S: Encodes<M::Position, Move = M::Move, State: Debug> + Reversible,
{
    let encode = |position: &M::Position| space.encode(position);
    for position in path {
        let state = encode(position);
        assert_eq!(space.decode(&state), *position);
        check_moves(model, position, space, encode);
        check_undoing(space, &state);
        check_rank(space, &state, arbitrary);
    }
}
